// Guesses likely arguments for any op, from its schema and from argument hints.
#include "harness/generate/schema/guess.h"

int mf_lead_argument(const mf_schema *schema) {
    int first = -1;
    for (int i = 0; i < schema->argument_count; i++) {
        const mf_parameter *parameter = &schema->arguments[i];
        if (parameter->type.base != MF_TYPE_TENSOR || parameter->is_out || parameter->type.optional)
            continue;
        if (!strcmp(parameter->name, "self") || !strcmp(parameter->name, "input"))
            return i;
        if (first < 0)
            first = i;
    }
    return first;
}

const mf_value *mf_draw_word(mf_rng *rng, const mf_op *op, mf_base_type type) {
    const mf_value *drawn = NULL;
    for (int i = 0, count = 0; i < op->usage.word_count; i++) {
        const mf_value *word = &op->usage.dictionary[i];
        mf_base_type own = word->kind == MF_VALUE_STRING  ? MF_TYPE_STRING
                           : word->kind == MF_VALUE_DTYPE ? MF_TYPE_DTYPE
                                                          : MF_TYPE_INT;
        if (own == type && mf_rng_below(rng, ++count) == 0)
            drawn = word;
    }
    return drawn;
}

static void start_empty(mf_guesser *guesser, const mf_maker *maker, mf_case *c, const mf_op *op) {
    static const int8_t spatial_ranks[] = {1, 2, 2, 2, 3}, list_lengths[] = {1, 2, 2, 2, 3, 4};
    mf_rng *rng = maker->rng;
    mf_scope *scope = &guesser->scope;
    scope->maker = maker;
    scope->c = c;
    scope->dtype = mf_draw_dtype(maker, mf_rng_percent(rng, 55) ? MF_DTYPE_BIT(MF_F32) : ~0U);
    scope->spatial_rank = mf_spatial_rank(op);
    if (!scope->spatial_rank)
        scope->spatial_rank = (int)MF_RNG_PICK(rng, spatial_ranks);
    scope->list_length = (int)MF_RNG_PICK(rng, list_lengths);
    scope->dim = 0;
    scope->taken_dims = scope->bound_sizes = scope->bound_shapes = 0;
    guesser->op = op;
    guesser->recipe = mf_rng_percent(rng, 90) ? mf_draw_recipe(rng, op) : NULL;
    guesser->has_mixed_shapes = mf_rng_percent(rng, strstr(op->base, "foreach") ? 80 : 15);
    guesser->item_shape_count = 0;
}

// Fits later guesses to the lead argument, which is a tensor or a list of them.
static void follow_lead(mf_guesser *guesser, const mf_answer *known, int call,
                        const mf_value *lead) {
    mf_scope *scope = &guesser->scope;
    bool is_list = lead->kind == MF_VALUE_LIST;
    const mf_value *items = is_list ? lead->items : lead;
    int count = is_list ? lead->count : 1;
    if (is_list)
        scope->list_length = count;
    guesser->item_shape_count = 0;
    for (int i = 0; i < mf_min(count, MF_MAX_GUESSED_ITEMS); i++) {
        mf_input tensor;
        if (items[i].kind != MF_VALUE_REF ||
            !mf_describe_ref(scope->maker, scope->c, known, items[i].ref, call, &tensor))
            return;
        guesser->item_shapes[guesser->item_shape_count++] = mf_shape_of(&tensor);
        if (i == 0) {
            scope->dtype = tensor.dtype;
            mf_scope_lead(scope, &guesser->item_shapes[0]);
        }
    }
}

void mf_guesser_start(mf_guesser *guesser, const mf_maker *maker, mf_case *c,
                      const mf_answer *known, int call) {
    const mf_call *bound = &c->calls[call];
    start_empty(guesser, maker, c, bound->op);
    for (int i = 0; i < bound->arg_count; i++) {
        const char *pattern = mf_hint_from_recipe(guesser->recipe, &bound->op->schema.arguments[i]);
        mf_input tensor;
        if (pattern && bound->args[i].kind == MF_VALUE_REF &&
            mf_describe_ref(maker, c, known, bound->args[i].ref, call, &tensor)) {
            mf_shape shape = mf_shape_of(&tensor);
            mf_pattern_bind(&guesser->scope, pattern, &shape);
        }
    }
    int lead = mf_lead_argument(&bound->op->schema);
    if (lead >= 0)
        follow_lead(guesser, known, call, &bound->args[lead]);
}

static mf_shape item_shape(mf_guesser *guesser, int item) {
    if (item < guesser->item_shape_count)
        return guesser->item_shapes[item];
    if (item > 0 && guesser->has_mixed_shapes)
        return mf_draw_shape(guesser->scope.maker->rng, 0, 4);
    return *mf_scope_shape(&guesser->scope, 'X');
}

// Adds a tensor that is shaped like the lead tensor, or like the same item of the lead list.
static mf_value similar_tensor(mf_guesser *guesser, const mf_parameter *parameter, int item) {
    const mf_maker *maker = guesser->scope.maker;
    mf_shape shape = item_shape(guesser, item);
    mf_dtype dtype = guesser->scope.dtype;
    if (parameter->is_out && mf_rng_percent(maker->rng, 70))
        shape = (mf_shape){.rank = 1};
    else if (guesser->item_shape_count > 0 && !parameter->type.is_list && !parameter->is_written &&
             mf_rng_percent(maker->rng, 40))
        shape = mf_draw_broadcastable(maker->rng, &shape);
    if (parameter->is_out && strstr(parameter->name, "indices"))
        dtype = MF_I64;
    else if (parameter->is_out &&
             (strstr(parameter->name, "info") || strstr(parameter->name, "pivots")))
        dtype = MF_I32;
    else if (guesser->item_shape_count > 0 && mf_rng_percent(maker->rng, 7))
        dtype = mf_draw_dtype(maker, maker->dtypes);
    return mf_add_tensor(maker, guesser->scope.c, dtype, &shape, parameter->is_written);
}

static mf_value guess_item(mf_guesser *guesser, const mf_parameter *parameter, int item) {
    static const mf_category categories[] = {MF_BOOLEAN,  MF_INTEGER,  MF_INTEGER,  MF_INTEGER,
                                             MF_INTEGER,  MF_INTEGER,  MF_FLOATING, MF_FLOATING,
                                             MF_FLOATING, MF_FLOATING, MF_COMPLEX};
    const mf_maker *maker = guesser->scope.maker;
    mf_rng *rng = maker->rng;
    switch (parameter->type.base) {
    case MF_TYPE_TENSOR:
        return similar_tensor(guesser, parameter, item);
    case MF_TYPE_INT:
        return mf_value_int(mf_draw_size(rng));
    case MF_TYPE_FLOAT:
        return mf_value_from_scalar(mf_draw_scalar(rng, MF_FLOATING));
    case MF_TYPE_BOOL:
        return mf_value_bool(mf_rng_percent(rng, 50));
    case MF_TYPE_COMPLEX:
        return mf_value_from_scalar(mf_draw_scalar(rng, MF_COMPLEX));
    case MF_TYPE_SCALAR:
        return mf_value_from_scalar(mf_draw_scalar(rng, MF_RNG_PICK(rng, categories)));
    case MF_TYPE_STRING:
        return mf_value_string("");
    case MF_TYPE_DTYPE:
        return mf_value_dtype(mf_draw_dtype(
            maker, mf_rng_percent(rng, 40) ? MF_DTYPE_BIT(guesser->scope.dtype) : maker->dtypes));
    case MF_TYPE_LAYOUT:
        return (mf_value){.kind = MF_VALUE_LAYOUT, .layout = MF_STRIDED};
    case MF_TYPE_MEMORY_FORMAT:
        return mf_value_memory_format((mf_memory_format)mf_rng_below(rng, MF_MEMORY_FORMAT_COUNT));
    case MF_TYPE_DEVICE:
        return (mf_value){.kind = MF_VALUE_DEVICE, .device = {.type = MF_CPU}};
    default:
        return mf_value_none();
    }
}

static bool follow_hint(mf_guesser *guesser, const char *pattern, int percent,
                        const mf_parameter *parameter, mf_value *value) {
    return pattern && mf_rng_percent(guesser->scope.maker->rng, percent) &&
           mf_pattern_draw(&guesser->scope, pattern, parameter, value);
}

static bool guess_from_hints(mf_guesser *guesser, const mf_parameter *parameter, mf_value *value) {
    if (parameter->is_out)
        return false;
    if (follow_hint(guesser, mf_hint_from_recipe(guesser->recipe, parameter), 100, parameter,
                    value))
        return true;
    bool is_tensor = parameter->type.base == MF_TYPE_TENSOR;
    if (is_tensor && guesser->item_shape_count == 0 &&
        mf_rng_percent(guesser->scope.maker->rng, 70))
        return false; // the other hints relate a tensor to the lead
    int type_percent = !is_tensor ? 100 : parameter->type.is_list || guesser->recipe ? 3 : 25;
    return follow_hint(guesser, mf_hint_from_name(parameter), 92, parameter, value) ||
           follow_hint(guesser, mf_hint_from_type(&parameter->type), type_percent, parameter,
                       value);
}

mf_value mf_guess_value(mf_guesser *guesser, const mf_parameter *parameter) {
    const mf_type *type = &parameter->type;
    mf_value value;
    if (type->base >= MF_TYPE_GENERATOR && mf_absent_value(parameter, &value))
        return value;
    mf_rng *rng = guesser->scope.maker->rng;
    const mf_value *word = type->is_list ? NULL : mf_draw_word(rng, guesser->op, type->base);
    if (word && mf_rng_percent(rng, type->base == MF_TYPE_STRING ? 85 : 35))
        return mf_value_clone(guesser->scope.maker->arena, word);
    if (guess_from_hints(guesser, parameter, &value))
        return value;
    if (!type->is_list)
        return guess_item(guesser, parameter, 0);
    value = mf_value_list(guesser->scope.maker->arena,
                          type->fixed_length ? type->fixed_length : guesser->scope.list_length);
    for (int i = 0; i < value.count; i++)
        value.items[i] = guess_item(guesser, parameter, i);
    return value;
}

// An argument that the recipe names is seldom left out, since its default would fit the others only
// by luck. Tensors are the exception, as most ops work without an optional one.
static int percent_left_out(const mf_guesser *guesser, const mf_parameter *parameter) {
    if (mf_hint_from_recipe(guesser->recipe, parameter))
        return parameter->type.base == MF_TYPE_TENSOR ? 25 : 3;
    return parameter->default_value.kind == MF_VALUE_OMITTED ? 30 : 60;
}

mf_value mf_guess_argument(mf_guesser *guesser, const mf_parameter *parameter) {
    mf_value absent;
    if (mf_absent_value(parameter, &absent) &&
        mf_rng_percent(guesser->scope.maker->rng, percent_left_out(guesser, parameter)))
        return absent;
    return mf_guess_value(guesser, parameter);
}

// Draws an output of an earlier call to pass as the lead argument.
static bool draw_earlier_result(mf_guesser *guesser, const mf_answer *known,
                                const mf_parameter *parameter, mf_value *value) {
    const mf_maker *maker = guesser->scope.maker;
    if (!known || known->step_count == 0 || parameter->type.is_list ||
        guesser->op->tags & MF_TAG_NEEDS_CONTIGUOUS || mf_rng_percent(maker->rng, 20))
        return false;
    int call = known->step_count - 1;
    if (mf_rng_percent(maker->rng, 30))
        call = mf_rng_below(maker->rng, known->step_count);
    const mf_step *step = &known->steps[call];
    if (step->output_count == 0)
        return false;
    const mf_observed *output = &step->outputs[mf_rng_below(maker->rng, step->output_count)];
    if (!mf_can_be_input(maker, output))
        return false;
    *value = mf_value_result(call, output->item);
    value->ref.subitem = output->subitem;
    mf_input tensor = mf_observed_to_input(output);
    mf_shape shape = mf_shape_of(&tensor);
    const char *pattern = mf_hint_from_recipe(guesser->recipe, parameter);
    return !pattern || mf_pattern_bind(&guesser->scope, pattern, &shape);
}

void mf_guess_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op) {
    const mf_parameter *parameters = op->schema.arguments;
    mf_value *args = mf_case_add_call(maker->arena, c, op)->args;
    mf_guesser guesser;
    start_empty(&guesser, maker, c, op);
    int lead = mf_lead_argument(&op->schema);
    if (lead >= 0) {
        if (!draw_earlier_result(&guesser, known, &parameters[lead], &args[lead]))
            args[lead] = mf_guess_value(&guesser, &parameters[lead]);
        follow_lead(&guesser, known, c->call_count - 1, &args[lead]);
    }
    for (int i = 0; i < op->schema.argument_count; i++) {
        if (i != lead)
            args[i] = mf_guess_argument(&guesser, &parameters[i]);
    }
}
