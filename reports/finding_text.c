#include "reports/finding_text.h"

#include "core/base/printable.h"
#include "core/case/text/printable.h"
#include "harness/backend/registry.h"
#include "harness/store/folder.h"
#include "reports/answer_text.h"
#include "reports/cause_text.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define PLAIN "\033[0m"

enum {
    LABEL_WIDTH = 10,
    NARROWEST_CELL = 16,
    WIDEST_CELL = 40,
    LONGEST_DETAIL = 300,
    MOST_ROWS = 16,
    LISTED_OPS = 4,
};

typedef struct {
    const char *label, *fake, *real;
} row;

typedef struct {
    mf_arena arena;
    row rows[MOST_ROWS];
    int count;
} table;

// Cuts at the start of a UTF-8 character.
static void shorten(mf_text *text, size_t start, size_t longest) {
    if (text->length - start <= longest)
        return;
    size_t end = start + longest - 3;
    while (end > start && ((unsigned char)text->data[end] & 0xc0U) == 0x80)
        end--;
    mf_text_set_length(text, end);
    mf_text_add(text, "...");
}

static const char *cell(table *t, const json_t *value, void (*print)(mf_text *, const json_t *)) {
    mf_text text = {0};
    if (value)
        print(&text, value);
    const char *string = mf_arena_strdup(&t->arena, value ? mf_text_string(&text) : "-");
    mf_text_free(&text);
    return string;
}

static const char *printable(table *t, const char *string) {
    mf_text text = {0};
    mf_add_printable(&text, string);
    const char *copy = mf_arena_strdup(&t->arena, mf_text_string(&text));
    mf_text_free(&text);
    return copy;
}

static void add_row(table *t, const char *label, const char *fake, const char *real) {
    if (t->count < MOST_ROWS)
        t->rows[t->count++] = (row){printable(t, label), printable(t, fake), printable(t, real)};
}

static void add_field(table *t, const char *key, const json_t *fake, const json_t *real) {
    const json_t *claimed = json_object_get(fake, key), *actual = json_object_get(real, key);
    if (claimed || actual)
        add_row(t, key, cell(t, claimed, mf_field_print), cell(t, actual, mf_field_print));
}

static void add_value(table *t, const json_t *fake, const json_t *real) {
    static const char *const fields[] = {"dtype",         "sizes",         "strides",
                                         "offset",        "alias",         "device",
                                         "requires_grad", "bytes_changed", "values"};
    const json_t *claimed = json_object_get(fake, "sparse"),
                 *actual = json_object_get(real, "sparse");
    if (!json_object_get(fake, "dtype") || !json_object_get(real, "dtype") || !claimed != !actual) {
        add_row(t, "result", cell(t, fake, mf_output_print), cell(t, real, mf_output_print));
        return;
    }
    for (int i = 0; i < MF_COUNT(fields); i++)
        add_field(t, fields[i], fake, real);
    static const char *const sparse_fields[] = {"layout", "sparse_dim", "dense_dim", "index_dtype",
                                                "coalesced"};
    for (int i = 0; i < MF_COUNT(sparse_fields); i++)
        add_field(t, sparse_fields[i], claimed, actual);
}

static void add_changed_arguments(table *t, json_t *own, const json_t *fake, const json_t *real) {
    const char *name;
    json_t *state;
    json_object_foreach(own, name, state) {
        const json_t *claimed = json_object_get(fake, name), *actual = json_object_get(real, name);
        const char *changed = json_object_get(actual, "bytes_changed") ? ", contents changed" : "";
        if (own == real || !actual)
            add_row(t, name, claimed ? cell(t, claimed, mf_output_print) : "unchanged",
                    mf_arena_printf(&t->arena, "%s%s",
                                    actual ? cell(t, actual, mf_output_print) : "unchanged",
                                    changed));
    }
}

static const char *outcome(table *t, const json_t *answer) {
    const json_t *outputs = json_object_get(answer, "outputs");
    if (json_is_null(answer))
        return "not run";
    if (!outputs)
        return cell(t, json_object_get(answer, "status"), mf_field_print);
    if (json_array_size(outputs) == 1)
        return cell(t, json_array_get(outputs, 0), mf_output_print);
    return mf_arena_printf(&t->arena, "%zu outputs", json_array_size(outputs));
}

static void fill_table(table *t, const mf_finding *finding) {
    const mf_mismatch *mismatch = &finding->mismatch;
    json_t *fake_arguments = json_object_get(finding->fake, "arguments"),
           *real_arguments = json_object_get(finding->real, "arguments");
    const json_t *fake =
        json_array_get(json_object_get(finding->fake, "outputs"), (size_t)mismatch->output);
    const json_t *real =
        json_array_get(json_object_get(finding->real, "outputs"), (size_t)mismatch->output);
    if (mismatch->operand != MF_NONE) {
        add_changed_arguments(t, real_arguments, fake_arguments, real_arguments);
        add_changed_arguments(t, fake_arguments, fake_arguments, real_arguments);
    } else if (fake && real) {
        add_value(t, fake, real);
    } else {
        add_row(t, "result", outcome(t, finding->fake), outcome(t, finding->real));
    }
}

// With symbols the cells may read differently and still agree, so then only the finding's own field
// is marked.
static bool is_marked(const mf_finding *finding, const row *r) {
    static const char *const fields[MF_KIND_COUNT] = {
        [MF_KIND_SHAPE] = "sizes",    [MF_KIND_BOUND] = "sizes",   [MF_KIND_DTYPE] = "dtype",
        [MF_KIND_ALIAS] = "alias",    [MF_KIND_DEVICE] = "device", [MF_KIND_OFFSET] = "offset",
        [MF_KIND_STRIDE] = "strides", [MF_KIND_VALUE] = "values",
    };
    const char *own = fields[finding->mismatch.kind];
    bool is_sparse =
        json_object_get(json_array_get(json_object_get(finding->real, "outputs"), 0), "sparse");
    if (own && strcmp(own, r->label) == 0 && !is_sparse)
        return true;
    return strcmp(r->fake, r->real) != 0 &&
           (!json_object_get(finding->fake, "symbols") || strcmp(r->label, "result") == 0);
}

static void add_cell(mf_text *text, const char *string, int width) {
    size_t start = text->length;
    mf_text_add(text, string);
    shorten(text, start, WIDEST_CELL);
    mf_text_printf(text, "%*s", (int)mf_max(0, width - (int64_t)(text->length - start)), "");
}

static void add_answers(mf_text *text, const char *indent, const mf_origin *origin,
                        const mf_finding *finding, bool colour) {
    table t = {0};
    bool is_one_backend = strcmp(origin->fake, origin->real) == 0;
    const char *fake = is_one_backend ? "fake" : origin->fake;
    add_row(&t, "",
            finding->mismatch.cached ? mf_arena_printf(&t.arena, "%s (cached)", fake) : fake,
            is_one_backend ? "real" : origin->real);
    fill_table(&t, finding);
    int width = NARROWEST_CELL;
    for (int i = 0; i < t.count; i++)
        width = (int)mf_max(width,
                            mf_min(WIDEST_CELL, (int64_t)mf_max((int64_t)strlen(t.rows[i].fake),
                                                                (int64_t)strlen(t.rows[i].real))));
    for (int i = 0; i < t.count; i++) {
        bool marked = i > 0 && is_marked(finding, &t.rows[i]);
        mf_text_printf(text, "%s%s%-*s ", indent, marked && colour ? RED : "", LABEL_WIDTH,
                       t.rows[i].label);
        add_cell(text, t.rows[i].fake, width + 2);
        add_cell(text, t.rows[i].real, marked ? width + 1 : 0);
        mf_text_printf(text, "%s%s\n",
                       !marked                                    ? ""
                       : finding->mismatch.side == MF_SIDE_EITHER ? "<-- differs"
                                                                  : "<-- wrong",
                       marked && colour ? PLAIN : "");
    }
    mf_arena_free(&t.arena);
}

// The shell's $'...' form spells any bytes in ASCII, so the command still works when it is pasted.
static void add_escaped_shell_word(mf_text *text, const char *word) {
    mf_text_add(text, "$'");
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '\'' || *c == '\\')
            mf_text_printf(text, "\\%03o", *c);
        else
            mf_text_add_char(text, (char)*c);
    }
    mf_text_add_char(text, '\'');
}

static void add_shell_word(mf_text *text, const char *word) {
    if (!mf_is_printable(word)) {
        add_escaped_shell_word(text, word);
        return;
    }
    if (*word &&
        word[strspn(word,
                    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+:,@")] ==
            '\0') {
        mf_text_add(text, word);
        return;
    }
    mf_text_add_char(text, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            mf_text_add(text, "'\\''");
        else
            mf_text_add_char(text, *word);
    }
    mf_text_add_char(text, '\'');
}

static void add_flag(mf_text *text, const char *flag, const char *value) {
    mf_text_printf(text, " %s ", flag);
    add_shell_word(text, value);
}

static void add_command_for_file(mf_text *text, const char *program, const mf_origin *origin,
                                 const char *path) {
    add_shell_word(text, program);
    mf_text_add(text, " repro");
    const char *fake_flag = mf_backend_type_of(origin->fake)->fake_flag,
               *real_flag = mf_backend_type_of(origin->real)->real_flag;
    if (fake_flag && real_flag && strcmp(fake_flag, real_flag) == 0) {
        mf_text_printf(text, "%s%s", *fake_flag ? " " : "", fake_flag);
    } else {
        add_flag(text, "--fake", origin->fake);
        add_flag(text, "--real", origin->real);
    }
    if (origin->python)
        add_flag(text, "--python", origin->python);
    if (origin->device)
        add_flag(text, "--device", origin->device);
    if (origin->ignore)
        add_flag(text, "--ignore", origin->ignore);
    if (origin->tolerance > 0)
        mf_text_printf(text, " --tolerance %g", origin->tolerance);
    for (int i = 0; i < origin->import_count; i++)
        add_flag(text, "--import", origin->imports[i]);
    mf_text_printf(text, "%s%s %s", origin->symbolic ? " --symbolic" : "",
                   origin->strict ? " --strict" : "", path[0] == '-' ? "-- " : "");
    add_shell_word(text, path);
}

void mf_finding_command_print(mf_text *text, const mf_summary *summary, const mf_finding *finding) {
    if (!summary->folder) {
        add_command_for_file(text, summary->program, summary->origin, finding->file);
        return;
    }
    mf_arena arena = {0};
    add_shell_word(text, summary->program); // a finding's folder records its backends
    mf_text_add(text, summary->folder[0] == '-' ? " repro -- " : " repro ");
    add_shell_word(text, mf_finding_folder(&arena, summary->folder, finding));
    mf_arena_free(&arena);
}

static void add_title(mf_text *text, const mf_finding *finding, bool colour) {
    mf_text_printf(text, "%s%s%s: %s in ", colour ? BOLD : "",
                   finding->status == MF_FINDING_KNOWN ? "known "
                   : mf_finding_is_regression(finding) ? "regression, "
                                                       : "",
                   finding->is_error ? "error" : "note", mf_kind_name(finding->mismatch.kind));
    mf_add_printable(text, finding->op);
    mf_text_printf(text, "%s  [%s]", colour ? PLAIN : "", finding->id);
    mf_text_add(text, finding->mismatch.stage ? "  stage: " : "");
    mf_add_printable(text, finding->mismatch.stage ? finding->mismatch.stage : "");
    mf_text_add(text, *finding->trigger_text ? "  trigger: " : "");
    mf_add_printable(text, finding->trigger_text);
    mf_text_add_char(text, '\n');
    static const char *const histories[] = {
        [MF_HISTORY_UNKNOWN] = "",
        [MF_HISTORY_FAILED] = "  the earlier build fails this case too\n",
        [MF_HISTORY_RECORDED] = "  this case passed in an earlier run\n",
        [MF_HISTORY_PASSED] = "  the earlier build passes this case\n",
    };
    mf_text_add(text, histories[finding->mismatch.history]);
    if (finding->file) {
        mf_text_add(text, "  at ");
        mf_add_printable(text, finding->file);
        mf_text_printf(text, ":%d%s", finding->line, finding->name ? ", case " : "");
        mf_add_printable(text, finding->name ? finding->name : "");
        mf_text_add_char(text, '\n');
    }
}

static void add_indented(mf_text *text, const char *indent, const char *raw,
                         void (*add_printable)(mf_text *, const char *)) {
    mf_text lines = {0};
    add_printable(&lines, raw);
    for (const char *line = mf_text_string(&lines); *line;) {
        size_t length = strcspn(line, "\n");
        mf_text_printf(text, "%s%.*s\n", indent, (int)length, line);
        line += length + (line[length] == '\n');
    }
    mf_text_free(&lines);
}

static void add_line(mf_text *text, const char *label, const char *words) {
    if (!words)
        return;
    size_t start = text->length;
    mf_text_printf(text, "  %s", label);
    mf_add_printable(text, words);
    shorten(text, start, LONGEST_DETAIL);
    mf_text_add_char(text, '\n');
}

static void add_diagnosis(mf_text *text, const mf_origin *origin, const mf_group *g) {
    mf_arena arena = {0};
    const mf_finding *finding = g->items[0];
    add_line(text, "", finding->mismatch.detail);
    add_line(text, "cause: ", mf_location_of(&arena, finding));
    add_line(text, "library: ", finding->library);
    add_line(text, "impact: ", mf_consequence_of(&arena, origin, finding));
    add_line(text, "unrealistic: ", finding->unrealistic);
    add_line(text, "also in: ", mf_other_ops_of(&arena, g, LISTED_OPS));
    if (finding->last_output) {
        mf_text_add(text, "  the last lines that the process wrote:\n");
        add_indented(text, "    | ", finding->last_output, mf_add_printable_lines);
    }
    mf_arena_free(&arena);
}

void mf_finding_print_line(mf_text *text, const mf_finding *finding) {
    mf_text_printf(text, "%s: %s in ", mf_finding_status_name(finding->status),
                   mf_kind_name(finding->mismatch.kind));
    mf_add_printable(text, finding->op);
    mf_text_printf(text, "  [%s]\n", finding->id);
}

void mf_finding_print(mf_text *text, const mf_summary *summary, const mf_finding *finding,
                      bool colour) {
    mf_finding *const alone[] = {(mf_finding *)finding};
    mf_group_print(text, summary, &(mf_group){alone, 1}, colour);
}

void mf_group_print(mf_text *text, const mf_summary *summary, const mf_group *g, bool colour) {
    const mf_finding *finding = g->items[0];
    add_title(text, finding, colour);
    add_diagnosis(text, summary->origin, g);
    mf_text_add_char(text, '\n');
    add_indented(text, "    ", finding->case_text, mf_add_printable_cases);
    mf_text_add_char(text, '\n');
    if (json_object_size(json_object_get(finding->fake, "traced")) > 0) {
        mf_text_add(text, "    guard\n");
        mf_guard_print(text, "      ", finding->fake);
        mf_text_add_char(text, '\n');
    }
    if (!mf_kind_is_audit(mf_symptom_of(&finding->mismatch))) // which the fake side has no part in
        add_answers(text, "    ", summary->origin, finding, colour);
    if (summary->folder || (finding->file && strcmp(finding->file, "<stdin>") != 0)) {
        mf_text_add(text, "  replay: ");
        mf_finding_command_print(text, summary, finding);
        mf_text_add_char(text, '\n');
    }
    mf_text_add_char(text, '\n');
}
