#include "core/fx/find/node.h"

// Arguments are printed with Python's `str`, so strings and devices have no quotes. Such a value
// runs to the next `, ` or closing bracket that is outside its own brackets.
static const char *bare_value_end(const char *at) {
    for (int depth = 0; *at; at++) {
        bool closes = strchr(")]}", *at) != NULL;
        if (depth == 0 && (closes || (at[0] == ',' && (at[1] == ' ' || at[1] == ')'))))
            break;
        depth += (strchr("([{", *at) != NULL) - closes;
    }
    return at;
}

static bool is_python(const char *text) {
    mf_scanner s = {.at = text};
    mf_value value;
    if (mf_scan_at_number(&s))
        return strspn(text, "0123456789+-.ej") == strlen(text);
    mf_scan_accept(&s, '-');
    mf_span path = mf_scan_path(&s);
    return *s.at == '\0' && (mf_named_literal(path, &value) || mf_starts_with(text, "torch."));
}

static const char *add_bare_value(mf_arena *arena, const char *at, mf_text *python) {
    const char *end = bare_value_end(at);
    const char *text = mf_arena_strndup(arena, at, (size_t)(end - at));
    mf_device device;
    if (*text == '%' && mf_is_name_start(text[1]))
        mf_text_add(python, text + 1);
    else if (is_python(text))
        mf_text_add(python, text);
    else if (mf_device_parse(text, &device))
        mf_text_printf(python, "device('%s')", text);
    else
        mf_string_print(python, text);
    return end;
}

static const char *add_items(mf_arena *arena, const char *at, int depth, mf_text *python);

static const char *add_value(mf_arena *arena, const char *at, int depth, mf_text *python) {
    if ((*at != '(' && *at != '[') || depth == MF_MAX_NESTING)
        return add_bare_value(arena, at, python);
    mf_text_add_char(python, *at);
    at = add_items(arena, at + 1, depth + 1, python);
    if (*at == ')' || *at == ']')
        mf_text_add_char(python, *at++);
    return at;
}

// Adds the items of a list, a tuple or a dict of keywords, from after its opening bracket. Returns
// where they end. An empty string is printed as nothing, so even `a, )` has two items.
static const char *add_items(mf_arena *arena, const char *at, int depth, mf_text *python) {
    bool has_keys = at[-1] == '{';
    while (at[-1] == ' ' || !strchr(")]}", *at)) {
        size_t key_length = has_keys ? strcspn(at, ":") : 0;
        if (has_keys) {
            mf_text_printf(python, "%.*s=", (int)key_length, at);
            at += key_length + strspn(at + key_length, ": ");
        }
        at = add_value(arena, at, depth, python);
        if (*at != ',')
            break;
        mf_text_add(python, ", ");
        at += at[1] == ' ' ? 2 : 1;
    }
    return at;
}

static void add_arguments(mf_arena *arena, const char *at, mf_text *python) {
    static const char positional[] = "](args = (", keywords[] = "), kwargs = {";
    mf_text_add_char(python, '(');
    if (!mf_starts_with(at, positional))
        return;
    at = add_items(arena, at + strlen(positional), 0, python);
    if (!mf_starts_with(at, keywords))
        return;
    if (python->data[python->length - 1] != '(' && !mf_ends_with(python->data, ", "))
        mf_text_add(python, ", ");
    if (*add_items(arena, at + strlen(keywords), 0, python) == '}')
        mf_text_add_char(python, ')');
}

// A tuple of results cannot be an argument, so `operator.getitem(%a, 0)` becomes `a[0]`.
static bool add_pick(const char *target, mf_text *python) {
    mf_scanner s = {.at = target};
    if (!mf_scan_accept_text(&s, "operator.getitem](args = (%"))
        return false;
    mf_span name = mf_scan_name(&s);
    if (!mf_scan_accept(&s, ',') || !mf_scan_at_number(&s))
        return false;
    mf_text_printf(python, "%.*s[%.*s]", name.length, name.start, (int)strcspn(s.at, ")"), s.at);
    return true;
}

static bool add_node(mf_arena *arena, mf_span name, const char *line, mf_text *python) {
    const char *kind = strstr(line, "] = "), *target = kind ? strstr(kind, "[target=") : NULL;
    if (!target)
        return false;
    kind += strlen("] = ");
    target += strlen("[target=");
    int target_length = (int)strcspn(target, "]");
    const char *quote = memchr(line, '"', (size_t)(kind - line));
    mf_text_add_bytes(python, name.start, (size_t)name.length);
    if (quote)
        mf_text_printf(python, ": \"%.*s\"", (int)strcspn(quote + 1, "\""), quote + 1);
    mf_text_add(python, " = ");
    if (add_pick(target, python))
        return true;
    // A placeholder is read as an attribute is: both are inputs, if they have shapes.
    mf_text_printf(python, "%s%.*s", mf_starts_with(kind, "call_function") ? "" : "self.",
                   target_length, target);
    if (mf_starts_with(kind, "call_"))
        add_arguments(arena, target + target_length, python);
    return true;
}

bool mf_node_to_python(mf_arena *arena, const mf_message *node, mf_text *python) {
    mf_text line = {0};
    mf_add_with_plain_spaces(&line, node->start, node->start + strcspn(node->start, "\n"));
    bool is_node = add_node(arena, node->name, line.data, python);
    mf_text_free(&line);
    return is_node;
}
