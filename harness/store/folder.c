#include "harness/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/printable.h"

const char mf_finding_file[] = "finding.json";
static const char campaign_file[] = "campaign.json";

const char *mf_finding_folder(mf_arena *arena, const char *folder, const mf_finding *finding) {
    return mf_join_path(arena, mf_join_path(arena, folder, "findings"), finding->id);
}

const char *mf_folder_path(mf_folder *folder, const char *name) {
    return mf_join_path(&folder->arena, folder->path, name);
}

bool mf_is_campaign_folder(const char *path) {
    mf_folder folder = {.path = path};
    bool is_one = mf_file_exists(mf_folder_path(&folder, campaign_file)) ||
                  (mf_is_folder(mf_folder_path(&folder, "findings")) &&
                   mf_is_folder(mf_folder_path(&folder, "runs")));
    mf_folder_close(&folder);
    return is_one;
}

// This takes an fcntl lock, which workers do not inherit, and which is released however the process
// ends.
bool mf_folder_lock(mf_folder *folder, mf_error *error) {
    if (!mf_make_folder(folder->path, error))
        return false;
    int fd = open(mf_folder_path(folder, ".lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return mf_fail(error, "cannot write in %s: %s", folder->path, strerror(errno));
    folder->lock = fd + 1;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_SETLK, &lock) != 0 && (errno == EACCES || errno == EAGAIN))
        return mf_fail(
            error,
            "another metafuzz is writing to %s. Wait for it, or choose another folder with --out.",
            folder->path);
    return mf_make_folder(mf_folder_path(folder, "findings"), error) &&
           mf_make_folder(mf_folder_path(folder, "runs"), error);
}

void mf_folder_close(mf_folder *folder) {
    if (folder->lock)
        close(folder->lock - 1);
    mf_finding_list_free(&folder->findings);
    mf_runs_free(&folder->runs);
    json_decref(folder->damaged);
    mf_arena_free(&folder->arena);
    *folder = (mf_folder){0};
}

// Says once why a file is damaged, and remembers to move it aside before it is overwritten.
static void skip(mf_folder *folder, const char *path, const mf_error *why) {
    if (json_object_get(folder->damaged, path))
        return;
    mf_print_line(stderr, "metafuzz: skipping a damaged file: %s", why->message);
    folder->damaged = folder->damaged ? folder->damaged : json_object();
    json_object_set_new_nocheck(folder->damaged, path, json_true());
}

bool mf_folder_read(mf_folder *folder, const char *path, mf_file_parser *parse, void *context,
                    mf_error *error) {
    mf_error why;
    if (mf_is_missing(path))
        return true;
    if (mf_file_exists(path) && !mf_is_regular_file(path)) {
        mf_fail(&why, "%s: not a regular file", path);
        skip(folder, path, &why);
        return true;
    }
    mf_text contents = {0};
    bool is_read = mf_read_file(path, &contents, error);
    if (is_read && !parse(context, path, &contents, &why))
        skip(folder, path, &why);
    mf_text_free(&contents);
    return is_read;
}

static bool move_aside(mf_folder *folder, const char *path, mf_error *error) {
    if (!json_object_get(folder->damaged, path))
        return true;
    const char *aside = mf_arena_printf(&folder->arena, "%s.damaged", path);
    for (int n = 2; mf_file_exists(aside); n++)
        aside = mf_arena_printf(&folder->arena, "%s.damaged-%d", path, n);
    if (rename(path, aside) != 0)
        return mf_fail(error, "cannot move the damaged %s aside: %s", path, strerror(errno));
    mf_print_line(stderr, "metafuzz: kept the damaged file as %s", aside);
    json_object_del(folder->damaged, path);
    return true;
}

bool mf_folder_write(mf_folder *folder, const char *name, const mf_text *contents,
                     mf_error *error) {
    const char *path = mf_folder_path(folder, name);
    return move_aside(folder, path, error) && mf_write_file(path, contents, error);
}

bool mf_folder_copy(mf_folder *folder, const char *path, const char *name, mf_error *error) {
    mf_text contents = {0};
    bool copied =
        mf_read_file(path, &contents, error) && mf_folder_write(folder, name, &contents, error);
    mf_text_free(&contents);
    return copied;
}

bool mf_folder_write_json(mf_folder *folder, const char *name, json_t *object, bool indented,
                          mf_error *error) {
    mf_text text = {0};
    json_object_set_new(object, "format", json_integer(MF_FOLDER_FORMAT));
    mf_json_dump(&text, object, indented);
    mf_text_add_char(&text, '\n');
    bool written = mf_folder_write(folder, name, &text, error);
    mf_text_free(&text);
    return written;
}

bool mf_folder_set_origin(mf_folder *folder, const mf_origin *origin, mf_error *error) {
    json_t *object = json_pack("{so}", "origin", mf_origin_to_json(origin));
    bool written = mf_folder_write_json(folder, campaign_file, object, true, error);
    json_decref(object);
    folder->origin = *origin;
    return written;
}

bool mf_folder_save_finding(mf_folder *folder, const mf_finding *finding, const mf_origin *origin,
                            mf_error *error) {
    mf_arena *arena = &folder->arena;
    mf_text text = {0};
    const char *own = mf_join_path(arena, "findings", finding->id);
    mf_text_printf(&text, "# %s in %s\n%s", mf_kind_name(finding->mismatch.kind), finding->op,
                   finding->case_text);
    json_t *object = mf_finding_to_json(finding);
    json_object_set_new(object, "checked", json_integer(time(NULL)));
    json_object_set_new(object, "origin", mf_origin_to_json(origin));
    bool saved = mf_make_folder(mf_folder_path(folder, own), error) &&
                 mf_folder_write(folder, mf_join_path(arena, own, "minimal.case"), &text, error) &&
                 mf_folder_write_json(folder, mf_join_path(arena, own, mf_finding_file), object,
                                      true, error);
    json_decref(object);
    mf_text_free(&text);
    return saved;
}

bool mf_folder_save_impact(mf_folder *folder, const mf_finding *finding, mf_error *error) {
    const char *name =
                   mf_arena_printf(&folder->arena, "findings/%s/%s", finding->id, mf_finding_file),
               *path = mf_folder_path(folder, name);
    mf_text contents = {0};
    json_t *object =
        mf_read_file(path, &contents, error) ? mf_json_parse(path, &contents, error) : NULL;
    if (object)
        mf_add_impact_to_json(object, finding);
    bool saved = object && mf_folder_write_json(folder, name, object, true, error);
    json_decref(object);
    mf_text_free(&contents);
    return saved;
}

static bool is_newer(const json_t *object) {
    return json_integer_value(json_object_get(object, "format")) > MF_FOLDER_FORMAT;
}

// Also gives the origin that it records, unless `origin` is NULL.
static mf_finding *parse_finding(mf_arena *arena, const char *path, const mf_text *contents,
                                 mf_origin *origin, mf_error *error) {
    json_t *object = mf_json_parse(path, contents, error);
    if (!object)
        return NULL;
    mf_finding *finding = NULL;
    if (is_newer(object))
        mf_fail(error, "it was written by a newer metafuzz");
    else if (!origin ||
             mf_origin_from_json(arena, json_object_get(object, "origin"), origin, error))
        finding = mf_finding_from_json(object, error);
    if (finding) {
        finding->checked = json_integer_value(json_object_get(object, "checked"));
        finding->real_version = mf_json_copy_text(
            &finding->arena, json_object_get(object, "origin"), "real_version", NULL);
    } else {
        mf_fail(error, "%s: %s", path, error->message);
    }
    json_decref(object);
    return finding;
}

mf_finding *mf_finding_load(mf_arena *arena, const char *path, mf_origin *origin, mf_error *error) {
    mf_text contents = {0};
    mf_finding *finding = mf_read_file(path, &contents, error)
                              ? parse_finding(arena, path, &contents, origin, error)
                              : NULL;
    mf_text_free(&contents);
    return finding;
}

typedef struct {
    mf_folder *folder;
    bool is_too_new;
} loader;

static bool add_origin(void *context, const char *path, const mf_text *contents, mf_error *why) {
    loader *load = context;
    json_t *object = mf_json_parse(path, contents, why);
    if (!object)
        return false;
    load->is_too_new = is_newer(object);
    bool is_sound = load->is_too_new ||
                    mf_origin_from_json(&load->folder->arena, json_object_get(object, "origin"),
                                        &load->folder->origin, why);
    json_decref(object);
    return is_sound || mf_fail(why, "%s: %s", path, why->message);
}

static bool is_in_own_folder(const mf_finding *finding, const char *path) {
    mf_text ending = {0};
    mf_text_printf(&ending, "/%s/%s", finding->id, mf_finding_file);
    bool is_there = mf_ends_with(path, ending.data);
    mf_text_free(&ending);
    return is_there;
}

static bool add_finding(void *context, const char *path, const mf_text *contents, mf_error *why) {
    const loader *load = context;
    mf_folder *folder = load->folder;
    mf_finding *finding = parse_finding(&folder->arena, path, contents,
                                        folder->origin.fake ? NULL : &folder->origin, why);
    if (!finding)
        return false;
    if (!is_in_own_folder(finding, path)) {
        mf_fail(why, "%s: its folder must be named after its id, %s", path, finding->id);
        mf_finding_free(finding);
        return false;
    }
    const json_t *total =
        json_object_get(json_object_get(folder->runs.totals, "hits"), finding->id);
    finding->hits = total ? json_integer_value(total) : finding->hits;
    *MF_PUSH(&folder->findings) = finding;
    return true;
}

bool mf_folder_list(mf_folder *folder, const char *name, mf_path_list *paths, mf_error *error) {
    const char *path = mf_folder_path(folder, name);
    return mf_is_missing(path) || mf_list_folder(&folder->arena, path, paths, error);
}

bool mf_folder_load(mf_folder *folder, mf_error *error) {
    loader load = {folder};
    mf_path_list findings = {0};
    mf_finding_list_free(&folder->findings);
    mf_runs_free(&folder->runs);
    folder->origin = (mf_origin){0};
    bool ok =
        mf_folder_read(folder, mf_folder_path(folder, campaign_file), add_origin, &load, error);
    if (load.is_too_new)
        return mf_fail(error, "%s was written by a newer metafuzz", folder->path);
    ok = ok && mf_runs_load(folder, error) && mf_folder_list(folder, "findings", &findings, error);
    // A folder with no finding.json is left by a save that was cut short, and is skipped in
    // silence.
    for (int i = 0; ok && i < findings.count; i++)
        ok =
            mf_folder_read(folder, mf_join_path(&folder->arena, findings.items[i], mf_finding_file),
                           add_finding, &load, error);
    mf_finding_list_sort(&folder->findings);
    return ok;
}
