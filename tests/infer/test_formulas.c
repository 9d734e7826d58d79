// Whatever range a caller gives its symbols, the formulas hold for all sizes that pass the guards.
#include "tests/support/test.h"

#include "harness/generate/generate.h"
#include "kernels/library.h"
#include "tests/infer/through_infer.h"
#include "tests/support/campaigns.h"

enum { CASES_PER_OP = 12, DRAWS = 12, LARGEST = 64 };

// Makes every input contiguous, with `sizes[n]` in place of each size n.
static bool run_with_sizes(infer_run *run, const int64_t *sizes) {
    for (int i = 0; i < run->c->input_count; i++) {
        const mf_input *x = &run->c->inputs[i];
        int64_t own[MF_MAX_RANK];
        for (int d = 0; d < x->rank; d++)
            own[d] = x->sizes[d] < LARGEST ? sizes[x->sizes[d]] : x->sizes[d];
        run->inputs[i].tensor =
            metafuzz_infer_tensor(run->infer, (metafuzz_dtype)x->dtype, x->rank, own, NULL, NULL);
    }
    return run_call(run, 0) == METAFUZZ_OK;
}

static bool same_sizes(metafuzz_infer *traced, const int64_t *formulas, const int64_t *sizes,
                       int count) {
    for (int i = 0; i < count; i++) {
        int64_t value;
        metafuzz_status status = metafuzz_infer_evaluate(traced, formulas[i], &value);
        if (status != METAFUZZ_DATA_DEPENDENT && !metafuzz_is_symbolic(sizes[i]) &&
            (status != METAFUZZ_OK || value != sizes[i]))
            return false;
    }
    return true;
}

static bool same_result(metafuzz_infer *traced, const metafuzz_value *formula,
                        const metafuzz_value *plain) {
    bool is_same = formula->kind == plain->kind && formula->count == plain->count;
    for (int i = 0; is_same && i < plain->count; i++)
        is_same = same_result(traced, &formula->items[i], &plain->items[i]);
    const metafuzz_tensor *a = formula->tensor, *b = plain->tensor;
    if (!is_same || plain->kind != METAFUZZ_TENSOR)
        return is_same;
    return a->dtype == b->dtype && a->rank == b->rank &&
           same_sizes(traced, a->sizes, b->sizes, a->rank) &&
           same_sizes(traced, a->strides, b->strides, a->rank) &&
           same_sizes(traced, &a->offset, &b->offset, 1);
}

// For some sizes, no data can meet an assertion. Plain sizes may show that, and get a refusal.
static bool has_assertion(metafuzz_infer *traced) {
    const metafuzz_condition *condition;
    for (int i = 0; (condition = metafuzz_infer_condition(traced, i)); i++) {
        if (condition->kind == METAFUZZ_ASSERTION)
            return true;
    }
    return false;
}

static void report(const mf_case *c, const int64_t *sizes, const bool *is_used,
                   const char *problem) {
    mf_text text = {0};
    mf_case_print(&text, c);
    for (int n = 0; n < LARGEST; n++) {
        if (is_used[n])
            mf_text_printf(&text, "%d as %lld; ", n, (long long)sizes[n]);
    }
    print_error("%s%s\n\n", text.data, problem);
    mf_text_free(&text);
}

// Returns how many draws passed the guards, and adds those that were wrong to `*wrong`.
static int check_case(metafuzz_infer *traced, metafuzz_infer *plain, const mf_maker *maker,
                      const mf_case *c, int *wrong) {
    int64_t symbols[LARGEST] = {0}, sizes[LARGEST] = {0};
    bool is_used[LARGEST] = {0};
    for (int i = 0; i < c->input_count; i++) {
        const mf_input *x = &c->inputs[i];
        for (const int64_t *n = x->sizes; n < x->sizes + x->rank; n++) {
            if (*n < LARGEST && !is_used[*n]) {
                symbols[*n] = metafuzz_infer_backed(traced, NULL, *n, 0, INT64_MAX);
                is_used[*n] = true;
            }
        }
    }
    infer_run trace = start_run(traced, maker->arena, c);
    if (!run_with_sizes(&trace, symbols))
        return 0;
    int passed = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        for (int n = 0; n < LARGEST; n++) {
            sizes[n] = draw > 0 && mf_rng_percent(maker->rng, 50) ? mf_rng_below(maker->rng, 7) : n;
            if (is_used[n])
                metafuzz_infer_bind(traced, symbols[n], sizes[n]);
        }
        if (metafuzz_infer_check(traced) != METAFUZZ_OK) {
            assert_int_not_equal(draw, 0);
            continue;
        }
        passed++;
        infer_run rerun = start_run(plain, maker->arena, c);
        bool is_valid = run_with_sizes(&rerun, sizes);
        if (is_valid ? !same_result(traced, trace.results, rerun.results)
                     : !has_assertion(traced)) {
            report(c, sizes, is_used,
                   is_valid ? "the formulas are wrong" : metafuzz_infer_message(plain));
            ++*wrong;
            break;
        }
    }
    return passed;
}

static void formulas_hold_for_sizes_that_pass_the_guards(void **state) {
    (void)state;
    mf_op_list ops = test_settings(test_judge(&mf_meta_library), "aten.*", 0).ops;
    metafuzz_infer *traced = metafuzz_infer_new(), *plain = metafuzz_infer_new();
    mf_arena arena = {0};
    int passed = 0, wrong = 0;
    for (int i = 0; i < CASES_PER_OP * ops.count; i++) {
        mf_rng rng = mf_rng_seeded((uint64_t)i, 0);
        mf_maker maker = {&arena, &rng, MF_SET_BUILTIN};
        mf_case *c = mf_case_new(&arena);
        mf_generate_call(&maker, c, NULL, ops.items[i % ops.count]);
        passed += c->call_count == 1 ? check_case(traced, plain, &maker, c, &wrong) : 0;
        metafuzz_infer_reset(traced);
        metafuzz_infer_reset(plain);
        mf_arena_reset(&arena);
    }
    mf_arena_free(&arena);
    metafuzz_infer_free(traced);
    metafuzz_infer_free(plain);
    assert_int_equal(wrong, 0);
    assert_true(passed > 3 * CASES_PER_OP * ops.count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_hold_for_sizes_that_pass_the_guards)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
