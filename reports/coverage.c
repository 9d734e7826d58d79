#include "reports/coverage.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/printable.h"
#include "core/base/sort.h"
#include "reports/summary.h"

static const char *const axes[] = {"dtypes", "layouts", "edges"};

static json_t *axis_totals(const char *const *names, int count) {
    json_t *totals = json_object();
    for (int i = 0; i < count; i++)
        json_object_set_new(totals, names[i], json_pack("{si si}", "ops", 0, "calls", 0));
    return totals;
}

static json_t *empty_coverage(void) {
    const char *dtypes[MF_BUILTIN_DTYPE_COUNT];
    for (int i = 0; i < MF_BUILTIN_DTYPE_COUNT; i++)
        dtypes[i] = mf_dtypes[i].name;
    return json_pack("{si si sf so so so s[] s{}}", "selected", 0, "covered", 0, "percent", 0.0,
                     axes[0], axis_totals(dtypes, MF_BUILTIN_DTYPE_COUNT), axes[1],
                     axis_totals(mf_layout_seen_names, MF_SEEN_LAYOUTS), axes[2],
                     axis_totals(mf_edge_seen_names, MF_SEEN_EDGES), "untested", "ops");
}

// Adds an op's counts on one axis to the totals, and lists what it lacks.
static void add_axis(json_t *totals, json_t *reached, json_t *holes) {
    const char *name;
    json_t *value;
    json_object_foreach(totals, name, value) {
        mf_dtype dtype;
        bool is_expected = !mf_dtype_from_name(name, &dtype) || mf_dtype_in(dtype, MF_SET_BUILTIN);
        if (is_expected && !json_object_get(reached, name))
            json_array_append_new(holes, json_string(name));
    }
    json_object_foreach(reached, name, value) {
        json_t *more = json_pack("{s{si sO}}", name, "ops", 1, "calls", value);
        mf_json_accumulate(totals, more);
        json_decref(more);
    }
}

json_t *mf_coverage_to_json(json_t *ops) {
    const char *name, **names = mf_calloc(json_object_size(ops), sizeof *names);
    json_t *counts, *coverage = empty_coverage();
    int selected = 0, covered = 0;
    json_object_foreach(ops, name, counts) {
        if (json_is_object(counts))
            names[selected++] = name;
    }
    mf_sort_strings(names, selected);
    for (int i = 0; i < selected; i++) {
        json_t *own = json_copy(json_object_get(ops, names[i])), *holes = json_array();
        for (int axis = 0; axis < MF_COUNT(axes); axis++)
            add_axis(json_object_get(coverage, axes[axis]), json_object_get(own, axes[axis]),
                     holes);
        json_object_set_new(own, "holes", holes);
        if (mf_count_of(own, "valid") > 0) {
            covered++;
            json_object_del(own, "error"); // left by a run in which the op had no valid call
        } else {
            json_array_append_new(json_object_get(coverage, "untested"), json_string(names[i]));
        }
        json_object_set_new(json_object_get(coverage, "ops"), names[i], own);
    }
    free(names);
    json_object_set_new(coverage, "selected", json_integer(selected));
    json_object_set_new(coverage, "covered", json_integer(covered));
    json_object_set_new(coverage, "percent",
                        json_real(selected > 0 ? 100.0 * covered / selected : 0));
    return coverage;
}

static void add_op_line(mf_text *text, const char *name, const json_t *counts) {
    const json_t *holes = json_object_get(counts, "holes");
    size_t start = text->length;
    mf_add_printable(text, name);
    mf_text_printf(text, "%*s %9lld  ", (int)mf_max(0, 40 - (int64_t)(text->length - start)), "",
                   (long long)mf_count_of(counts, "valid"));
    if (mf_count_of(counts, "valid") == 0) {
        mf_text_add(text, "UNTESTED: ");
        mf_add_printable(text, mf_why_untested(counts));
    } else {
        for (size_t i = 0; i < json_array_size(holes); i++)
            mf_text_printf(text, "%s%s", i ? " " : "", json_string_value(json_array_get(holes, i)));
        mf_text_add(text, json_array_size(holes) == 0 ? "-" : "");
    }
    mf_text_add_char(text, '\n');
}

void mf_coverage_print(mf_text *text, json_t *coverage) {
    const char *name;
    json_t *counts;
    mf_text_printf(text, "%-40s %9s  %s\n", "op", "valid",
                   "holes: the dtypes, layouts and edges that no valid call had");
    json_object_foreach(json_object_get(coverage, "ops"), name, counts) {
        add_op_line(text, name, counts);
    }
    for (int axis = 0; axis < MF_COUNT(axes); axis++) {
        mf_text_printf(text, "\n%-14s %6s %12s\n", axes[axis], "ops", "valid calls");
        json_object_foreach(json_object_get(coverage, axes[axis]), name, counts) {
            size_t start = text->length;
            mf_text_add(text, "  ");
            mf_add_printable(text, name);
            mf_text_printf(
                text, "%*s %5lld %12lld\n", (int)mf_max(0, 15 - (int64_t)(text->length - start)),
                "", (long long)mf_count_of(counts, "ops"), (long long)mf_count_of(counts, "calls"));
        }
    }
    mf_text_printf(text, "\n%lld of %lld ops (%.1f%%) had a valid compared call.\n",
                   (long long)mf_count_of(coverage, "covered"),
                   (long long)mf_count_of(coverage, "selected"),
                   json_number_value(json_object_get(coverage, "percent")));
}
