// `metafuzz eval`: prints what one backend answers.
#include "cli/command.h"
#include "harness/backend/answer_json.h"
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

mf_exit mf_command_eval(mf_invocation *cli) {
    const mf_options *options = &cli->options;
    mf_backend *backend;
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_open_backend(cli, options->backend ? options->backend : "meta", &backend));
    backend = mf_guarded(cli, backend);
    MF_OR_EXIT(mf_read_cases(cli, &options->paths, &cases));
    if (options->symbolic && !mf_takes_symbolic_sizes(backend))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--symbolic needs a fake backend, and %s is a real one", backend->name);
    if (backend->is_real)
        mf_tell_if_moved(&cases);
    mf_run_options run = {.values = options->values,
                          .symbolic = options->symbolic,
                          .timeout_ms = mf_timeout_ms(options, false)};
    for (int first = 0; first < cases.count; first += BATCH) {
        const mf_case *const *batch = (const mf_case *const *)cases.items + first;
        int count = (int)mf_min(BATCH, cases.count - first);
        mf_answer answers[BATCH];
        if (!backend->run(backend, batch, count, &run, answers, &cli->error))
            return MF_EXIT_FAILED;
        for (int i = 0; i < count; i++)
            print_answer(options, batch[i], &answers[i], backend->is_real);
    }
    return MF_EXIT_OK;
}
