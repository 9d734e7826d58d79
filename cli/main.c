// The `metafuzz` program: picks a command and runs it.
#include <errno.h>
#include <signal.h>

#include "cli/backends.h"
#include "cli/given_code.h"
#include "cli/help.h"
#include "cli/interrupts.h"
#include "core/base/printable.h"
#include "core/base/suggest.h"
#include "harness/targets/targets.h"
#include "include/metafuzz/run.h"

static mf_exit run_command(mf_invocation *cli, const mf_command *c, int argc, char **argv) {
    const mf_words *paths = &cli->options.paths;
    if (!mf_options_parse(&cli->arena, c->name, c->flags, argc, argv, &cli->options, &cli->error))
        return MF_EXIT_USAGE;
    if (cli->options.help) {
        mf_print_help(c);
        return MF_EXIT_OK;
    }
    if (paths->count < c->fewest_paths)
        return mf_give_up(cli, MF_EXIT_USAGE, "%s needs an argument: metafuzz %s %s", c->name,
                          c->name, c->arguments);
    if (paths->count > c->most_paths)
        return mf_give_up(cli, MF_EXIT_USAGE, "unexpected argument '%s'. See 'metafuzz %s --help'.",
                          paths->items[c->most_paths], c->name);
    if (cli->options.trust && cli->options.no_trust)
        return mf_give_up(cli, MF_EXIT_USAGE, "give only one of --trust and --no-trust");
    // This comes before a replayed file adds to the options.
    mf_words given = mf_given_code(&cli->arena, &cli->options);
    mf_remember_code(&cli->arena, &given);
    cli->catalogue = mf_catalogue_new();
    mf_exit code = c->run(cli);
    mf_close_backends(cli);
    mf_baseline_free(&cli->baseline);
    mf_catalogue_free(cli->catalogue);
    return code;
}

static mf_exit dispatch(mf_invocation *cli, int argc, char **argv) {
    const char *name = argv[0];
    if (strcmp(name, "--version") == 0) {
        puts("metafuzz " MF_VERSION);
        return MF_EXIT_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        if (argc > 1)
            return dispatch(cli, 2, (char *[]){argv[1], "--help"});
        mf_print_overview(stdout);
        return MF_EXIT_OK;
    }
    mf_suggestion suggestion = {.typed = name};
    for (const mf_command *c = mf_commands; c->name; c++) {
        if (strcmp(name, c->name) == 0)
            return run_command(cli, c, argc - 1, argv + 1);
        mf_suggestion_offer(&suggestion, c->name);
    }
    mf_suggestion_offer(&suggestion, "--help");
    mf_suggestion_offer(&suggestion, "--version");
    if (suggestion.best)
        return mf_give_up(cli, MF_EXIT_USAGE, "there is no command '%s'. Did you mean '%s'?", name,
                          suggestion.best);
    return mf_give_up(cli, MF_EXIT_USAGE, "there is no command '%s'. See 'metafuzz --help'.", name);
}

// A newline in a file's name looks like one of the message's own. If any later line starts at the
// margin, all of them are indented, so that none can pass for another message.
static void print_error(const char *message) {
    const char *indent = "";
    for (const char *end = message; (end = strchr(end, '\n')); end++)
        indent = end[1] == ' ' ? indent : "  ";
    for (const char *line = message, *lead = "metafuzz: "; *line; lead = indent) {
        size_t length = strcspn(line, "\n");
        mf_print_line(stderr, "%s%.*s", lead, (int)length, line);
        line += length + (line[length] == '\n');
    }
}

int metafuzz_main(int argc, char **argv) {
    if (argc < 2) {
        mf_print_overview(stderr);
        return MF_EXIT_USAGE;
    }
    struct sigaction earlier; // a file size limit must be an error, like a full disk
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &earlier);
    mf_register_targets();
    mf_invocation cli = {0};
    mf_exit code = dispatch(&cli, argc - 1, argv + 1);
    errno = EIO; // for a failure whose own cause is long gone
    if (fflush(stdout) != 0 || ferror(stdout))
        code = mf_give_up(&cli, MF_EXIT_FAILED, "cannot write to standard output: %s",
                          strerror(errno));
    if (code >= MF_EXIT_USAGE)
        print_error(cli.error.message);
    mf_arena_free(&cli.arena);
    mf_release_interrupts();
    sigaction(SIGXFSZ, &earlier, NULL);
    return (int)code;
}

int main(int argc, char **argv) {
    return metafuzz_main(argc, argv);
}
