// `metafuzz eval`: prints what one backend answers.
#include "cli/backends.h"
#include "cli/commands.h"
#include "harness/backend/answer_json.h"
#include "harness/store/case_stream.h"
#include "reports/answer_text.h"

enum { BATCH = 128 };

static void print_answer(const mf_options *options, const mf_case *c, const mf_answer *answer,
                         bool has_data) {
    json_t *object = mf_answer_to_json(c, answer, options->values);
    if (options->symbolic && !has_data)
        mf_add_guard_to_json(object, c, answer);
    if (options->json) {
        mf_json_print(object);
        return;
    }
    mf_text text = {0};
    mf_answer_print(&text, object);
    fputs(mf_text_string(&text), stdout);
    mf_text_free(&text);
    json_decref(object);
}

typedef struct {
    mf_invocation *cli;
    mf_backend *backend;
    bool has_answered, has_told_of_move;
} evaluator;

static mf_exit answer_cases(evaluator *e, const mf_case_list *cases) {
    const mf_options *options = &e->cli->options;
    e->has_answered |= cases->count > 0;
    if (e->backend->is_real && !e->has_told_of_move)
        e->has_told_of_move = mf_tell_if_moved(cases);
    mf_run_options run = {.values = options->values,
                          .symbolic = options->symbolic,
                          .timeout_ms = mf_timeout_ms(options, false)};
    for (int first = 0; first < cases->count; first += BATCH) {
        const mf_case *const *batch = (const mf_case *const *)cases->items + first;
        int count = (int)mf_min(BATCH, cases->count - first);
        mf_answer answers[BATCH];
        if (!e->backend->run(e->backend, batch, count, &run, answers, &e->cli->error))
            return MF_EXIT_FAILED;
        for (int i = 0; i < count; i++)
            print_answer(options, batch[i], &answers[i], e->backend->is_real);
    }
    return MF_EXIT_OK;
}

// A program that waits for an answer gets one even for a malformed case.
static void report_malformed(const mf_options *options, const mf_error *error) {
    if (options->json)
        mf_json_print(json_pack("{sn ss so}", "case", "status", "malformed", "message",
                                mf_json_string(error->message)));
    fflush(stdout);
    fprintf(stderr, "metafuzz: %s\n", error->message);
}

// Answers all that is complete before each wait for more, so a whole file still goes in batches.
static mf_exit answer_stream(evaluator *e, mf_case_stream *stream, mf_arena *arena) {
    int malformed = 0;
    for (mf_stream_status status = MF_STREAM_EMPTY; !ferror(stdout);) {
        if (status == MF_STREAM_EMPTY && stream->has_ended)
            break;
        if (status == MF_STREAM_EMPTY && !mf_case_stream_read(stream, &e->cli->error))
            return MF_EXIT_USAGE;
        mf_case_list cases = {0};
        mf_error error;
        do
            status = mf_case_stream_next(stream, arena, e->cli->catalogue, &cases, &error);
        while (status == MF_STREAM_PARSED);
        MF_OR_EXIT(answer_cases(e, &cases));
        if (status == MF_STREAM_MALFORMED) {
            report_malformed(&e->cli->options, &error);
            malformed++;
        }
        fflush(stdout);
        mf_arena_reset(arena);
    }
    if (malformed > 0)
        return mf_give_up(e->cli, MF_EXIT_USAGE, "malformed cases in standard input: %d",
                          malformed);
    return e->has_answered ? MF_EXIT_OK
                           : mf_give_up(e->cli, MF_EXIT_USAGE, "standard input holds no case");
}

mf_exit mf_command_eval(mf_invocation *cli) {
    const mf_options *options = &cli->options;
    evaluator e = {cli};
    MF_OR_EXIT(mf_open_backend(cli, options->backend ? options->backend : "meta", &e.backend));
    e.backend = mf_guarded(cli, e.backend);
    if (options->symbolic && !mf_takes_symbolic_sizes(e.backend))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--symbolic needs a fake backend, and %s is a real one", e.backend->name);
    if (options->paths.count == 1 && strcmp(options->paths.items[0], "-") == 0) {
        mf_case_stream stream = {0};
        mf_arena arena = {0};
        mf_exit status = answer_stream(&e, &stream, &arena);
        mf_arena_free(&arena);
        mf_text_free(&stream.text);
        return status;
    }
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_read_cases(cli, &options->paths, &cases));
    return answer_cases(&e, &cases);
}
