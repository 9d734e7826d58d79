#include "cli/given_code.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/files.h"
#include "harness/backend/registry.h"

enum { MOST_KEYS = 500, LONGEST_KEY = PATH_MAX, LOCK_TRIES = 200, LOCK_PAUSE_MS = 10 };

static const char *resolved(mf_arena *arena, const char *path) {
    char buffer[PATH_MAX];
    return mf_arena_strdup(arena, realpath(path, buffer));
}

// Symbolic links are not followed. Python looks for its packages, and a plugin for its libraries,
// beside the path that it was started by, so a link to a trusted file can run other code.
static const char *location(mf_arena *arena, const char *path) {
    if (!path || !mf_file_exists(path))
        return NULL;
    if (*path == '/')
        return path;
    const char *rest = path;
    while (mf_starts_with(rest, "./") || mf_starts_with(rest, "../"))
        rest = strchr(rest, '/') + 1;
    const char *folder = resolved(arena, mf_arena_printf(arena, "%.*s.", (int)(rest - path), path));
    return folder ? mf_join_path(arena, folder, rest) : NULL;
}

// The program that execvp would run, or NULL.
static const char *find_program(mf_arena *arena, const char *name) {
    if (strchr(name, '/'))
        return name;
    char *folders = mf_arena_strdup(arena, getenv("PATH"));
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = mf_join_path(arena, *folder ? folder : ".", name);
        if (mf_is_regular_file(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

// python/metafuzz/worker/user_code.py tells files from modules in the same way.
static bool is_file_import(const char *name) {
    return mf_ends_with(name, ".py") || mf_ends_with(name, ".so") ||
           (fnmatch("*.so.*", name, 0) == 0 &&
            fnmatch("*.so+(.+([0-9]))", name, FNM_EXTMATCH) == 0);
}

static bool is_field(const char *text) {
    return text && !strpbrk(text, "\t\n") && strlen(text) < LONGEST_KEY / 3;
}

static const char *key_of(mf_arena *arena, const char *kind, const char *path) {
    return is_field(path) ? mf_arena_printf(arena, "%s\t%s", kind, path) : NULL;
}

const char *mf_code_key(mf_arena *arena, mf_code_kind kind, const char *name) {
    if (kind == MF_CODE_PYTHON)
        return key_of(arena, "python", location(arena, find_program(arena, name)));
    if (kind == MF_CODE_PLUGIN)
        return key_of(arena, "plugin", location(arena, name));
    if (is_file_import(name)) // the worker follows links before it loads one
        return key_of(arena, "import", resolved(arena, name));
    // The working folder is on Python's path, so elsewhere the same name may be another module.
    const char *in_folder = key_of(arena, "module", resolved(arena, "."));
    return in_folder && is_field(name) ? mf_arena_printf(arena, "%s\t%s", in_folder, name) : NULL;
}

static void add_key(mf_arena *arena, mf_words *keys, mf_code_kind kind, const char *name) {
    const char *key = name && *name ? mf_code_key(arena, kind, name) : NULL;
    if (key && !mf_words_contain(keys, key))
        mf_words_add(arena, keys, key);
}

mf_words mf_given_code(mf_arena *arena, const mf_options *o) {
    mf_words keys = {0};
    bool runs_python = mf_names_torch_pair(o);
    const char *backends[] = {o->fake, o->real, o->backend, o->before.fake, o->before.real};
    for (int i = 0; i < MF_COUNT(backends); i++) {
        if (!backends[i])
            continue;
        const mf_backend_type *type = mf_backend_type_of(backends[i]);
        runs_python |= type->can.runs_python;
        if (type->is_named_by_path)
            add_key(arena, &keys, MF_CODE_PLUGIN, backends[i]);
    }
    add_key(arena, &keys, MF_CODE_PYTHON, o->python);
    add_key(arena, &keys, MF_CODE_PYTHON, o->before.python);
    if (runs_python && !o->python)
        add_key(arena, &keys, MF_CODE_PYTHON, getenv("METAFUZZ_PYTHON"));
    for (int i = 0; i < o->imports.count; i++)
        add_key(arena, &keys, MF_CODE_IMPORT, o->imports.items[i]);
    for (int i = 0; i < o->before.imports.count; i++)
        add_key(arena, &keys, MF_CODE_IMPORT, o->before.imports.items[i]);
    return keys;
}

// A relative path is ignored, since it would let the working folder supply the list.
static const char *state_home(mf_arena *arena) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return state;
    return home && *home == '/' ? mf_join_path(arena, home, ".local/state") : NULL;
}

static const char *list_path(mf_arena *arena, const char *home) {
    return mf_join_path(arena, home, "metafuzz/trusted");
}

mf_words mf_remembered_code(mf_arena *arena) {
    const char *home = state_home(arena), *path = home ? list_path(arena, home) : NULL;
    mf_words keys = {0};
    mf_text text = {0};
    mf_error ignored;
    if (path && mf_is_regular_file(path) &&
        mf_read_head(path, (size_t)MOST_KEYS * LONGEST_KEY, &text, &ignored)) {
        for (const char *line = mf_text_string(&text), *end; (end = strchr(line, '\n'));
             line = end + 1)
            mf_words_add(arena, &keys, mf_arena_strndup(arena, line, (size_t)(end - line)));
    }
    mf_text_free(&text);
    return keys;
}

// The new keys go last, so that those given longest ago are the ones to be dropped.
static void update_list(mf_arena *arena, const char *path, const mf_words *keys) {
    mf_words old = mf_remembered_code(arena), all = {0};
    for (int i = 0; i < old.count; i++) {
        if (!mf_words_contain(keys, old.items[i]))
            mf_words_add(arena, &all, old.items[i]);
    }
    for (int i = 0; i < keys->count; i++)
        mf_words_add(arena, &all, keys->items[i]);
    mf_text text = {0};
    mf_error ignored;
    for (int i = (int)mf_max(0, all.count - MOST_KEYS); i < all.count; i++)
        mf_text_printf(&text, "%s\n", all.items[i]);
    if (mf_is_regular_file(path) || mf_is_missing(path))
        (void)mf_write_file(path, &text, &ignored);
    mf_text_free(&text);
}

// The file is replaced atomically, so the lock only keeps one run from dropping another's keys. It
// is not worth a long wait.
static void try_to_lock(int folder) {
    for (int i = 0; i < LOCK_TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         i++)
        poll(NULL, 0, LOCK_PAUSE_MS);
}

void mf_remember_code(mf_arena *arena, const mf_words *keys) {
    const char *home = state_home(arena);
    mf_error ignored;
    if (keys->count == 0 || !home || !mf_make_folder(home, &ignored))
        return;
    const char *own = mf_join_path(arena, home, "metafuzz");
    (void)mkdir(own, 0700);
    int folder = open(own, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    try_to_lock(folder);
    update_list(arena, list_path(arena, home), keys);
    close(folder);
}
