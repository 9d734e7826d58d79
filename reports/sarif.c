// SARIF 2.1.0, within what GitHub's code scanning accepts: a rule per kind, and a result per
// finding that should become an alert.
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/store/folder.h"
#include "reports/cause_text.h"
#include "reports/formats.h"

enum { MOST_RESULTS = 25000 }; // GitHub refuses a run with more

static const char help[] =
    "Replay the finding with `metafuzz repro DIR/findings/ID`, where DIR is the campaign's folder. "
    "DIR/report.html shows both answers. To accept the finding, run `metafuzz baseline DIR -o "
    "known.txt`, and give later runs `--baseline known.txt`.";

typedef struct {
    const mf_summary *summary;
    mf_finding_list alerts; // borrows the summary's findings
} sarif_run;

static json_t *uri_of(const char *path) {
    mf_text uri = {0};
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

// The message holds the case, since GitHub cannot show a file that is not committed. In a message,
// braces mark placeholders and square brackets mark links.
static json_t *message_of(const mf_origin *origin, const mf_finding *finding) {
    mf_arena arena = {0};
    mf_text raw = {0}, escaped = {0};
    mf_text_printf(&raw, "%s: %s\n", finding->op, finding->mismatch.detail);
    const char *lines[][2] = {{"Cause", mf_location_of(&arena, finding)},
                              {"Impact", mf_consequence_of(&arena, origin, finding)},
                              {"Unrealistic", finding->unrealistic},
                              {"Library", finding->library},
                              {"Last output", finding->last_output}};
    for (int i = 0; i < MF_COUNT(lines); i++) {
        if (lines[i][1])
            mf_text_printf(&raw, "%s: %s\n", lines[i][0], lines[i][1]);
    }
    mf_arena_free(&arena);
    mf_text_printf(&raw, "\n%s %s:\n%s",
                   mf_finding_is_regression(finding) ? "Regression" : "Finding", finding->id,
                   finding->case_text);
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

// The path from the working folder, which is taken for the repository's root, or NULL if the file
// lies outside it. Links are resolved, since GitHub shows no result in a file named through one.
static const char *path_in_repository(mf_arena *arena, const char *path) {
    char root[PATH_MAX], resolved[PATH_MAX];
    if (!realpath(".", root) || !realpath(path, resolved)) // the run may have been made elsewhere
        return path[0] == '/' || strstr(path, "../") ? NULL : path;
    const char *prefix = strcmp(root, "/") == 0 ? root : mf_arena_printf(arena, "%s/", root);
    return mf_starts_with(resolved, prefix) ? mf_arena_strdup(arena, resolved + strlen(prefix))
                                            : NULL;
}

static json_t *stored_case_of(mf_arena *arena, const char *folder, const mf_finding *finding) {
    const char *path = path_in_repository(
        arena, mf_join_path(arena, mf_finding_folder(arena, folder, finding), "minimal.case"));
    if (path)
        return json_pack("{so}", "uri", uri_of(path));
    path = mf_join_path(arena, mf_finding_folder(arena, ".", finding), "minimal.case");
    return json_pack("{so ss}", "uri", uri_of(path + strlen("./")), "uriBaseId", "CAMPAIGN");
}

// GitHub asks for both ends of a region, so it ends where the next line starts.
static json_t *location_at(json_t *artifact, json_int_t line, const char *name) {
    line = mf_max(1, line);
    json_t *region = json_pack("{sI si sI si}", "startLine", line, "startColumn", 1, "endLine",
                               line + 1, "endColumn", 1);
    return json_pack("{s{so so} s[{so ss}]}", "physicalLocation", "artifactLocation", artifact,
                     "region", region, "logicalLocations", "fullyQualifiedName",
                     mf_json_string(name), "kind", "function");
}

// The user's own line where the repository has it; otherwise the minimal case, which starts under
// one line of comment.
static json_t *location_of_case(mf_arena *arena, const char *folder, const mf_finding *finding) {
    const char *source = finding->file ? path_in_repository(arena, finding->file) : NULL;
    return source
               ? location_at(json_pack("{so}", "uri", uri_of(source)), finding->line, finding->op)
               : location_at(stored_case_of(arena, folder, finding), 2, finding->op);
}

// A package's layout usually matches its repository's. So for an installed copy, even one in an
// environment under the working folder, the path that starts at the package is used.
static json_t *location_of_cause(mf_arena *arena, const mf_cause *cause) {
    bool is_installed = !cause->path || strstr(cause->path, "-packages/");
    const char *path = is_installed ? NULL : path_in_repository(arena, cause->path);
    return location_at(json_pack("{so}", "uri", uri_of(path ? path : cause->file)), cause->line,
                       cause->function);
}

static void add_locations(json_t *result, const mf_summary *summary, const mf_finding *finding) {
    mf_arena arena = {0};
    json_t *of_case = json_pack("[o]", location_of_case(&arena, summary->folder, finding));
    json_object_set_new(result, finding->cause.file ? "relatedLocations" : "locations", of_case);
    if (finding->cause.file)
        json_object_set_new(result, "locations",
                            json_pack("[o]", location_of_cause(&arena, &finding->cause)));
    mf_arena_free(&arena);
}

// GitHub ignores `suppressions`, so a finding that should raise no alert must have no result.
static bool is_alert(const mf_origin *origin, const mf_finding *finding) {
    return finding->status == MF_FINDING_NEW &&
           (!origin->fails_on_regression || mf_finding_is_regression(finding));
}

static json_t *result_at(const void *context, int index) {
    const sarif_run *run = context;
    const mf_finding *finding = run->alerts.items[index];
    json_t *regression = finding->mismatch.history == MF_HISTORY_UNKNOWN
                             ? json_null()
                             : json_boolean(mf_finding_is_regression(finding));
    json_t *properties =
        json_pack("{ss so so so so so}", "group", finding->group, "trigger",
                  mf_json_string(finding->trigger_text), "name", mf_json_string(finding->name),
                  "case", mf_json_string(finding->case_text), "regression", regression, "stage",
                  mf_json_string(finding->mismatch.stage));
    json_object_set_new(properties, "cause", mf_cause_to_json(&finding->cause));
    json_object_set_new(properties, "impact", mf_json_string(mf_impact_name(finding->impact)));
    json_object_set_new(properties, "unrealistic", mf_json_string(finding->unrealistic));
    // GitHub tells alerts apart by primaryLocationLineHash alone. It holds the id, since several
    // findings may share a line.
    json_t *fingerprints = json_pack("{ss ss+}", "metafuzzId/v1", finding->id,
                                     "primaryLocationLineHash", finding->id, ":1");
    json_t *result = json_pack(
        "{ss si ss so so ss so s[]}", "ruleId", mf_kind_name(finding->mismatch.kind), "ruleIndex",
        (int)finding->mismatch.kind, "level", finding->is_error ? "error" : "note", "message",
        message_of(run->summary->origin, finding), "partialFingerprints", fingerprints,
        "baselineState", "new", "properties", properties, "suppressions");
    add_locations(result, run->summary, finding);
    return result;
}

static json_t *rule_of(mf_kind kind) {
    json_t *description =
        json_sprintf("metafuzz ran one case on a fake side, which predicts the metadata of an op's "
                     "results, and on a real side, which computes them. It found: %s.",
                     mf_kind_headline(kind));
    return json_pack("{ss s{ss} s{so} s{ss} s{ss}}", "id", mf_kind_name(kind), "shortDescription",
                     "text", mf_kind_headline(kind), "fullDescription", "text", description, "help",
                     "text", help, "defaultConfiguration", "level",
                     mf_kind_is_note(kind) ? "note" : "error");
}

void mf_write_sarif(mf_text *out, const mf_summary *summary) {
    sarif_run run = {summary};
    mf_ranking ranking = mf_rank(summary);
    for (int i = 0; i < ranking.findings.count; i++) {
        if (is_alert(summary->origin, ranking.findings.items[i]))
            *MF_PUSH(&run.alerts) = ranking.findings.items[i];
    }
    mf_ranking_free(&ranking);
    int count = (int)mf_min(run.alerts.count, MOST_RESULTS); // the worst come first
    json_t *rules = json_array(), *properties = mf_origin_to_json(summary->origin);
    json_object_set_new(properties, "results_over_limit", json_integer(run.alerts.count - count));
    for (int kind = 0; kind < MF_KIND_COUNT; kind++)
        json_array_append_new(rules, rule_of((mf_kind)kind));
    json_t *log = json_pack("{ss ss s[{s{s{ss ss so}} s{s{s{ss}}} so s[]}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", "name", "metafuzz", "version", MF_VERSION,
                            "rules", rules, "originalUriBaseIds", "CAMPAIGN", "description", "text",
                            "The campaign's folder.", "properties", properties, "results");
    mf_json_dump_filled(out, log, count, result_at, &run);
    mf_text_add_char(out, '\n');
    json_decref(log);
    free(run.alerts.items);
}
