#include "harness/store/folder.h"

#include "core/memory.h"

const char *mf_finding_folder(mf_arena *arena, const char *folder, const mf_finding *finding) {
    return mf_join_path(arena, mf_join_path(arena, folder, "findings"), finding->id);
}

// Stamps `object` with the format and the origin, writes it, and releases it.
static bool write_json(const char *path, json_t *object, const mf_origin *origin, mf_error *error) {
    mf_text text = {0};
    json_object_set_new(object, "format", json_integer(MF_FOLDER_FORMAT));
    json_object_set_new(object, "origin", mf_origin_to_json(origin));
    mf_json_dump(&text, object, true);
    mf_text_add_char(&text, '\n');
    bool written = mf_write_file(path, &text, error);
    mf_text_free(&text);
    json_decref(object);
    return written;
}

static json_t *read_json(const char *path, mf_error *error) {
    mf_text text = {0};
    json_error_t cause;
    if (!mf_read_file(path, &text, error)) {
        mf_text_free(&text);
        return NULL;
    }
    json_t *object = json_loadb(mf_text_string(&text), text.length, 0, &cause);
    mf_text_free(&text);
    if (!object)
        mf_fail(error, "%s:%d:%d: %s", path, cause.line, cause.column, cause.text);
    else if (json_integer_value(json_object_get(object, "format")) > MF_FOLDER_FORMAT)
        mf_fail(error, "%s was written by a newer metafuzz", path);
    else
        return object;
    json_decref(object);
    return NULL;
}

bool mf_folder_create(const char *folder, const mf_origin *origin, mf_error *error) {
    mf_arena arena = {0};
    bool created =
        mf_make_folder(folder, error) &&
        mf_make_folder(mf_join_path(&arena, folder, "findings"), error) &&
        write_json(mf_join_path(&arena, folder, "campaign.json"), json_object(), origin, error);
    mf_arena_free(&arena);
    return created;
}

bool mf_folder_save_finding(const char *folder, const mf_finding *finding, const mf_origin *origin,
                            mf_error *error) {
    mf_arena arena = {0};
    mf_text text = {0};
    const char *own = mf_finding_folder(&arena, folder, finding);
    mf_text_printf(&text, "# %s in %s\n%s", mf_kind_name(finding->mismatch.kind), finding->op,
                   finding->case_text);
    bool saved = mf_make_folder(own, error) &&
                 mf_write_file(mf_join_path(&arena, own, "minimal.case"), &text, error) &&
                 write_json(mf_join_path(&arena, own, "finding.json"), mf_finding_to_json(finding),
                            origin, error);
    mf_text_free(&text);
    mf_arena_free(&arena);
    return saved;
}

static bool load_finding(const char *path, mf_finding_list *findings, mf_error *error) {
    json_t *object = read_json(path, error);
    if (!object)
        return false;
    mf_finding *finding = mf_finding_from_json(object, error);
    json_decref(object);
    if (!finding)
        return mf_fail(error, "%s: %s", path, error->message);
    *MF_PUSH(findings) = finding;
    return true;
}

bool mf_folder_load_findings(const char *folder, mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    mf_path_list folders = {0};
    bool loaded =
        mf_file_exists(mf_join_path(&arena, folder, "campaign.json"))
            ? mf_list_folder(&arena, mf_join_path(&arena, folder, "findings"), &folders, error)
            : mf_fail(error, "%s is not a campaign folder: it has no campaign.json", folder);
    for (int i = 0; loaded && i < folders.count; i++) {
        const char *path = mf_join_path(&arena, folders.items[i], "finding.json");
        loaded = !mf_file_exists(path) || load_finding(path, findings, error);
    }
    mf_arena_free(&arena);
    return loaded;
}
