#include "harness/campaign/checkpoint.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "harness/campaign/line_feedback.h"
#include "harness/campaign/passed.h"
#include "harness/campaign/refusals.h"
#include "harness/campaign/scheduler.h"
#include "harness/store/lines.h"

enum { MOST_SAMPLES = 128, FIRST_SAVE_SECONDS = 5, LONGEST_SAVE_GAP = 60 };

// Runs on different machines must differ, even if they started together with one seed.
static json_t *new_run_id(void) {
    char host[256] = "";
    struct timespec now;
    gethostname(host, sizeof host - 1);
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t hash = mf_hash_mix(mf_hash_string((uint64_t)getpid(), host),
                                (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec);
    return json_sprintf("%016llx", (unsigned long long)hash);
}

static void adopt_corpus(mf_campaign *campaign, const mf_corpus_file *corpus_file) {
    for (int i = 0; i < corpus_file->count; i++) {
        const mf_corpus_entry *call = &corpus_file->items[i];
        mf_event event = {
            .kind = MF_EVENT_NOVELTY,
            .op = call->op,
            .novelty = {.is_accepted = call->is_accepted, .feature_count = call->feature_count}};
        memcpy(event.novelty.features, call->features,
               sizeof *call->features * (size_t)call->feature_count);
        mf_corpus_file_keep(campaign->corpus_file, call);
        if (call->op)
            mf_scheduler_add_novelty(campaign->scheduler, &event, call->text);
    }
}

bool mf_resume_corpus(mf_folder *folder, mf_campaign *campaign, mf_error *error) {
    mf_corpus_file earlier = {0};
    bool loaded = mf_load_corpus(folder, campaign->settings.catalogue, &earlier, error);
    adopt_corpus(campaign, &earlier);
    mf_corpus_file_free(&earlier);
    return loaded && mf_load_passed(folder, campaign->passed, error);
}

mf_checkpoint mf_checkpoint_start(mf_folder *folder, const mf_origin *origin, json_t *settings) {
    json_t *run =
        json_pack("{so sI si so s[]}", "id", new_run_id(), "started", (json_int_t)time(NULL),
                  "earlier_runs", mf_runs_count(&folder->runs), "settings", settings, "timeline");
    return (mf_checkpoint){.folder = folder, .origin = origin, .run = run, .sample_gap = 0.25};
}

void mf_checkpoint_free(mf_checkpoint *checkpoint) {
    json_decref(checkpoint->run);
}

static double rounded(double seconds) {
    return round(seconds * 1000) / 1000;
}

static int count_reached(const int64_t *counts, int count) {
    int reached = 0;
    for (int i = 0; i < count; i++)
        reached += counts[i] > 0;
    return reached;
}

// [seconds, valid calls, ops with one, cells of input coverage reached, errors]
static void add_sample(mf_checkpoint *checkpoint, const mf_campaign *campaign) {
    int ops = 0, cells = 0, errors = 0;
    for (int i = 0; i < campaign->settings.ops.count; i++) {
        const mf_op_counts *counts = &campaign->op_counts[campaign->settings.ops.items[i]->index];
        ops += counts->valid > 0;
        cells += count_reached(counts->dtypes, MF_DTYPE_COUNT) +
                 count_reached(counts->layouts, MF_SEEN_LAYOUTS) +
                 count_reached(counts->edges, MF_SEEN_EDGES);
    }
    for (int i = 0; i < campaign->findings.count; i++)
        errors += campaign->findings.items[i]->is_error &&
                  campaign->findings.items[i]->status != MF_FINDING_FIXED;
    json_t *timeline = json_object_get(checkpoint->run, "timeline");
    if (json_array_size(timeline) >= MOST_SAMPLES) { // drop every other sample
        for (size_t i = 0; i < json_array_size(timeline); i++)
            json_array_remove(timeline, i);
        checkpoint->sample_gap *= 2;
    }
    checkpoint->last_sample = mf_campaign_seconds(campaign);
    json_array_append_new(timeline,
                          json_pack("[fIiii]", rounded(checkpoint->last_sample),
                                    (json_int_t)campaign->counts.valid, ops, cells, errors));
}

static void add_count(json_t *object, const char *name, int64_t count) {
    if (count > 0)
        json_object_set_new(object, name, json_integer(count));
}

static json_t *op_to_json(const mf_campaign *campaign, const mf_op *op) {
    const mf_op_counts *counts = &campaign->op_counts[op->index];
    json_t *dtypes = json_object(), *layouts = json_object(), *edges = json_object();
    for (int i = 0; i < MF_DTYPE_COUNT; i++)
        add_count(dtypes, mf_dtypes[i].name, counts->dtypes[i]);
    for (int i = 0; i < MF_SEEN_LAYOUTS; i++)
        add_count(layouts, mf_layout_seen_names[i], counts->layouts[i]);
    for (int i = 0; i < MF_SEEN_EDGES; i++)
        add_count(edges, mf_edge_seen_names[i], counts->edges[i]);
    json_t *object =
        json_pack("{sI sI so so so}", "calls", (json_int_t)counts->calls, "valid",
                  (json_int_t)counts->valid, "dtypes", dtypes, "layouts", layouts, "edges", edges);
    const char *refusal =
        counts->valid == 0 ? mf_most_frequent_refusal(campaign->refusals, op) : NULL;
    add_count(object, "accepted", counts->accepted);
    add_count(object, "repeated", counts->repeated);
    if (refusal)
        json_object_set_new(object, "error", mf_json_string(refusal));
    return object;
}

static json_t *since_to_json(const mf_campaign *campaign) {
    json_t *counts = mf_counts_to_json(&campaign->replayed, 0);
    json_t *since = json_pack("{sI sI sO}", "cases", (json_int_t)campaign->replayed.cases, "passed",
                              (json_int_t)campaign->passed_again, "not_compared",
                              json_object_get(counts, "not_compared"));
    json_decref(counts);
    return since;
}

static json_t *results_to_json(const mf_campaign *campaign) {
    json_t *results = mf_counts_to_json(&campaign->counts, mf_campaign_seconds(campaign)),
           *ops = json_object(), *hits = json_object();
    for (int i = 0; i < campaign->settings.ops.count; i++)
        json_object_set_new(ops, campaign->settings.ops.items[i]->name,
                            op_to_json(campaign, campaign->settings.ops.items[i]));
    for (int i = 0; i < campaign->findings.count; i++)
        add_count(hits, campaign->findings.items[i]->id, campaign->findings.items[i]->hits);
    json_object_set_new(results, "unconfirmed", json_integer(campaign->unconfirmed));
    add_count(results, "seeds_not_run", campaign->settings.seeds.count - campaign->seeds_run);
    if (campaign->own_failure)
        json_object_set_new(results, "own_failure", mf_json_string(campaign->own_failure));
    if (campaign->settings.replays_passed)
        json_object_set_new(results, "since", since_to_json(campaign));
    if (json_object_size(campaign->settings.left_out) > 0)
        json_object_set(results, "left_out", campaign->settings.left_out);
    json_object_set_new(results, "ops", ops);
    json_object_set_new(results, "hits", hits);
    return results;
}

static bool save_lines(mf_folder *folder, const mf_campaign *campaign, mf_error *error) {
    if (json_object_size(campaign->lines) == 0)
        return true;
    const mf_pair *pair = &campaign->settings.judge.pair;
    mf_backend *side = pair->fake->list_statements ? pair->fake : pair->real;
    json_t *ran = mf_lines_that_ran(campaign), *records = side->list_statements(side, ran);
    if (!records)
        fprintf(stderr, "metafuzz: %s did not list its source, so line coverage is not saved\n",
                side->name);
    bool is_saved = !records || mf_lines_add_run(folder, records, error);
    json_decref(records);
    json_decref(ran);
    return is_saved;
}

bool mf_checkpoint_save(mf_checkpoint *checkpoint, mf_campaign *campaign, mf_error *error) {
    add_sample(checkpoint, campaign);
    checkpoint->last_save = checkpoint->last_sample;
    json_object_set_new(checkpoint->run, "results", results_to_json(campaign));
    json_object_set_new(checkpoint->run, "origin", mf_origin_to_json(checkpoint->origin));
    return mf_runs_save(checkpoint->folder, checkpoint->run, error) &&
           mf_save_corpus(checkpoint->folder, campaign->corpus_file, error) &&
           mf_save_passed(checkpoint->folder, campaign->passed, error) &&
           save_lines(checkpoint->folder, campaign, error);
}

void mf_checkpoint_tick(mf_checkpoint *checkpoint, mf_campaign *campaign) {
    double seconds = mf_campaign_seconds(campaign);
    if (seconds < checkpoint->last_sample) { // the clock starts again once the replays are done
        json_array_clear(json_object_get(checkpoint->run, "timeline"));
        checkpoint->last_sample = checkpoint->last_save = 0;
    }
    mf_error error; // if saving keeps failing, the last save says so
    if (seconds - checkpoint->last_save >=
        fmin(LONGEST_SAVE_GAP, FIRST_SAVE_SECONDS + 3 * checkpoint->last_save))
        (void)mf_checkpoint_save(checkpoint, campaign, &error);
    else if (seconds - checkpoint->last_sample >= checkpoint->sample_gap)
        add_sample(checkpoint, campaign);
}
