#include "harness/targets/torch/reproducer.h"

#include "core/base/printable.h"
#include "harness/targets/torch/portable_source.h"
#include "harness/targets/torch/script.h"

static void add_header(mf_text *out, const mf_script *s) {
    mf_text_printf(out, "# %s mismatch in %s, found by metafuzz with PyTorch ",
                   mf_kind_name(s->finding->mismatch.kind),
                   mf_blamed_call(s->c, &s->mismatch)->op->name);
    mf_add_printable(out, s->origin->real_version);
    mf_text_add(out, ":\n# ");
    mf_add_printable(out, s->mismatch.detail);
    mf_text_add(out, "\n");
}

static void add_comparison(mf_text *code, const mf_script *s) {
    mf_text_printf(code, "real, fake = %s, %s\n", s->real, s->fake);
    mf_text_printf(code, "print(f\"eager returns {real}\\n%s returns {fake}\")\n", s->side->label);
    if (s->mismatch.cached)
        mf_text_printf(code,
                       "fake = %s  # now from FakeTensor's dispatch cache\n"
                       "print(f\"fake (cached) returns {fake}\")\n",
                       s->fake);
}

static void add_refusals(mf_text *code, const mf_script *s) {
    mf_text_printf(code, "real = raised(\"eager\", lambda: %s)\n", s->real);
    if (s->mismatch.side == MF_SIDE_REAL)
        return;
    mf_text_printf(code, "fake = raised(\"%s\", lambda: %s)\n", s->side->label, s->fake);
    if (s->mismatch.cached)
        mf_text_printf(code, "fake = raised(\"fake (cached)\", lambda: %s)\n", s->fake);
}

// Runs the sides, and gives an expression that is True while the mismatch exists.
static const char *add_runs(mf_text *code, mf_script *s) {
    bool is_fake = s->mismatch.side == MF_SIDE_FAKE;
    if (s->form == MF_SCRIPT_DIES) {
        mf_text_printf(code, "exists = %s\n", mf_script_death_check(s));
        return "exists";
    }
    if (s->form == MF_SCRIPT_AUDITS) {
        mf_text_printf(code, "fault = %s\nprint(\"eager shows:\", fault)\n", s->real);
        return "bool(fault)";
    }
    if (s->form == MF_SCRIPT_CHECKS_SCHEMA) {
        if (s->mismatch.cached)
            mf_text_printf(code, "%s  # fills FakeTensor's dispatch cache\n", s->fake);
        mf_text_printf(code, "exists = %s%s\nprint(\"%s breaks the schema:\", exists)\n",
                       mf_script_side_at_fault(s), s->has_symbols ? "[\"answer\"]" : "",
                       is_fake ? s->side->label : "eager");
        return "exists";
    }
    (s->form == MF_SCRIPT_RAISES ? add_refusals : add_comparison)(code, s);
    if (s->exists)
        mf_text_printf(code, "exists = %s\n", s->exists);
    return s->exists ? "exists" : "fake != real";
}

bool mf_torch_write_reproducer(mf_text *out, const mf_catalogue *catalogue,
                               const mf_finding *finding, const mf_origin *origin) {
    mf_script s;
    bool can = mf_script_prepare(&s, catalogue, finding, origin);
    if (can) {
        mf_text code = {0};
        mf_script_add_user_imports(&code, origin);
        mf_text_printf(&code, "\n%s\n", s.definitions.data);
        const char *exists = add_runs(&code, &s), *kind = mf_kind_name(finding->mismatch.kind);
        mf_text_printf(&code,
                       "print(\"%s mismatch\" if %s else \"no %s mismatch\")\n"
                       "raise SystemExit(%s)\n",
                       kind, exists, kind, exists);
        add_header(out, &s);
        mf_add_portable_source(out, code.data);
        mf_text_add(out, code.data);
        mf_text_free(&code);
    }
    mf_script_free(&s);
    return can;
}
