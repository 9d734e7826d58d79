// The `metafuzz` program: picks a subcommand and runs it.
#include <errno.h>
#include <limits.h>
#include <signal.h>

#include "cli/command.h"
#include "cli/given_code.h"
#include "cli/interrupts.h"
#include "core/base/printable.h"
#include "core/base/suggest.h"
#include "harness/targets/targets.h"
#include "include/metafuzz/run.h"

typedef struct {
    const char *name, *arguments, *summary;
    unsigned flags;
    int fewest_paths, most_paths;
    mf_exit (*run)(mf_invocation *cli);
} command;

enum {
    JUDGING_FLAGS = MF_FLAGS_PAIR | MF_FLAGS_JUDGE | MF_FLAGS_RUN | MF_FLAGS_PYTHON | MF_FLAGS_JSON,
    REGRESSION_FLAGS = MF_FLAGS_BEFORE | MF_FLAGS_GATE,
};

static const command commands[] = {
    {"fuzz", "", "Run a campaign: generate calls, compare the two sides, report minimal cases",
     JUDGING_FLAGS | REGRESSION_FLAGS | MF_FLAGS_SELECT | MF_FLAGS_COUNT | MF_FLAGS_CAMPAIGN |
         MF_FLAGS_OUT | MF_FLAGS_IMPACT,
     0, 0, mf_command_fuzz},
    {"repro", "PATH...", "Replay cases, FX graphs, findings, campaigns or baselines on both sides",
     JUDGING_FLAGS | REGRESSION_FLAGS | MF_FLAGS_SELECT | MF_FLAGS_KIND | MF_FLAGS_TRUST |
         MF_FLAGS_IMPACT,
     1, INT_MAX, mf_command_repro},
    {"shrink", "FILE", "Print the smallest case with the same finding",
     JUDGING_FLAGS | MF_FLAGS_OUTPUT | MF_FLAGS_TRUST, 1, 1, mf_command_shrink},
    {"baseline", "DIR", "Save a campaign's findings as known", MF_FLAGS_OUTPUT, 1, 1,
     mf_command_baseline},
    {"eval", "FILE", "Print what one backend answers",
     MF_FLAGS_BACKEND | MF_FLAGS_VALUES | MF_FLAGS_RUN | MF_FLAGS_PYTHON | MF_FLAGS_JSON, 1,
     INT_MAX, mf_command_eval},
    {"ops", "[GLOB...]", "List the ops, with their schemas and what each side supports",
     MF_FLAGS_SELECT | MF_FLAGS_PAIR | MF_FLAGS_PYTHON | MF_FLAGS_ALL | MF_FLAGS_JSON, 0, INT_MAX,
     mf_command_ops},
    {"record", "-- SCRIPT.py [ARGS]", "Run a Python program and save its op calls as seeds",
     MF_FLAGS_SELECT | MF_FLAGS_INTERPRETER | MF_FLAGS_OUTPUT, 1, INT_MAX, mf_command_record},
    {"promote", "FILE", "Print the case with every implicit cast made explicit",
     MF_FLAGS_BACKEND | MF_FLAGS_PYTHON | MF_FLAGS_OUTPUT, 1, INT_MAX, mf_command_promote},
    {"generate", "", "Print generated cases: one per op, or --cases in all",
     MF_FLAGS_SELECT | MF_FLAGS_COUNT | MF_FLAGS_PAIR | MF_FLAGS_PYTHON, 0, 0, mf_command_generate},
    {"merge", "DIR...", "Join campaigns into the folder of --out",
     MF_FLAGS_OUT | MF_FLAGS_GATE | MF_FLAGS_JSON, 1, INT_MAX, mf_command_merge},
    {"report", "DIR", "Write a campaign's reports: JSON, JUnit, SARIF, Markdown and HTML",
     MF_FLAGS_JSON | MF_FLAGS_IMPACT | MF_FLAGS_PYTHON | MF_FLAGS_TRUST, 1, 1, mf_command_report},
    {"coverage", "DIR", "Show the inputs and the lines that a campaign reached, and the holes",
     MF_FLAGS_SELECT | MF_FLAGS_MIN | MF_FLAGS_JSON, 1, 1, mf_command_coverage},
};

static void print_overview(FILE *out) {
    fputs("metafuzz finds op calls on which fake (meta) kernels and real kernels disagree.\n\n"
          "Usage: metafuzz COMMAND [FLAGS]\n\nCommands:\n",
          out);
    for (int i = 0; i < MF_COUNT(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'metafuzz COMMAND --help' lists a command's flags; 'metafuzz --version' prints the "
          "version.\n\n"
          "Exit codes: 0 no new error, or no regression; 1 at least one; 2 bad usage or input; 3 "
          "the run failed.\n",
          out);
}

static void print_help(const command *c) {
    printf("%s.\n\nUsage: metafuzz %s [FLAGS]%s%s\n\nFlags:\n", c->summary, c->name,
           *c->arguments ? " " : "", c->arguments);
    mf_options_print_help(stdout, c->flags);
}

static mf_exit run_command(mf_invocation *cli, const command *c, int argc, char **argv) {
    const mf_words *paths = &cli->options.paths;
    if (!mf_options_parse(&cli->arena, c->name, c->flags, argc, argv, &cli->options, &cli->error))
        return MF_EXIT_USAGE;
    if (cli->options.help) {
        print_help(c);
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
        print_overview(stdout);
        return MF_EXIT_OK;
    }
    mf_suggestion suggestion = {.typed = name};
    for (int i = 0; i < MF_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return run_command(cli, &commands[i], argc - 1, argv + 1);
        mf_suggestion_offer(&suggestion, commands[i].name);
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
        print_overview(stderr);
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
