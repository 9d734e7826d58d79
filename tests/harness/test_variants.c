// Gradients, programs with views and writes, and the other changes to a valid call leave a
// well-formed case of the promised form.
#include "tests/support/test.h"

#include "core/case/autograd.h"
#include "harness/backend/backend.h"
#include "harness/generate/enrich.h"
#include "harness/generate/gradients.h"
#include "harness/generate/views_and_writes.h"
#include "reference/library.h"

enum { SEEDS = 1500 };

static mf_arena arena;
static mf_rng rng;
static const mf_maker maker = {&arena, &rng, MF_SET_BUILTIN};
static mf_backend *real;

static mf_answer answer_to(const mf_case *c) {
    mf_answer answer;
    mf_error error;
    real = real ? real : mf_library_backend(&mf_reference_library);
    assert_true(real->run(real, &c, 1, &(mf_run_options){.small = true}, &answer, &error));
    return answer;
}

// A call that the real side accepts, and its answer.
static mf_case *valid_call(int seed, mf_answer *answer) {
    rng = mf_rng_seeded((uint64_t)seed, 0);
    mf_arena_reset(&arena);
    for (;;) {
        const mf_op *op = test_catalogue()->items[mf_rng_below(&rng, test_catalogue()->count)];
        mf_case *c = mf_case_new(&arena);
        if (!mf_generate_family_call(&maker, c, NULL, op) || c->call_count != 1)
            continue;
        *answer = answer_to(c);
        if (mf_answer_is_ok(answer, c))
            return c;
    }
}

static void programs_write_and_are_mostly_valid(void **state) {
    (void)state;
    int extended = 0, valid = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        mf_answer answer;
        mf_case *c = valid_call(seed, &answer);
        mf_append_views_and_writes(&maker, c, &answer);
        assert_round_trips(c);
        bool writes = false;
        for (int i = 0; i < c->call_count - 1; i++)
            writes |= c->calls[i].op->form >= MF_FORM_IN_PLACE;
        assert_true(c->call_count == 1 || writes);
        answer = answer_to(c);
        extended += c->call_count > 1;
        valid += c->call_count > 1 && mf_answer_is_ok(&answer, c);
    }
    assert_true(extended > SEEDS * 3 / 4 && valid > extended / 2);
}

static void a_gradient_is_about_its_forward_call(void **state) {
    (void)state;
    int permuted_tangents = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        mf_answer answer;
        mf_case *c = valid_call(seed, &answer);
        const mf_op *op = c->calls[0].op;
        if (!mf_may_be_differentiable(op))
            continue;
        mf_require_grad(&maker, c);
        assert_round_trips(c);
        if (c->call_count > 1 || !mf_uses_autograd_or_autocast(c))
            continue;
        // The built-in side has no autograd, so this stands in for its marks.
        for (mf_observed *y = answer.steps[0].outputs;
             y < answer.steps[0].outputs + answer.steps[0].output_count; y++)
            y->requires_grad =
                y->kind == MF_OBSERVED_TENSOR && mf_dtypes[y->dtype].category >= MF_FLOATING;
        int input_count = c->input_count;
        mf_append_grad(&maker, c, &answer);
        assert_round_trips(c);
        assert_ptr_equal(mf_last_subject(c)->op, op);
        for (int i = input_count; i < c->input_count; i++)
            permuted_tangents += !mf_input_has_default_strides(&c->inputs[i]);
    }
    assert_true(permuted_tangents > SEEDS / 30);
}

static void enriched_and_rebatched_calls_are_well_formed(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        mf_answer answer;
        mf_case *c = valid_call(seed, &answer);
        mf_mutate_batch_dim(&maker, c);
        mf_enrich(&maker, c);
        assert_round_trips(c);
    }
}

static void enriching_multiplies_by_one(void **state) {
    (void)state;
    int ones = 0;
    for (int i = 0; i < 400; i++) {
        mf_case *c =
            mf_case_clone(&arena, test_case("a: f32[2]\nb: f32[2]\ny = aten.mul.Tensor(a, b)"));
        mf_enrich(&maker, c);
        const mf_value *other = &c->calls[0].args[1];
        ones += other->kind == MF_VALUE_INT && other->integer.value == 1;
        assert_int_equal(c->input_count, other->kind == MF_VALUE_REF ? 2 : 1);
    }
    assert_in_range(ones, 10, 60);
}

// GCC and Clang evaluate the parts of an expression in different orders. The case is GCC's.
static void enriching_gives_the_same_case_under_every_compiler(void **state) {
    (void)state;
    rng = mf_rng_seeded(311, 0);
    mf_case *c = mf_case_clone(&arena, test_case("x: f32[2, 1]\ny = aten.exp.default(x)"));
    mf_enrich(&maker, c);
    assert_true(
        mf_case_equal(c, test_case("x: f32[8, 1] = [inf, 1.25, 2.0, 1.25, 0.25, -0.5, 1.0, 1.5]\n"
                                   "y = aten.exp.default(x)")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_write_and_are_mostly_valid),
        cmocka_unit_test(a_gradient_is_about_its_forward_call),
        cmocka_unit_test(enriching_multiplies_by_one),
        cmocka_unit_test(enriched_and_rebatched_calls_are_well_formed),
        cmocka_unit_test(enriching_gives_the_same_case_under_every_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
