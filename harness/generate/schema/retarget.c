// Carries a call over to a related op: an out= or in-place overload, a backward, a foreach.
#include "harness/generate/schema/guess.h"

typedef struct carrier {
    const mf_maker *maker;
    mf_case *c;
    const mf_answer *known;
    mf_call donor;
    const mf_op *op;
    int call;
    const mf_observed *outputs; // of the donor
    int output_count;
    int next_out;   // the output for the next out= argument
    int next_saved; // the output for the next tensor that a backward op takes from its forward
    bool is_derivative;
    int list_length; // for tensors that become lists
} carrier;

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
static mf_value donor_value(const carrier *carry, int argument) {
    const mf_value *value = &carry->donor.args[argument];
    if (value->kind == MF_VALUE_OMITTED)
        value = &carry->donor.op->schema.arguments[argument].default_value;
    return mf_value_clone(carry->maker->arena, value);
}

static bool describe(const carrier *carry, const mf_value *value, mf_input *tensor) {
    return value->kind == MF_VALUE_REF &&
           mf_describe_ref(carry->maker, carry->c, carry->known, value->ref, carry->call, tensor);
}

// A new input with the dtype and the sizes of `model`.
static mf_value add_like(const carrier *carry, const mf_input *model, bool written) {
    mf_shape shape = mf_shape_of(model);
    return mf_add_tensor(carry->maker, carry->c, model->dtype, &shape, written);
}

static bool convert_item(const carrier *carry, const mf_parameter *parameter, mf_value *value) {
    mf_type type = {.base = parameter->type.base};
    if (type.base != MF_TYPE_TENSOR)
        return value->kind != MF_VALUE_REF && mf_value_coerce(carry->maker->arena, &type, value);
    if (!mf_value_is_number(value))
        return value->kind == MF_VALUE_REF;
    static const mf_dtype dtypes[] = {MF_B8, MF_I64, MF_F32, MF_C64};
    mf_scalar number = mf_value_to_scalar(value);
    *value = mf_add_tensor(carry->maker, carry->c, dtypes[number.category], &(mf_shape){0}, false);
    mf_input *input = &carry->c->inputs[value->ref.index];
    number = mf_convert(input->dtype, number);
    input->contents = mf_arena_copy(carry->maker->arena, &number, sizeof number);
    return true;
}

static mf_value repeat_item(const carrier *carry, const mf_parameter *parameter, mf_value item) {
    int count = parameter->type.base == MF_TYPE_INT ? 1 : carry->list_length;
    mf_value list = mf_value_list(
        carry->maker->arena, parameter->type.fixed_length ? parameter->type.fixed_length : count);
    for (int i = 0; i < list.count; i++) {
        mf_input tensor;
        list.items[i] = item;
        if (i > 0 && item.kind == MF_VALUE_REF && item.ref.is_input) {
            tensor = carry->c->inputs[item.ref.index];
            list.items[i] = add_like(carry, &tensor, parameter->is_written);
        }
    }
    return list;
}

// Converts the donor's argument to the type of `parameter`, wrapping it in a list or unwrapping it.
static bool carry_argument(const carrier *carry, int argument, const mf_parameter *parameter,
                           mf_value *value) {
    const mf_type *from = &carry->donor.op->schema.arguments[argument].type, *to = &parameter->type;
    *value = donor_value(carry, argument);
    if (value->kind == MF_VALUE_NONE)
        return mf_absent_value(parameter, value);
    if (from->is_list && value->kind != MF_VALUE_LIST)
        return false;
    if (value->kind == MF_VALUE_LIST && to->is_list) {
        for (int i = 0; i < value->count; i++) {
            bool is_gap = to->optional_items && mf_value_is_none(&value->items[i]);
            if (!is_gap && !convert_item(carry, parameter, &value->items[i]))
                return false;
        }
        return true;
    }
    if (value->kind == MF_VALUE_LIST) {
        if (value->count == 0)
            return false;
        *value = value->items[0];
    }
    if (!convert_item(carry, parameter, value))
        return false;
    if (to->is_list)
        *value = repeat_item(carry, parameter, *value);
    return true;
}

// The donor's argument of the same name, else one in the same place that `op` has no name for.
static int find_counterpart(const carrier *carry, int argument) {
    const mf_schema *donor = &carry->donor.op->schema, *schema = &carry->op->schema;
    const mf_parameter *parameter = &schema->arguments[argument];
    int found = mf_schema_find(donor, parameter->name);
    if (found >= 0)
        return donor->arguments[found].is_out ? -1 : found;
    if (argument == mf_lead_argument(schema))
        found = mf_lead_argument(donor);
    else if (!carry->is_derivative && argument < donor->argument_count &&
             !parameter->is_keyword_only)
        found = argument;
    if (found < 0 || donor->arguments[found].is_keyword_only ||
        mf_schema_find(schema, donor->arguments[found].name) >= 0)
        return -1;
    return found;
}

static bool describe_output(const carrier *carry, int output, mf_input *tensor) {
    if (output >= carry->output_count || !mf_can_imitate(carry->maker, &carry->outputs[output]))
        return false;
    *tensor = mf_observed_to_input(&carry->outputs[output]);
    return true;
}

// Of the right dtype, and either of the right shape or to be resized.
static bool carry_one_out(carrier *carry, int manner, mf_value *value) {
    mf_input tensor;
    if (!describe_output(carry, carry->next_out++, &tensor))
        return false;
    mf_shape shape = manner < 45   ? mf_shape_of(&tensor)
                     : manner < 85 ? (mf_shape){.rank = 1}
                                   : mf_draw_shape(carry->maker->rng, 0, 4);
    *value = mf_add_tensor(carry->maker, carry->c, tensor.dtype, &shape, true);
    return true;
}

static bool carry_out(carrier *carry, const mf_parameter *parameter, int manner, mf_value *value) {
    if (!parameter->type.is_list)
        return carry_one_out(carry, manner, value);
    int first = carry->next_out, count = 0;
    while (first + count < carry->output_count &&
           (carry->donor.op->schema.return_count == 1 ||
            carry->outputs[first + count].item == carry->outputs[first].item))
        count++;
    *value = mf_value_list(carry->maker->arena, count);
    for (int i = 0; i < count; i++) {
        if (!carry_one_out(carry, manner, &value->items[i]))
            return false;
    }
    return count > 0;
}

// The output of a forward op that a tensor of its backward op stands for.
static int saved_output(carrier *carry, const mf_parameter *parameter) {
    static const char *const results[] = {"output", "result", "out", "self_or_result", NULL};
    const mf_schema *donor = &carry->donor.op->schema;
    for (int i = 0; i < donor->return_count; i++) {
        if (!strcmp(donor->returns[i].name, parameter->name))
            return i;
    }
    if (mf_starts_with(parameter->name, "grad") || is_one_of(parameter->name, results) ||
        carry->output_count == 1)
        return 0;
    return carry->next_saved++;
}

static bool carry_saved_tensor(carrier *carry, const mf_parameter *parameter, mf_value *value) {
    mf_input tensor;
    if (parameter->type.is_list || !describe_output(carry, saved_output(carry, parameter), &tensor))
        return false;
    *value = add_like(carry, &tensor, false);
    // Whole numbers that a forward op saves are indices, and 0 is one whatever the sizes.
    if (mf_dtypes[tensor.dtype].category == MF_INTEGER)
        mf_edit_contents(carry->maker, carry->c, value->ref.index, MF_FILL_BETWEEN, 0, 0);
    return true;
}

// What a backward op takes in place of its forward op's input: its sizes or its dtype.
static bool carry_input_facts(const carrier *carry, const mf_parameter *parameter,
                              mf_value *value) {
    static const char *const sizes[] = {"input_size", "input_sizes", "self_sizes", "sizes", NULL};
    int lead = mf_lead_argument(&carry->donor.op->schema);
    mf_input input;
    if (lead < 0 || !describe(carry, &carry->donor.args[lead], &input))
        return false;
    if (parameter->type.base == MF_TYPE_DTYPE && !parameter->type.is_list) {
        *value = mf_value_dtype(input.dtype);
        return true;
    }
    *value = mf_value_int_list(carry->maker->arena, input.sizes, input.rank);
    return parameter->type.base == MF_TYPE_INT && parameter->type.is_list &&
           is_one_of(parameter->name, sizes);
}

// An in-place op needs its first argument to have the shape and the dtype of the result.
static void fit_written_input(const carrier *carry, const mf_value *value) {
    mf_input result;
    if (value->kind != MF_VALUE_REF || !value->ref.is_input ||
        !describe_output(carry, 0, &result) || carry->op->tags & MF_TAG_INPLACE_VIEW ||
        mf_rng_percent(carry->maker->rng, 30))
        return;
    mf_shape shape = mf_shape_of(&result);
    mf_edit_shape(carry->maker, &carry->c->inputs[value->ref.index], &shape);
    if (result.dtype != MF_B8)
        mf_edit_dtype(carry->maker, carry->c, value->ref.index, result.dtype);
}

static bool carry_any(carrier *carry, int argument, int manner, mf_value *value) {
    const mf_parameter *parameter = &carry->op->schema.arguments[argument];
    if (parameter->is_out)
        return carry_out(carry, parameter, manner, value);
    bool is_gradient = carry->is_derivative && mf_starts_with(parameter->name, "grad");
    int counterpart = is_gradient ? -1 : find_counterpart(carry, argument);
    if (counterpart >= 0)
        return carry_argument(carry, counterpart, parameter, value);
    if (!carry->is_derivative)
        return false;
    return parameter->type.base == MF_TYPE_TENSOR ? carry_saved_tensor(carry, parameter, value)
                                                  : carry_input_facts(carry, parameter, value);
}

static void carry_call(carrier *carry) {
    const mf_maker *maker = carry->maker;
    const mf_schema *schema = &carry->op->schema;
    mf_value *args = mf_case_add_call(maker->arena, carry->c, carry->op)->args;
    int manner = mf_rng_below(maker->rng, 100);
    uint64_t missing = 0;
    for (int i = 0; i < schema->argument_count; i++) {
        if (schema->arguments[i].type.base >= MF_TYPE_GENERATOR ||
            !carry_any(carry, i, manner, &args[i])) {
            args[i] = (mf_value){.kind = MF_VALUE_OMITTED};
            missing |= 1ULL << i;
        } else if (mf_value_equal(&args[i], &schema->arguments[i].default_value)) {
            args[i] = (mf_value){.kind = MF_VALUE_OMITTED};
        }
    }
    if (carry->op->form == MF_FORM_IN_PLACE)
        fit_written_input(carry, &args[0]);
    if (!missing)
        return;
    mf_guesser guesser;
    mf_guesser_start(&guesser, maker, carry->c, carry->known, carry->call);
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
    carrier carry = {.maker = maker, .c = c, .known = known, .op = op, .next_saved = 1};
    if (c->call_count > 0) {
        carry.call = c->call_count - 1;
        carry.donor = c->calls[carry.call];
        mf_case_remove_call(c, carry.call);
    }
    if (!carry.donor.op || carry.donor.misfit) {
        mf_guess_call(maker, c, NULL, op);
    } else {
        if (known && carry.call < known->step_count) {
            carry.outputs = known->steps[carry.call].outputs;
            carry.output_count = known->steps[carry.call].output_count;
        }
        carry.is_derivative = is_backward(op) && !is_backward(carry.donor.op);
        carry.list_length = draw_list_length(maker->rng, &carry.donor);
        carry_call(&carry);
    }
    mf_finish_edits(c);
}

uint64_t mf_donor_key(const mf_op *op) {
    uint64_t key = mf_hash_string(0, op->schema.space);
    for (const char *at = op->stems.donor; *at; at++)
        key = mf_hash_mix(key, (unsigned char)*at);
    return key;
}
