#include "harness/backend/worker/op_list.h"

#include "core/base/json.h"

static void declare_op(mf_catalogue *catalogue, const json_t *entry, bool *usable) {
    const json_t *names = json_array_get(entry, 1);
    uint32_t tags = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        tags |= name ? mf_op_tag_from_name(name) : 0;
    }
    // No case could call an op whose schema does not parse, so it is left out.
    mf_error ignored;
    const char *schema = json_string_value(json_array_get(entry, 0));
    const mf_op *op = schema ? mf_catalogue_declare(catalogue, schema, tags, &ignored) : NULL;
    if (op)
        usable[op->index] = json_is_true(json_array_get(entry, 2));
}

static bool read_list(mf_arena *arena, const json_t *list, const mf_remote_command *command,
                      mf_catalogue *catalogue, mf_remote_op_list *ops, mf_error *error) {
    // Version 1 did not state its number.
    const json_t *stated = json_object_get(list, "protocol");
    json_int_t protocol = stated ? json_integer_value(stated) : 1;
    if (json_is_object(list) && protocol != MF_REMOTE_PROTOCOL)
        return mf_fail(error,
                       "The %s speaks version %lld of the worker protocol, and this program "
                       "speaks version %d. Install both from the same release of metafuzz.",
                       command->title, (long long)protocol, MF_REMOTE_PROTOCOL);
    const json_t *entries = json_object_get(list, "ops");
    const char *version = mf_json_copy_text(arena, list, "version", NULL),
               *refusal = mf_json_text(list, "error", "");
    if (*refusal)
        return mf_fail(error, "%s", refusal);
    if (!version || !json_is_array(entries))
        return mf_fail(error, "The %s sent a malformed list of its ops.", command->title);
    int most = catalogue->count + (int)json_array_size(entries);
    *ops = (mf_remote_op_list){version, mf_json_copy_text(arena, list, "location", NULL),
                               MF_NEW_ARRAY(arena, bool, most), most};
    for (size_t i = 0; i < json_array_size(entries); i++)
        declare_op(catalogue, json_array_get(entries, i), ops->usable);
    return true;
}

bool mf_remote_read_op_list(mf_arena *arena, const mf_text *line, const mf_remote_command *command,
                            mf_catalogue *catalogue, mf_remote_op_list *ops, mf_error *error) {
    json_t *list = json_loadb(mf_text_string(line), line->length, 0, NULL);
    bool is_read = read_list(arena, list, command, catalogue, ops, error);
    json_decref(list);
    return is_read;
}
