#include "reports/bug_report.h"

#include "core/base/printable.h"
#include "core/case/text/printable.h"
#include "harness/backend/registry.h"
#include "reports/answer_text.h"
#include "reports/hooks.h"
#include "reports/markdown.h"

static const char *const headlines[MF_KIND_COUNT] = {
    [MF_KIND_SHAPE] = "wrong shape",
    [MF_KIND_DTYPE] = "wrong dtype",
    [MF_KIND_BOUND] = "wrong bound on a data-dependent size",
    [MF_KIND_GUARD] = "wrong formula for sizes that pass the guard",
    [MF_KIND_ALIAS] = "wrong aliasing",
    [MF_KIND_MUTATION] = "wrong effect on an argument",
    [MF_KIND_DEVICE] = "wrong device",
    [MF_KIND_REQUIRES_GRAD] = "wrong requires_grad",
    [MF_KIND_OFFSET] = "wrong storage offset",
    [MF_KIND_STRIDE] = "wrong strides",
    [MF_KIND_VALUE] = "wrong values",
    [MF_KIND_CRASH] = "crash",
    [MF_KIND_HANG] = "hang",
    [MF_KIND_REJECTS_VALID] = "a valid call is rejected",
    [MF_KIND_ACCEPTS_INVALID] = "an invalid call is accepted",
    [MF_KIND_STRIDE_EXACT] = "different strides or offset where no element depends on them",
    [MF_KIND_SPECIALIZED] = "a symbolic size is pinned needlessly",
    [MF_KIND_UNWRITTEN] = "an argument that is declared as written is left as it was",
    [MF_KIND_UNSUPPORTED] = "no kernel",
};

const char *mf_kind_headline(mf_kind kind) {
    return headlines[kind];
}

static void add_answer(mf_text *out, const char *side, const char *version, const json_t *step) {
    if (!json_is_object(step))
        return;
    mf_text lines = {0};
    mf_answer_print(&lines, step);
    const char *name;
    json_t *state;
    json_object_foreach(json_object_get(step, "arguments"), name, state) {
        mf_add_printable(&lines, name);
        mf_text_add(&lines, " afterwards: ");
        mf_output_print(&lines, state);
        mf_text_add(&lines, json_object_get(state, "bytes_changed") ? ", written\n" : "\n");
    }
    mf_markdown_code(out, side);
    mf_text_add_char(out, ' ');
    mf_markdown_inline(out, version);
    mf_text_add(out, " answers:\n\n");
    mf_markdown_block(out, "text", mf_text_string(&lines));
    mf_text_free(&lines);
}

static void add_conditions(mf_text *out, const mf_finding *finding, const mf_origin *origin) {
    if (*finding->trigger_text) {
        mf_text_add(out, "- It needs: ");
        mf_markdown_code(out, finding->trigger_text);
        mf_text_add(out, ".\n");
    }
    if (finding->mismatch.stage) {
        mf_text_add(out, "- The first stage that is wrong is ");
        mf_markdown_code(out, finding->mismatch.stage);
        mf_text_add(out, ".\n");
    }
    const mf_report_hooks *hooks = mf_backend_type_of(origin->fake)->reports;
    if (hooks && hooks->add_conditions && finding->mismatch.side != MF_SIDE_REAL)
        hooks->add_conditions(out, finding);
    mf_text_printf(out, "- Found by metafuzz " MF_VERSION ", as finding `%s`.\n\n", finding->id);
}

bool mf_write_reproducer(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin) {
    const mf_report_hooks *hooks = mf_backend_type_of(origin->real)->reports;
    return hooks && hooks->write_reproducer &&
           hooks->write_reproducer(out, catalogue, finding, origin);
}

void mf_write_bug_report(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin) {
    const mf_mismatch *mismatch = &finding->mismatch;
    mf_text_add(out, "# ");
    mf_markdown_code(out, finding->op);
    mf_text_add(out, " on ");
    mf_markdown_code(out, mismatch->side == MF_SIDE_REAL ? origin->real : origin->fake);
    mf_text_printf(out, ": %s%s\n\n", headlines[mismatch->kind],
                   mismatch->is_gradient ? ", in its gradient" : "");
    mf_markdown_block(out, "text", mismatch->detail);
    add_conditions(out, finding, origin);
    mf_text_add(out, "## Minimal case\n\nA tensor is written `dtype[sizes][strides]+offset`.\n\n");
    mf_text minimal = {0};
    mf_add_printable_cases(&minimal, finding->case_text);
    mf_markdown_block(out, "text", mf_text_string(&minimal));
    mf_text_free(&minimal);
    if (mismatch->kind == MF_KIND_GUARD || mismatch->kind == MF_KIND_SPECIALIZED)
        mf_text_add(out, "The declared inputs are traced. Eager runs on those marked `rerun`.\n\n");
    add_answer(out, origin->real, origin->real_version, finding->real);
    add_answer(out, origin->fake, origin->fake_version, finding->fake);

    mf_text script = {0};
    if (mf_write_reproducer(&script, catalogue, finding, origin)) {
        mf_text_add(out, "## Reproducer\n\n");
        mf_markdown_block(out, "python", mf_text_string(&script));
    }
    mf_text_free(&script);
    mf_text_set_length(out, out->length - 1);
}
