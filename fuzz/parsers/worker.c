// Reads what a worker sends, and makes findings of it as a campaign would.
#include "core/case/storages.h"
#include "fuzz/parsers/parsers.h"
#include "harness/backend/answer_json.h"
#include "harness/backend/worker/op_list.h"
#include "harness/backend/worker/reply.h"
#include "harness/campaign/features.h"
#include "harness/targets/targets.h"
#include "harness/triage/detach.h"

static bool read_answer(mf_arena *arena, const mf_case *c, mf_bytes part, bool is_real,
                        mf_answer *answer) {
    mf_text line = {0};
    mf_text_add_bytes(&line, part.data, part.length);
    mf_remote_job job = {c, c->call_count, mf_storage_sizes(arena, c), answer};
    bool is_read = mf_remote_read_reply(arena, &line, &job, 1, is_real, NULL);
    mf_text_free(&line);
    if (is_read) {
        json_t *object = mf_answer_to_json(c, answer, true);
        mf_add_guard_to_json(object, c, answer);
        json_decref(object);
    }
    return is_read;
}

static void judge(mf_arena *arena, mf_verdict *verdict) {
    mf_backend fake = {.name = "torch-fake", .version = "", .can = mf_torch_fake_type.can},
               real = {.name = "torch-eager",
                       .version = "",
                       .can = mf_torch_eager_type.can,
                       .is_real = true};
    mf_judge checker = {.pair = {&fake, &real}};
    mf_compare(&checker.pair, arena, verdict);
    for (int call = 0; call < verdict->real->step_count; call++) {
        uint32_t features[MF_MAX_FEATURES];
        mf_call_features(verdict->c, verdict->real, call, features);
        mf_extract_call(arena, verdict->c, verdict->real, call);
    }
    mf_answer_clone(arena, verdict->c, verdict->real);
    for (int i = 0; i < verdict->mismatch_count; i++) {
        const mf_mismatch *mismatch = &verdict->mismatches[i];
        mf_finding_free(mf_finding_new(&checker, verdict, mismatch,
                                       mf_traits_of(verdict->c, verdict->real, mismatch->call)));
    }
}

// The worker is sent only calls that fit their schemas.
static bool is_sent_whole(const mf_case *c) {
    for (int i = 0; i < c->call_count; i++) {
        if (c->calls[i].misfit)
            return false;
    }
    return c->call_count > 0;
}

bool mf_check_replies(mf_bytes input) {
    mf_arena arena = {0};
    mf_answer real, fake;
    mf_bytes text = mf_take_part(&input);
    const mf_case *c = mf_case_parse(&arena, mf_builtin_catalogue(), text.data, text.length);
    bool is_read = c && is_sent_whole(c) &&
                   read_answer(&arena, c, mf_take_part(&input), true, &real) &&
                   read_answer(&arena, c, input, false, &fake);
    if (is_read)
        judge(&arena, &(mf_verdict){.c = c, .real = &real, .fake = &fake});
    mf_arena_free(&arena);
    return is_read;
}

bool mf_check_op_list(mf_bytes input) {
    mf_arena arena = {0};
    mf_text line = {0};
    mf_error error = {""};
    mf_remote_op_list ops;
    mf_text_add_bytes(&line, input.data, input.length);
    mf_catalogue *catalogue = mf_scratch_catalogue();
    bool is_read = mf_remote_read_op_list(&arena, &line, &(mf_remote_command){.title = "worker"},
                                          catalogue, &ops, &error);
    mf_insist(is_read ? ops.usable_count >= catalogue->count : *error.message != '\0',
              "the list covers the catalogue, or is refused with a cause", mf_text_string(&line));
    mf_text_free(&line);
    mf_arena_free(&arena);
    return is_read;
}
