#include "harness/targets/torch/portable_source.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/arena.h"
#include "core/base/memory.h"

// The package's modules, one after another.
extern const unsigned char mf_portable_source[];

// What only the calls of a case and the user's imports need.
static const char other_imports[] = "import importlib\nimport operator\nimport runpy\nimport sys\n";

// One imported name, or one top-level definition.
typedef struct {
    const char *name;
    const char *module; // of `from module import name`; otherwise NULL
    const char *text;   // of a definition; otherwise NULL
    bool is_used;
} entry;

typedef struct {
    entry *items;
    int count, capacity;
    mf_arena arena;
} library;

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

// Passes over a string or a comment, or else over one character.
static const char *after_token(const char *at) {
    if (mf_starts_with(at, "\"\"\""))
        return strstr(at + 3, "\"\"\"") + 3;
    if (*at == '#')
        return at + strcspn(at, "\n");
    if (*at != '"')
        return at + 1;
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

// The start of the next top-level statement.
static const char *after_statement(const char *at) {
    if (*at == '"')
        return next_line(after_token(at));
    while (*at == '@')
        at = next_line(at);
    do
        at = next_line(at);
    while (*at && strchr(" \n)", *at));
    return at;
}

// A script is for reading, so signatures lose their types. Returns the end of the line.
static const char *add_signature(mf_text *text, const char *at) {
    for (int depth = 0; depth > 0 || !mf_starts_with(at, " ->"); at++) {
        if (depth == 1 && *at == ':') {
            for (int inner = 0; inner > 0 || !strchr(",=)", *at); at++)
                inner += (*at == '[') - (*at == ']');
        }
        depth += (*at == '(') - (*at == ')');
        mf_text_add_char(text, *at);
        at += *at == '=';
    }
    mf_text_add_char(text, ':');
    return at + strcspn(at, "\n");
}

static void add_definition(library *all, const char *start, const char *end) {
    mf_text text = {0};
    for (const char *at = start; at < end; at++) {
        if (mf_starts_with(at, "def "))
            at = add_signature(&text, at);
        else if (mf_starts_with(at, "  # type:"))
            at += strcspn(at, "\n");
        mf_text_add_char(&text, *at);
    }
    while (mf_ends_with(text.data, "\n\n"))
        mf_text_set_length(&text, text.length - 1);
    while (*start == '@')
        start = next_line(start);
    if (start[name_length(start) + 1] != '=') // it is `def` or `class`
        start += name_length(start) + 1;
    *MF_PUSH(all) = (entry){mf_arena_strndup(&all->arena, start, name_length(start)),
                            .text = mf_arena_strdup(&all->arena, text.data)};
    mf_text_free(&text);
}

static void add_imported_names(library *all, const char *at, const char *end) {
    at += strlen("from ");
    const char *module = mf_arena_strndup(&all->arena, at, strcspn(at, " "));
    for (at += strlen(module) + strlen(" import"); at < end; at += name_length(at) + 1) {
        if (name_length(at) > 0)
            *MF_PUSH(all) = (entry){mf_arena_strndup(&all->arena, at, name_length(at)), module};
    }
}

static void read_source(library *all, const char *source) {
    for (const char *at = source, *end; *at; at = end) {
        end = after_statement(at);
        if (mf_starts_with(at, "import ")) {
            at += strlen("import ");
            *MF_PUSH(all) = (entry){mf_arena_strndup(&all->arena, at, strcspn(at, "\n"))};
        } else if (mf_starts_with(at, "from ")) {
            if (!mf_starts_with(at, "from metafuzz."))
                add_imported_names(all, at, end);
        } else if (!strchr("\"\n", *at)) {
            add_definition(all, at, end);
        }
    }
}

static void mark_used(library *all, const char *code);

// What stands between the braces of an f-string is code.
static void mark_used_in_fields(library *all, const char *string) {
    for (const char *at = string, *end = after_token(string); at < end; at++) {
        if (*at == '{')
            mark_used(all, mf_arena_strndup(&all->arena, at, strcspn(at, "}\"")));
    }
}

static void mark_used(library *all, const char *code) {
    for (const char *at = code; *at;) {
        size_t length = name_length(at);
        if (mf_starts_with(at, "f\""))
            mark_used_in_fields(all, at + 1);
        bool is_attribute = at > code && at[-1] == '.';
        for (entry *e = all->items; length && !is_attribute && e < all->items + all->count; e++) {
            if (e->is_used || *at != *e->name || !mf_starts_with(at, e->name) ||
                name_length(at + strlen(e->name)))
                continue;
            e->is_used = true;
            if (e->text)
                mark_used(all, e->text);
        }
        at = length ? at + length : after_token(at);
    }
}

static const char *module_of(const entry *import) {
    return import->module ? import->module : import->name;
}

static bool is_from_torch(const entry *import) {
    return mf_starts_with(module_of(import), "torch");
}

static int in_import_order(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (is_from_torch(a) != is_from_torch(b) || !a->module != !b->module)
        return 2 * (is_from_torch(a) - is_from_torch(b)) + !b->module - !a->module;
    int modules = strcmp(module_of(a), module_of(b));
    return modules ? modules : strcmp(a->name, b->name);
}

static void add_imports(mf_text *out, library *all) {
    entry *used = MF_NEW_ARRAY(&all->arena, entry, all->count);
    int count = 0;
    for (int i = 0; i < all->count; i++) {
        if (all->items[i].is_used && !all->items[i].text)
            used[count++] = all->items[i];
    }
    qsort(used, (size_t)count, sizeof *used, in_import_order);
    for (const entry *e = used; e < used + count; e++) {
        if (e > used && in_import_order(e - 1, e) == 0)
            continue;
        if (e > used && e->module && e[-1].module && strcmp(e->module, e[-1].module) == 0) {
            mf_text_set_length(out, out->length - 1);
            mf_text_printf(out, ", %s\n", e->name);
        } else if (e->module) {
            mf_text_printf(out, "from %s import %s\n", e->module, e->name);
        } else {
            mf_text_printf(out, "import %s\n", e->name);
        }
    }
}

void mf_add_portable_source(mf_text *out, const char *code) {
    library all = {0};
    read_source(&all, other_imports);
    read_source(&all, (const char *)mf_portable_source);
    mark_used(&all, code);
    add_imports(out, &all);
    for (int i = 0; i < all.count; i++) {
        if (all.items[i].is_used && all.items[i].text)
            mf_text_printf(out, "\n%s", all.items[i].text);
    }
    free(all.items);
    mf_arena_free(&all.arena);
}
