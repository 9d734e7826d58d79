// What the real side refuses, and under which status.
#include "tests/reference/run.h"

#define HUGE_DIM "4611686018427387904"

static void expect(mf_status status, const char *message, const char *text) {
    const mf_step *step = run(text);
    const char *actual = step->status == MF_OK ? "" : step->message;
    if (step->status != status || !strstr(actual, message))
        fail_msg("%s\ngives status %d: %s", text, step->status, actual);
}

static void work_past_a_limit_is_too_large(void **state) {
    (void)state;
    expect(MF_TOO_LARGE, "elements", "y = aten.zeros.default([1000000, 1000000])");
    expect(MF_TOO_LARGE, "bytes", "y = aten.zeros.default([100000000], dtype=torch.complex128)");
    expect(MF_TOO_LARGE, "bytes", "y = aten.empty_strided.default([2], [10000000000])");
    expect(MF_TOO_LARGE, "elements", "x: f32[1000000000000][0]\ny = aten.sum.default(x)");
    expect(MF_TOO_LARGE, "elements", "x: f32[1000000000000, 0]\ny = aten.sum.dim_IntList(x, [1])");
    expect(MF_TOO_LARGE, "elements",
           "x: f32[100000, 1][0, 0]\nw: f32[100000][0]\ny = aten.add.Tensor(x, w)");
    expect(MF_TOO_LARGE, "elements", "x: i8[2000, 2000][0, 0]\ny = aten.mm.default(x, x)");
    expect(MF_TOO_LARGE, "results", "x: f32[1000000000000][0]\ny = aten.unbind.int(x)");
    expect(MF_TOO_LARGE, "results", "x: f32[0]\ny = aten.chunk.default(x, " HUGE_DIM ")");
    expect(MF_TOO_LARGE, "dims", "y = aten.ones.default([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1])");
    expect(MF_TOO_LARGE, "elements", "x: i64[1] = [" HUGE_DIM "]\ny = aten.bincount.default(x)");
}

static void huge_tensors_pass_where_no_element_is_touched(void **state) {
    (void)state;
    expect(MF_OK, "", "x: f32[1000000, 1000000][0, 0]\ny = aten.t.default(x)");
    expect(MF_OK, "", "x: f32[1000000000000, 0]\ny = aten.cumsum.default(x, 1)");
    expect(MF_OK, "", "x: f32[1000000000000, 0]\ny = aten.sort.default(x)");
    expect(MF_OK, "", "x: f32[1000000000000, 0, 0]\ny = aten.bmm.default(x, x)");
}

static void sizes_that_overflow_are_invalid(void **state) {
    (void)state;
    expect(MF_INVALID, "overflow", "y = aten.zeros.default([" HUGE_DIM ", 4])");
    expect(MF_INVALID, "overflow", "y = aten.zeros.default([" HUGE_DIM "])");
    expect(MF_INVALID, "overflow", "y = aten.zeros.default([0, " HUGE_DIM ", 4])");
    expect(MF_INVALID, "overflow", "x: f32[4]\ny = aten.expand.default(x, [" HUGE_DIM ", 4])");
    expect(MF_INVALID, "overflow", "x: f32[4]\ny = aten.repeat.default(x, [" HUGE_DIM "])");
    expect(MF_INVALID, "overflow", "x: f32[4][4]\ny = aten.slice.Tensor(x, step=" HUGE_DIM ")");
    expect(MF_INVALID, "overflow", "x: f32[4]\ny = aten.view.default(x, [" HUGE_DIM ", 4, -1])");
    expect(MF_INVALID, "leave a storage",
           "x: f32[4]\ny = aten.as_strided.default(x, [5], [" HUGE_DIM "])");
}

static void refusals_tell_metadata_from_contents(void **state) {
    (void)state;
    expect(MF_INVALID, "sizes 3 and 4 do not broadcast in dim 1",
           "x: f32[2, 3]\nw: f32[4]\ny = aten.add.Tensor(x, w)");
    expect(MF_INVALID, "not a number", "x: f32[2]\ny = aten.maximum.default(x, 1)");
    expect(MF_INVALID, "division by zero", "x: i32[2]\ny = aten.remainder.Scalar(x, 0)");
    expect(MF_INVALID_CONTENTS, "division by zero",
           "x: i32[2] = [1, 0]\ny = aten.remainder.Tensor(x, x)");
    expect(MF_INVALID_CONTENTS, "index 7 is outside dim 0 of size 2",
           "x: f32[2]\ni: i64[1] = [7]\ny = aten.index_select.default(x, 0, i)");
}

static void what_is_not_modelled_is_unsupported(void **state) {
    (void)state;
    expect(MF_UNSUPPORTED, "sparse_coo", "y = aten.zeros.default([2], layout=torch.sparse_coo)");
    expect(MF_UNSUPPORTED, "meta", "y = aten.zeros.default([2], device=device(type='meta'))");
    expect(MF_UNSUPPORTED, "bcomplex32",
           "c: b8[2]\nx: bf16[2]\ny = aten.where.ScalarOther(c, x, 2j)");
}

// Large storages come from huge pages, which are not cleared by hand.
static void storages_start_zeroed_in_a_used_arena(void **state) {
    (void)state;
    static const int64_t sizes[] = {100, 3 << 20, 100, 900 << 10, 5 << 20, 100};
    mf_arena arena = {0};
    for (int round = 0; round < 2 * MF_COUNT(sizes); round++) {
        mf_heap heap = {&arena, MF_HEAP_BUDGET, MF_MAX_ELEMENTS};
        for (int i = 0; i <= round / 2; i++) {
            mf_storage *storage = mf_storage_new(&heap, sizes[i]);
            assert_true(storage->data[0] == 0 &&
                        memcmp(storage->data, storage->data + 1, (size_t)sizes[i] - 1) == 0);
            memset(storage->data, 1, (size_t)sizes[i]);
            assert_true(mf_storage_is_intact(storage));
        }
        mf_arena_reset(&arena);
    }
    mf_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_past_a_limit_is_too_large),
        cmocka_unit_test(huge_tensors_pass_where_no_element_is_touched),
        cmocka_unit_test(sizes_that_overflow_are_invalid),
        cmocka_unit_test(refusals_tell_metadata_from_contents),
        cmocka_unit_test(what_is_not_modelled_is_unsupported),
        cmocka_unit_test(storages_start_zeroed_in_a_used_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
