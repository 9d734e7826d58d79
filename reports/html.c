// report.html: the page of reports/page/, with the campaign's data inside it. The page's script
// puts that data into the document as text, never as markup.
#include "harness/check/skip.h"
#include "reports/bug_report.h"
#include "reports/coverage.h"
#include "reports/finding_text.h"
#include "reports/formats.h"
#include "reports/template.h"

extern const unsigned char mf_page_markup[], mf_page_style[], mf_page_script[];

static json_t *timelines(json_t *runs) {
    const char *id;
    json_t *run, *all = json_array();
    json_object_foreach(runs, id, run) {
        json_array_append_new(all,
                              json_pack("{sO* sO*}", "started", json_object_get(run, "started"),
                                        "samples", json_object_get(run, "timeline")));
    }
    return all;
}

static json_t *finding_at(const void *context, int index) {
    const mf_summary *summary = context;
    const mf_finding *finding = summary->findings->items[index];
    mf_text command = {0};
    mf_finding_command_print(&command, summary, finding);
    json_t *object = mf_finding_to_json(finding);
    json_object_set_new(object, "replay", mf_json_string(mf_text_string(&command)));
    json_object_set_new(object, "fails_run", json_boolean(mf_fails_run(summary->origin, finding)));
    mf_text_free(&command);
    return object;
}

static json_t *skip_phrases(void) {
    json_t *phrases = json_object();
    for (int reason = MF_SKIP_NONE + 1; reason < MF_SKIP_COUNT; reason++)
        json_object_set_new(phrases, mf_skips[reason].name, json_string(mf_skips[reason].phrase));
    return phrases;
}

static json_t *barely_tested_ops(json_t *ops) {
    const char *name;
    json_t *counts, *names = json_array();
    json_object_foreach(ops, name, counts) {
        if (mf_is_barely_tested(counts))
            json_array_append_new(names, mf_json_string(name));
    }
    return names;
}

static json_t *page_data(const mf_summary *summary) {
    json_t *data = mf_summary_counts_to_json(summary), *kinds = json_object();
    for (int kind = 0; kind < MF_KIND_COUNT; kind++)
        json_object_set_new(kinds, mf_kind_name((mf_kind)kind),
                            json_string(mf_kind_headline((mf_kind)kind)));
    json_object_del(data, "ops");
    json_object_set_new(data, "kinds", kinds);
    json_object_set_new(data, "skip_phrases", skip_phrases());
    json_object_set_new(data, "barely_tested",
                        barely_tested_ops(json_object_get(summary->results, "ops")));
    json_object_set_new(data, "coverage",
                        mf_coverage_to_json(json_object_get(summary->results, "ops")));
    json_object_set_new(data, "runs", timelines(summary->runs));
    json_object_set_new(data, "findings", json_array());
    return data;
}

// Inside a script element only `<` can start markup, and JSON has it only within strings.
static void add_page_data(mf_text *out, const mf_summary *summary) {
    mf_text json = {0};
    json_t *data = page_data(summary);
    mf_json_dump_filled(&json, data, summary->findings->count, finding_at, summary);
    json_decref(data);
    for (const char *at = json.data; *at; at++) {
        if (*at == '<')
            mf_text_add(out, "\\u003c");
        else
            mf_text_add_char(out, *at);
    }
    mf_text_add_char(out, '\n');
    mf_text_free(&json);
}

void mf_write_html(mf_text *out, const mf_summary *summary) {
    mf_template page = {0};
    mf_text text = {0};
    add_page_data(&text, summary);
    mf_template_take(&page, "data", &text);
    mf_template_set(&page, "style", (const char *)mf_page_style);
    mf_template_set(&page, "script", (const char *)mf_page_script);
    mf_template_expand(&page, (const char *)mf_page_markup, out);
    mf_template_free(&page);
    mf_text_free(&text);
}
