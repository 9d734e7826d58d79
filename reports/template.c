#include "reports/template.h"

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz";

void mf_template_enable(mf_template *template, const char *feature, bool on) {
    if (on)
        mf_hash_table_set(&template->arena, &template->features, feature, strlen(feature), 0);
}

void mf_template_set(mf_template *template, const char *name, const char *value) {
    mf_arena *arena = &template->arena;
    template->values = mf_arena_grow(arena, template->values, template->value_count,
                                     &template->value_capacity, sizeof *template->values);
    template->values[template->value_count] = mf_arena_strdup(arena, value);
    mf_hash_table_set(arena, &template->names, name, strlen(name), template->value_count++);
}

void mf_template_take(mf_template *template, const char *name, mf_text *text) {
    mf_template_set(template, name, mf_text_string(text));
    mf_text_clear(text);
}

static bool any_enabled(const mf_template *template, const char *words) {
    while (*words == ' ') {
        size_t length = strcspn(++words, " \n");
        if (mf_hash_table_find(&template->features, words, length) >= 0)
            return true;
        words += length;
    }
    return false;
}

static void expand_line(const mf_template *template, const char *line, mf_text *out) {
    for (const char *next = line; *next && *next != '\n'; next++) {
        size_t length = *next == '$' ? strspn(next + 1, name_letters) : 0;
        int index = length ? mf_hash_table_find(&template->names, next + 1, length) : -1;
        if (index < 0) {
            mf_text_add_char(out, *next);
            continue;
        }
        mf_text_add(out, template->values[index]);
        if (next == line && next[length + 1] == '\n')
            return;
        next += length;
    }
    mf_text_add_char(out, '\n');
}

void mf_template_expand(const mf_template *template, const char *source, mf_text *out) {
    int hidden = 0; // the sections around this line, counted from the outermost that is off
    for (const char *line = source; *line;) {
        if (mf_starts_with(line, "#if "))
            hidden += hidden || !any_enabled(template, line + strlen("#if"));
        else if (mf_starts_with(line, "#else\n"))
            hidden = hidden > 1 ? hidden : !hidden;
        else if (mf_starts_with(line, "#end\n"))
            hidden -= hidden > 0;
        else if (!hidden)
            expand_line(template, line, out);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
}

void mf_template_free(mf_template *template) {
    mf_arena_free(&template->arena);
}
