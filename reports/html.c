// report.html: the page of reports/page/, with the campaign's data inside it. The page's script
// puts that data into the document as text, never as markup.
#include "harness/check/skip.h"
#include "reports/cause_text.h"
#include "reports/command_text.h"
#include "reports/coverage.h"
#include "reports/formats.h"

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
    mf_arena arena = {0};
    const mf_finding *finding = summary->findings->items[index];
    mf_text command = {0};
    mf_finding_command_print(&command, summary, finding);
    json_t *object = mf_finding_to_json(finding);
    json_object_set_new(object, "replay", mf_json_string(mf_text_string(&command)));
    json_object_set_new(object, "fails_run", json_boolean(mf_fails_run(summary->origin, finding)));
    json_object_set_new(object, "headline",
                        mf_json_string(mf_headline_of(&arena, summary->origin, finding)));
    json_object_set_new(object, "location", mf_json_string(mf_location_of(&arena, finding)));
    json_object_set_new(object, "consequence",
                        mf_json_string(mf_consequence_of(&arena, summary->origin, finding)));
    mf_text_free(&command);
    mf_arena_free(&arena);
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

// The findings come in the order of the ranking, so each group is given by its size.
static json_t *sections_to_json(const mf_ranking *ranking) {
    json_t *sections = json_array();
    for (int s = 0; s < MF_SECTION_COUNT; s++) {
        json_t *sizes = json_array();
        for (int i = 0; i < ranking->sections[s].count; i++)
            json_array_append_new(sizes, json_integer(ranking->sections[s].items[i].count));
        json_array_append_new(sections, json_pack("{ss ss so}", "name", mf_sections[s].name,
                                                  "title", mf_sections[s].title, "sizes", sizes));
    }
    return sections;
}

static json_t *page_data(const mf_summary *summary, const mf_ranking *ranking) {
    json_t *data = mf_summary_counts_to_json(summary);
    json_object_del(data, "ops");
    json_object_set_new(data, "sections", sections_to_json(ranking));
    json_object_set_new(data, "skip_phrases", skip_phrases());
    json_object_set_new(data, "barely_tested",
                        barely_tested_ops(json_object_get(summary->results, "ops")));
    json_object_set_new(data, "coverage",
                        mf_coverage_to_json(json_object_get(summary->results, "ops")));
    json_object_set(data, "lines", summary->lines ? summary->lines : json_null());
    json_object_set_new(data, "runs", timelines(summary->runs));
    json_object_set_new(data, "findings", json_array());
    return data;
}

// Inside a script element only `<` can start markup, and JSON has it only within strings.
static void add_page_data(mf_text *out, const mf_summary *summary) {
    mf_text json = {0};
    mf_ranking ranking = mf_rank(summary);
    mf_summary ranked = *summary;
    ranked.findings = &ranking.findings;
    json_t *data = page_data(summary, &ranking);
    mf_json_dump_filled(&json, data, ranking.findings.count, finding_at, &ranked);
    mf_ranking_free(&ranking);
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

// The markup has a line `$style`, a line `$data` and a line `$script`.
void mf_write_html(mf_text *out, const mf_summary *summary) {
    for (const char *line = (const char *)mf_page_markup; *line; line += strcspn(line, "\n") + 1) {
        if (mf_starts_with(line, "$style"))
            mf_text_add(out, (const char *)mf_page_style);
        else if (mf_starts_with(line, "$data"))
            add_page_data(out, summary);
        else if (mf_starts_with(line, "$script"))
            mf_text_add(out, (const char *)mf_page_script);
        else
            mf_text_add_bytes(out, line, strcspn(line, "\n") + 1);
    }
}
