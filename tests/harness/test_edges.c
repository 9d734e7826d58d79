// The edits that a fast campaign makes to fresh calls.
#include "tests/support/test.h"

#include "harness/generate/edges.h"
#include "harness/generate/hidden_size.h"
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

static void oddities_come_together(void **state) {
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

static void a_hidden_size_is_a_symbol_for_the_fake_side_alone(void **state) {
    (void)state;
    mf_pair pair = test_pair(&mf_meta_library);
    int symbolic = 0;
    for (int i = 0; i < 50; i++) {
        const mf_case *c = edited("x: f32[1, 3]\ny = aten.neg.default(x)", mf_hide_size);
        mf_verdict verdict;
        mf_error error;
        assert_true(mf_judge(&pair, test_arena(), &c, 1, &verdict, &error));
        assert_int_equal(verdict.valid, c->call_count);
        const mf_size *real = verdict.real->steps[c->call_count - 1].outputs->sizes;
        const mf_size *fake = verdict.fake->steps[c->call_count - 1].outputs->sizes;
        assert_true(real[0].value == 1 && real[1].value == 3);
        symbolic += fake[0].expr || fake[1].expr;
    }
    assert_true(symbolic > 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(oddities_come_together),
        cmocka_unit_test(a_hidden_size_is_a_symbol_for_the_fake_side_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
