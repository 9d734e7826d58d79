// Editing, copying, comparing and validating cases.
#include "tests/core/printed.h"

#include "core/case/device.h"
#include "core/case/on_cpu.h"

static void removing_renumbers_refs(void **state) {
    (void)state;
    mf_case *c = test_case("a: f32[1]\nb: f32[2]\nc: f32[3]\n"
                           "p = aten.neg.default(a)\nq = aten.neg.default(c)\n"
                           "r = aten.cat.default([q, c])\n");
    assert_false(mf_case_uses_result(c, 0));
    assert_true(mf_case_uses_result(c, 1));
    assert_true(mf_case_uses_input(c, 0));
    assert_false(mf_case_uses_input(c, 1));
    mf_case_remove_call(c, 0);
    mf_case_remove_unused_inputs(c);
    assert_prints(c, "c: f32[3]\nq = aten.neg.default(c)\nr = aten.cat.default([q, c])\n");
}

static void a_storage_outlives_its_owner(void **state) {
    (void)state;
    const mf_case *shared = test_case("a: f32[1]\nb: f32[2] @a\nc: f32[3] @b\nd: f32[4] @a\n");
    mf_case *c = mf_case_clone(test_arena(), shared);
    mf_case_remove_input(c, 0);
    assert_prints(c, "b: f32[2]\nc: f32[3] @b\nd: f32[4] @b\n");
    c = mf_case_clone(test_arena(), shared);
    mf_case_unshare_input(c, 2);
    mf_case_unshare_input(c, 0);
    assert_prints(c, "a: f32[1]\nb: f32[2]\nc: f32[3]\nd: f32[4] @b\n");
}

static void rerun_inputs_follow_edits(void **state) {
    (void)state;
    mf_case *c = test_case("a: f32[1]\nb: f32[2]\ny = aten.neg.default(b)\nrerun b: f32[7]\n");
    mf_input added = mf_input_contiguous(MF_I8, 0, NULL);
    mf_case_remove_input(c, 0);
    mf_case_add_input(test_arena(), c, &added);
    assert_prints(c, "b: f32[2]\nx1: i8[]\ny = aten.neg.default(b)\nrerun b: f32[7]\n");
}

static void a_clone_outlives_its_source(void **state) {
    (void)state;
    static const char text[] = "case all\nx: i64[2] = [4, 5]\ny = my.op.default([[x]], k='s')\n"
                               "z: f32[u0][u1]+(u2) = y[1]\nrerun x: i64[1] = [6]\n";
    mf_arena first = {0};
    mf_case *source = mf_case_clone(&first, test_case(text));
    mf_case *copy = mf_case_clone(test_arena(), source);
    mf_arena_reset(&first);
    memset(mf_arena_alloc(&first, 2048), 0xff, 2048);
    mf_arena_free(&first);
    assert_prints(copy, text);
}

static void a_device_moves_however_it_is_written(void **state) {
    (void)state;
    static const char *const written[] = {"'cpu'", "device('cpu')"};
    for (int i = 0; i < MF_COUNT(written); i++) {
        mf_case *c = test_case(mf_arena_printf(
            test_arena(), "x: f32[2]\ny = aten.ones_like.default(x, device=%s)", written[i]));
        mf_case_move_to(c, (mf_device){MF_CUDA});
        assert_prints(c,
                      "x: f32[2]cuda\ny = aten.ones_like.default(x, device=device(type='cuda'))\n");
        assert_prints(mf_case_on_cpu(test_arena(), c),
                      "x: f32[2]\ny = aten.ones_like.default(x, device=device(type='cpu'))\n");
    }
}

static void equality_ignores_only_names(void **state) {
    (void)state;
    static const char *const different[] = {
        "x: f32[2]\ny = aten.mul.Tensor(x, 0.0)",
        "x: f32[2]\ny = aten.mul.Tensor(x, -0.0)",
        "x: f32[2]\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2]\ny = aten.div.Tensor(x, 0)",
        "x: f64[2]\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2][2]\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2]+1\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2]cuda\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2] = [1, nan]\ny = aten.mul.Tensor(x, 0)",
        "x: f32[2]\ny: f32[2] = aten.mul.Tensor(x, 0)",
        "x: f32[2]\ny: f32[2][1] = aten.mul.Tensor(x, 0)",
        "x: f32[2]\ny = aten.mul.Tensor(x, 0)\nz = x",
        "x: f32[2]\ny = aten.mul.Tensor(x, 0)\nrerun x: f32[3]",
    };
    for (int i = 0; i < MF_COUNT(different); i++) {
        for (int j = 0; j < MF_COUNT(different); j++)
            assert_int_equal(mf_case_equal(test_case(different[i]), test_case(different[j])),
                             i == j);
    }
    assert_true(mf_case_equal(test_case(different[0]),
                              test_case("case b\n\na: f32[2][1]\naten.mul.Tensor(a, other=0.)")));
}

static void assert_invalid(const mf_case *c, const char *cause) {
    mf_error error;
    assert_false(mf_case_validate(c, &error));
    if (!strstr(error.message, cause))
        fail_msg("%s", error.message);
}

static void validation(void **state) {
    (void)state;
    static const char text[] = "a: f32[2]\nb: f32[2]\ny = aten.add.Tensor(a, b)";
    mf_case *c = test_case(text);
    c->inputs[0].shares = 1;
    assert_invalid(c, "not an earlier owner");
    c = test_case(text);
    c->inputs[1].strides[0] = -1;
    assert_invalid(c, "input 1: a stride is negative");
    c = test_case(text);
    c->calls[0].args[1] = mf_value_result(0, MF_WHOLE);
    assert_invalid(c, "refers to nothing");
    c->calls[0].args[1].kind = MF_VALUE_OMITTED;
    assert_invalid(c, "has no default");
    c->calls[0].args[1] = mf_value_tensor(NULL);
    assert_invalid(c, "only a kernel");
    assert_invalid(mf_case_new(test_arena()), "empty");
}

static void extents(void **state) {
    (void)state;
    const mf_input *inputs = test_case("a: f64[3, 4][10, 2]+5\nb: f32[4, 0]+9\nc: c128[]")->inputs;
    assert_int_equal(mf_input_extent(&inputs[0]), 8 * (5 + 20 + 6 + 1));
    assert_int_equal(mf_input_extent(&inputs[1]), 0);
    assert_int_equal(inputs[1].strides[0], 1);
    assert_int_equal(mf_input_extent(&inputs[2]), 16);
    int64_t big = (int64_t)1 << 40;
    mf_input huge = mf_input_contiguous(MF_U8, 3, (int64_t[]){big, big, big});
    assert_true(huge.strides[0] < 0);
    assert_int_equal(mf_input_numel(&huge), -1);
    assert_int_equal(mf_input_extent(&huge), -1);
    huge.sizes[2] = 0;
    assert_int_equal(mf_input_numel(&huge), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(removing_renumbers_refs),
        cmocka_unit_test(a_storage_outlives_its_owner),
        cmocka_unit_test(rerun_inputs_follow_edits),
        cmocka_unit_test(a_clone_outlives_its_source),
        cmocka_unit_test(a_device_moves_however_it_is_written),
        cmocka_unit_test(equality_ignores_only_names),
        cmocka_unit_test(validation),
        cmocka_unit_test(extents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
