#include "cli/help.h"

// A command with fewer flags than this lists them without headings.
enum { FEWEST_GROUPED_FLAGS = 10, HELP_COLUMN = 26, LINE_WIDTH = 100 };

const char mf_description[] =
    "metafuzz finds op calls on which fake (meta) kernels and real kernels disagree about a "
    "result's shape, strides, dtype or aliasing, and reports each as a minimal case.";

const char *const mf_exit_meanings[] = {
    [MF_EXIT_OK] =
        "There is no new error. With --since or an earlier build, there is no regression.",
    [MF_EXIT_FINDINGS] = "There is at least one, or the coverage is below its minimum.",
    [MF_EXIT_USAGE] = "The command line or an input file is wrong.",
    [MF_EXIT_FAILED] = "The run could not do its job, as when no call was compared.",
};

// The cursor is at `column`, which is also where later lines start.
static void print_wrapped(FILE *out, int column, const char *text) {
    for (int end = column; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (end > column && end + 1 + length > LINE_WIDTH) {
            fprintf(out, "\n%*s", column, "");
            end = column;
        }
        end += fprintf(out, "%s%.*s", end > column ? " " : "", length, text);
        text += length;
    }
    fputc('\n', out);
}

void mf_print_overview(FILE *out) {
    print_wrapped(out, 0, mf_description);
    fputs("\nUsage: metafuzz COMMAND [FLAGS]\n\nCommands:\n", out);
    for (const mf_command *c = mf_commands; c->name; c++)
        fprintf(out, "  %-11s %s\n", c->name, c->summary);
    fputs("\n'metafuzz COMMAND --help' shows a command's flags and examples.\n"
          "'metafuzz --version' prints the version.\n\nExit codes:\n",
          out);
    for (int code = 0; code < MF_COUNT(mf_exit_meanings); code++)
        fprintf(out, "  %d  %s\n", code, mf_exit_meanings[code]);
}

static void print_flags(unsigned groups) {
    int count = 0;
    for (const mf_flag *f = mf_flags; f->name; f++)
        count += (f->groups & groups) != 0;
    const char *heading = NULL;
    for (const mf_flag *f = mf_flags; f->name; f++) {
        if (!(f->groups & groups))
            continue;
        const char *own = count < FEWEST_GROUPED_FLAGS ? "Flags" : mf_flag_topics[f->topic];
        if (!heading || strcmp(heading, own) != 0)
            printf("\n%s:\n", own);
        heading = own;
        int width = printf("  %s %s", f->name, f->placeholder ? f->placeholder : "");
        printf("%*s", HELP_COLUMN - width, "");
        print_wrapped(stdout, HELP_COLUMN, f->help);
    }
}

void mf_print_help(const mf_command *command) {
    printf("%s.\n\nUsage: metafuzz %s [FLAGS]%s%s\n", command->summary, command->name,
           *command->arguments ? " " : "", command->arguments);
    print_flags(command->flags);
    printf("\nExample%s:\n", command->examples[1].purpose ? "s" : "");
    for (const mf_example *e = command->examples; e->purpose; e++)
        printf("  # %s.\n  metafuzz %s %s\n", e->purpose, command->name, e->arguments);
}
