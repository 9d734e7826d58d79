// Matrix products against a plain loop, for every dtype and layout.
#include "tests/support/test.h"

#include "reference/common/product.h"
#include "reference/kernel.h"

// Each dim gets its place in memory, and may have gaps, stride 0, or overlap with the others.
static mf_tensor draw_operand(mf_frame *frame, mf_dtype dtype, mf_real_shape shape) {
    mf_rng *rng = frame->rng;
    mf_tensor tensor = mf_real_describe(dtype, &shape);
    int64_t span = 1;
    for (int i = 0, first = mf_rng_below(rng, shape.rank); i < shape.rank; i++) {
        int d = (first + shape.rank - i) % shape.rank, kind = mf_rng_below(rng, 10);
        tensor.strides[d] = kind == 0 ? 0 : kind == 1 ? 1 : kind == 2 ? 2 * span + 1 : span;
        span = mf_max(span, tensor.strides[d] * shape.sizes[d]);
    }
    tensor.offset = mf_rng_below(rng, 3);
    tensor.storage = mf_storage_new(frame->heap, mf_real_extent(&tensor));
    // Small integers make every sum exact, in any order.
    for (int64_t i = 0; i < tensor.storage->nbytes / mf_dtypes[dtype].size; i++) {
        double real = mf_rng_below(rng, 9) - 4;
        mf_real_store(&tensor, i, mf_scalar_complex(real, mf_rng_below(rng, 5) - 2));
    }
    return tensor;
}

static double complex at(const mf_tensor *t, int64_t batch, int64_t row, int64_t column) {
    int64_t offset = t->offset + row * t->strides[t->rank - 2] + column * t->strides[t->rank - 1];
    return mf_real_to_complex(mf_real_load(t, offset + (t->rank == 3 ? batch * t->strides[0] : 0)));
}

static mf_real_shape matrices(int64_t batch, int64_t rows, int64_t columns) {
    return batch < 0 ? (mf_real_shape){2, {rows, columns}}
                     : (mf_real_shape){3, {batch, rows, columns}};
}

static void check_one_product(mf_frame *frame, mf_dtype dtype) {
    static const int64_t sizes[] = {0, 1, 1, 1, 2, 3, 4, 5, 9, 17}, batches[] = {-1, -1, 0, 1, 3};
    int64_t batch = MF_RNG_PICK(frame->rng, batches), m = MF_RNG_PICK(frame->rng, sizes);
    int64_t n = MF_RNG_PICK(frame->rng, sizes), k = MF_RNG_PICK(frame->rng, sizes);
    mf_tensor a = draw_operand(frame, dtype, matrices(batch, m, k));
    mf_tensor b = draw_operand(frame, dtype, matrices(batch, k, n)), *c;
    assert_int_equal(mf_real_product(frame, &a, &b, dtype, &c), MF_OK);
    mf_real_shape expected = matrices(batch, m, n);
    assert_true(mf_real_has_shape(c, &expected) && mf_real_is_contiguous(c));
    for (const mf_storage *each = frame->heap->newest; each; each = each->older)
        assert_true(mf_storage_is_intact(each));
    for (int64_t e = 0; e < mf_real_numel(c); e++) {
        int64_t item = e / (m * n), i = e / n % m, j = e % n;
        double complex sum = 0;
        for (int64_t p = 0; p < k; p++)
            sum += at(&a, item, i, p) * at(&b, item, p, j);
        if (at(c, item, i, j) !=
            mf_real_to_complex(mf_convert(c->dtype, mf_real_from_complex(sum))))
            fail_msg("%s: element %d of %s times %s is wrong", mf_dtypes[dtype].name, (int)e,
                     mf_real_show_shape(frame, &a), mf_real_show_shape(frame, &b));
    }
}

static void products_match_a_plain_loop(void **state) {
    (void)state;
    static const mf_dtype dtypes[] = {MF_F32, MF_F64,  MF_C64, MF_C128,
                                      MF_F16, MF_BF16, MF_U8,  MF_I64};
    mf_arena arena = {0};
    for (int round = 0; round < 8000; round++) {
        mf_rng rng = mf_rng_seeded(1, (uint64_t)round);
        mf_heap heap = {&arena, MF_HEAP_BUDGET, MF_MAX_ELEMENTS};
        mf_frame frame = {.arena = &arena, .heap = &heap, .rng = &rng};
        check_one_product(&frame, dtypes[round % MF_COUNT(dtypes)]);
        mf_arena_reset(&arena);
    }
    mf_arena_free(&arena);
}

static void a_transposed_operand_is_not_packed(void **state) {
    (void)state;
    mf_heap heap = {test_arena(), MF_HEAP_BUDGET, MF_MAX_ELEMENTS};
    mf_frame frame = {.arena = test_arena(), .heap = &heap};
    mf_tensor *square, *product;
    assert_int_equal(mf_real_new(&frame, MF_F32, (mf_real_shape){2, {4, 4}}, &square), MF_OK);
    mf_tensor transposed = mf_real_transposed(square, 0, 1);
    int64_t before = heap.budget;
    assert_int_equal(mf_real_product(&frame, &transposed, square, MF_F32, &product), MF_OK);
    assert_int_equal(before - heap.budget, product->storage->nbytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_a_plain_loop),
        cmocka_unit_test(a_transposed_operand_is_not_packed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
