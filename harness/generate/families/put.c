// Puts values into arguments by name, in the form that the overload at hand takes.
#include "harness/generate/families/builder.h"

const mf_parameter *mf_parameter_of(const mf_builder *b, const char *name) {
    const mf_schema *schema = &b->op->schema;
    for (int i = 0; i < schema->argument_count; i++) {
        const char *other = schema->arguments[i].name;
        if (other == name || (other[0] == name[0] && strcmp(other, name) == 0))
            return &schema->arguments[i];
    }
    return NULL;
}

const char *mf_nth(const mf_builder *b, int position) {
    return position < b->op->schema.argument_count ? b->op->schema.arguments[position].name : "";
}

static bool takes(const mf_parameter *parameter, mf_base_type base) {
    return parameter && parameter->type.base == base && !parameter->type.is_list;
}

static bool takes_list(const mf_parameter *parameter, mf_base_type base) {
    return parameter && parameter->type.base == base && parameter->type.is_list;
}

bool mf_takes_tensor(const mf_builder *b, const char *name) {
    return takes(mf_parameter_of(b, name), MF_TYPE_TENSOR);
}

static void assign(mf_builder *b, const mf_parameter *parameter, mf_value value) {
    ptrdiff_t index = parameter - b->op->schema.arguments;
    if (value.kind == parameter->default_value.kind &&
        mf_value_equal(&value, &parameter->default_value) && mf_chance(b, 70))
        value = (mf_value){.kind = MF_VALUE_OMITTED};
    b->args[index] = value;
    b->assigned |= UINT64_C(1) << index;
}

void mf_put(mf_builder *b, const char *name, mf_value value) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (parameter)
        assign(b, parameter, value);
}

static bool is_required(const mf_parameter *parameter) {
    return !parameter->type.optional && parameter->default_value.kind == MF_VALUE_OMITTED;
}

void mf_leave_out(mf_builder *b, const char *name) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (!parameter || is_required(parameter))
        return;
    mf_value_kind usual = parameter->default_value.kind;
    bool is_none = usual == MF_VALUE_OMITTED || usual == MF_VALUE_NONE;
    assign(b, parameter, (mf_value){.kind = is_none ? MF_VALUE_NONE : MF_VALUE_OMITTED});
}

bool mf_is_left_out(const mf_builder *b, const char *name) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    return parameter && b->args[parameter - b->op->schema.arguments].kind <= MF_VALUE_NONE;
}

bool mf_wants(mf_builder *b, const char *name) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (parameter && (is_required(parameter) || mf_chance(b, 60)))
        return true;
    mf_leave_out(b, name);
    return false;
}

void mf_put_tensor(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (takes(parameter, MF_TYPE_TENSOR)) {
        bool written = parameter->is_written && !(b->op->tags & MF_TAG_INPLACE_VIEW);
        assign(b, parameter, mf_pick_tensor(b, dtype, shape, written));
    } else if (takes(parameter, MF_TYPE_SCALAR)) {
        assign(b, parameter, mf_pick_number(b, dtype));
    }
}

void mf_put_broadcastable(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape) {
    mf_put_tensor(b, name, dtype, mf_draw_broadcastable(b->rng, &shape));
}

void mf_put_first(mf_builder *b, mf_shape shape) {
    mf_put_tensor(b, mf_nth(b, 0), b->dtype, shape);
    mf_state_result(b, 0, b->dtype, shape);
}

mf_shape mf_put_self(mf_builder *b, int min_rank, int max_rank) {
    mf_shape shape = mf_pick_shape(b, min_rank, max_rank);
    mf_put_first(b, shape);
    return shape;
}

mf_input *mf_put_input(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape) {
    mf_value ref;
    mf_input *input = mf_pick_input(b, dtype, shape, &ref);
    mf_put(b, name, ref);
    return input;
}

mf_input *mf_put_contiguous(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape) {
    mf_input *input = mf_put_input(b, name, dtype, shape);
    if (mf_chance(b, 90))
        *input = mf_input_contiguous(dtype, shape.rank, shape.sizes);
    return input;
}

mf_input *mf_put_vector(mf_builder *b, const char *name, mf_dtype dtype, const int64_t *values,
                        int count) {
    mf_input *input = mf_put_input(b, name, dtype, (mf_shape){1, {count}});
    mf_scalar *contents = mf_state_contents(b, input);
    for (int i = 0; i < count; i++)
        contents[i] = mf_convert(dtype, mf_scalar_int(values[i]));
    return input;
}

void mf_put_indices(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape,
                    int64_t limit) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (takes(parameter, MF_TYPE_TENSOR))
        assign(b, parameter, mf_pick_indices(b, dtype, shape, 0, limit - 1));
}

// Where the argument may be symbolic, this prefers an earlier result that has this value to the
// plain number.
static mf_value integer_for(mf_builder *b, const mf_type *type, int64_t value) {
    if (!type->symbolic && type->base != MF_TYPE_SCALAR)
        return mf_value_int(value);
    for (int i = 0; i < b->number_count; i++) {
        const mf_value *number = &b->numbers[i].seen->scalar;
        if (number->kind == MF_VALUE_INT && number->integer.value == value && mf_chance(b, 85))
            return (mf_value){.kind = MF_VALUE_REF, .ref = b->numbers[i].ref};
    }
    return mf_value_int(value);
}

void mf_put_int(mf_builder *b, const char *name, int64_t value) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (takes(parameter, MF_TYPE_INT) || takes(parameter, MF_TYPE_SCALAR))
        assign(b, parameter, integer_for(b, &parameter->type, value));
    else if (takes(parameter, MF_TYPE_TENSOR))
        assign(b, parameter, mf_pick_indices(b, MF_I64, (mf_shape){0}, value, value));
    else if (parameter)
        mf_put_ints(b, name, &value, 1);
}

void mf_put_ints(mf_builder *b, const char *name, const int64_t *values, int count) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (!takes_list(parameter, MF_TYPE_INT))
        return;
    mf_value list = mf_value_list(b->maker->arena, count);
    for (int i = 0; i < count; i++)
        list.items[i] = integer_for(b, &parameter->type, values[i]);
    assign(b, parameter, list);
}

void mf_put_shape(mf_builder *b, const char *name, mf_shape shape) {
    mf_put_ints(b, name, shape.sizes, shape.rank);
}

void mf_put_real(mf_builder *b, const char *name, double value) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (takes(parameter, MF_TYPE_FLOAT) || takes(parameter, MF_TYPE_SCALAR))
        assign(b, parameter, mf_value_float(value));
}

static int from_either_end(mf_builder *b, int dim, int rank) {
    return mf_chance(b, 30) ? dim - (rank > 0 ? rank : 1) : dim;
}

void mf_put_dim_as(mf_builder *b, const char *name, int dim, int rank) {
    mf_put_int(b, name, from_either_end(b, dim, rank));
}

void mf_put_number(mf_builder *b, const char *name, mf_dtype dtype) {
    if (mf_wants(b, name))
        mf_put_tensor(b, name, dtype, (mf_shape){0});
}

void mf_put_real_between(mf_builder *b, const char *name, double low, double high) {
    if (mf_wants(b, name))
        mf_put_real(b, name,
                    (double)mf_rng_between(b->rng, (int64_t)(4 * low), (int64_t)(4 * high)) / 4);
}

bool mf_put_flag(mf_builder *b, const char *name) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (!takes(parameter, MF_TYPE_BOOL) || (parameter->type.optional && !mf_wants(b, name)))
        return false;
    bool value = mf_chance(b, 50);
    assign(b, parameter, mf_value_bool(value));
    return value;
}

void mf_put_choice(mf_builder *b, const char *name, const char *const *choices) {
    if (!takes(mf_parameter_of(b, name), MF_TYPE_STRING) || !mf_wants(b, name))
        return;
    int count = 0;
    while (choices[count])
        count++;
    mf_put(b, name, mf_value_string(choices[mf_rng_below(b->rng, count)]));
}

// TorchScript's `to` takes a dtype as its number in c10::ScalarType. With `copy=True` and no dtype,
// eager reads an empty optional, so that call is avoided.
static void put_dtype_number(mf_builder *b, const char *name) {
    static const int64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15};
    if (mf_wants(b, name))
        mf_put_int(b, name, MF_RNG_PICK(b->rng, numbers));
    else
        mf_put(b, "copy", mf_value_bool(false));
}

mf_dtype mf_put_dtype(mf_builder *b, const char *name, mf_dtype_set allowed, mf_dtype otherwise) {
    if (takes(mf_parameter_of(b, name), MF_TYPE_INT))
        put_dtype_number(b, name);
    if (!takes(mf_parameter_of(b, name), MF_TYPE_DTYPE))
        return otherwise;
    // Where the op refuses the dtype that it would otherwise use, the argument is needed.
    if (mf_dtype_in(otherwise, allowed) && !mf_wants(b, name))
        return otherwise;
    mf_dtype dtype = mf_draw_dtype(b->maker, mf_break_rule(b) ? MF_ANY : allowed);
    mf_put(b, name, mf_value_dtype(dtype));
    return dtype;
}

void mf_put_memory_format(mf_builder *b, int rank, bool may_preserve) {
    if (!mf_wants(b, "memory_format"))
        return;
    mf_memory_format format = MF_CONTIGUOUS_FORMAT;
    if (mf_break_rule(b))
        format = (mf_memory_format)mf_rng_below(b->rng, MF_MEMORY_FORMAT_COUNT);
    else if ((rank == 4 || rank == 5) && mf_chance(b, 65))
        format = rank == 4 ? MF_CHANNELS_LAST : MF_CHANNELS_LAST_3D;
    else if (may_preserve && mf_chance(b, 50))
        format = MF_PRESERVE_FORMAT;
    mf_put(b, "memory_format", mf_value_memory_format(format));
}

int mf_put_dim(mf_builder *b, const char *name, int rank) {
    int dim = rank > 1 ? mf_rng_below(b->rng, rank) : 0;
    mf_put_dim_as(b, name, dim, rank);
    return dim;
}

uint32_t mf_put_dims(mf_builder *b, const char *name, int rank) {
    const mf_parameter *parameter = mf_parameter_of(b, name);
    if (!parameter || (!is_required(parameter) && mf_chance(b, 20))) {
        mf_leave_out(b, name);
        return 0;
    }
    if (!parameter->type.is_list)
        return 1U << mf_put_dim(b, name, rank);
    int64_t dims[MF_MAX_RANK];
    int count = 0;
    uint32_t chosen = 0;
    for (int tries = mf_chance(b, 10) ? 0 : 1 + mf_rng_below(b->rng, rank); tries > 0; tries--) {
        int dim = mf_rng_below(b->rng, rank > 0 ? rank : 1);
        if (!(chosen >> dim & 1))
            dims[count++] = from_either_end(b, dim, rank);
        chosen |= 1U << dim;
    }
    mf_put_ints(b, name, dims, count);
    return chosen;
}

void mf_state_result(mf_builder *b, int position, mf_dtype dtype, mf_shape shape) {
    if (b->op->form != MF_FORM_OUT)
        return;
    b->results[position].dtype = dtype;
    b->results[position].shape = shape;
    if (b->result_count <= position)
        b->result_count = position + 1;
}
