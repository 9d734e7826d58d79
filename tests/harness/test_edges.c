// The edits that a fast campaign makes to fresh calls.
#include "tests/support/test.h"

#include "harness/generate/edges.h"
#include "harness/generate/symbolic_sizes.h"
#include "kernels/library.h"
#include "tests/support/campaigns.h"

enum { TRIES = 4000 };

static mf_rng rng;

static mf_case *edited(const char *text, void (*edit)(const mf_maker *, mf_case *)) {
    mf_case *c = mf_case_clone(test_arena(), test_case(text));
    edit(&(mf_maker){test_arena(), &rng, MF_SET_BUILTIN}, c);
    mf_error error;
    assert_true(mf_case_validate(c, &error));
    return c;
}

static void edits_combine_several_unusual_traits(void **state) {
    (void)state;
    int empty_and_c32 = 0, of_highest_rank = 0, past_the_last_dim = 0;
    for (int i = 0; i < TRIES; i++) {
        const mf_case *c = edited("x: f32[2, 3]\ny = aten.cumsum.default(x, 0)", mf_push_to_edges);
        if (c->input_count == 0)
            continue;
        empty_and_c32 += mf_input_numel(c->inputs) == 0 && c->inputs->dtype == MF_C32;
        of_highest_rank += c->inputs->rank == MF_MAX_RANK;
        past_the_last_dim += c->calls->args[1].integer.value == c->inputs->rank;
    }
    assert_true(empty_and_c32 > 0 && of_highest_rank > 0 && past_the_last_dim > 0);
}

static void overlapping_operands_have_one_device_and_a_storage_that_can_exist(void **state) {
    (void)state;
    static const char *const seeds[] = {
        "x: f32[2] cuda:0\nw: f32[]\ny = aten.add.Tensor(x, w)",
        "x: f32[0]+9000000000000000000\nw: f32[1]\ny = aten.add.Tensor(x, w)",
        "x: f32[4611686018427387904][0]\nw: f32[1]\ny = aten.expand_as.default(w, x)",
    };
    for (int i = 0; i < TRIES; i++) {
        const mf_case *c = edited(seeds[i % MF_COUNT(seeds)], mf_step_to_edge);
        for (const mf_input *x = c->inputs; x < c->inputs + c->input_count; x++)
            assert_true(x->shares == MF_OWN_STORAGE ||
                        mf_device_same(x->device, c->inputs[x->shares].device));
    }
}

static void an_unbacked_size_is_a_symbol_for_the_fake_side_alone(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    int symbolic = 0, made_small = 0, restrided = 0;
    for (int i = 0; i < 200; i++) {
        const mf_case *c = edited("x: f32[1, 3]\ny = aten.neg.default(x)", mf_make_size_unbacked);
        mf_verdict verdict;
        mf_error error;
        assert_true(mf_judge_cases(&judge, test_arena(), &c, 1, &verdict, &error));
        assert_int_equal(verdict.mismatch_count, 0);
        assert_true(mf_answer_is_ok(verdict.real, c));
        if (strcmp(c->calls[1].op->base, "as_strided") == 0) {
            restrided++;
            continue;
        }
        assert_int_equal(verdict.valid, c->call_count);
        const mf_size *real = verdict.real->steps[c->call_count - 1].outputs->sizes;
        const mf_size *fake = verdict.fake->steps[c->call_count - 1].outputs->sizes;
        assert_true(real[0].value <= 1 && (real[1].value <= 1 || real[1].value == 3));
        made_small += real[1].value <= 1;
        symbolic += fake[0].expr || fake[1].expr;
    }
    assert_true(symbolic > 100 && made_small > 0 && restrided > 0);
}

static void a_backed_integer_keeps_its_value(void **state) {
    (void)state;
    const mf_case *c =
        edited("x: f32[2, 3, 4]\ny = aten.cumsum.default(x, 2)", mf_make_integer_backed);
    assert_int_equal(c->call_count, 2);
    assert_int_equal(c->calls[1].args[1].kind, MF_VALUE_REF);
    assert_int_equal(c->inputs[c->calls[0].args[0].ref.index].sizes[0], 2);
}

static mf_status without_assertions(const void *kernel, mf_frame *frame) {
    int fact_count = frame->shapes->fact_count;
    mf_status status = mf_meta_library.call(kernel, frame);
    frame->shapes->fact_count = fact_count;
    return status;
}

static void a_missing_assertion_is_a_finding(void **state) {
    (void)state;
    const mf_case *c = test_case("x: f32[2]\nheld: i64[] = [3]\nn = aten.item.default(held)\n"
                                 "y = aten.narrow.default(x, 0, 0, n)");
    mf_kernel_library lax = mf_meta_library;
    lax.call = without_assertions;
    mf_judge exact_judge = test_judge(&mf_meta_library), lax_judge = test_judge(&lax);
    exact_judge.pair.fake->can.refuses_exactly = exact_judge.pair.real->can.refuses_exactly = true;
    lax_judge.pair.fake->can.refuses_exactly = lax_judge.pair.real->can.refuses_exactly = true;
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(&exact_judge, test_arena(), &c, 1, &verdict, &error));
    assert_int_equal(verdict.mismatch_count, 0);
    assert_true(mf_judge_cases(&lax_judge, test_arena(), &c, 1, &verdict, &error));
    assert_int_equal(verdict.mismatch_count, 1);
    assert_int_equal(verdict.mismatches->kind, MF_KIND_ACCEPTS_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_combine_several_unusual_traits),
        cmocka_unit_test(an_unbacked_size_is_a_symbol_for_the_fake_side_alone),
        cmocka_unit_test(a_backed_integer_keeps_its_value),
        cmocka_unit_test(a_missing_assertion_is_a_finding),
        cmocka_unit_test(overlapping_operands_have_one_device_and_a_storage_that_can_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
