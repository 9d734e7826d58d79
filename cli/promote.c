// `metafuzz promote`: prints cases with every implicit cast made explicit.
#include "harness/check/promote/promote.h"
#include "cli/backends.h"
#include "cli/commands.h"
#include "core/base/printable.h"

enum { BATCH = 128 };

static void warn_of_refusal(const mf_backend *backend, const mf_case *c, const mf_answer *answer) {
    if (mf_answer_is_ok(answer, c))
        return;
    const mf_step *step = &answer->steps[answer->step_count - 1];
    mf_print_line(stderr, "metafuzz: %s:%d: left as it is from here on, since %s answers %s: %s",
                  c->file, c->calls[answer->step_count - 1].line, backend->name,
                  mf_status_name(step->status), step->message ? step->message : "no reason given");
}

mf_exit mf_command_promote(mf_invocation *cli) {
    const mf_options *options = &cli->options;
    mf_backend *backend;
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_open_backend(cli, options->backend ? options->backend : "meta", &backend));
    MF_OR_EXIT(mf_read_cases(cli, &options->paths, &cases));
    backend = mf_guarded(cli, backend);
    const mf_promoter *promoter = mf_promoter_new(&cli->arena, cli->catalogue);
    mf_run_options run = {.timeout_ms = mf_timeout_ms(options, false)};
    mf_text text = {0};
    mf_exit code = MF_EXIT_OK;
    for (int first = 0; code == MF_EXIT_OK && first < cases.count; first += BATCH) {
        const mf_case *const *batch = (const mf_case *const *)cases.items + first;
        int count = (int)mf_min(BATCH, cases.count - first);
        mf_answer answers[BATCH];
        if (!backend->run(backend, batch, count, &run, answers, &cli->error))
            code = MF_EXIT_FAILED;
        for (int i = 0; code == MF_EXIT_OK && i < count; i++) {
            warn_of_refusal(backend, batch[i], &answers[i]);
            mf_text_add(&text, text.length > 0 ? "\n" : "");
            mf_case_print(&text, mf_promote(promoter, &cli->arena, batch[i], &answers[i]).c);
        }
    }
    if (code == MF_EXIT_OK)
        code = mf_write_output(cli, &text);
    mf_text_free(&text);
    return code;
}
