#include "harness/generate/sparse_operands.h"

#include "core/tensor/sparse.h"
#include "harness/generate/schema/edit.h"

enum { MOST_ROWS = 1 << 12 };

mf_sparse_plan mf_draw_sparse_plan(mf_rng *rng, mf_layout layout, mf_dtype dtype,
                                   const mf_shape *shape) {
    static const int8_t counts[] = {0, 1, 2, 2, 3, 3, 4, 5, 7, 9};
    bool is_coo = layout == MF_SPARSE_COO;
    int some_dims = shape->rank - mf_rng_below(rng, (int)mf_max(1, shape->rank));
    mf_sparse_plan plan = {.layout = layout, .dtype = dtype, .shape = *shape, .sparse_dims = 2};
    plan.index_dtype = is_coo || mf_rng_percent(rng, 70) ? MF_I64 : MF_I32;
    if (is_coo)
        plan.sparse_dims = mf_rng_percent(rng, 70) ? shape->rank : some_dims;
    plan.stored = (int64_t)MF_RNG_PICK(rng, counts);
    plan.is_coalesced = !is_coo || mf_rng_percent(rng, 50);
    return plan;
}

// Draws the stored elements' row-major positions in the sparse dims, which have `room` elements.
static const int64_t *draw_places(mf_arena *arena, mf_rng *rng, int64_t room, int64_t count,
                                  bool is_sorted) {
    int64_t *places = MF_NEW_ARRAY(arena, int64_t, count);
    for (int64_t i = 0, start = 0; i < count; start = is_sorted ? places[i] + 1 : 0, i++) {
        int64_t choices = is_sorted ? (room - start) / (count - i) : room;
        places[i] = rng ? start + mf_rng_below(rng, (int)mf_min(choices, INT32_MAX)) : i;
    }
    return places;
}

static mf_value add_component(mf_arena *arena, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                              const mf_scalar *contents) {
    mf_input input = mf_input_contiguous(dtype, shape->rank, shape->sizes);
    input.contents = mf_input_numel(&input) > 0 ? contents : NULL;
    return mf_value_input(mf_case_add_input(arena, c, &input));
}

static mf_value add_coo_indices(mf_arena *arena, mf_case *c, const mf_sparse_plan *plan,
                                const int64_t *places, int64_t count) {
    mf_scalar *indices = MF_NEW_ARRAY(arena, mf_scalar, plan->sparse_dims * count);
    for (int64_t i = 0; i < count; i++) {
        int64_t place = places[i];
        for (int d = plan->sparse_dims - 1; d >= 0; place /= plan->shape.sizes[d--])
            indices[d * count + i] = mf_scalar_int(place % plan->shape.sizes[d]);
    }
    return add_component(arena, c, plan->index_dtype, &(mf_shape){2, {plan->sparse_dims, count}},
                         indices);
}

static void add_csr_indices(mf_arena *arena, mf_case *c, const mf_sparse_plan *plan,
                            const int64_t *places, int64_t count, mf_value *args) {
    int64_t rows = plan->shape.sizes[0], width = plan->shape.sizes[1];
    mf_scalar *starts = MF_NEW_ARRAY(arena, mf_scalar, rows + 1);
    mf_scalar *columns = MF_NEW_ARRAY(arena, mf_scalar, count);
    for (int64_t row = 0, i = 0; row <= rows; row++) {
        for (; i < count && places[i] < row * width; i++)
            columns[i] = mf_scalar_int(places[i] % width);
        starts[row] = mf_scalar_int(i);
    }
    args[0] = add_component(arena, c, plan->index_dtype, &(mf_shape){1, {rows + 1}}, starts);
    args[1] = add_component(arena, c, plan->index_dtype, &(mf_shape){1, {count}}, columns);
}

void mf_fill_sparse_call(mf_arena *arena, mf_rng *rng, const mf_catalogue *catalogue, mf_case *c,
                         mf_call *call, const mf_sparse_plan *plan) {
    mf_shape sparse_part = plan->shape, values = {1};
    sparse_part.rank = plan->sparse_dims;
    int64_t room = mf_shape_volume(&sparse_part);
    for (int d = 0; d < sparse_part.rank; d++)
        room = sparse_part.sizes[d] > 0 ? room : 0;
    int64_t count = mf_min(plan->stored, room);
    const int64_t *places = draw_places(arena, rng, room, count, plan->is_coalesced);
    values.sizes[0] = count;
    for (int d = plan->sparse_dims; d < plan->shape.rank && values.rank < MF_MAX_RANK; d++)
        values.sizes[values.rank++] = plan->shape.sizes[d];
    bool is_coo = plan->layout == MF_SPARSE_COO;
    call->op = mf_catalogue_find(catalogue, is_coo ? MF_SPARSE_COO_OP : MF_SPARSE_CSR_OP);
    call->arg_count = call->op->schema.argument_count;
    mf_value *next = call->args = MF_NEW_ARRAY(arena, mf_value, call->arg_count);
    if (is_coo) {
        *next++ = add_coo_indices(arena, c, plan, places, count);
    } else {
        add_csr_indices(arena, c, plan, places, count, next);
        next += 2;
    }
    *next++ = add_component(arena, c, plan->dtype, &values, NULL);
    *next++ = mf_value_int_list(arena, plan->shape.sizes, plan->shape.rank);
    if (is_coo && plan->is_coalesced)
        *next = mf_value_bool(true);
}

static const mf_input *input_of(const mf_case *c, const mf_value *value) {
    return value->kind == MF_VALUE_REF && value->ref.is_input ? &c->inputs[value->ref.index] : NULL;
}

bool mf_read_sparse_plan(const mf_case *c, const mf_call *call, mf_sparse_plan *plan) {
    if (call->misfit || !mf_op_declares_sparse(call->op))
        return false;
    bool is_coo = strcmp(call->op->name, MF_SPARSE_COO_OP) == 0;
    const mf_value *rest = &call->args[is_coo ? 1 : 2], *size = &rest[1];
    const mf_input *indices = input_of(c, call->args), *values = input_of(c, rest);
    if (!indices || !values || values->rank == 0 || size->kind != MF_VALUE_LIST ||
        size->count > MF_MAX_RANK)
        return false;
    *plan = (mf_sparse_plan){is_coo ? MF_SPARSE_COO : MF_SPARSE_CSR,
                             values->dtype,
                             indices->dtype,
                             {size->count},
                             size->count - (values->rank - 1),
                             values->sizes[0],
                             !is_coo || (rest[2].kind == MF_VALUE_BOOL && rest[2].boolean)};
    for (int d = 0; d < size->count; d++) {
        if (size->items[d].kind != MF_VALUE_INT || size->items[d].integer.value < 0)
            return false;
        plan->shape.sizes[d] = size->items[d].integer.value;
    }
    return is_coo
               ? plan->sparse_dims >= 0
               : plan->sparse_dims == 2 && indices->rank == 1 && plan->shape.sizes[0] <= MOST_ROWS;
}

typedef struct {
    const mf_maker *maker;
    mf_case *c;
    const mf_op *op;
    int count;
    mf_sparse_plan first;
} conversion;

// Replaces a dense operand by a sparse one. After the first, it does so only for some operands of
// the same shape.
static void convert(mf_value *value, int argument, void *context) {
    (void)argument;
    conversion *k = context;
    mf_rng *rng = k->maker->rng;
    const mf_input *input = &k->c->inputs[value->ref.index];
    mf_shape shape = mf_shape_of(input);
    if (k->count > 0 &&
        (k->count > 2 || !mf_shape_equal(&shape, &k->first.shape) || mf_rng_percent(rng, 40)))
        return;
    bool may_compress = shape.rank >= 2 && shape.sizes[0] <= MOST_ROWS;
    mf_layout layout = k->count > 0                              ? k->first.layout
                       : may_compress && mf_rng_percent(rng, 40) ? MF_SPARSE_CSR
                                                                 : MF_SPARSE_COO;
    mf_sparse_plan plan = mf_draw_sparse_plan(rng, layout, input->dtype, &shape);
    if (k->count == 0)
        k->first = plan;
    plan.sparse_dims = k->first.sparse_dims;
    mf_fill_sparse_call(k->maker->arena, rng, k->op->catalogue, k->c,
                        mf_case_add_call(k->maker->arena, k->c, k->op), &plan);
    *value = mf_value_result(k->count++, MF_WHOLE);
}

// Returns whether the op takes a layout for its result.
static bool ask_for_sparse_result(mf_call *call) {
    for (int i = 0; i < call->arg_count; i++) {
        if (call->op->schema.arguments[i].type.base == MF_TYPE_LAYOUT) {
            call->args[i] = (mf_value){.kind = MF_VALUE_LAYOUT, .layout = MF_SPARSE_COO};
            return true;
        }
    }
    return false;
}

void mf_make_operands_sparse(const mf_maker *maker, mf_case *c) {
    if (mf_rng_percent(maker->rng, 50) && ask_for_sparse_result(&c->calls[c->call_count - 1]))
        return;
    mf_call call = c->calls[--c->call_count];
    mf_call_visit_refs(&call, convert, &(conversion){maker, c, call.op});
    *mf_case_add_call(maker->arena, c, call.op) = call;
    mf_case_remove_unused_inputs(c);
}
