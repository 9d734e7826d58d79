// Passes that remove calls, by turning what they made into inputs.
#include "harness/triage/detach.h"
#include "harness/triage/shrink/shrinker.h"

static bool try_without_call(mf_shrinker *s, const mf_answer *real, int source) {
    mf_case *draft = mf_draft(s);
    return mf_detach(&s->drafts, draft, real, source) && mf_try_draft(s, draft);
}

// Runs all calls but the last, and captures their elements. An input that replaces a computed mask
// or index needs the same contents.
static const mf_answer *answer_with_contents(mf_shrinker *s) {
    mf_case earlier = *s->best;
    earlier.call_count--;
    earlier.rerun_inputs = NULL;
    const mf_answer *answer = mf_ask_real_side(s, &earlier, true);
    return answer ? mf_answer_clone(&s->kept, &earlier, answer) : s->real;
}

void mf_shrink_program(mf_shrinker *s) {
    // Only a real side that ran the earlier calls can say what they made.
    if (s->best->call_count == 1 || s->real->step_count < s->best->call_count - 1 ||
        !s->real->inputs)
        return;
    if (s->best->call_count == 2 && mf_is_grad(&s->best->calls[1]))
        return;
    if (try_without_call(s, s->real, MF_EVERY_CALL) ||
        try_without_call(s, answer_with_contents(s), MF_EVERY_CALL))
        return;
    for (int call = s->best->call_count - 2; call >= 0 && s->probes_left > 0; call--) {
        if (call < s->best->call_count - 1 && !try_without_call(s, s->real, call) &&
            mf_case_uses_result(s->best, call))
            try_without_call(s, answer_with_contents(s), call);
    }
}
