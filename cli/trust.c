#include "cli/trust.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "cli/given_code.h"
#include "core/base/files.h"
#include "core/base/printable.h"
#include "harness/backend/registry.h"

enum { ANSWER_TIMEOUT_MS = 60000 };

typedef struct {
    mf_invocation *cli;
    const char *file;
    mf_words given, remembered; // keys, of this command line and of earlier ones
    bool has_unknown_code;
} review;

static const char *const nouns[] = {[MF_CODE_PYTHON] = "the interpreter",
                                    [MF_CODE_IMPORT] = "the import",
                                    [MF_CODE_PLUGIN] = "the plugin"};

static bool is_among(review *r, const mf_words *keys, mf_code_kind kind, const char *name) {
    const char *key = mf_code_key(&r->cli->arena, kind, name);
    return key && mf_words_contain(keys, key);
}

// Announces the code, and returns false if --no-trust leaves it out.
static bool admit(review *r, mf_code_kind kind, const char *name) {
    bool is_given = is_among(r, &r->given, kind, name);
    if (r->cli->options.no_trust && !is_given) {
        mf_print_line(stderr, "%s names %s %s, which --no-trust leaves out.", r->file, nouns[kind],
                      name);
        return false;
    }
    bool is_known = is_given || is_among(r, &r->remembered, kind, name);
    mf_print_line(stderr, "%s names code to run: %s %s%s", r->file, nouns[kind], name,
                  is_known ? " (you have given it before)" : "");
    r->has_unknown_code |= !is_known;
    return true;
}

static mf_exit admit_backend(review *r, const char *name, const char *flags) {
    if (!mf_backend_type_of(name)->is_named_by_path || admit(r, MF_CODE_PLUGIN, name))
        return MF_EXIT_OK;
    return mf_give_up(r->cli, MF_EXIT_USAGE,
                      "%s cannot be replayed without a plugin that was not given. Name that "
                      "plugin, or another backend, with %s.",
                      r->file, flags);
}

static mf_exit adopt_backends(review *r, const mf_origin *recorded) {
    mf_options *o = &r->cli->options;
    if (mf_names_torch_pair(o))
        return MF_EXIT_OK;
    bool is_one_backend = !o->fake && !o->real && strcmp(recorded->fake, recorded->real) == 0;
    if (!o->fake)
        MF_OR_EXIT(
            admit_backend(r, recorded->fake, is_one_backend ? "--fake and --real" : "--fake"));
    if (!o->real && !is_one_backend)
        MF_OR_EXIT(admit_backend(r, recorded->real, "--real"));
    o->fake = o->fake ? o->fake : recorded->fake;
    o->real = o->real ? o->real : recorded->real;
    return MF_EXIT_OK;
}

// The earlier build counts, since it takes from the current one what it is not given.
static bool runs_python(const mf_options *o) {
    const char *backends[] = {o->fake, o->real, o->before.fake, o->before.real};
    for (int i = 0; i < MF_COUNT(backends); i++) {
        if (backends[i] && mf_backend_type_of(backends[i])->can.runs_python)
            return true;
    }
    return mf_names_torch_pair(o);
}

static void adopt_python(review *r, const mf_origin *recorded) {
    mf_options *o = &r->cli->options;
    if (!o->python && !getenv("METAFUZZ_PYTHON") && recorded->python &&
        mf_file_exists(recorded->python) && admit(r, MF_CODE_PYTHON, recorded->python))
        o->python = recorded->python;
    for (int i = 0; !mf_option_given(o, "--import") && i < recorded->import_count; i++) {
        if (admit(r, MF_CODE_IMPORT, recorded->imports[i]))
            mf_words_add(&r->cli->arena, &o->imports, recorded->imports[i]);
    }
}

// Returns false at the end of input, or if nobody answers in time.
static bool read_answer(int terminal, char *answer, size_t size) {
    // A job that is moved to the background then fails to read, where it would have been stopped.
    struct sigaction saved;
    sigaction(SIGTTIN, &(struct sigaction){.sa_handler = SIG_IGN}, &saved);
    ssize_t length = poll(&(struct pollfd){terminal, POLLIN}, 1, ANSWER_TIMEOUT_MS) > 0
                         ? read(terminal, answer, size - 1)
                         : 0;
    sigaction(SIGTTIN, &saved, NULL);
    answer[mf_max(0, length)] = '\0';
    answer[strcspn(answer, "\r\n")] = '\0';
    return length > 0;
}

// Returns why the code must not run, or NULL if it may. Standard input may hold a case, so the
// answer comes from the terminal itself.
static const char *ask(void) {
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC | O_NONBLOCK);
    const char *refusal = "this job cannot ask on the terminal";
    if (terminal < 0)
        return refusal;
    if (tcgetpgrp(terminal) == getpgrp()) {
        char answer[256];
        dprintf(terminal, "This code can do all that you can. Run it? [y/N] ");
        if (read_answer(terminal, answer, sizeof answer)) {
            bool is_yes = strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0;
            refusal = is_yes ? NULL : "the answer was no";
        } else {
            dprintf(terminal, "\n");
            refusal = "there was no answer";
        }
    }
    close(terminal);
    return refusal;
}

mf_exit mf_adopt_recorded_code(mf_invocation *cli, const mf_origin *recorded, const char *file) {
    review r = {cli, file, mf_given_code(&cli->arena, &cli->options),
                mf_remembered_code(&cli->arena)};
    MF_OR_EXIT(adopt_backends(&r, recorded));
    if (runs_python(&cli->options))
        adopt_python(&r, recorded);
    bool must_ask = r.has_unknown_code && !cli->options.trust && isatty(STDERR_FILENO);
    const char *refusal = must_ask ? ask() : NULL;
    if (refusal)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "the code that %s names was not run, since %s. Pass --trust to run it, "
                          "or --no-trust to replay with only what the command line gives.",
                          file, refusal);
    return MF_EXIT_OK;
}
