// Reads a baseline, and matches findings against it.
#include "harness/store/baseline.h"

#include <stdlib.h>

#include "core/base/files.h"
#include "core/base/memory.h"
#include "core/case/text/scanner.h"
#include "core/fx/read.h"

static const char title[] = "# metafuzz baseline:", backends[] = "# backends: ";

enum { HEAD_BYTES = 4096 };

struct mf_known {
    mf_trigger trigger;
    int earlier; // the index of the previous one with the same key, or -1
};

typedef struct {
    const char **items; // without line ends or outer blanks
    int count, capacity;
} line_list;

static line_list split_lines(mf_arena *arena, const char *text) {
    line_list lines = {0};
    while (*text) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\n"), kept = length;
        while (kept > 0 && strchr(" \t\r", text[kept - 1]))
            kept--;
        lines.items =
            mf_arena_grow(arena, lines.items, lines.count, &lines.capacity, sizeof *lines.items);
        lines.items[lines.count++] = mf_arena_strndup(arena, text, kept);
        text += length + (text[length] == '\n');
    }
    return lines;
}

// What follows `marker` at the start of `line`, or NULL. Pasting may have changed its spaces.
static const char *after(const char *marker, const char *line) {
    for (; *marker; marker++) {
        const char *start = line;
        while (*marker == ' ' && mf_space_length(line) > 0)
            line += mf_space_length(line);
        if (line == start && *line++ != *marker)
            return NULL;
    }
    return line;
}

// Whether this is the line `format N`, and not a line about a variable called `format`.
static bool is_format_line(const char *line) {
    const char *number = after("format ", line);
    return number && *number >= '0' && *number <= '9' && !strchr(number, ';');
}

// Joins lines [first, end), leaving out blank ones and those that every baseline starts with. The
// `#:` lines go to `listing` instead, unless that is NULL.
static const char *join_lines(mf_arena *arena, const line_list *lines, int first, int end,
                              mf_listing *listing) {
    mf_text text = {0};
    for (int i = first; i < end; i++) {
        const char *line = lines->items[i];
        if (*line && !is_format_line(line) && !after(title, line) && !after(backends, line) &&
            !(listing && mf_listing_read_line(line, listing)))
            mf_text_printf(&text, "%s\n", line);
    }
    const char *joined = mf_arena_strdup(arena, mf_text_string(&text));
    mf_text_free(&text);
    return joined;
}

static void read_name(mf_arena *arena, mf_baseline_entry *entry) {
    char *rest,
        *id = strtok_r(mf_arena_strdup(arena, entry->c->name ? entry->c->name : ""), " \t", &rest);
    const char *kind = id ? strtok_r(NULL, " \t", &rest) : NULL,
               *op = kind ? strtok_r(NULL, " \t", &rest) : NULL;
    if (op && mf_is_finding_id(id) && mf_kind_from_name(kind, &entry->kind)) {
        entry->id = id;
        entry->op = op;
        entry->is_symbolic = rest && strstr(rest, "symbolic");
    }
}

// Where the comments above line `line` start. They may have blank lines among them, except for the
// first case, where a blank line ends the file's preamble.
static int comments_start(const line_list *lines, int line, bool is_first) {
    while (line > 0 &&
           (lines->items[line - 1][0] == '#' || (!is_first && !lines->items[line - 1][0])))
        line--;
    return line;
}

static void read_entries(mf_baseline *baseline, const mf_case_list *cases, const line_list *lines) {
    mf_arena *arena = &baseline->arena;
    baseline->items = MF_NEW_ARRAY(arena, mf_baseline_entry, cases->count);
    baseline->count = cases->count;
    int end = lines->count;
    for (int i = cases->count - 1; i >= 0; i--) {
        int line = (int)mf_max(0, mf_min(cases->items[i]->line - 1, end)),
            start = comments_start(lines, line, i == 0);
        mf_baseline_entry *entry = &baseline->items[i];
        *entry = (mf_baseline_entry){.c = cases->items[i],
                                     .comments = join_lines(arena, lines, start, line, NULL),
                                     .real_version = baseline->origin.real_version,
                                     .is_wanted = true};
        read_name(arena, entry);
        entry->text = join_lines(arena, lines, line, end, entry->id ? &entry->listing : NULL);
        if (entry->id)
            mf_hash_table_set(arena, &baseline->by_id, entry->id, strlen(entry->id), i);
        end = start;
    }
    baseline->preamble = join_lines(arena, lines, 0, end, NULL);
}

static void read_origin(mf_baseline *baseline, const line_list *lines) {
    for (int i = 0; i < lines->count && !baseline->origin.fake; i++) {
        mf_error error;
        const char *json = after(backends, lines->items[i]);
        json_t *object = json ? json_loads(json, 0, NULL) : NULL;
        if (object)
            (void)mf_origin_from_json(&baseline->arena, object, &baseline->origin, &error);
        json_decref(object);
    }
}

// The file is meant for version control, so this leaves out what differs between machines and runs.
void mf_baseline_print_head(mf_text *text, const mf_origin *origin, const char *preamble) {
    mf_text_printf(text, "%s known findings. Comments above a case survive updates.\n", title);
    json_t *object = mf_origin_to_json(origin);
    static const char *const left_out[] = {"python",   "location",   "earlier",
                                           "symbolic", "timeout_ms", "fail_on"};
    for (int i = 0; i < MF_COUNT(left_out); i++)
        json_object_del(object, left_out[i]);
    mf_text_add(text, backends);
    mf_json_dump(text, object, false);
    mf_text_printf(text, "\n%sformat 1\n", preamble ? preamble : "");
    json_decref(object);
}

bool mf_detect_baseline(const char *path, bool *is_baseline, mf_error *error) {
    mf_text head = {0}, decoded = {0};
    bool is_read = !mf_is_regular_file(path) || mf_read_head(path, HEAD_BYTES, &head, error);
    mf_source_decode(&decoded, mf_text_string(&head), head.length);
    *is_baseline = false;
    for (const char *at = mf_text_string(&decoded); *at && !*is_baseline; at++)
        *is_baseline = after(title, at) != NULL;
    mf_text_free(&head);
    mf_text_free(&decoded);
    return is_read;
}

bool mf_baseline_load(mf_baseline *baseline, const mf_catalogue *catalogue, const char *path,
                      mf_error *error) {
    mf_text text = {0};
    mf_case_list cases = {0};
    mf_parse_options options = {.file = path, .keep_unknown_ops = true};
    bool loaded = mf_read_file(path, &text, error) &&
                  mf_cases_parse(&baseline->arena, catalogue, mf_text_string(&text), text.length,
                                 &options, &cases, error);
    if (loaded) {
        mf_text decoded = {0};
        mf_source_decode(&decoded, mf_text_string(&text), text.length);
        line_list lines = split_lines(&baseline->arena, mf_text_string(&decoded));
        mf_text_free(&decoded);
        read_origin(baseline, &lines);
        read_entries(baseline, &cases, &lines);
    }
    mf_text_free(&text);
    return loaded;
}

void mf_baseline_free(mf_baseline *baseline) {
    free(baseline->known.items);
    mf_arena_free(&baseline->arena);
    *baseline = (mf_baseline){0};
}

static int last_known(const mf_baseline *baseline, uint64_t key) {
    return mf_hash_table_find(&baseline->by_key, &key, sizeof key);
}

static bool is_covered(const mf_baseline *baseline, const mf_finding *finding) {
    const struct mf_known *known = baseline->known.items;
    for (int i = last_known(baseline, finding->key); i >= 0; i = known[i].earlier) {
        if (mf_trigger_covers(finding->trigger, known[i].trigger))
            return true;
    }
    return false;
}

static void add_known(mf_baseline *baseline, const mf_finding *finding) {
    const uint64_t *key = mf_arena_copy(&baseline->arena, &finding->key, sizeof *key);
    *MF_PUSH(&baseline->known) = (struct mf_known){finding->trigger, last_known(baseline, *key)};
    mf_hash_table_set(&baseline->arena, &baseline->by_key, key, sizeof *key,
                      baseline->known.count - 1);
}

static bool has_listed_answers(const mf_baseline_entry *entry, const mf_finding *finding) {
    if (!mf_listing_is_whole(&entry->listing))
        return true;
    mf_arena arena = {0};
    mf_listing now = mf_listing_of(&arena, finding);
    bool is_same = mf_same_answers(&entry->listing, &now);
    mf_arena_free(&arena);
    return is_same;
}

void mf_baseline_claim(mf_baseline *baseline, int index, mf_finding *finding) {
    mf_baseline_entry *entry = &baseline->items[index];
    if (finding->mismatch.history == MF_HISTORY_PASSED)
        return;
    entry->is_claimed = true;
    entry->is_changed = !has_listed_answers(entry, finding);
    if (entry->is_changed) {
        finding->mismatch.detail = mf_arena_printf(
            &finding->arena,
            "%s. The answers have changed since the baseline, which lists %s against %s",
            finding->mismatch.detail, entry->listing.fake, entry->listing.real);
        return;
    }
    finding->status = MF_FINDING_KNOWN;
    if (!is_covered(baseline, finding))
        add_known(baseline, finding);
}

void mf_baseline_classify(const mf_baseline *baseline, mf_finding *finding) {
    int index = mf_hash_table_find(&baseline->by_id, finding->id, strlen(finding->id));
    const mf_baseline_entry *entry = index < 0 ? NULL : &baseline->items[index];
    bool is_listed = entry && !entry->is_changed;
    if (finding->mismatch.history == MF_HISTORY_RECORDED && is_listed &&
        has_listed_answers(entry, finding)) {
        finding->mismatch.history = MF_HISTORY_UNKNOWN;
        finding->was_accepted = true;
    }
    bool is_known =
        (entry && !entry->is_claimed) || ((!entry || is_listed) && is_covered(baseline, finding));
    if (!mf_finding_is_regression(finding) && (is_known || finding->was_accepted))
        finding->status = MF_FINDING_KNOWN;
}
