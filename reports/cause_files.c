#include "reports/cause_files.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "harness/backend/registry.h"
#include "reports/bug_report.h"
#include "reports/hooks.h"

enum { MOST_TESTS = 24 }; // for one cause, so that its file stays short

static const char causes_folder[] = "causes";

typedef struct {
    mf_folder *folder;
    mf_catalogue *catalogue; // made on first use
    json_t *written;         // by group
} writer;

// The path of a cause's file number `index`, or NULL after the last. A test's name holds the group,
// since pytest refuses two test files with one name.
static const char *file_of(mf_folder *folder, const char *group, int index) {
    const char *names[] = {"report.md", "impact.py",
                           mf_arena_printf(&folder->arena, "test_%s.py", group)};
    return index < MF_COUNT(names)
               ? mf_arena_printf(&folder->arena, "%s/%s/%s", causes_folder, group, names[index])
               : NULL;
}

// The built-in list lacks custom ops, and no backend is open to declare them.
static void declare_ops(mf_catalogue *catalogue, const mf_finding *finding) {
    const char *name;
    json_t *schema;
    mf_error ignored; // such an op gets no script
    json_object_foreach(finding->schemas, name, schema) {
        if (json_is_string(schema) && !mf_catalogue_find(catalogue, name))
            mf_catalogue_declare(catalogue, json_string_value(schema), 0, &ignored);
    }
}

// The worst finding of each op and kind.
static mf_finding_list choose_tests(const mf_group *g) {
    mf_finding_list chosen = {0};
    for (int i = 0; i < g->count && chosen.count < MOST_TESTS; i++) {
        bool is_new = true;
        for (int k = 0; k < chosen.count; k++)
            is_new &= chosen.items[k]->mismatch.kind != g->items[i]->mismatch.kind ||
                      strcmp(chosen.items[k]->op, g->items[i]->op) != 0;
        if (is_new)
            *MF_PUSH(&chosen) = g->items[i];
    }
    return chosen;
}

static bool write_cause(writer *w, const mf_group *g, mf_error *error) {
    mf_folder *folder = w->folder;
    const mf_origin *origin = &folder->origin;
    const char *group = g->items[0]->group;
    w->catalogue = w->catalogue ? w->catalogue : mf_catalogue_new();
    mf_finding_list tests = choose_tests(g);
    for (int i = 0; i < tests.count; i++)
        declare_ops(w->catalogue, tests.items[i]);
    mf_text texts[3] = {{0}};
    mf_write_cause_report(&texts[0], w->catalogue, g, origin);
    mf_write_impact_script(&texts[1], w->catalogue, g->items[0], origin);
    const mf_report_hooks *hooks = mf_backend_type_of(origin->real)->reports;
    if (hooks && hooks->write_test)
        hooks->write_test(&texts[2], w->catalogue, &tests, origin);
    bool ok = mf_make_folder(
        mf_join_path(&folder->arena, mf_folder_path(folder, causes_folder), group), error);
    for (int i = 0; i < MF_COUNT(texts); i++) {
        const char *name = file_of(folder, group, i);
        if (texts[i].length == 0)
            unlink(mf_folder_path(folder, name));
        ok = ok && (texts[i].length == 0 || mf_folder_write(folder, name, &texts[i], error));
        mf_text_free(&texts[i]);
    }
    free(tests.items);
    return ok;
}

// A folder that the user has put other files in stays.
static bool remove_stale(const writer *w, mf_error *error) {
    mf_path_list paths = {0};
    if (!mf_is_folder(mf_folder_path(w->folder, causes_folder)))
        return true;
    bool ok = mf_folder_list(w->folder, causes_folder, &paths, error);
    for (int i = 0; i < paths.count; i++) {
        const char *group = strrchr(paths.items[i], '/') + 1, *name;
        if (json_object_get(w->written, group) || !mf_is_finding_id(group) || strlen(group) != 12)
            continue;
        for (int k = 0; (name = file_of(w->folder, group, k)); k++)
            unlink(mf_folder_path(w->folder, name));
        rmdir(paths.items[i]);
    }
    return ok;
}

bool mf_write_cause_files(mf_folder *folder, const mf_ranking *ranking, mf_error *error) {
    writer w = {folder, .written = json_object()};
    bool ok = true;
    // A cause may have findings in several sections, and is written from the first of those.
    for (int s = 0; s < MF_SECTION_FIXED; s++) {
        for (int i = 0; ok && i < ranking->sections[s].count; i++) {
            const mf_group *g = &ranking->sections[s].items[i];
            if (!g->items[0]->cause.function || json_object_get(w.written, g->items[0]->group))
                continue;
            json_object_set_new(w.written, g->items[0]->group, json_true());
            ok = write_cause(&w, g, error);
        }
    }
    ok = ok && remove_stale(&w, error);
    if (w.catalogue)
        mf_catalogue_free(w.catalogue);
    json_decref(w.written);
    return ok;
}
