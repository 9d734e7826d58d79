#include "harness/store/case_files.h"

#include <stdio.h>

#include "core/base/files.h"
#include "core/fx/read.h"

enum { DEEPEST_FOLDER = 32 }; // also ends a loop of symbolic links

typedef struct {
    mf_arena *arena;
    const mf_catalogue *catalogue;
    mf_case_list *cases;
    mf_error *error;
} loader;

static bool load_file(const loader *load, const char *path) {
    mf_text text = {0}, notes = {0};
    mf_parse_options options = {.file = strcmp(path, "-") == 0 ? "<stdin>" : path, .notes = &notes};
    bool loaded = mf_read_file(path, &text, load->error) &&
                  mf_cases_parse(load->arena, load->catalogue, mf_text_string(&text), text.length,
                                 &options, load->cases, load->error);
    if (loaded)
        fputs(mf_text_string(&notes), stderr);
    mf_text_free(&notes);
    mf_text_free(&text);
    return loaded;
}

static bool load_folder(const loader *load, const char *folder, int depth) {
    if (depth > DEEPEST_FOLDER)
        return mf_fail(load->error, "%s: folders nest more than %d deep", folder, DEEPEST_FOLDER);
    mf_path_list entries = {0};
    bool loaded = mf_list_folder(load->arena, folder, &entries, load->error);
    for (int i = 0; loaded && i < entries.count; i++) {
        const char *path = entries.items[i];
        if (mf_is_folder(path))
            loaded = load_folder(load, path, depth + 1);
        else if (mf_ends_with(path, ".case") || mf_ends_with(path, ".fx.py"))
            loaded = load_file(load, path);
    }
    return loaded;
}

bool mf_load_cases(mf_arena *arena, const mf_catalogue *catalogue, const char *path,
                   mf_case_list *cases, mf_error *error) {
    loader load = {arena, catalogue, cases, error};
    int before = cases->count;
    bool is_folder = mf_is_folder(path);
    if (!(is_folder ? load_folder(&load, path, 0) : load_file(&load, path)))
        return false;
    return cases->count > before || mf_fail(error, "%s holds no case%s", path,
                                            is_folder ? " in a .case or .fx.py file" : "");
}
