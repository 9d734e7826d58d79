#include "tests/support/answers.h"

#include "kernels/library.h"
#include "tests/support/campaigns.h"
#include "tests/support/test.h"

static test_answers *answer(const char *text, mf_run_options options) {
    static mf_pair pair;
    if (!pair.fake)
        pair = test_judge(&mf_meta_library).pair;
    mf_backend *fake = options.values ? pair.real : pair.fake;
    test_answers *t = MF_NEW(test_arena(), test_answers);
    *t = (test_answers){test_case(text), *fake, *pair.real};
    const mf_case *c = t->c;
    mf_error error;
    options.keeps_answers = true;
    assert_true(fake->run(fake, &c, 1, &options, &t->fake_answer, &error));
    options.symbolic = false;
    assert_true(pair.real->run(pair.real, &c, 1, &options, &t->real_answer, &error));
    return t;
}

test_answers *test_answer(const char *text) {
    return answer(text, (mf_run_options){0});
}

test_answers *test_answer_symbolically(const char *text) {
    return answer(text, (mf_run_options){.symbolic = true});
}

test_answers *test_answer_with_values(const char *text) {
    return answer(text, (mf_run_options){.values = true});
}

static mf_observed *first_output(mf_answer *answer, int call) {
    assert_true(call < answer->step_count && answer->steps[call].output_count > 0);
    return answer->steps[call].outputs;
}

mf_observed *test_fake_output(test_answers *t, int call) {
    return first_output(&t->fake_answer, call);
}

mf_observed *test_real_output(test_answers *t, int call) {
    return first_output(&t->real_answer, call);
}

void test_refuse(mf_answer *answer, int call, mf_status status) {
    assert_true(call < answer->step_count);
    answer->step_count = call + 1;
    answer->steps[call].status = status;
    answer->steps[call].message = "refused by the test";
    answer->steps[call].output_count = 0;
}

mf_op *test_edit_op(test_answers *t, int call) {
    mf_op *op = mf_arena_copy(test_arena(), t->c->calls[call].op, sizeof *op);
    t->c->calls[call].op = op;
    return op;
}

mf_observed *test_edit_operand(mf_answer *answer, int call, int operand) {
    mf_operand *edited = &answer->steps[call].operands[operand];
    mf_observed *after = mf_arena_copy(test_arena(), mf_operand_now(edited), sizeof *after);
    edited->after = after;
    return after;
}

const mf_size *test_with_size(const mf_size *sizes, int count, int dim, mf_size size) {
    mf_size *copy = mf_arena_copy(test_arena(), sizes, sizeof *sizes * (size_t)count);
    copy[dim] = size;
    return copy;
}

const char *test_verdict_text(const mf_verdict *verdict) {
    const char *text = "";
    for (int i = 0; i < verdict->mismatch_count; i++) {
        const mf_mismatch *m = &verdict->mismatches[i];
        const char *side = m->by_device ? "device" : mf_side_name(m->side);
        text = mf_arena_printf(test_arena(), "%s%s%s%s%s", text, i ? ", " : "",
                               mf_kind_name(m->kind), side ? " by " : "", side ? side : "");
    }
    if (*text)
        return text;
    if (verdict->skip)
        return mf_skips[verdict->skip].name;
    return verdict->calls < verdict->c->call_count ? "stops" : "agree";
}

const char *test_compare(test_answers *t) {
    t->verdict = (mf_verdict){.c = t->c,
                              .real = &t->real_answer,
                              .fake = &t->fake_answer,
                              .backed = t->verdict.backed,
                              .variations = t->verdict.variations};
    mf_compare(&(mf_pair){&t->fake, &t->real}, test_arena(), &t->verdict);
    return test_verdict_text(&t->verdict);
}
