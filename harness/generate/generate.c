// Appends a call of any op: from its family generator if it has one, else from its schema.
#include "harness/generate/schema/site.h"

enum { PERCENT_BROKEN = 10, PERCENT_CUSTOM = 75 };

bool mf_can_generate(const mf_op *op) {
    for (int i = 0; i < op->schema.argument_count; i++) {
        const mf_parameter *parameter = &op->schema.arguments[i];
        mf_value absent;
        if (parameter->type.base >= MF_TYPE_GENERATOR && !mf_absent_value(parameter, &absent))
            return false;
    }
    return true;
}

bool mf_generate_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op) {
    mf_begin_edits(c);
    // Some calls bypass a plugin's generator, to try what its author did not think of.
    bool is_custom = op->generator && mf_rng_percent(maker->rng, PERCENT_CUSTOM) &&
                     op->generator->append_call(op->generator, maker, c, op);
    if (!is_custom && !mf_generate_family_call(maker, c, known, op))
        mf_guess_call(maker, c, known, op);
    else if (mf_rng_percent(maker->rng, PERCENT_BROKEN))
        mf_break_call(maker, c, known, c->call_count - 1);
    else if (!(op->tags & MF_TAG_NEEDS_CONTIGUOUS))
        return !is_custom;
    mf_finish_edits(c);
    return false;
}
