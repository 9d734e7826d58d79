// JUnit XML. What fails the run is a failure. Other findings and untested ops are skipped.
#include "core/base/unicode.h"
#include "reports/finding_text.h"
#include "reports/formats.h"

// XML has no way to write control characters, invalid UTF-8, U+FFFE or U+FFFF.
static void add_escaped(mf_text *out, const char *raw) {
    static const char *const entities[128] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\r'] = "&#13;"};
    mf_text clean = {0};
    mf_add_valid_utf8(&clean, raw);
    for (const char *at = mf_text_string(&clean); *at; at++) {
        unsigned char c = (unsigned char)*at;
        bool is_noncharacter =
            mf_starts_with(at, "\xef\xbf\xbe") || mf_starts_with(at, "\xef\xbf\xbf");
        if (c < 128 && entities[c])
            mf_text_add(out, entities[c]);
        else if (is_noncharacter || (c < ' ' && c != '\n' && c != '\t'))
            mf_text_add(out, "\xef\xbf\xbd");
        else
            mf_text_add_char(out, *at);
        at += is_noncharacter ? 2 : 0;
    }
    mf_text_free(&clean);
}

typedef struct {
    mf_text cases;
    int tests, failures, skipped;
} suite;

static void open_case(suite *s, const char *op, const char *name) {
    s->tests++;
    mf_text_add(&s->cases, "    <testcase classname=\"");
    add_escaped(&s->cases, op);
    mf_text_add(&s->cases, "\" name=\"");
    add_escaped(&s->cases, name);
    mf_text_add(&s->cases, "\">");
}

static void add_skip(suite *s, const char *why, const char *detail) {
    s->skipped++;
    mf_text_printf(&s->cases, "<skipped message=\"%s: ", why);
    add_escaped(&s->cases, detail);
    mf_text_add(&s->cases, "\"/>");
}

static void add_failure(suite *s, const mf_summary *summary, const mf_finding *finding) {
    mf_text shown = {0};
    s->failures++;
    mf_finding_print(&shown, summary, finding, false);
    mf_text_printf(&s->cases, "<failure type=\"%s\" message=\"",
                   mf_kind_name(finding->mismatch.kind));
    add_escaped(&s->cases, finding->mismatch.detail);
    mf_text_add(&s->cases, "\">");
    add_escaped(&s->cases, mf_text_string(&shown));
    mf_text_add(&s->cases, "</failure>");
    mf_text_free(&shown);
}

static void add_finding(suite *s, const mf_summary *summary, const mf_finding *finding) {
    mf_text name = {0};
    mf_text_printf(&name, "%s %s", mf_kind_name(finding->mismatch.kind), finding->id);
    open_case(s, finding->op, name.data);
    mf_text_free(&name);
    if (mf_fails_run(summary->origin, finding))
        add_failure(s, summary, finding);
    else if (finding->status != MF_FINDING_FIXED)
        add_skip(s,
                 finding->status == MF_FINDING_KNOWN ? "known"
                 : finding->is_error                 ? "not a regression"
                                                     : "note",
                 finding->mismatch.detail);
    mf_text_add(&s->cases, "</testcase>\n");
}

void mf_write_junit(mf_text *out, const mf_summary *summary) {
    suite s = {0};
    mf_ranking ranking = mf_rank(summary);
    for (int i = 0; i < ranking.findings.count; i++)
        add_finding(&s, summary, ranking.findings.items[i]);
    mf_ranking_free(&ranking);
    const char *op;
    json_t *counts;
    json_object_foreach(json_object_get(summary->results, "ops"), op, counts) {
        open_case(&s, op, "has valid compared calls");
        if (mf_count_of(counts, "valid") == 0)
            add_skip(&s, "untested", mf_why_untested(counts));
        else if (mf_is_barely_tested(counts))
            add_skip(&s, "barely tested", "nearly all valid calls had an empty tensor");
        mf_text_add(&s.cases, "</testcase>\n");
    }
    mf_text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"metafuzz\">\n "
                     " <testsuite name=\"");
    add_escaped(out, summary->origin->fake);
    mf_text_add(out, " against ");
    add_escaped(out, summary->origin->real);
    mf_text_printf(out,
                   "\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"%d\" time=\"%.3f\">\n%s "
                   " </testsuite>\n</testsuites>\n",
                   s.tests, s.failures, s.skipped,
                   json_number_value(json_object_get(summary->results, "seconds")),
                   mf_text_string(&s.cases));
    mf_text_free(&s.cases);
}
