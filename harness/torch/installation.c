#include "harness/torch/installation.h"

#include <jansson.h>
#include <stdlib.h>

#include "core/memory.h"
#include "harness/torch/child.h"

static mf_torch_installation *newest;

// `ops` is [[schema, [tag...], usable]...].
static void declare_ops(mf_torch_installation *installation, mf_catalogue *catalogue,
                        const json_t *ops) {
    installation->usable_count = catalogue->count + (int)json_array_size(ops);
    installation->usable = mf_calloc((size_t)installation->usable_count, sizeof(bool));
    for (size_t i = 0; i < json_array_size(ops); i++) {
        const json_t *entry = json_array_get(ops, i), *names = json_array_get(entry, 1);
        uint32_t tags = 0;
        for (size_t j = 0; j < json_array_size(names); j++) {
            const char *name = json_string_value(json_array_get(names, j));
            tags |= name ? mf_op_tag_from_name(name) : 0;
        }
        // An op whose schema we cannot read is one that no case could call.
        mf_error ignored;
        const char *schema = json_string_value(json_array_get(entry, 0));
        const mf_op *op = schema ? mf_catalogue_declare(catalogue, schema, tags, &ignored) : NULL;
        if (op)
            installation->usable[op->index] = json_is_true(json_array_get(entry, 2));
    }
}

static bool read_catalogue(mf_torch_installation *installation, mf_catalogue *catalogue,
                           mf_error *error) {
    mf_torch_server *server = &installation->server;
    mf_torch_child child = {0};
    mf_text line = {0};
    mf_text_add(&line, "catalogue ");
    mf_device_print(&line, installation->device);
    const char *role = mf_arena_strdup(&server->arena, line.data);
    mf_text_free(&line);
    if (!mf_torch_child_start(&child, server, role, error))
        return false;
    mf_torch_child_ask(&child, &(mf_text){0}, &line, 0);
    mf_torch_child_stop(&child);
    json_t *reply = json_loads(mf_text_string(&line), 0, NULL);
    mf_text_free(&line);
    const char *version = json_string_value(json_object_get(reply, "version"));
    installation->version = mf_arena_strdup(&server->arena, version);
    const char *refusal = json_string_value(json_object_get(reply, "error"));
    if (version)
        declare_ops(installation, catalogue, json_object_get(reply, "ops"));
    else if (refusal)
        mf_fail(error, "%s", refusal);
    else
        mf_torch_server_explain(server, error);
    json_decref(reply);
    return installation->version != NULL;
}

mf_torch_installation *mf_torch_acquire(const mf_backend_options *options, mf_catalogue *catalogue,
                                        mf_error *error) {
    if (newest && newest->catalogue == catalogue) {
        newest->users++;
        return newest;
    }
    mf_torch_installation *installation = mf_calloc(1, sizeof *installation);
    installation->catalogue = catalogue;
    installation->users = 1;
    installation->device = options->device;
    mf_torch_server_init(&installation->server, options);
    if (!read_catalogue(installation, catalogue, error)) {
        mf_torch_release(installation);
        return NULL;
    }
    newest = installation;
    return installation;
}

void mf_torch_release(mf_torch_installation *installation) {
    if (--installation->users > 0)
        return;
    if (newest == installation)
        newest = NULL;
    mf_torch_server_free(&installation->server);
    free(installation->usable);
    free(installation);
}
