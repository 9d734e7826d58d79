#include "reference/pointwise/map.h"

static const mf_real_pointwise *const tables[] = {
    mf_real_arithmetic_ops, mf_real_division_ops,
    mf_real_comparison_ops, mf_real_bitwise_ops,
    mf_real_unary_ops,      mf_real_special_ops,
    mf_real_activation_ops, mf_real_activation_gradient_ops,
};

const mf_real_pointwise *mf_real_find_pointwise(const char *name) {
    for (int i = 0; i < MF_COUNT(tables); i++) {
        for (const mf_real_pointwise *op = tables[i]; op->name; op++) {
            if (strcmp(op->name, name) == 0)
                return op;
        }
    }
    return NULL;
}

static void fix_to(mf_real_map *map, int i, mf_scalar value) {
    map->point.values[i] = value;
    map->fixed |= 1U << i;
}

mf_status mf_real_fix(mf_frame *frame, mf_real_map *map, int i, mf_dtype dtype) {
    mf_scalar value;
    MF_TRY(mf_real_narrow_number(frame, mf_value_to_scalar(&map->arguments[i]), dtype, &value));
    fix_to(map, i, value);
    return MF_OK;
}

mf_status mf_real_fix_parameters(mf_frame *frame, mf_real_map *map) {
    for (int i = map->op.operand_count; i < MF_REAL_MOST_ARGUMENTS; i++) {
        if (mf_value_is_number(&map->arguments[i]))
            MF_TRY(mf_real_fix(frame, map, i, mf_real_compute_dtype(map->point.dtype)));
    }
    return MF_OK;
}

mf_status mf_real_keep_only_self(mf_frame *frame, mf_real_map *map) {
    mf_tensor **self = &map->arguments[0].tensor;
    map->op.operand_count = 1;
    if ((*self)->dtype == map->point.dtype)
        return MF_OK;
    return mf_real_clone(frame, *self, map->point.dtype, MF_PRESERVE_FORMAT, self);
}

mf_status mf_real_result_like_self(mf_frame *frame, mf_real_map *map) {
    if (map->out)
        return MF_OK;
    return mf_real_new_like(frame, map->arguments[0].tensor, map->result, MF_PRESERVE_FORMAT,
                            &map->out);
}

mf_status mf_real_keep_b_precise(mf_frame *frame, mf_real_map *map) {
    (void)frame;
    const mf_value *b = &map->arguments[1];
    if (!mf_dtype_in(map->point.dtype, MF_SET_HALVES))
        return MF_OK;
    if (mf_value_is_number(b))
        fix_to(map, 1, mf_convert(MF_F32, mf_value_to_scalar(b)));
    else if (mf_real_numel(b->tensor) == 1)
        fix_to(map, 1, mf_convert(MF_F32, mf_real_load(b->tensor, b->tensor->offset)));
    return MF_OK;
}

static void promote(mf_real_map *map) {
    mf_real_typing typing = map->op.typing;
    mf_dtype common = mf_real_result_dtype(map->arguments, map->op.operand_count);

    map->point.dtype = typing == MF_REAL_TO_FLOAT ? mf_real_int_to_float(common) : common;
    map->result = typing == MF_REAL_TEST || typing == MF_REAL_COMPARE ? MF_B8 : map->point.dtype;
    map->out_rule = typing == MF_REAL_COMPARE                          ? MF_REAL_OUT_ANY
                    : typing == MF_REAL_SAME || typing == MF_REAL_TEST ? MF_REAL_OUT_EXACT
                                                                       : MF_REAL_OUT_CASTABLE;
}

static mf_status check_dtypes(mf_frame *frame, const mf_real_map *map) {
    if (map->out_rule == MF_REAL_OUT_EXACT)
        MF_TRY(mf_real_check_out_dtype(frame, map->out, map->result));
    if (map->out_rule == MF_REAL_OUT_CASTABLE)
        MF_TRY(mf_real_check_castable(frame, map->result, map->out));
    bool tests_equality = map->op.typing == MF_REAL_COMPARE && map->op.dtypes == MF_SET_BUILTIN;
    if (map->point.dtype == MF_C64 && !tests_equality)
        MF_TRY(mf_real_refuse_bcomplex32(frame, map->arguments, map->op.operand_count, MF_INVALID));
    return mf_real_check_dtype(frame, map->point.dtype, map->op.dtypes);
}

// A number takes part in the layout as a tensor of rank 0, and its value is fixed.
static mf_status convert_operands(mf_frame *frame, mf_real_map *map, const mf_tensor **inputs) {
    static const mf_tensor number;
    for (int i = 0; i < map->op.operand_count; i++) {
        const mf_value *operand = &map->arguments[i];
        inputs[i] = operand->kind == MF_VALUE_TENSOR ? operand->tensor : &number;
        if (inputs[i] != &number)
            MF_TRY(mf_real_cast(frame, &inputs[i], map->point.dtype));
        else if (!(map->fixed & 1U << i))
            fix_to(map, i, mf_convert(map->point.dtype, mf_value_to_scalar(operand)));
    }
    return MF_OK;
}

static mf_status size_result(mf_frame *frame, mf_real_map *map, const mf_tensor **inputs) {
    int count = map->op.operand_count;
    if (!map->out)
        return mf_real_new_elementwise(frame, inputs, count, map->result, &map->out);
    mf_tensor layout;
    MF_TRY(mf_real_elementwise_layout(frame, inputs, count, map->result, &layout));
    if (!map->op.ignores_overlap)
        MF_TRY(mf_real_check_elementwise_overlap(frame, map->out, map->arguments, count));
    MF_TRY(mf_real_fit_out(frame, map->out, &layout, map->arguments, count));
    return map->is_copy ? mf_real_check_copy(frame, map->out, inputs[0]) : MF_OK;
}

// Member by member: a copy of the whole would wait for the stores that have just made it.
static void set_value(mf_scalar *to, mf_scalar value) {
    to->category = value.category;
    to->integer = value.integer;
    to->imaginary = value.imaginary;
}

static mf_scalar evaluate(const mf_real_pointwise *op, const mf_real_point *p) {
    if (op->function)
        return op->function(p);
    if (p->a.category == MF_COMPLEX)
        return mf_real_from_complex(op->of_complex(mf_real_to_complex(p->a)));
    return p->a.category == MF_FLOATING ? mf_scalar_real(op->of_real(p->a.real)) : p->a;
}

static mf_status compute(mf_frame *frame, mf_real_map *map, const mf_tensor **inputs) {
    mf_real_point *p = &map->point;
    bool checks_divisor = map->op.divides && mf_real_is_exact(p->dtype);
    bool rounds_twice = map->out->dtype != map->result;
    MF_REAL_EACH(at, map->out, inputs[0], inputs[1], inputs[2]) {
        for (int i = 0; i < map->op.operand_count; i++) {
            if (!(map->fixed & 1U << i))
                set_value(&p->values[i], mf_real_get(at, i + 1));
        }
        if (checks_divisor && p->b.integer == 0) {
            bool is_number = mf_value_is_number(&map->arguments[1]);
            return mf_refuse(frame, is_number ? MF_INVALID : MF_INVALID_CONTENTS,
                             "integer division by zero");
        }
        mf_scalar value = evaluate(&map->op, p);
        mf_real_put(at, 0, rounds_twice ? mf_convert(map->result, value) : value);
    }
    return MF_OK;
}

mf_status mf_real_map_over(mf_frame *frame, const mf_real_pointwise *op, const mf_value *arguments,
                           int count, mf_tensor **result) {
    mf_real_map map;
    map.op = *op;
    map.fixed = 0;
    map.is_copy = false;
    map.out = *result;
    for (int i = 0; i < MF_REAL_MOST_ARGUMENTS; i++)
        map.arguments[i] = i < count ? arguments[i] : mf_value_none();

    const mf_tensor *inputs[MF_REAL_MOST_ARGUMENTS] = {NULL};
    promote(&map);
    if (op->prepare)
        MF_TRY(op->prepare(frame, &map));
    MF_TRY(check_dtypes(frame, &map));
    MF_TRY(convert_operands(frame, &map, inputs));
    MF_TRY(size_result(frame, &map, inputs));
    *result = map.out;
    return compute(frame, &map, inputs);
}

mf_status mf_real_run_pointwise(mf_frame *frame, const mf_real_pointwise *op) {
    const mf_schema *schema = &frame->op->schema;
    int count = schema->argument_count - schema->arguments[schema->argument_count - 1].is_out;
    mf_tensor *result = mf_real_destination(frame);
    MF_TRY(mf_real_map_over(frame, op, frame->args, count, &result));
    return mf_real_return(frame, result);
}
