// What is computed a run at a time against what is computed element by element, on random layouts.
#include "tests/reference/run.h"

#include "reference/common/runs.h"
#include "reference/pointwise/map.h"

static const mf_dtype floats[] = {MF_F32, MF_F32, MF_F64, MF_F16, MF_BF16};

static mf_scalar draw_number(mf_rng *rng) {
    static const double unusual[] = {0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, 1e30};
    double real = mf_rng_percent(rng, 5) ? MF_RNG_PICK(rng, unusual) : 8 * mf_rng_unit(rng) - 4;
    return mf_scalar_complex(real, 1);
}

// At most one dim is long enough to need several runs.
static mf_real_shape draw_shape(mf_rng *rng) {
    static const int64_t sizes[] = {0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 5};
    mf_real_shape shape = {mf_rng_below(rng, 5)};
    for (int d = 0; d < shape.rank; d++)
        shape.sizes[d] = MF_RNG_PICK(rng, sizes);
    if (shape.rank > 0 && mf_rng_percent(rng, 20)) {
        int d = mf_rng_below(rng, shape.rank);
        shape.sizes[d] = MF_REAL_LONGEST_RUN + mf_rng_between(rng, -1, 2);
    }
    return shape;
}

// The dims lie in any order and may have gaps. With `may_overlap`, a stride may also be 0 or 1.
static void draw_strides(mf_rng *rng, int rank, const int64_t *sizes, bool may_overlap,
                         int64_t *strides) {
    int64_t span = 1;
    for (int i = 0, first = mf_rng_below(rng, rank + 1); i < rank; i++) {
        int d = (first + rank - i) % rank, kind = mf_rng_below(rng, 10);
        strides[d] = kind < 2 && may_overlap ? kind : kind == 2 ? 2 * span + 1 : span;
        span = mf_max(span, strides[d] * sizes[d]);
    }
}

static mf_tensor draw_tensor(mf_frame *frame, mf_dtype dtype, mf_real_shape shape) {
    mf_tensor tensor = mf_real_describe(dtype, &shape);
    draw_strides(frame->rng, shape.rank, shape.sizes, true, tensor.strides);
    tensor.offset = mf_rng_below(frame->rng, 3);
    tensor.storage = mf_storage_new(frame->heap, mf_real_extent(&tensor));
    for (int64_t i = 0; i < tensor.storage->nbytes / mf_dtypes[dtype].size; i++)
        mf_real_store(&tensor, i, draw_number(frame->rng));
    return tensor;
}

static mf_tensor draw_broadcast(mf_frame *frame, mf_dtype dtype, mf_real_shape shape) {
    mf_real_shape own = {0};
    for (int d = shape.rank > 0 && mf_rng_percent(frame->rng, 20); d < shape.rank; d++)
        own.sizes[own.rank++] = mf_rng_percent(frame->rng, 15) ? 1 : shape.sizes[d];
    return draw_tensor(frame, dtype, own);
}

static void assert_same(mf_scalar a, mf_scalar b) {
    assert_true(mf_real_equal(a, b) || (mf_real_is_nan(a) && mf_real_is_nan(b)));
}

static void assert_same_storages(const mf_tensor *a, const mf_tensor *b) {
    assert_true(mf_storage_is_intact(a->storage));
    for (int64_t i = 0; i < a->storage->nbytes / mf_dtypes[a->dtype].size; i++)
        assert_same(mf_real_load(a, i), mf_real_load(b, i));
}

static mf_tensor with_copied_storage(mf_frame *frame, mf_tensor tensor) {
    const mf_storage *original = tensor.storage;
    tensor.storage = mf_storage_new(frame->heap, original->nbytes);
    memcpy(tensor.storage->data, original->data, (size_t)original->nbytes);
    return tensor;
}

static void check_rounds(void (*check)(mf_frame *frame), int rounds) {
    mf_arena arena = {0};
    for (int round = 0; round < rounds; round++) {
        mf_rng rng = mf_rng_seeded(1, (uint64_t)round);
        mf_heap heap = {&arena, MF_HEAP_BUDGET, MF_MAX_ELEMENTS};
        check(&(mf_frame){.arena = &arena, .heap = &heap, .rng = &rng});
        mf_arena_reset(&arena);
    }
    mf_arena_free(&arena);
}

// The destination may overlap itself and the source, so the order of the writes must hold too.
static void check_copy_and_fill(mf_frame *frame) {
    mf_rng *rng = frame->rng;
    mf_real_shape shape = draw_shape(rng);
    mf_dtype to = (mf_dtype)mf_rng_below(rng, MF_BUILTIN_DTYPE_COUNT);
    mf_dtype from =
        mf_rng_percent(rng, 50) ? to : (mf_dtype)mf_rng_below(rng, MF_BUILTIN_DTYPE_COUNT);
    mf_tensor out = draw_tensor(frame, to, shape), expected = with_copied_storage(frame, out);
    mf_tensor source = draw_broadcast(frame, from, shape), expected_source = source;
    // Contiguous tensors of one dtype are copied as by memmove, which is no loop over elements.
    if (mf_rng_percent(rng, 50) && mf_real_extent(&source) <= out.storage->nbytes &&
        !mf_real_is_contiguous(&out)) {
        source.storage = out.storage;
        expected_source.storage = expected.storage;
    }
    mf_real_copy(&out, &source);
    MF_REAL_EACH(at, &expected, &expected_source) {
        mf_real_put(at, 0, mf_real_get(at, 1));
    }
    assert_same_storages(&out, &expected);

    mf_scalar value = draw_number(rng);
    mf_real_fill(&out, value);
    MF_REAL_EACH(at, &expected) {
        mf_real_put(at, 0, value);
    }
    assert_same_storages(&out, &expected);
}

static void copies_and_fills_match_a_loop_over_elements(void **state) {
    (void)state;
    check_rounds(check_copy_and_fill, 4000);
}

// An `out` of c128 takes the result unchanged, but sends the call down the general path.
static void check_pointwise(mf_frame *frame) {
    static const struct {
        const char *name;
        int tensor_count;
        double number; // follows the tensors, unless it is 0
    } calls[] = {{"add", 2},    {"add", 2, 0.3}, {"add", 1, 0.3},    {"sub", 2},  {"rsub", 2},
                 {"mul", 2},    {"mul", 1, 0.3}, {"div", 2},         {"pow", 2},  {"pow", 1, 2},
                 {"pow", 1, 3}, {"square", 1},   {"relu", 1},        {"tanh", 1}, {"sign", 1},
                 {"gt", 2},     {"maximum", 2},  {"addcmul", 3, 0.3}};
    int pick = mf_rng_below(frame->rng, MF_COUNT(calls)), count = calls[pick].tensor_count;
    mf_real_pointwise op = *mf_real_find_pointwise(calls[pick].name);
    mf_dtype dtype = MF_RNG_PICK(frame->rng, floats);
    mf_real_shape shape = draw_shape(frame->rng);
    mf_tensor tensors[3], *result = NULL, *general;
    mf_value arguments[MF_REAL_MAX_ARGUMENTS];
    for (int i = 0; i < count; i++) {
        tensors[i] = (i == 0 ? draw_tensor : draw_broadcast)(frame, dtype, shape);
        arguments[i] = mf_value_tensor(&tensors[i]);
    }
    if (calls[pick].number != 0)
        arguments[count++] = mf_value_float(calls[pick].number);
    assert_int_equal(mf_real_apply_pointwise(frame, &op, arguments, count, &result), MF_OK);

    op.typing = op.typing == MF_REAL_SAME ? MF_REAL_PROMOTE : op.typing;
    assert_int_equal(mf_real_new(frame, MF_C128, shape, &general), MF_OK);
    assert_int_equal(mf_real_apply_pointwise(frame, &op, arguments, count, &general), MF_OK);
    MF_REAL_EACH(at, result, general) {
        assert_same(mf_convert(MF_C128, mf_real_get(at, 0)), mf_real_get(at, 1));
    }
}

static void pointwise_ops_match_the_general_path(void **state) {
    (void)state;
    check_rounds(check_pointwise, 4000);
}

static void assert_close_outputs(const mf_step *a, const mf_step *b) {
    assert_int_equal(a->status, MF_OK);
    assert_int_equal(b->status, MF_OK);
    for (int k = 0; k < a->output_count; k++) {
        for (int64_t i = 0; i < mf_observed_numel(&a->outputs[k]); i++) {
            double x = element(&a->outputs[k], i).real, y = element(&b->outputs[k], i).real;
            assert_true(fabs(x - y) <= 1e-5 * fmax(1, fabs(x)));
        }
    }
}

static void check_whole_op(mf_frame *frame) {
    static const char *const texts[] = {
        "x: f32[3, 2, 300]\ny = aten.sum.dim_IntList(x, [0, 2])",
        "x: f32[3, 2, 300]\ny = aten._log_softmax.default(x, 1, False)",
        "x: f32[3, 300]\ng: f32[3, 300]\ny = aten._softmax_backward_data(g, x, 1, torch.float32)",
        "x: f32[2, 3, 300]\nw: f32[300]\ny = aten.native_layer_norm(x, [300], w, w, 0.001)",
        "c: b8[3, 300]\na: f32[300]\nb: f32[3, 300]\ny = aten.where.self(c, a, b)",
        "c: f32[300]\na: f32[3, 4]\nb: f32[4, 300]\ny = aten.addmm.default(c, a, b)",
        ("x: f32[2, 3, 5, 6]\nw: f32[3, 2, 3, 3]\nb: f32[2]\n"
         "y = aten.convolution.default(x, w, b, [2, 1], [1, 1], [1, 1], True, [0, 0], 1)"),
    };
    mf_rng *rng = frame->rng;
    mf_case *dense = test_case(MF_RNG_PICK(rng, texts));
    for (mf_input *input = dense->inputs; input < dense->inputs + dense->input_count; input++) {
        mf_scalar *contents = MF_NEW_ARRAY(frame->arena, mf_scalar, mf_input_numel(input));
        for (int64_t i = 0; i < mf_input_numel(input); i++)
            contents[i] = mf_scalar_real(mf_rng_below(rng, 4) / 4.0);
        input->contents = contents;
    }
    mf_case *strided = mf_case_clone(frame->arena, dense);
    for (mf_input *input = strided->inputs; input < strided->inputs + strided->input_count; input++)
        draw_strides(rng, input->rank, input->sizes, false, input->strides);

    mf_backend *backend = mf_library_backend(&mf_reference_library);
    mf_answer answers[2];
    mf_error error;
    assert_true(backend->run(backend, (const mf_case *[]){dense, strided}, 2,
                             &(mf_run_options){.values = true}, answers, &error));
    assert_close_outputs(answers[0].steps, answers[1].steps);
    backend->close(backend);
}

static void strided_operands_give_what_dense_ones_give(void **state) {
    (void)state;
    check_rounds(check_whole_op, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_and_fills_match_a_loop_over_elements),
        cmocka_unit_test(pointwise_ops_match_the_general_path),
        cmocka_unit_test(strided_operands_give_what_dense_ones_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
