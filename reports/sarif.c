// SARIF 2.1.0: a rule per kind, and a result per finding that still shows.
#include <ctype.h>

#include "harness/store/folder.h"
#include "reports/bug_report.h"
#include "reports/formats.h"

static json_t *uri_of(const char *path) {
    mf_text uri = {0};
    mf_text_add(&uri, path[0] == '/' ? "file://" : "");
    for (; *path; path++) {
        unsigned char c = (unsigned char)*path;
        if (isalnum(c) || strchr("/-._~", c))
            mf_text_add_char(&uri, *path);
        else
            mf_text_printf(&uri, "%%%02X", c);
    }
    json_t *string = json_string(mf_text_string(&uri));
    mf_text_free(&uri);
    return string;
}

// In a message, braces mark placeholders and square brackets mark links.
static json_t *message_of(const mf_finding *finding) {
    mf_text raw = {0}, escaped = {0};
    mf_text_printf(&raw, "%s: %s", finding->op, finding->mismatch.detail);
    for (const char *at = raw.data; *at; at++) {
        if (*at == '{' || *at == '}')
            mf_text_add_char(&escaped, *at);
        else if (*at == ']' && at[1] == '(')
            mf_text_add_char(&escaped, '\\');
        mf_text_add_char(&escaped, *at);
    }
    json_t *message = json_pack("{so}", "text", mf_json_string(escaped.data));
    mf_text_free(&raw);
    mf_text_free(&escaped);
    return message;
}

// The user's own line where there is one; otherwise the minimal case, which starts under one line
// of comment.
static json_t *location_of(const mf_summary *summary, const mf_finding *finding) {
    mf_arena arena = {0};
    json_t *region =
        json_pack("{si}", "startLine", finding->file ? (int)mf_max(1, finding->line) : 2);
    const char *path =
        finding->file ? finding->file
                      : mf_join_path(&arena, mf_finding_folder(&arena, summary->folder, finding),
                                     "minimal.case");
    json_t *location =
        json_pack("{s{s{so} so} s[{so ss}]}", "physicalLocation", "artifactLocation", "uri",
                  uri_of(path), "region", region, "logicalLocations", "fullyQualifiedName",
                  mf_json_string(finding->op), "kind", "function");
    mf_arena_free(&arena);
    return location;
}

static json_t *result_at(const void *context, int index) {
    const mf_summary *summary = context;
    const mf_finding *finding = summary->findings->items[index];
    if (finding->status == MF_FINDING_FIXED)
        return NULL;
    bool is_new = finding->status == MF_FINDING_NEW;
    json_t *properties = json_pack(
        "{ss so so so}", "group", finding->group, "trigger", mf_json_string(finding->trigger_text),
        "name", mf_json_string(finding->name), "case", mf_json_string(finding->case_text));
    json_t *result = json_pack(
        "{ss si ss so s[o] s{ss} ss so}", "ruleId", mf_kind_name(finding->mismatch.kind),
        "ruleIndex", (int)finding->mismatch.kind, "level", finding->is_error ? "error" : "note",
        "message", message_of(finding), "locations", location_of(summary, finding),
        "partialFingerprints", "metafuzzId/v1", finding->id, "baselineState",
        is_new ? "new" : "unchanged", "properties", properties);
    json_object_set_new(
        result, "suppressions",
        is_new ? json_array()
               : json_pack("[{ss ss}]", "kind", "external", "justification", "in the baseline"));
    return result;
}

void mf_write_sarif(mf_text *out, const mf_summary *summary) {
    json_t *rules = json_array();
    for (int i = 0; i < MF_KIND_COUNT; i++) {
        mf_kind kind = (mf_kind)i;
        json_array_append_new(rules, json_pack("{ss s{ss} s{ss}}", "id", mf_kind_name(kind),
                                               "shortDescription", "text", mf_kind_headline(kind),
                                               "defaultConfiguration", "level",
                                               mf_kind_is_note(kind) ? "note" : "error"));
    }
    json_t *log =
        json_pack("{ss ss s[{s{s{ss ss so}} so s[]}]}", "$schema",
                  "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                  "tool", "driver", "name", "metafuzz", "version", MF_VERSION, "rules", rules,
                  "properties", mf_origin_to_json(summary->origin), "results");
    mf_json_dump_filled(out, log, summary->findings->count, result_at, summary);
    mf_text_add_char(out, '\n');
    json_decref(log);
}
