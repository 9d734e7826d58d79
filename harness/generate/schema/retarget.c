// Retargets a call, the donor, to a relative of its op: an out= or in-place overload, a backward op
// or a `_foreach_` op.
#include "harness/generate/schema/guess.h"

typedef struct retargeting {
    const mf_maker *maker;
    mf_case *c;
    const mf_answer *known;
    mf_call donor;
    const mf_op *op;
    int call;
    const mf_observed *outputs; // of the donor
    int output_count;
    int next_out;        // the output for the next out= argument
    int next_saved;      // the output for the next tensor that a backward op takes from its forward
    bool is_to_backward; // whether `op` is a backward op and the donor's is not
    int list_length;     // for tensors that become lists
} retargeting;

static bool is_one_of(const char *name, const char *const *names) {
    for (; *names; names++) {
        if (!strcmp(name, *names))
            return true;
    }
    return false;
}

static bool is_backward(const mf_op *op) {
    return strstr(op->base, "_backward") != NULL;
}

// The donor's argument, with its default written out.
static mf_value donor_value(const retargeting *r, int argument) {
    const mf_value *value = &r->donor.args[argument];
    if (value->kind == MF_VALUE_OMITTED)
        value = &r->donor.op->schema.arguments[argument].default_value;
    return mf_value_clone(r->maker->arena, value);
}

// A new input with the dtype and the sizes of `model`.
static mf_value add_like(const retargeting *r, const mf_input *model, bool written) {
    mf_shape shape = mf_shape_of(model);
    return mf_add_tensor(r->maker, r->c, model->dtype, &shape, written);
}

static bool convert_item(const retargeting *r, const mf_parameter *parameter, mf_value *value) {
    mf_type type = {.base = parameter->type.base};
    if (type.base != MF_TYPE_TENSOR)
        return value->kind != MF_VALUE_REF && mf_value_coerce(r->maker->arena, &type, value);
    if (!mf_value_is_number(value))
        return value->kind == MF_VALUE_REF;
    static const mf_dtype dtypes[] = {MF_B8, MF_I64, MF_F32, MF_C64};
    mf_scalar number = mf_value_to_scalar(value);
    *value = mf_add_tensor(r->maker, r->c, dtypes[number.category], &(mf_shape){0}, false);
    mf_input *input = &r->c->inputs[value->ref.index];
    number = mf_convert(input->dtype, number);
    input->contents = mf_arena_copy(r->maker->arena, &number, sizeof number);
    return true;
}

static mf_value repeat_item(const retargeting *r, const mf_parameter *parameter, mf_value item) {
    int count = parameter->type.base == MF_TYPE_INT ? 1 : r->list_length;
    mf_value list = mf_value_list(
        r->maker->arena, parameter->type.fixed_length ? parameter->type.fixed_length : count);
    for (int i = 0; i < list.count; i++) {
        list.items[i] = item;
        if (i > 0 && item.kind == MF_VALUE_REF && item.ref.is_input)
            list.items[i] = add_like(r, &r->c->inputs[item.ref.index], parameter->is_written);
    }
    return list;
}

// Converts the donor's argument to the type of `parameter`, wrapping it in a list or unwrapping it.
static bool convert_argument(const retargeting *r, int argument, const mf_parameter *parameter,
                             mf_value *value) {
    const mf_type *from = &r->donor.op->schema.arguments[argument].type, *to = &parameter->type;
    *value = donor_value(r, argument);
    if (value->kind == MF_VALUE_NONE)
        return mf_absent_value(parameter, value);
    if (from->is_list && value->kind != MF_VALUE_LIST)
        return false;
    if (value->kind == MF_VALUE_LIST && to->is_list) {
        for (int i = 0; i < value->count; i++) {
            bool is_gap = to->optional_items && mf_value_is_none(&value->items[i]);
            if (!is_gap && !convert_item(r, parameter, &value->items[i]))
                return false;
        }
        return true;
    }
    if (value->kind == MF_VALUE_LIST) {
        if (value->count == 0)
            return false;
        *value = value->items[0];
    }
    if (!convert_item(r, parameter, value))
        return false;
    if (to->is_list)
        *value = repeat_item(r, parameter, *value);
    return true;
}

// Finds the donor's argument of the same name. Failing that, it takes the one in the same position,
// unless `op` has an argument of that name elsewhere. Returns -1 if there is none.
static int find_counterpart(const retargeting *r, int argument) {
    const mf_schema *donor = &r->donor.op->schema, *schema = &r->op->schema;
    const mf_parameter *parameter = &schema->arguments[argument];
    int found = mf_schema_find(donor, parameter->name);
    if (found >= 0)
        return donor->arguments[found].is_out ? -1 : found;
    if (argument == mf_lead_argument(schema))
        found = mf_lead_argument(donor);
    else if (!r->is_to_backward && argument < donor->argument_count && !parameter->is_keyword_only)
        found = argument;
    if (found < 0 || donor->arguments[found].is_keyword_only ||
        mf_schema_find(schema, donor->arguments[found].name) >= 0)
        return -1;
    return found;
}

static bool describe_output(const retargeting *r, int output, mf_input *tensor) {
    if (output >= r->output_count || !mf_can_be_input(r->maker, &r->outputs[output]))
        return false;
    *tensor = mf_observed_to_input(&r->outputs[output]);
    return true;
}

// Adds an out= tensor with the dtype of the donor's next output. `out_choice`, a percentile,
// decides whether it has that output's shape, is empty, or has a random shape.
static bool make_out_tensor(retargeting *r, int out_choice, mf_value *value) {
    mf_input tensor;
    if (!describe_output(r, r->next_out++, &tensor))
        return false;
    mf_shape shape = out_choice < 45   ? mf_shape_of(&tensor)
                     : out_choice < 85 ? (mf_shape){.rank = 1}
                                       : mf_draw_shape(r->maker->rng, 0, 4);
    *value = mf_add_tensor(r->maker, r->c, tensor.dtype, &shape, true);
    return true;
}

static bool make_out_argument(retargeting *r, const mf_parameter *parameter, int out_choice,
                              mf_value *value) {
    if (!parameter->type.is_list)
        return make_out_tensor(r, out_choice, value);
    int first = r->next_out, count = 0;
    while (first + count < r->output_count &&
           (r->donor.op->schema.return_count == 1 ||
            r->outputs[first + count].item == r->outputs[first].item))
        count++;
    *value = mf_value_list(r->maker->arena, count);
    for (int i = 0; i < count; i++) {
        if (!make_out_tensor(r, out_choice, &value->items[i]))
            return false;
    }
    return count > 0;
}

// Which output of the forward op a tensor argument of the backward op stands for.
static int saved_output(retargeting *r, const mf_parameter *parameter) {
    static const char *const results[] = {"output", "result", "out", "self_or_result", NULL};
    const mf_schema *donor = &r->donor.op->schema;
    for (int i = 0; i < donor->return_count; i++) {
        if (!strcmp(donor->returns[i].name, parameter->name))
            return i;
    }
    if (mf_starts_with(parameter->name, "grad") || is_one_of(parameter->name, results) ||
        r->output_count == 1)
        return 0;
    return r->next_saved++;
}

static bool make_saved_tensor(retargeting *r, const mf_parameter *parameter, mf_value *value) {
    mf_input tensor;
    if (parameter->type.is_list || !describe_output(r, saved_output(r, parameter), &tensor))
        return false;
    *value = add_like(r, &tensor, false);
    // Integers that a forward op saves are indices, and 0 is valid for any size that is not empty.
    if (mf_dtypes[tensor.dtype].category == MF_INTEGER)
        mf_edit_contents(r->maker, r->c, value->ref.index, MF_FILL_BETWEEN, 0, 0);
    return true;
}

// Some backward ops take the sizes or the dtype of the forward op's input, in place of the tensor.
static bool make_input_metadata(const retargeting *r, const mf_parameter *parameter,
                                mf_value *value) {
    static const char *const sizes[] = {"input_size", "input_sizes", "self_sizes", "sizes", NULL};
    int lead = mf_lead_argument(&r->donor.op->schema);
    mf_input input;
    if (lead < 0 || r->donor.args[lead].kind != MF_VALUE_REF ||
        !mf_describe_ref(r->maker, r->c, r->known, r->donor.args[lead].ref, r->call, &input))
        return false;
    if (parameter->type.base == MF_TYPE_DTYPE && !parameter->type.is_list) {
        *value = mf_value_dtype(input.dtype);
        return true;
    }
    *value = mf_value_int_list(r->maker->arena, input.sizes, input.rank);
    return parameter->type.base == MF_TYPE_INT && parameter->type.is_list &&
           is_one_of(parameter->name, sizes);
}

// An in-place op needs its first argument to have the shape and the dtype of the result.
static void fit_written_input(const retargeting *r, const mf_value *value) {
    mf_input result;
    if (value->kind != MF_VALUE_REF || !value->ref.is_input || !describe_output(r, 0, &result) ||
        r->op->tags & MF_TAG_INPLACE_VIEW || mf_rng_percent(r->maker->rng, 30))
        return;
    mf_shape shape = mf_shape_of(&result);
    mf_edit_shape(r->maker, &r->c->inputs[value->ref.index], &shape);
    if (result.dtype != MF_B8)
        mf_edit_dtype(r->maker, r->c, value->ref.index, result.dtype);
}

static bool derive_argument(retargeting *r, int argument, int out_choice, mf_value *value) {
    const mf_parameter *parameter = &r->op->schema.arguments[argument];
    if (parameter->is_out)
        return make_out_argument(r, parameter, out_choice, value);
    bool is_gradient = r->is_to_backward && mf_starts_with(parameter->name, "grad");
    int counterpart = is_gradient ? -1 : find_counterpart(r, argument);
    if (counterpart >= 0)
        return convert_argument(r, counterpart, parameter, value);
    if (!r->is_to_backward)
        return false;
    return parameter->type.base == MF_TYPE_TENSOR ? make_saved_tensor(r, parameter, value)
                                                  : make_input_metadata(r, parameter, value);
}

static void add_retargeted_call(retargeting *r) {
    const mf_maker *maker = r->maker;
    const mf_schema *schema = &r->op->schema;
    mf_value *args = mf_case_add_call(maker->arena, r->c, r->op)->args;
    int out_choice = mf_rng_below(maker->rng, 100);
    uint64_t missing = 0;
    for (int i = 0; i < schema->argument_count; i++) {
        if (schema->arguments[i].type.base >= MF_TYPE_GENERATOR ||
            !derive_argument(r, i, out_choice, &args[i])) {
            args[i] = (mf_value){.kind = MF_VALUE_OMITTED};
            missing |= 1ULL << i;
        } else if (mf_value_equal(&args[i], &schema->arguments[i].default_value)) {
            args[i] = (mf_value){.kind = MF_VALUE_OMITTED};
        }
    }
    if (r->op->form == MF_FORM_IN_PLACE)
        fit_written_input(r, &args[0]);
    if (!missing)
        return;
    mf_guesser guesser;
    mf_guesser_start(&guesser, maker, r->c, r->known, r->call);
    for (int i = 0; i < schema->argument_count; i++) {
        if (missing >> i & 1)
            args[i] = mf_guess_argument(&guesser, &schema->arguments[i]);
    }
}

static int draw_list_length(mf_rng *rng, const mf_call *donor) {
    int lead = mf_lead_argument(&donor->op->schema);
    if (lead >= 0 && donor->args[lead].kind == MF_VALUE_LIST)
        return donor->args[lead].count;
    return 1 + mf_rng_below(rng, 2);
}

void mf_retarget(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op) {
    mf_begin_edits(c);
    retargeting r = {.maker = maker, .c = c, .known = known, .op = op, .next_saved = 1};
    if (c->call_count > 0) {
        r.call = c->call_count - 1;
        r.donor = c->calls[r.call];
        mf_case_remove_call(c, r.call);
    }
    if (!r.donor.op || r.donor.misfit) {
        mf_guess_call(maker, c, NULL, op);
    } else {
        if (known && r.call < known->step_count) {
            r.outputs = known->steps[r.call].outputs;
            r.output_count = known->steps[r.call].output_count;
        }
        r.is_to_backward = is_backward(op) && !is_backward(r.donor.op);
        r.list_length = draw_list_length(maker->rng, &r.donor);
        add_retargeted_call(&r);
    }
    mf_finish_edits(c);
}

uint64_t mf_donor_key(const mf_op *op) {
    uint64_t key = mf_hash_string(0, op->schema.space);
    for (const char *at = op->stems.donor; *at; at++)
        key = mf_hash_mix(key, (unsigned char)*at);
    return key;
}
