// Runs a case on the fake kernels, and describes the answer as text.
#pragma once

#include "tests/support/test.h"

#include "harness/backend/backend.h"
#include "kernels/library.h"

// It lasts until the next run.
static inline const mf_answer *answer_with(const char *text, mf_run_options options) {
    static mf_backend *backend;
    static mf_answer answer;
    if (!backend)
        backend = mf_library_backend(&mf_meta_library);
    const mf_case *c = test_case(text);
    mf_error error;
    if (!backend->run(backend, &c, 1, &options, &answer, &error))
        fail_msg("%s", error.message);
    if (answer.step_count != c->call_count)
        fail_msg("%s\nstops early: %s", text, answer.steps[answer.step_count - 1].message);
    return &answer;
}

static inline const mf_answer *answer_to(const char *text) {
    return answer_with(text, (mf_run_options){0});
}

static inline const mf_step *last_step(const mf_answer *answer) {
    return &answer->steps[answer->step_count - 1];
}

static inline mf_status status_of(const char *text) {
    return last_step(answer_to(text))->status;
}

static inline const mf_observed *last_output(const mf_answer *answer) {
    if (last_step(answer)->status != MF_OK)
        fail_msg("the last call fails: %s", last_step(answer)->message);
    return &last_step(answer)->outputs[0];
}

// "[u0, 2][1, u0]", for the first output of the last call.
static inline const char *layout_in(const mf_answer *answer) {
    const mf_observed *tensor = last_output(answer);
    return mf_arena_printf(test_arena(), "[%s][%s]", test_sizes_text(tensor->sizes, tensor->rank),
                           test_sizes_text(tensor->strides, tensor->rank));
}

static inline const char *layout_of(const char *text) {
    return layout_in(answer_to(text));
}

// The facts of one kind, separated by "; ".
static inline const char *facts_in(const mf_answer *answer, mf_fact_kind kind) {
    mf_text text = {0};
    for (int i = 0; i < answer->shapes->fact_count; i++) {
        if (answer->shapes->facts[i].kind != kind)
            continue;
        mf_text_add(&text, text.length ? "; " : "");
        mf_condition_print(&text, answer->shapes->facts[i].condition);
    }
    const char *copy = mf_arena_strdup(test_arena(), mf_text_string(&text));
    mf_text_free(&text);
    return copy;
}
