#include "reports/bug_report.h"

#include "core/base/printable.h"
#include "core/case/text/printable.h"
#include "harness/backend/registry.h"
#include "reports/answer_text.h"
#include "reports/cause_text.h"
#include "reports/hooks.h"
#include "reports/markdown.h"

enum { MOST_ROWS = 40 };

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

static void add_item(mf_text *out, const char *lead, const char *text) {
    if (!text)
        return;
    mf_text_printf(out, "- %s", lead);
    mf_markdown_inline(out, text);
    mf_text_add(out, mf_ends_with(text, ".") ? "\n" : ".\n");
}

static void add_diagnosis(mf_text *out, const mf_finding *finding, const mf_origin *origin) {
    mf_arena arena = {0};
    const mf_cause *cause = &finding->cause;
    if (cause->file) {
        mf_text_add(out, "- The cause is ");
        mf_markdown_code(out, cause->function);
        mf_text_add(out, " at ");
        mf_markdown_code(out, mf_arena_printf(&arena, "%s:%d", cause->file, cause->line));
        mf_text_add(out, ".\n");
    } else {
        add_item(out, "The cause is ", mf_location_of(&arena, finding));
    }
    add_item(out, "Impact: ", finding->impact ? mf_consequence_of(&arena, origin, finding) : NULL);
    add_item(out, "An ordinary program would not make this call: ", finding->unrealistic);
    mf_arena_free(&arena);
}

static void add_conditions(mf_text *out, const mf_finding *finding, const mf_origin *origin) {
    add_diagnosis(out, finding, origin);
    if (*finding->trigger_text) {
        mf_text_add(out, "- It shows only with: ");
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

bool mf_write_impact_script(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                            const mf_origin *origin) {
    mf_error ignored;
    mf_finding *compiled =
        finding->compiled ? mf_finding_from_json(finding->compiled, &ignored) : NULL;
    mf_origin compiling = *origin;
    compiling.fake = mf_backend_type_of(origin->real)->compiler;
    bool can =
        compiled && compiling.fake && mf_write_reproducer(out, catalogue, compiled, &compiling);
    mf_finding_free(compiled);
    return can;
}

// "# `subject` preposition `place`: headline". The subject is an op or a function.
static void add_title(mf_text *out, const char *subject, const char *preposition, const char *place,
                      const mf_finding *finding, const mf_origin *origin) {
    mf_arena arena = {0};
    mf_text_add(out, "# ");
    mf_markdown_code(out, subject);
    mf_text_printf(out, " %s ", preposition);
    mf_markdown_code(out, place);
    mf_text_add(out, ": ");
    mf_markdown_inline(out, mf_headline_of(&arena, origin, finding));
    mf_text_add(out, "\n\n");
    mf_arena_free(&arena);
}

static void add_body(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                     const mf_origin *origin) {
    const mf_mismatch *mismatch = &finding->mismatch;
    mf_markdown_block(out, "text", mismatch->detail);
    add_conditions(out, finding, origin);
    if (finding->last_output) {
        mf_text_add(out, "The last lines that the process wrote:\n\n");
        mf_markdown_block(out, "text", finding->last_output);
    }
    mf_text_add(out, "## Minimal case\n\nA tensor is written `dtype[sizes][strides]+offset`.\n\n");
    mf_text minimal = {0};
    mf_add_printable_cases(&minimal, finding->case_text);
    mf_markdown_block(out, "text", mf_text_string(&minimal));
    mf_text_free(&minimal);
    if (mismatch->kind == MF_KIND_GUARD || mismatch->kind == MF_KIND_SPECIALIZED)
        mf_text_add(out, "The fake side traces the inputs as they are declared. Eager then runs on "
                         "those marked `rerun`.\n\n");
    add_answer(out, origin->real, origin->real_version, finding->real);
    add_answer(out, origin->fake, origin->fake_version, finding->fake);

    mf_text script = {0};
    if (mf_write_reproducer(&script, catalogue, finding, origin)) {
        mf_text_add(out, "## Reproducer\n\n");
        mf_markdown_block(out, "python", mf_text_string(&script));
    }
    mf_text_free(&script);
}

static const char *side_at_fault(const mf_finding *finding, const mf_origin *origin) {
    return finding->mismatch.side == MF_SIDE_REAL ? origin->real : origin->fake;
}

void mf_write_bug_report(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin) {
    add_title(out, finding->op, "on", side_at_fault(finding, origin), finding, origin);
    add_body(out, catalogue, finding, origin);
    mf_text_set_length(out, out->length - 1);
}

static void add_other_findings(mf_text *out, const mf_group *g) {
    if (g->count == 1)
        return;
    mf_text_add(
        out,
        "## With the same cause\n\n| Op | Kind | Shows only with | Finding |\n|---|---|---|---|\n");
    for (int i = 1; i < mf_min(g->count, MOST_ROWS + 1); i++) {
        const mf_finding *other = g->items[i];
        mf_text_add(out, "| ");
        mf_markdown_inline(out, other->op);
        mf_text_printf(out, " | %s%s | ", mf_kind_name(other->mismatch.kind),
                       mf_is_unrealistic(other) ? ", unrealistic" : "");
        mf_markdown_inline(out, other->trigger_text);
        mf_text_printf(out, " | `%s` |\n", other->id);
    }
    if (g->count > MOST_ROWS + 1) {
        mf_arena arena = {0};
        mf_group rest = {g->items + MOST_ROWS, g->count - MOST_ROWS};
        const char *ops = mf_other_ops_of(&arena, &rest, rest.count);
        mf_text_printf(out, "\nThere are %d more%s", rest.count - 1, ops ? ", in " : "");
        mf_markdown_inline(out, ops ? ops : "");
        mf_text_add(out, ".\n");
        mf_arena_free(&arena);
    }
    mf_text_add_char(out, '\n');
}

void mf_write_cause_report(mf_text *out, const mf_catalogue *catalogue, const mf_group *g,
                           const mf_origin *origin) {
    const mf_finding *example = g->items[0];
    const mf_cause *cause = &example->cause;
    add_title(out, cause->function, cause->file ? "in" : "on",
              cause->file ? cause->file : side_at_fault(example, origin), example, origin);
    add_body(out, catalogue, example, origin);
    mf_text script = {0};
    if (!example->mismatch.stage && mf_write_impact_script(&script, catalogue, example, origin)) {
        mf_text_add(out, "## In a compiled program\n\n");
        mf_markdown_block(out, "python", script.data);
    }
    mf_text_free(&script);
    add_other_findings(out, g);
    mf_text_set_length(out, out->length - 1);
}
