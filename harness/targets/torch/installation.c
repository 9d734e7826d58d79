#include "harness/targets/torch/installation.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/backend/worker/child.h"
#include "harness/targets/torch/launch.h"

static mf_torch_installation *newest;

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
    mf_torch_outcome outcome = mf_torch_child_ask(&child, &(mf_text){0}, &line, 0).outcome;
    mf_torch_child_stop(&child);
    bool is_read =
        outcome == MF_TORCH_REPLIED
            ? mf_torch_read_op_list(&server->arena, &line, catalogue, &installation->ops, error)
            : mf_torch_child_explain(server, outcome, error);
    mf_text_free(&line);
    return is_read;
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
    mf_arena arena = {0};
    mf_backend_options chosen = *options;
    chosen.python = mf_choose_python(&arena, options->python);
    mf_torch_server_init(&installation->server, &chosen, mf_exec_python);
    mf_arena_free(&arena);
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
    free(installation);
}
