// list  {"version": version, "ops": [[schema, [tag...], usable]...]}, or {"error": message}
#include "harness/backend/worker/op_list.h"

#include "core/base/json.h"

static void declare_op(mf_catalogue *catalogue, const json_t *entry, bool *usable) {
    const json_t *names = json_array_get(entry, 1);
    uint32_t tags = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        tags |= name ? mf_op_tag_from_name(name) : 0;
    }
    // An op whose schema we cannot read is one that no case could call.
    mf_error ignored;
    const char *schema = json_string_value(json_array_get(entry, 0));
    const mf_op *op = schema ? mf_catalogue_declare(catalogue, schema, tags, &ignored) : NULL;
    if (op)
        usable[op->index] = json_is_true(json_array_get(entry, 2));
}

bool mf_torch_read_op_list(mf_arena *arena, const mf_text *line, mf_catalogue *catalogue,
                           mf_torch_op_list *ops, mf_error *error) {
    json_t *reply = json_loadb(mf_text_string(line), line->length, 0, NULL);
    const json_t *entries = json_object_get(reply, "ops");
    const char *version = mf_json_text(reply, "version", NULL),
               *refusal = mf_json_text(reply, "error", "");
    bool is_read = version && json_is_array(entries);
    if (is_read) {
        int most = catalogue->count + (int)json_array_size(entries);
        *ops = (mf_torch_op_list){mf_arena_strdup(arena, version), MF_NEW_ARRAY(arena, bool, most),
                                  most};
        for (size_t i = 0; i < json_array_size(entries); i++)
            declare_op(catalogue, json_array_get(entries, i), ops->usable);
    } else {
        mf_fail(error, "%s",
                *refusal ? refusal : "The PyTorch worker sent a malformed list of its ops.");
    }
    json_decref(reply);
    return is_read;
}
