// Making casts explicit, and the check that is built on it.
#include "tests/support/test.h"

#include "harness/check/promote/check.h"
#include "harness/generate/generate.h"
#include "kernels/library.h"
#include "reference/library.h"

static const mf_promoter *promoter;
static mf_backend *meta, *reference;

static mf_promoted promote(mf_arena *arena, mf_backend *backend, const mf_case *c) {
    mf_answer answer;
    mf_error error;
    assert_true(backend->run(backend, &c, 1, &(mf_run_options){0}, &answer, &error));
    return mf_promote(promoter, arena, c, &answer);
}

static void assert_promotes(const char *inputs, const char *calls, const char *expected) {
    const mf_case *c = test_case(mf_arena_printf(test_arena(), "%s\n%s", inputs, calls));
    const mf_case *want = test_case(mf_arena_printf(test_arena(), "%s\n%s", inputs, expected));
    const mf_case *got = promote(test_arena(), meta, c).c;
    if (mf_case_equal(want, got))
        return;
    mf_text text = {0};
    mf_case_print(&text, got);
    fail_msg("%s\nbecame\n%s", calls, text.data);
}

static void assert_stays(const char *inputs, const char *calls) {
    assert_promotes(inputs, calls, calls);
}

static void operands_are_cast_to_the_common_dtype(void **state) {
    (void)state;
    assert_promotes("a: u8[2]\nb: i8[2]", "y = aten.add.Tensor(a, b, alpha=2)",
                    "p = aten._to_copy.default(a, dtype=torch.int16)\n"
                    "q = aten._to_copy.default(b, dtype=torch.int16)\n"
                    "y = aten.add.Tensor(p, q, alpha=2)");
    assert_promotes("a: f16[2]\nb: f64[]", "y = aten.sub.Tensor(a, b)",
                    "q = aten._to_copy.default(b, dtype=torch.float16)\n"
                    "y = aten.sub.Tensor(a, q)");
    assert_promotes("a: b8[2]", "y = aten.sum.default(a)",
                    "p = aten._to_copy.default(a, dtype=torch.int64)\n"
                    "y = aten.sum.default(p)");
    assert_promotes("a: i32[2]\nb: f32[1]", "y = aten.cat.default([a, b])",
                    "p = aten._to_copy.default(a, dtype=torch.float32)\n"
                    "y = aten.cat.default([p, b])");
    assert_stays("a: i32[2]", "y = aten.div.Tensor_mode(a, a, rounding_mode='floor')");
}

static void numbers_become_tensors_where_their_dtype_differs(void **state) {
    (void)state;
    assert_stays("a: f32[2]", "y = aten.add.Scalar(a, 0.5)");
    assert_promotes("a: f64[2]", "y = aten.add_.Scalar(a, 2, 3)",
                    "n = aten.scalar_tensor.default(2, dtype=torch.float64)\n"
                    "y = aten.add_.Tensor(a, n, alpha=3)");
    assert_promotes("a: u8[2]", "y = aten.add.Tensor(a, 300)",
                    "n = aten.scalar_tensor.default(300, dtype=torch.int64)\n"
                    "wrapped = aten._to_copy.default(n, dtype=torch.uint8)\n"
                    "y = aten.add.Tensor(a, wrapped)");
}

static void results_are_cast_back(void **state) {
    (void)state;
    assert_promotes("a: f16[2]", "y = aten.mul.Tensor(a, 1e5)\nz = aten.neg.default(y)",
                    "wide = aten._to_copy.default(a, dtype=torch.float32)\n"
                    "product = aten.mul.Tensor(wide, 1e5)\n"
                    "y = aten._to_copy.default(product, dtype=torch.float16)\n"
                    "z = aten.neg.default(y)");
    assert_promotes("a: f32[2]\nout: f64[0]", "y = aten.exp.out(a, out=out)",
                    "e = aten.exp.default(a)\n"
                    "wide = aten._to_copy.default(e, dtype=torch.float64)\n"
                    "resized = aten.resize_as_.default(out, wide)\n"
                    "y = aten.copy_.default(out, wide)");
}

static void refused_calls_and_later_ones_stay(void **state) {
    (void)state;
    assert_stays("a: i32[2]\nb: f32[3]", "y = aten.add.Tensor(a, b)\nz = aten.sin.default(a)");
}

static mf_verdict judge(mf_arena *arena, mf_backend *real, const mf_case *c) {
    mf_judge judge = {{real, real}, {.run = {.small = true}, .promoter = promoter}};
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(&judge, arena, &c, 1, &verdict, &error));
    return verdict;
}

static void promoted_forms_are_final_and_give_the_same_results(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(1, 0);
    mf_maker maker = {&arena, &rng, MF_SET_BUILTIN};
    int changed = 0;
    for (int i = 0; i < 30 * catalogue->count; i++, mf_arena_reset(&arena)) {
        const mf_op *op = catalogue->items[i % catalogue->count];
        mf_case *c = mf_case_new(&arena);
        if (!reference->supports(reference, op) || !mf_generate_family_call(&maker, c, NULL, op))
            continue;
        mf_promoted promoted = promote(&arena, reference, c);
        mf_error error;
        if (!promoted.changed)
            continue;
        changed++;
        if (mf_case_validate(promoted.c, &error) &&
            !promote(&arena, reference, promoted.c).changed &&
            judge(&arena, reference, c).mismatch_count == 0)
            continue;
        mf_text text = {0};
        mf_case_print(&text, c);
        fail_msg("wrongly promoted:\n%s", text.data);
    }
    assert_true(changed > 3000);
    mf_arena_free(&arena);
}

// Ways to get a sum of two different dtypes wrong. Both sides share them, so only this check can
// tell.
static enum fault { WRONG_DTYPE, WRONG_SHAPE, WRONG_VALUE } fault;

static mf_status call_with_fault(const void *kernel, mf_frame *frame) {
    MF_TRY(mf_reference_library.call(kernel, frame));
    if (strcmp(frame->op->name, "aten.add.Tensor") != 0 ||
        frame->args[0].tensor->dtype == frame->args[1].tensor->dtype)
        return MF_OK;
    mf_tensor *sum = frame->results[0].tensor;
    if (fault == WRONG_DTYPE)
        sum->dtype = MF_F32;
    else if (fault == WRONG_SHAPE)
        sum->sizes[0]--;
    else
        mf_store(sum->dtype, sum->storage->data, mf_scalar_int(9));
    return MF_OK;
}

static void the_check_finds_a_fault_that_both_sides_share(void **state) {
    (void)state;
    static const mf_kind kinds[] = {MF_KIND_DTYPE, MF_KIND_SHAPE, MF_KIND_VALUE};
    mf_kernel_library library = mf_reference_library;
    library.call = call_with_fault;
    mf_backend *faulty = mf_library_backend(&library);
    const mf_case *c =
        test_case("a: f32[2]\nb: f64[2]\nn = aten.neg.default(a)\ny = aten.add.Tensor(n, b)");
    for (fault = WRONG_DTYPE; fault <= WRONG_VALUE; fault++) {
        mf_verdict verdict = judge(test_arena(), faulty, c);
        assert_int_equal(verdict.mismatch_count, 1);
        assert_int_equal(verdict.mismatches[0].kind, kinds[fault]);
        assert_int_equal(verdict.mismatches[0].side, MF_SIDE_REAL);
        assert_int_equal(verdict.mismatches[0].call, 1);
    }
    faulty->close(faulty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_cast_to_the_common_dtype),
        cmocka_unit_test(numbers_become_tensors_where_their_dtype_differs),
        cmocka_unit_test(results_are_cast_back),
        cmocka_unit_test(refused_calls_and_later_ones_stay),
        cmocka_unit_test(promoted_forms_are_final_and_give_the_same_results),
        cmocka_unit_test(the_check_finds_a_fault_that_both_sides_share),
    };
    promoter = mf_promoter_new(test_arena(), test_catalogue());
    meta = mf_library_backend(&mf_meta_library);
    reference = mf_library_backend(&mf_reference_library);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    meta->close(meta);
    reference->close(reference);
    return failed;
}
