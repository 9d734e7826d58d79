#include "reports/command_text.h"

#include "core/base/printable.h"
#include "harness/backend/registry.h"
#include "harness/store/folder.h"

// The shell's $'...' form spells any bytes in ASCII, so the command still works when it is pasted.
static void add_escaped_shell_word(mf_text *text, const char *word) {
    mf_text_add(text, "$'");
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '\'' || *c == '\\')
            mf_text_printf(text, "\\%03o", *c);
        else
            mf_text_add_char(text, (char)*c);
    }
    mf_text_add_char(text, '\'');
}

static void add_shell_word(mf_text *text, const char *word) {
    if (!mf_is_printable(word)) {
        add_escaped_shell_word(text, word);
        return;
    }
    if (*word &&
        word[strspn(word,
                    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+:,@")] ==
            '\0') {
        mf_text_add(text, word);
        return;
    }
    mf_text_add_char(text, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            mf_text_add(text, "'\\''");
        else
            mf_text_add_char(text, *word);
    }
    mf_text_add_char(text, '\'');
}

static void add_flag(mf_text *text, const char *flag, const char *value) {
    mf_text_printf(text, " %s ", flag);
    add_shell_word(text, value);
}

static void add_command_for_file(mf_text *text, const char *program, const mf_origin *origin,
                                 const char *path) {
    add_shell_word(text, program);
    mf_text_add(text, " repro");
    const char *fake_flag = mf_backend_type_of(origin->fake)->fake_flag,
               *real_flag = mf_backend_type_of(origin->real)->real_flag;
    if (fake_flag && real_flag && strcmp(fake_flag, real_flag) == 0) {
        mf_text_printf(text, "%s%s", *fake_flag ? " " : "", fake_flag);
    } else {
        add_flag(text, "--fake", origin->fake);
        add_flag(text, "--real", origin->real);
    }
    if (origin->python)
        add_flag(text, "--python", origin->python);
    if (origin->device)
        add_flag(text, "--device", origin->device);
    if (origin->ignore)
        add_flag(text, "--ignore", origin->ignore);
    if (origin->tolerance > 0)
        mf_text_printf(text, " --tolerance %g", origin->tolerance);
    for (int i = 0; i < origin->import_count; i++)
        add_flag(text, "--import", origin->imports[i]);
    mf_text_printf(text, "%s%s %s", origin->symbolic ? " --symbolic" : "",
                   origin->strict ? " --strict" : "", path[0] == '-' ? "-- " : "");
    add_shell_word(text, path);
}

void mf_finding_command_print(mf_text *text, const mf_summary *summary, const mf_finding *finding) {
    if (!summary->folder) {
        add_command_for_file(text, summary->program, summary->origin, finding->file);
        return;
    }
    mf_arena arena = {0};
    add_shell_word(text, summary->program); // a finding's folder records its backends
    mf_text_add(text, summary->folder[0] == '-' ? " repro -- " : " repro ");
    add_shell_word(text, mf_finding_folder(&arena, summary->folder, finding));
    mf_arena_free(&arena);
}
