// A backend that carries on with a grown program answers as it would from the start.
#include "tests/support/test.h"

#include "harness/backend/answer_json.h"
#include "harness/backend/backend.h"
#include "harness/generate/generate.h"
#include "harness/targets/targets.h"

static mf_backend *open_side(const char *name) {
    mf_register_targets();
    bool bad_name;
    mf_error error;
    return mf_backend_open(name, &(mf_backend_options){0}, test_catalogue(), &bad_name, &error);
}

static mf_answer run(mf_backend *backend, const mf_case *c, bool has_grown) {
    mf_run_options options = {
        .small = true, .values = backend->is_real, .may_grow = true, .has_grown = has_grown};
    mf_answer answer;
    mf_error error;
    assert_true(backend->run(backend, &c, 1, &options, &answer, &error));
    return answer;
}

static void check_growth(mf_backend *grower, mf_backend *fresh, const mf_case *c, bool has_grown,
                         mf_answer *answer) {
    *answer = run(grower, c, has_grown);
    mf_answer expected = run(fresh, c, false);
    json_t *got = mf_answer_to_json(c, answer, grower->is_real);
    json_t *wanted = mf_answer_to_json(c, &expected, grower->is_real);
    if (!json_equal(got, wanted))
        fail_msg("%s\nbut from the start\n%s", json_dumps(got, 0), json_dumps(wanted, 0));
    json_decref(got);
    json_decref(wanted);
}

static const mf_op *any_op(mf_backend *backend, mf_rng *rng) {
    const mf_catalogue *catalogue = test_catalogue();
    for (;;) {
        const mf_op *op = catalogue->items[mf_rng_below(rng, catalogue->count)];
        if (backend->supports(backend, op) && mf_has_family_generator(op))
            return op;
    }
}

static void grown_programs_get_the_same_answers(void **state) {
    (void)state;
    mf_backend *sides[] = {open_side("reference"), open_side("reference"), open_side("meta"),
                           open_side("meta")};
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(1, 0);
    mf_maker maker = {&arena, &rng, MF_SET_BUILTIN, {.jagged = 4, .sparse = 4}};
    int grown = 0;
    for (int program = 0; program < 1500; program++) {
        mf_arena_reset(&arena);
        mf_case *c = mf_case_new(&arena);
        mf_answer real = {0}, fake = {0};
        do {
            bool is_first = c->call_count == 0;
            bool has_grown =
                mf_generate_call(&maker, c, is_first ? NULL : &real, any_op(sides[0], &rng)) &&
                !is_first;
            check_growth(sides[0], sides[1], c, has_grown, &real);
            check_growth(sides[2], sides[3], c, has_grown, &fake);
            grown += has_grown;
        } while (mf_answer_is_ok(&real, c) && c->call_count < MF_MAX_GENERATED_CALLS);
    }
    assert_true(grown > 3000);
    mf_arena_free(&arena);
    for (int i = 0; i < MF_COUNT(sides); i++)
        sides[i]->close(sides[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(grown_programs_get_the_same_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
