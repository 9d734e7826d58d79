#include "harness/campaign/line_feedback.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/check/intended_use.h"
#include "harness/triage/detach.h"

typedef struct {
    const mf_case *c;
    json_t *lines;
} report;

typedef struct {
    mf_line_sink sink; // first, so that a pointer to it casts to this struct
    report *items;
    int count, capacity;
} collector;

static void collect(mf_line_sink *sink, const mf_case *c, json_t *lines) {
    *MF_PUSH((collector *)sink) = (report){c, json_incref(lines)};
}

// The text is a line of JSON, and then the case's last call if that is worth building on.
static void send_report(mf_worker *worker, mf_arena *arena, json_t *lines,
                        const mf_verdict *verdict) {
    mf_event event = {.kind = MF_EVENT_LINES};
    mf_text_clear(&worker->printed);
    mf_json_dump(&worker->printed, lines, false);
    mf_text_add_char(&worker->printed, '\n');
    const mf_answer *real = verdict ? mf_answer_within_contract(arena, verdict) : NULL;
    int last = real ? real->step_count - 1 : -1;
    if (last >= 0 && last == verdict->c->call_count - 1 && !verdict->c->calls[last].misfit &&
        real->steps[last].status <= MF_INVALID_CONTENTS) {
        const mf_case *alone = mf_extract_call(arena, verdict->c, real, last);
        if (alone) {
            event.op = alone->calls[0].op;
            event.novelty.is_accepted = real->steps[last].status == MF_OK;
            mf_case_print(&worker->printed, alone);
        }
    }
    mf_send_event(worker, &event, worker->printed.data);
}

bool mf_judge_watching_lines(mf_worker *worker, const mf_judge *judge, mf_arena *arena,
                             const mf_case *const *cases, int count, mf_verdict *verdicts,
                             bool may_keep) {
    if (!judge->pair.real->list_statements && !judge->pair.fake->list_statements)
        return mf_judge_cases(judge, arena, cases, count, verdicts, &worker->error);
    collector reports = {{collect, worker->settings->has_only_custom_ops}};
    mf_judge watching = *judge;
    watching.lines = &reports.sink;
    bool ok = mf_judge_cases(&watching, arena, cases, count, verdicts, &worker->error);
    for (int r = 0; r < reports.count; r++) {
        const mf_verdict *verdict = NULL;
        for (int i = 0; ok && may_keep && i < count; i++)
            verdict = cases[i] == reports.items[r].c ? mf_as_judged(&verdicts[i]) : verdict;
        send_report(worker, arena, reports.items[r].lines, verdict);
        json_decref(reports.items[r].lines);
    }
    free(reports.items);
    return ok;
}

// `campaign->lines` has an object for each path, whose keys are the lines.
const char *mf_apply_lines(mf_campaign *campaign, const mf_event *event, const char *text,
                           mf_event *novelty) {
    const char *call = strchr(text, '\n') + 1, *path;
    json_t *lines = json_loadb(text, (size_t)(call - text), 0, NULL), *numbers;
    *novelty = *event;
    json_object_foreach(lines, path, numbers) {
        if (!json_object_get(campaign->lines, path))
            json_object_set_new(campaign->lines, path, json_object());
        json_t *known = json_object_get(campaign->lines, path);
        for (size_t i = 0; i < json_array_size(numbers); i++) {
            json_t *number = json_array_get(numbers, i);
            char key[24];
            snprintf(key, sizeof key, "%lld", (long long)json_integer_value(number));
            if (json_object_get(known, key))
                continue;
            json_object_set(known, key, number);
            // Only the file's name is hashed, so that corpora from different machines can be
            // merged.
            const char *slash = strrchr(path, '/');
            uint32_t feature =
                mf_feature_of(mf_hash_string(mf_hash_string(0, slash ? slash : path), key));
            // The smallest feature is kept, since the order of the paths depends on what the
            // backend's process reported before.
            if (novelty->novelty.feature_count == 0 || feature < novelty->novelty.features[0])
                novelty->novelty.features[0] = feature;
            novelty->novelty.feature_count = 1;
        }
    }
    json_decref(lines);
    return novelty->novelty.feature_count > 0 && *call ? call : NULL;
}

json_t *mf_lines_that_ran(const mf_campaign *campaign) {
    const char *path, *key;
    json_t *all = json_object(), *known, *number;
    json_object_foreach(campaign->lines, path, known) {
        json_t *numbers = json_array();
        json_object_foreach(known, key, number) {
            json_array_append(numbers, number);
        }
        json_object_set_new(all, path, numbers);
    }
    return all;
}
