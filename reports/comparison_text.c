#include "reports/comparison_text.h"

#include "core/base/printable.h"
#include "reports/answer_text.h"
#include "reports/terminal.h"

enum { LABEL_WIDTH = 10, NARROWEST_CELL = 16, WIDEST_CELL = 40, MOST_ROWS = 16 };

typedef struct {
    const char *label, *fake, *real;
} row;

typedef struct {
    mf_arena arena;
    row rows[MOST_ROWS];
    int count;
} table;

static const char *cell(table *t, const json_t *value, void (*print)(mf_text *, const json_t *)) {
    if (!value)
        return "-";
    mf_text text = {.arena = &t->arena};
    print(&text, value);
    return mf_text_string(&text);
}

static const char *printable(table *t, const char *string) {
    mf_text text = {.arena = &t->arena};
    mf_add_printable(&text, string);
    return mf_text_string(&text);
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
    mf_shorten(text, start, WIDEST_CELL);
    mf_text_printf(text, "%*s", (int)mf_max(0, width - (int64_t)(text->length - start)), "");
}

void mf_comparison_print(mf_text *text, const mf_origin *origin, const mf_finding *finding,
                         bool colour) {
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
        mf_text_printf(text, "    %s%-*s ", marked && colour ? MF_RED : "", LABEL_WIDTH,
                       t.rows[i].label);
        add_cell(text, t.rows[i].fake, width + 2);
        add_cell(text, t.rows[i].real, marked ? width + 1 : 0);
        mf_text_printf(text, "%s%s\n",
                       !marked                                    ? ""
                       : finding->mismatch.side == MF_SIDE_EITHER ? "<-- differs"
                                                                  : "<-- wrong",
                       marked && colour ? MF_PLAIN : "");
    }
    mf_arena_free(&t.arena);
}
