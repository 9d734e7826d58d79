#include "harness/triage/diagnose.h"

#include "core/case/text.h"

enum { MOST_LINES = 12 }; // of a process's last output

static json_t *ask(mf_backend *backend, mf_run_options options, const mf_case *c,
                   mf_inquiry inquiry) {
    options.reruns = options.values = false;
    return backend && backend->diagnose ? backend->diagnose(backend, c, &inquiry, &options) : NULL;
}

static mf_realism read_realism(const json_t *reply) {
    const json_t *reason = json_object_get(reply, "unrealistic");
    if (!json_is_string(reason))
        return reason ? MF_REALISTIC : MF_REALISM_UNKNOWN;
    return json_is_true(json_object_get(reply, "by_op")) ? MF_UNREALISTIC_OP : MF_UNREALISTIC_CALL;
}

mf_realism mf_realism_of(mf_backend *real, const mf_run_options *options, const mf_case *c,
                         int call, bool dies) {
    json_t *reply = ask(real, *options, c, (mf_inquiry){MF_TOPIC_REALISM, call, .dies = dies});
    mf_realism realism = read_realism(reply);
    json_decref(reply);
    return realism;
}

static void find_realism(const mf_judge *judge, const mf_case *c, mf_finding *finding) {
    const mf_mismatch *m = &finding->mismatch;
    bool dies = mf_kind_is_death(mf_symptom_of(m)) && m->side == MF_SIDE_REAL;
    json_t *reply = ask(judge->pair.real, judge->policy.run, c,
                        (mf_inquiry){MF_TOPIC_REALISM, m->call, .dies = dies});
    finding->realism = read_realism(reply);
    finding->unrealistic = mf_json_copy_text(&finding->arena, reply, "unrealistic", NULL);
    if (m->kind == MF_KIND_OUTSIDE_CONTRACT) {
        finding->realism = MF_UNREALISTIC_OP;
        finding->unrealistic = "the call is outside the op's contract";
    } else if (reply && m->kind == MF_KIND_ACCEPTS_INVALID) {
        finding->realism = MF_UNREALISTIC_OP;
        finding->unrealistic =
            mf_arena_printf(&finding->arena, "%s refuses the call", judge->pair.real->name);
    }
    json_decref(reply);
}

// The cause of a regression. If the fake side's answer has changed, and exactly one of the
// functions that ran has changed too, it is that function. Otherwise it is the cause that the
// backend names.
static const json_t *changed_function(const json_t *now, const json_t *before) {
    const json_t *cause = json_object_get(now, "cause"), *changed = NULL;
    const char *name;
    json_t *function;
    int count = 0;
    json_object_foreach(json_object_get(now, "functions"), name, function) {
        const json_t *old = json_object_get(json_object_get(before, "functions"), name);
        if (old && !json_equal(json_object_get(old, "hash"), json_object_get(function, "hash"))) {
            changed = function;
            count++;
        }
    }
    bool is_same = json_equal(json_object_get(now, "answer"), json_object_get(before, "answer"));
    return count == 1 && !is_same ? changed : cause;
}

static const char *last_lines(mf_arena *arena, const char *output) {
    size_t end = strlen(output), start;
    while (end > 0 && output[end - 1] == '\n')
        end--;
    int lines = 0;
    for (start = end; start > 0 && (output[start - 1] != '\n' || ++lines < MOST_LINES);)
        start--;
    return end > start ? mf_arena_strndup(arena, output + start, end - start) : NULL;
}

static void find_cause(const mf_judge *judge, const mf_case *c, mf_finding *finding) {
    const mf_mismatch *m = &finding->mismatch;
    bool is_real = m->side == MF_SIDE_REAL, dies = mf_kind_is_death(mf_symptom_of(m));
    mf_inquiry inquiry = {.topic = MF_TOPIC_CAUSE,
                          .call = m->call,
                          .kind = mf_kind_name(mf_symptom_of(m)),
                          .stage = m->stage,
                          .is_cached = m->cached,
                          .breaks_schema = m->side != MF_SIDE_EITHER && !dies,
                          .dies = dies,
                          .lists_functions =
                              m->history == MF_HISTORY_PASSED && m->side == MF_SIDE_EITHER};
    mf_run_options options = judge->policy.run;
    options.symbolic = !is_real && (finding->is_symbolic || c->rerun_inputs);
    json_t *reply = ask(is_real ? judge->pair.real : judge->pair.fake, options, c, inquiry),
           *before = json_object_get(reply, "functions")
                         ? ask(judge->earlier.fake, options, c, inquiry)
                         : NULL;
    const json_t *cause = changed_function(reply, before);
    mf_finding_set_cause(
        finding, (mf_cause){mf_json_text(cause, "function", NULL),
                            mf_json_text(cause, "file", NULL), mf_json_text(cause, "path", NULL),
                            (int)json_integer_value(json_object_get(cause, "line"))});
    finding->library = mf_json_copy_text(&finding->arena, reply, "library", NULL);
    finding->last_output = last_lines(&finding->arena, mf_json_text(reply, "output", ""));
    json_decref(reply);
    json_decref(before);
}

void mf_diagnose(const mf_judge *judge, const mf_catalogue *catalogue, mf_finding *finding) {
    mf_arena arena = {0};
    const mf_case *c =
        mf_case_parse(&arena, catalogue, finding->case_text, strlen(finding->case_text));
    if (c && finding->mismatch.call < c->call_count) {
        find_realism(judge, c, finding);
        // An annotation may be the one that is wrong.
        if (!finding->is_annotation)
            find_cause(judge, c, finding);
    }
    mf_arena_free(&arena);
}
