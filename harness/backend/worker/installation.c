#include "harness/backend/worker/installation.h"

#include <stdlib.h>

#include "core/base/json.h"
#include "core/base/memory.h"
#include "harness/backend/worker/child.h"

static mf_remote_installation *in_use;

static bool is_same_command(const mf_remote_command *a, const mf_remote_command *b) {
    bool same = a->exec == b->exec && a->environment == b->environment &&
                a->is_lent == b->is_lent && a->lent_control == b->lent_control &&
                strcmp(a->program, b->program) == 0 && a->argument_count == b->argument_count;
    for (int i = 0; same && i < a->argument_count; i++)
        same = strcmp(a->arguments[i], b->arguments[i]) == 0;
    return same;
}

static bool read_ops(mf_remote_installation *installation, mf_catalogue *catalogue,
                     mf_error *error) {
    mf_remote_server *server = &installation->server;
    mf_remote_child child = {0};
    mf_text line = {0};
    const char *device = mf_device_string(&server->arena, installation->device);
    const char *role =
        mf_arena_printf(&server->arena, "catalogue %s %d", device, MF_REMOTE_PROTOCOL);
    if (!mf_remote_child_start(&child, server, role, error))
        return false;
    mf_remote_outcome outcome = mf_remote_child_ask(&child, &(mf_text){0}, &line, 0).outcome;
    mf_remote_child_stop(&child);
    bool is_read = outcome == MF_REMOTE_REPLIED
                       ? mf_remote_read_op_list(&server->arena, &line, &server->command, catalogue,
                                                &installation->ops, error)
                       : mf_remote_child_explain(server, outcome, error);
    mf_text_free(&line);
    return is_read;
}

mf_remote_installation *mf_remote_acquire(const mf_remote_command *command, mf_device device,
                                          mf_catalogue *catalogue, mf_error *error) {
    for (mf_remote_installation *each = in_use; each; each = each->next) {
        if (each->catalogue == catalogue && mf_device_same(each->device, device) &&
            is_same_command(&each->server.command, command)) {
            each->users++;
            return each;
        }
    }
    mf_remote_installation *installation = mf_calloc(1, sizeof *installation);
    *installation = (mf_remote_installation){
        .device = device, .catalogue = catalogue, .users = 1, .next = in_use};
    in_use = installation;
    mf_remote_server_init(&installation->server, command);
    if (read_ops(installation, catalogue, error))
        return installation;
    mf_remote_release(installation);
    return NULL;
}

void mf_remote_release(mf_remote_installation *installation) {
    if (--installation->users > 0)
        return;
    mf_remote_installation **link = &in_use;
    while (*link != installation)
        link = &(*link)->next;
    *link = installation->next;
    mf_remote_server_free(&installation->server);
    free(installation);
}

json_t *mf_remote_ask_once(mf_remote_installation *installation, const char *role,
                           const json_t *question) {
    mf_remote_child child = {0};
    mf_text request = {0}, line = {0};
    mf_error ignored;
    if (question) {
        mf_json_dump(&request, question, false);
        mf_text_add_char(&request, '\n');
    }
    bool has_replied = mf_remote_child_start(&child, &installation->server, role, &ignored) &&
                       mf_remote_child_ask(&child, &request, &line, 0).outcome == MF_REMOTE_REPLIED;
    mf_remote_child_stop(&child);
    json_t *reply = has_replied ? json_loadb(line.data, line.length, 0, NULL) : NULL;
    mf_text_free(&request);
    mf_text_free(&line);
    return reply;
}

const uint64_t *mf_remote_fingerprints(mf_remote_installation *installation, mf_arena *arena) {
    json_t *by_name = mf_remote_ask_once(installation, "fingerprints", NULL);
    const mf_catalogue *catalogue = installation->catalogue;
    uint64_t *hashes = by_name ? MF_NEW_ARRAY(arena, uint64_t, catalogue->count) : NULL;
    for (int i = 0; hashes && i < catalogue->count; i++)
        hashes[i] = strtoull(mf_json_text(by_name, catalogue->items[i]->name, ""), NULL, 16);
    json_decref(by_name);
    return hashes;
}

bool mf_remote_warm_up(mf_remote_installation *installation, const char *role,
                       void (*on_wait)(void *context, const char *role), void *context,
                       mf_error *error) {
    mf_remote_server *server = &installation->server;
    mf_remote_child child = {0};
    mf_text line = {0};
    if (!mf_remote_child_start(&child, server, mf_arena_printf(&server->arena, "warm-up %s", role),
                               error))
        return false;
    child.on_wait = on_wait;
    child.context = context;
    child.role = role;
    mf_remote_outcome outcome = mf_remote_child_ask(&child, &(mf_text){0}, &line, 0).outcome;
    mf_remote_child_stop(&child);
    if (on_wait)
        on_wait(context, NULL);
    json_t *reply = json_loadb(mf_text_string(&line), line.length, 0, NULL);
    const char *refusal = mf_json_text(reply, "error", NULL);
    bool is_ready = outcome != MF_REMOTE_REPLIED ? mf_remote_child_explain(server, outcome, error)
                                                 : !refusal || mf_fail(error, "%s", refusal);
    json_decref(reply);
    mf_text_free(&line);
    return is_ready;
}
