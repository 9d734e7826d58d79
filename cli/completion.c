// `metafuzz completion`: prints a script that completes commands, flags and their values.
#include "cli/commands.h"
#include "harness/backend/registry.h"

// The words that a value can be, by its placeholder. It is "" for a value with no fixed words.
static const char *choices_for(mf_arena *arena, const char *placeholder) {
    mf_text words = {.arena = arena};
    if (strcmp(placeholder, "ENGINE") == 0)
        return "builtin libfuzzer afl";
    if (strcmp(placeholder, "WHAT") == 0)
        return "new regression";
    if (strcmp(placeholder, "DEVICE") == 0)
        return "cpu cuda";
    if (strcmp(placeholder, "SHELL") == 0)
        return "bash zsh fish";
    for (int kind = 0; strcmp(placeholder, "KIND,...") == 0 && kind < MF_KIND_COUNT; kind++)
        mf_text_printf(&words, "%s%s", kind ? " " : "", mf_kind_name((mf_kind)kind));
    const mf_backend_type *type;
    for (int i = 0; strcmp(placeholder, "BACKEND") == 0 && (type = mf_registered_backend(i)); i++) {
        if (!type->has_name)
            mf_text_printf(&words, "%s%s", words.length ? " " : "", type->name);
    }
    return mf_text_string(&words);
}

static bool takes_path(const char *placeholder) {
    return strstr(placeholder, "PATH") || strstr(placeholder, "FILE") ||
           strstr(placeholder, "DIR") || strstr(placeholder, "MODULE") ||
           strstr(placeholder, "BACKEND") || strstr(placeholder, "SCRIPT");
}

static void print_bash_offer(mf_arena *arena, const char *pattern, const char *placeholder) {
    printf("    %s) words='%s' paths=%s ;;\n", pattern, choices_for(arena, placeholder),
           takes_path(placeholder) ? "yes" : "no");
}

// zsh runs the same function, through bashcompinit.
static void print_bash(mf_arena *arena) {
    puts("_metafuzz() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words "
         "paths=no\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in");
    printf("    1:*) words='");
    for (const mf_command *c = mf_commands; c->name; c++)
        printf("%s ", c->name);
    puts("--help --version' ;;");
    for (const mf_flag *f = mf_flags; f->name; f++) {
        if (f->placeholder)
            print_bash_offer(arena, mf_arena_printf(arena, "*:*:%s:*", f->name), f->placeholder);
    }
    for (const mf_command *c = mf_commands; c->name; c++) {
        printf("    *:%s:*:%s) words='", c->name, *c->arguments ? "-*" : "*");
        for (const mf_flag *f = mf_flags; f->name; f++) {
            if (f->groups & c->flags)
                printf("%s ", f->name);
        }
        puts("' ;;");
        if (*c->arguments)
            print_bash_offer(arena, mf_arena_printf(arena, "*:%s:*", c->name), c->arguments);
    }
    // With nothing to offer, the shell completes a path, unless that has been turned off.
    puts("    esac\n"
         "    local IFS=$' \\n' earlier=${word%\"${word##*,}\"}\n"
         "    COMPREPLY=($(compgen -P \"$earlier\" -W \"$words\" -- \"${word##*,}\"))\n"
         "    [[ $paths == yes ]] || compopt +o default 2>/dev/null\n"
         "    return 0\n"
         "}\n"
         "complete -o default -F _metafuzz metafuzz");
}

static void print_fish_description(const char *text) {
    fputs(" -d '", stdout);
    for (; *text && !mf_starts_with(text, ". "); text++)
        printf("%s%c", *text == '\'' || *text == '\\' ? "\\" : "", *text);
    puts("'");
}

static void print_fish(mf_arena *arena) {
    puts("complete -c metafuzz -f");
    for (const mf_command *c = mf_commands; c->name; c++) {
        printf("complete -c metafuzz -n __fish_use_subcommand -a %s", c->name);
        print_fish_description(c->summary);
        const char *start = mf_arena_printf(
            arena, "complete -c metafuzz -n '__fish_seen_subcommand_from %s'", c->name);
        printf("%s %s -a '%s'\n", start, takes_path(c->arguments) ? "-F" : "-f",
               choices_for(arena, c->arguments));
        for (const mf_flag *f = mf_flags; f->name; f++) {
            if (!(f->groups & c->flags))
                continue;
            printf("%s %s %s", start, f->name[1] == '-' ? "-l" : "-s",
                   f->name + strspn(f->name, "-"));
            if (f->placeholder)
                printf(" -r %s -a '%s'", takes_path(f->placeholder) ? "-F" : "-f",
                       choices_for(arena, f->placeholder));
            print_fish_description(f->help);
        }
    }
}

mf_exit mf_command_completion(mf_invocation *cli) {
    const char *shell = cli->options.paths.items[0];
    if (strcmp(shell, "fish") == 0) {
        print_fish(&cli->arena);
        return MF_EXIT_OK;
    }
    if (strcmp(shell, "zsh") == 0)
        puts("autoload -U +X compinit bashcompinit\n(($+functions[compdef])) || "
             "compinit\nbashcompinit");
    else if (strcmp(shell, "bash") != 0)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "there is no completion for '%s'. Choose bash, zsh or fish.", shell);
    print_bash(&cli->arena);
    return MF_EXIT_OK;
}
