// `metafuzz manual`: prints the manual page, with the macros of man(7).
#include "cli/help.h"

static const struct {
    const char *name, *meaning;
} variables[] = {
    {"METAFUZZ_PYTHON", "The Python that has PyTorch, unless --python is given."},
    {"METAFUZZ_START_TIMEOUT",
     "The seconds that PyTorch and your imports may take to load. The default is 600."},
    {"NO_COLOR", "If it is not empty, summaries have no colour."},
    {"XDG_STATE_HOME",
     "The folder of metafuzz/trusted, which lists the code that you have given on command lines."},
};

// Prints one line of text. Left as they are, a hyphen and a quote would be typeset as other
// characters than a shell takes, and a dot at the start would begin a request.
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\'' || *text == '\\')
            fputs(*text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : "\\e", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
    fputs(".TP\n.B\n", stdout);
    print_text(term);
    print_text(meaning);
}

static void print_command(mf_arena *arena, const mf_command *c) {
    printf(".SS %s\n.B\n", c->name);
    print_text(mf_arena_printf(arena, "metafuzz %s [FLAGS] %s", c->name, c->arguments));
    puts(".PP");
    print_text(mf_arena_printf(arena, "%s.", c->summary));
    for (const mf_example *e = c->examples; e->purpose; e++) {
        puts(".PP");
        print_text(mf_arena_printf(arena, "%s:", e->purpose));
        puts(".RS\n.EX");
        print_text(mf_arena_printf(arena, "metafuzz %s %s", c->name, e->arguments));
        puts(".EE\n.RE");
    }
}

static void print_flag(mf_arena *arena, const mf_flag *f) {
    print_item(mf_arena_printf(arena, "%s %s", f->name, f->placeholder ? f->placeholder : ""),
               f->help);
    mf_text takers = {.arena = arena};
    for (const mf_command *c = mf_commands; c->name; c++) {
        if (c->flags & f->groups)
            mf_text_printf(&takers, "%s%s", takers.length ? ", " : "", c->name);
    }
    printf(".br\nCommands: %s.\n", mf_text_string(&takers));
}

mf_exit mf_command_manual(mf_invocation *cli) {
    puts(".TH METAFUZZ 1 \"\" \"metafuzz " MF_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nmetafuzz \\- a differential fuzzer for tensor metadata\n"
         ".SH SYNOPSIS\n.B metafuzz\n.I COMMAND\n.RI [ FLAGS ]\n.SH DESCRIPTION");
    print_text(mf_description);
    puts(".SH COMMANDS");
    for (const mf_command *c = mf_commands; c->name; c++)
        print_command(&cli->arena, c);
    puts(".SH OPTIONS");
    for (const mf_flag *f = mf_flags; f->name; f++) {
        if (f == mf_flags || f->topic != f[-1].topic)
            printf(".SS %s\n", mf_flag_topics[f->topic]);
        print_flag(&cli->arena, f);
    }
    puts(".SH EXIT STATUS");
    for (int code = 0; code < MF_COUNT(mf_exit_meanings); code++)
        print_item(mf_arena_printf(&cli->arena, "%d", code), mf_exit_meanings[code]);
    puts(".SH ENVIRONMENT");
    for (int i = 0; i < MF_COUNT(variables); i++)
        print_item(variables[i].name, variables[i].meaning);
    return MF_EXIT_OK;
}
