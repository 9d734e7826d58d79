// Calls that the reference cannot answer, so that no campaign checks what the fake kernels say.
#include "tests/kernels/run.h"

#define JAGGED "v: f32[3, 2]\noffsets: i64[3] = [0, 1, 3]\nn = jagged(v, offsets)\n"

static void assert_status(const char *text, mf_status expected) {
    const mf_step *step = last_step(answer_to(text));
    if (step->status != expected)
        fail_msg("%s\nhas status %d, not %d: %s", text, step->status, expected, step->message);
}

static void assert_attention_is(const char *query, const char *key, mf_status expected) {
    assert_status(mf_arena_printf(test_arena(),
                                  "q: f32%s\nk: f32%s\n"
                                  "y = aten._scaled_dot_product_flash_attention_for_cpu.default("
                                  "q, k, k)",
                                  query, key),
                  expected);
}

static void what_kills_eager_is_refused(void **state) {
    (void)state;
    assert_attention_is("[1, 1, 1, 4]", "[1, 1, 1, 4]", MF_OK);
    assert_attention_is("[1, 1, 0, 4]", "[1, 1, 1, 4]", MF_INVALID);
    assert_attention_is("[1, 1, 1, 4]", "[1, 1, 0, 4]", MF_INVALID);
    assert_attention_is("[1, 1, 1, 4]", "[1, 0, 1, 4]", MF_INVALID);
    assert_attention_is("[1, 1, 1, 4]", "[1, 2, 1, 4]", MF_INVALID);
}

static void an_unknown_mode_of_a_bag_is_refused(void **state) {
    (void)state;
    for (int mode = -1; mode <= 3; mode++)
        assert_status(mf_arena_printf(test_arena(),
                                      "w: f32[2, 2]\ni: i64[1]\n"
                                      "y = aten._embedding_bag.default(w, i, i, False, %d)",
                                      mode),
                      mode >= 0 && mode <= 2 ? MF_OK : MF_INVALID);
}

static void a_dim_that_the_gradient_lacks_is_refused(void **state) {
    (void)state;
    assert_status("grad: f32[2]\ny = aten.unfold_backward.default(grad, [2, 3], 1, 2, 1)",
                  MF_INVALID);
}

static void what_is_not_modelled_gets_no_answer(void **state) {
    (void)state;
    const char *const cases[] = {
        "x: f32[2, 2, 2]\ny = aten._to_sparse_csr.default(x)",
        "x: f32[2, 2, 2]\na = aten._to_sparse_csr.default(x, 1)\n"
        "b = aten._to_sparse_csr.default(x, 1)\ny = aten.add.Tensor(a, b)",
        "starts: i64[1, 2]\ncolumns: i64[1, 1]\nv: f32[1, 1]\n"
        "y = sparse_csr(starts, columns, v, [1, 1, 1])",
        "starts: i64[2] = [0, 1]\ncolumns: i64[1, 1] = [0]\nv: f32[1]\n"
        "s = aten._sparse_csr_tensor_unsafe.default(starts, columns, v, [1, 1], "
        "layout=torch.sparse_csr)\ny = aten.clone.default(s)",
        "length: f32[2, 0]\n" JAGGED
        "y = aten._nested_view_from_jagged.default(v, offsets, n, None, 1, length, None)",
        "length: f32[2, 0]\n" JAGGED
        "y = aten._nested_view_from_jagged.default(v, offsets, n, None, 1, None, length)",
        "rows: f32[2, 1, 2]\n" JAGGED "y = aten.add_.Tensor(rows, n)",
        "x: f32[2]\ny = aten.to.prim_Device(x, None, None, False, True)",
    };
    for (int i = 0; i < MF_COUNT(cases); i++)
        assert_status(cases[i], MF_UNSUPPORTED);
}

static void a_quantized_dtype_is_refused_by_its_number(void **state) {
    (void)state;
    assert_status("x: f32[2]\ny = aten.to.prim_Device(x, None, 12)", MF_INVALID);
    assert_status("x: f32[2]\ny = aten.to.prim_Device(x, None, 14)", MF_INVALID);
    assert_status("x: f32[2]\ny = aten.to.prim_Device(x, None, 15)", MF_OK);
}

static void only_data_can_match_the_rows_of_other_offsets(void **state) {
    (void)state;
    assert_status("others: i64[3] = [0, 1, 3]\n" JAGGED
                  "m = jagged(v, others)\ny = aten.copy_.default(n, m)",
                  MF_DATA_DEPENDENT);
}

static void an_asserted_device_is_checked(void **state) {
    (void)state;
    const char *format =
        "x: f32[2]%s\ny = aten._assert_tensor_metadata.default(x, device=device(type='cuda'))";
    assert_status(mf_arena_printf(test_arena(), format, "cuda:0"), MF_OK);
    assert_status(mf_arena_printf(test_arena(), format, "cpu"), MF_INVALID);
}

static void an_asserted_layout_is_checked(void **state) {
    (void)state;
    const char *format = "x: f32[2]\ny = aten._assert_tensor_metadata.default(x, layout=torch.%s)";
    assert_status(mf_arena_printf(test_arena(), format, "strided"), MF_OK);
    assert_status(mf_arena_printf(test_arena(), format, "sparse_coo"), MF_INVALID);
}

static void an_output_is_resized_only_on_its_own_device(void **state) {
    (void)state;
    const char *format = "x: f32[2]%s\ny = aten._resize_output_.default(x, [3], 'cuda:0')";
    assert_status(mf_arena_printf(test_arena(), format, "cuda:0"), MF_OK);
    assert_status(mf_arena_printf(test_arena(), format, "cpu"), MF_INVALID);
}

static void pooling_offsets_need_each_spatial_dim(void **state) {
    (void)state;
    assert_status("offsets: i8[2]\ny = prims._low_memory_max_pool_offsets_to_indices.default("
                  "offsets, [1, 1], [2, 2], [1, 1], [0, 0], [1, 1])",
                  MF_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_kills_eager_is_refused),
        cmocka_unit_test(an_unknown_mode_of_a_bag_is_refused),
        cmocka_unit_test(a_dim_that_the_gradient_lacks_is_refused),
        cmocka_unit_test(what_is_not_modelled_gets_no_answer),
        cmocka_unit_test(a_quantized_dtype_is_refused_by_its_number),
        cmocka_unit_test(only_data_can_match_the_rows_of_other_offsets),
        cmocka_unit_test(an_asserted_device_is_checked),
        cmocka_unit_test(an_asserted_layout_is_checked),
        cmocka_unit_test(an_output_is_resized_only_on_its_own_device),
        cmocka_unit_test(pooling_offsets_need_each_spatial_dim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
