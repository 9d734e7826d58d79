// Puts an inquiry to a worker process, and retries if that process dies.
#include "harness/backend/worker/batch.h"

// An inquiry runs its case several times, and under a tracer, unless the case dies.
enum { TIME_FACTOR = 5, SHORTEST_LIMIT_MS = 2000, WALL_CLOCK_FACTOR = 4, ATTEMPTS = 3 };

static void write_inquiry(mf_text *text, const mf_inquiry *inquiry, bool is_shallow) {
    static const char *const topics[] = {[MF_TOPIC_CAUSE] = "cause",
                                         [MF_TOPIC_REALISM] = "realism",
                                         [MF_TOPIC_CONSTANTS] = "constants"};
    json_t *object = json_pack("{ss ss ss? sb sb sb sb sb}", "topic", topics[inquiry->topic],
                               "kind", inquiry->kind ? inquiry->kind : "", "stage", inquiry->stage,
                               "is_cached", inquiry->is_cached, "breaks_schema",
                               inquiry->breaks_schema, "dies", inquiry->dies, "is_shallow",
                               is_shallow, "lists_functions", inquiry->lists_functions);
    mf_text_clear(text);
    mf_text_add(text, "{\"inquiry\":");
    mf_json_dump(text, object, false);
    json_decref(object);
}

// An earlier inquiry may have damaged the child, and real kernels may kill a new one too. So the
// last attempt is shallow: it runs no real kernels.
json_t *mf_remote_inquire(mf_remote_client *self, mf_remote_job job, const mf_inquiry *inquiry,
                          const mf_run_options *options) {
    mf_remote_limits limits = {
        .max_elements = MF_MAX_ELEMENTS,
        .device = self->installation->device,
        .memory = self->installation->device.type == MF_CPU ? 3 * MF_HEAP_BUDGET : 0,
        .cpu_ms =
            (inquiry->dies ? 1 : TIME_FACTOR) * mf_max(options->timeout_ms, SHORTEST_LIMIT_MS) +
            self->base.can.extra_timeout_ms};
    mf_text role = {0}, request = {0};
    mf_text_printf(&role, "diagnose %s", self->role);
    mf_remote_write_request(&request, &job, 1, options, limits, true);
    json_t *reply = NULL;
    mf_error ignored; // a finding stands without a diagnosis
    for (int attempt = 1; !reply && attempt <= ATTEMPTS; attempt++) {
        write_inquiry(&self->request, inquiry, attempt == ATTEMPTS);
        mf_text_printf(&self->request, ",%s", request.data + strlen("{"));
        if (!mf_remote_child_start(&self->diagnosing, &self->installation->server, role.data,
                                   &ignored))
            break;
        mf_remote_outcome outcome =
            mf_remote_child_ask(&self->diagnosing, &self->request, &self->reply,
                                WALL_CLOCK_FACTOR * limits.cpu_ms)
                .outcome;
        if (outcome == MF_REMOTE_REPLIED)
            reply = json_loadb(self->reply.data, self->reply.length, 0, NULL);
        else if (outcome == MF_REMOTE_TIMED_OUT && attempt < ATTEMPTS - 1)
            attempt++; // it would take as long again
    }
    mf_text_free(&role);
    mf_text_free(&request);
    return reply;
}
