#include "reports/cause_text.h"

#include "harness/backend/registry.h"

static const char *const headlines[MF_KIND_COUNT] = {
    [MF_KIND_SHAPE] = "wrong shape",
    [MF_KIND_DTYPE] = "wrong dtype",
    [MF_KIND_BOUND] = "wrong bound on a data-dependent size",
    [MF_KIND_GUARD] = "a traced result is wrong for other sizes that its guard allows",
    [MF_KIND_ALIAS] = "wrong aliasing",
    [MF_KIND_MUTATION] = "wrong effect on an argument",
    [MF_KIND_DEVICE] = "wrong device",
    [MF_KIND_REQUIRES_GRAD] = "wrong requires_grad",
    [MF_KIND_OFFSET] = "wrong storage offset",
    [MF_KIND_STRIDE] = "wrong strides",
    [MF_KIND_VALUE] = "wrong values",
    [MF_KIND_UNINITIALISED] = "the result depends on uninitialised memory",
    [MF_KIND_LAYOUT_DEPENDENT] = "the result depends on the layout of an input",
    [MF_KIND_REFERENCE] = "the result differs from the reference's",
    [MF_KIND_GRADIENT] = "the backward is missing, fails or gives wrong gradients",
    [MF_KIND_FUNCTIONALIZATION] = "the op cannot be functionalized, so it does not compile",
    [MF_KIND_CRASH] = "crash",
    [MF_KIND_HANG] = "hang",
    [MF_KIND_REJECTS_VALID] = "the side under test refuses a call that the other accepts",
    [MF_KIND_ACCEPTS_INVALID] = "the side under test accepts a call that the other refuses",
    [MF_KIND_STRIDE_EXACT] =
        "different strides or offset, though every element has the same address",
    [MF_KIND_SPECIALIZED] = "a symbolic size is specialized needlessly",
    [MF_KIND_UNWRITTEN] = "an argument that is declared as written is left as it was",
    [MF_KIND_UNREPEATABLE] = "the same call gives another result each time",
    [MF_KIND_OUTSIDE_CONTRACT] = "the real kernel lacks a check that the fake kernel has",
    [MF_KIND_AUTOCAST] = "a mismatch under autocast",
    [MF_KIND_UNSUPPORTED] = "no kernel",
};

const char *mf_kind_headline(mf_kind kind) {
    return headlines[kind];
}

bool mf_breaks_schema(const mf_finding *finding) {
    const mf_mismatch *m = &finding->mismatch;
    mf_kind kind = mf_symptom_of(m);
    return m->side != MF_SIDE_EITHER && !mf_kind_is_death(kind) && !mf_kind_is_audit(kind) &&
           !finding->is_annotation && kind != MF_KIND_UNSUPPORTED;
}

static const char *side_name(const mf_origin *origin, mf_side side) {
    if (strcmp(origin->fake, origin->real) == 0)
        return side == MF_SIDE_REAL ? "the real side" : "the fake side";
    return side == MF_SIDE_REAL ? origin->real : origin->fake;
}

const char *mf_headline_of(mf_arena *arena, const mf_origin *origin, const mf_finding *finding) {
    const mf_mismatch *m = &finding->mismatch;
    const char *fake = side_name(origin, MF_SIDE_FAKE), *real = side_name(origin, MF_SIDE_REAL),
               *headline = headlines[m->kind];
    bool is_refusal = m->kind == MF_KIND_REJECTS_VALID || m->kind == MF_KIND_ACCEPTS_INVALID;
    if (is_refusal && !finding->is_annotation)
        headline = mf_arena_printf(arena, "%s refuses a call that %s accepts",
                                   m->kind == MF_KIND_REJECTS_VALID ? fake : real,
                                   m->kind == MF_KIND_REJECTS_VALID ? real : fake);
    else if (mf_breaks_schema(finding))
        headline = mf_arena_printf(arena, "%s: %s contradicts the op's schema", headline,
                                   side_name(origin, m->side));
    else if (finding->library)
        headline = mf_arena_printf(arena, "%s in %s", headline, finding->library);
    return mf_arena_printf(arena, "%s%s", headline, m->is_gradient ? ", in its gradient" : "");
}

const char *mf_location_of(mf_arena *arena, const mf_finding *finding) {
    const mf_cause *cause = &finding->cause;
    if (cause->function && cause->file)
        return mf_arena_printf(arena, "%s at %s:%d", cause->function, cause->file, cause->line);
    if (!cause->function)
        return NULL;
    if (finding->mismatch.kind == MF_KIND_UNSUPPORTED)
        return cause->function;
    return mf_arena_printf(arena, "the %s of %s",
                           finding->mismatch.side == MF_SIDE_REAL ? "eager kernel" : "C++ code",
                           cause->function);
}

static const char *measured_consequence(mf_arena *arena, const mf_finding *finding) {
    static const char *const outcomes[MF_IMPACT_COUNT] = {
        [MF_IMPACT_WRONG_VALUES] = "The compiled program gives wrong values",
        [MF_IMPACT_WRONG_METADATA] =
            "The compiled program's result differs from eager's in its metadata",
        [MF_IMPACT_RUNTIME_ERROR] = "The compiled program fails when it runs",
        [MF_IMPACT_COMPILE_ERROR] = "The program does not compile",
        [MF_IMPACT_GRAPH_BREAK] = "The compiler breaks the graph, and leaves the call to eager",
        [MF_IMPACT_NONE] = "The compiled program matches eager on this case",
    };
    const char *detail = mf_json_text(finding->compiled, "detail", NULL);
    bool has_consumer = mf_count_of(finding->compiled, "call") > finding->mismatch.call;
    return mf_arena_printf(arena, "%s%s%s%s", outcomes[finding->impact],
                           has_consumer ? ", once later calls use the result" : "",
                           detail ? ": " : ".", detail ? detail : "");
}

static const char *likely_consequence(const mf_finding *finding) {
    mf_kind kind = mf_symptom_of(&finding->mismatch);
    if (mf_breaks_schema(finding))
        return "A compiler trusts the schema, and may reorder or drop a write that is not "
               "declared.";
    if (kind == MF_KIND_REJECTS_VALID || kind == MF_KIND_FUNCTIONALIZATION)
        return "A program that makes this call may fail to compile.";
    if (kind == MF_KIND_UNSUPPORTED)
        return "A compiler may break the graph at this call.";
    if (mf_kind_is_wrong_metadata(kind))
        return "Compiled code that relies on this may fail, or give another result than eager.";
    return NULL;
}

const char *mf_consequence_of(mf_arena *arena, const mf_origin *origin, const mf_finding *finding) {
    if (finding->impact != MF_IMPACT_UNKNOWN)
        return measured_consequence(arena, finding);
    // Only a finding on fake tensors needs a prediction. A backend that runs the rewritten call has
    // shown the consequence itself.
    bool is_prediction = mf_backend_type_of(origin->real)->compiler && finding->cause.function &&
                         !mf_backend_type_of(origin->fake)->can.rewrites_calls;
    const char *likely = is_prediction ? likely_consequence(finding) : NULL;
    return likely ? mf_arena_printf(arena, "Not measured. %s", likely) : NULL;
}

const char *mf_other_ops_of(mf_arena *arena, const mf_group *g, int most) {
    json_t *ops = mf_group_ops(g);
    int count = (int)json_array_size(ops) - 1;
    mf_text text = {.arena = arena};
    for (int i = 1; i <= mf_min(count, most); i++)
        mf_text_printf(&text, "%s%s", i > 1 ? ", " : "",
                       json_string_value(json_array_get(ops, (size_t)i)));
    if (count > most)
        mf_text_printf(&text, " and %d more", count - most);
    json_decref(ops);
    return text.data;
}
