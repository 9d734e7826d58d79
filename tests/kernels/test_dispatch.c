// What every fake kernel gets from the dispatcher: binding, limits, devices and few guards.
#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"
#include "kernels/library.h"
#include "tests/kernels/run.h"

static void every_op_of_a_family_has_a_kernel(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        bool bound = mf_meta_library.bind(&mf_meta_library, op, test_arena());
        bool is_dense = *op->family && !mf_op_needs_jagged(op) && !mf_op_needs_sparse(op);
        if (mf_op_takes_sparse(op) && !mf_meta_library.bind_sparse(op, test_arena()))
            fail_msg("%s lacks a kernel for sparse tensors", op->name);
        if (bound != is_dense)
            fail_msg("%s is in family '%s', and %s a kernel", op->name, op->family,
                     bound ? "has" : "lacks");
    }
}

static void overflow_is_an_error(void **state) {
    (void)state;
    const char *const calls[] = {
        "expand.default(x, [4611686018427387904, 4, 2])",
        "repeat.default(x, [4611686018427387904])",
        "new_empty.default(x, [2305843009213693952])",
        "constant_pad_nd.default(x, [9223372036854775807, 0])",
        "as_strided.default(x, [3], [4611686018427387904])",
        "resize_.default(x, [4294967296, 4294967296])",
        "view.default(x, [4294967296, 4294967296, -1])",
    };
    for (int i = 0; i < MF_COUNT(calls); i++)
        assert_int_equal(
            status_of(mf_arena_printf(test_arena(), "x: f32[2]\ny = aten.%s", calls[i])),
            MF_INVALID);
}

static void a_huge_tensor_costs_nothing(void **state) {
    (void)state;
    assert_string_equal(layout_of("x: f32[1000000000]\ny = aten.outer.default(x, x)"),
                        "[1000000000, 1000000000][1000000000, 1]");
}

static void limits_are_told_apart_from_errors(void **state) {
    (void)state;
    assert_int_equal(
        status_of("x: f32[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\ny = aten.unsqueeze.default(x, 0)"),
        MF_TOO_LARGE);
    assert_int_equal(status_of("x: f32[1000000]\ny = aten.unbind.int(x)"), MF_TOO_LARGE);
    assert_int_equal(status_of("y = aten.zeros.default([2], layout=torch.sparse_coo)"),
                     MF_UNSUPPORTED);
}

static void only_some_ops_take_a_number_for_a_tensor(void **state) {
    (void)state;
    assert_int_equal(status_of("x: f32[2]\ny = aten.mul.Tensor(2, x)"), MF_OK);
    assert_int_equal(status_of("x: f32[2]\ny = aten.copy_.default(x, 2)"), MF_OK);
    assert_int_equal(status_of("x: f32[2]\ny = aten.maximum.default(x, 2)"), MF_INVALID);
    assert_int_equal(status_of("x: f32[2]\ny = aten.cat.default([x, 2])"), MF_INVALID);
}

static void a_resized_storage_grows(void **state) {
    (void)state;
    assert_int_equal(status_of("x: f32[2]\ny = aten.as_strided.default(x, [6], [1])"), MF_INVALID);
    assert_int_equal(
        status_of("x: f32[2]\nr = aten.resize_.default(x, [6])\ns = aten.resize_.default(x, [1])\n"
                  "y = aten.as_strided.default(x, [6], [1])"),
        MF_OK);
}

static void errors_name_the_dim_and_the_values(void **state) {
    (void)state;
    const mf_answer *answer = answer_to("a: f32[2, 3]\nb: f32[4]\ny = aten.add.Tensor(a, b)");
    assert_string_equal(last_step(answer)->message, "sizes 3 and 4 do not broadcast at dim 1");
}

static const char *device_of(const char *call) {
    const mf_answer *answer = answer_to(mf_arena_printf(
        test_arena(), "gpu: f32[2]cuda:1\ncpu: f32[2]\nscalar: f32[]\nindex: i64[2]\ny = aten.%s",
        call));
    if (last_step(answer)->status != MF_OK)
        return "refused";
    mf_text text = {0};
    mf_device_print(&text, last_output(answer)->device);
    const char *name = mf_arena_strdup(test_arena(), mf_text_string(&text));
    mf_text_free(&text);
    return name;
}

static void devices_propagate(void **state) {
    (void)state;
    assert_string_equal(device_of("add.Tensor(scalar, gpu)"), "cuda:1");
    assert_string_equal(device_of("add.Tensor(cpu, gpu)"), "refused");
    assert_string_equal(device_of("relu.out(gpu, out=cpu)"), "refused");
    assert_string_equal(device_of("copy_.default(cpu, gpu)"), "cpu");
    assert_string_equal(device_of("index.Tensor(gpu, [index])"), "cuda:1");
    assert_string_equal(device_of("new_zeros.default(gpu, [3])"), "cuda:1");
    assert_string_equal(device_of("_to_copy.default(gpu, device=device(type='cpu'))"), "cpu");
    assert_string_equal(device_of("ones.default([2], device=device(type='cuda'))"), "cuda:0");
}

static void contiguous_operands_need_no_guard(void **state) {
    (void)state;
    const char *const calls[] = {"add.Tensor(x, x)",        "mul.Tensor(x, row)",
                                 "mul.Tensor(x, 2)",        "where.self(mask, x, row)",
                                 "sum.dim_IntList(x, [1])", "view.default(x, [-1])",
                                 "cat.default([x, x], 1)"};
    for (int i = 0; i < MF_COUNT(calls); i++) {
        const char *text = mf_arena_printf(
            test_arena(), "x: f32[2, 3, 4]\nrow: i32[4]\nmask: b8[3, 1]\ny = aten.%s", calls[i]);
        const mf_answer *answer = answer_with(text, (mf_run_options){.symbolic = true});
        assert_false(mf_size_is_int(last_output(answer)->sizes[0]));
        assert_string_equal(facts_in(answer, MF_FACT_GUARD), "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_of_a_family_has_a_kernel),
        cmocka_unit_test(overflow_is_an_error),
        cmocka_unit_test(a_huge_tensor_costs_nothing),
        cmocka_unit_test(limits_are_told_apart_from_errors),
        cmocka_unit_test(only_some_ops_take_a_number_for_a_tensor),
        cmocka_unit_test(a_resized_storage_grows),
        cmocka_unit_test(errors_name_the_dim_and_the_values),
        cmocka_unit_test(devices_propagate),
        cmocka_unit_test(contiguous_operands_need_no_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
