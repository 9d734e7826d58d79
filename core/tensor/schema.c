// Reads schemas, both as PyTorch prints them and as authors of custom ops write them.
#include "core/tensor/schema.h"

#include <errno.h>
#include <stdlib.h>

#include "core/base/characters.h"

enum { ALIAS_SET_BITS = 32, LONGEST_FIXED_LIST = 1024 };

typedef struct {
    const char *start;
    size_t length;
} word;

typedef struct {
    mf_arena *arena;
    mf_error *error;
    const char *text, *at;
    word alias_sets[ALIAS_SET_BITS];
    int alias_set_count;
} reader;

static const struct {
    const char *name;
    mf_base_type base;
    bool symbolic;
} type_names[] = {
    {"Tensor", MF_TYPE_TENSOR},
    {"int", MF_TYPE_INT},
    {"SymInt", MF_TYPE_INT, true},
    {"bool", MF_TYPE_BOOL},
    {"float", MF_TYPE_FLOAT},
    {"Scalar", MF_TYPE_SCALAR},
    {"ScalarType", MF_TYPE_DTYPE},
    {"str", MF_TYPE_STRING},
    {"Layout", MF_TYPE_LAYOUT},
    {"Device", MF_TYPE_DEVICE},
    {"MemoryFormat", MF_TYPE_MEMORY_FORMAT},
    {"Generator", MF_TYPE_GENERATOR},
    {"complex", MF_TYPE_COMPLEX},
    {"SymBool", MF_TYPE_BOOL, true},
    {"SymFloat", MF_TYPE_FLOAT, true},
    {"DeviceIndex", MF_TYPE_INT},
    {"Dimname", MF_TYPE_STRING},
};

static bool expected(reader *r, const char *what) {
    return mf_fail(r->error, "expected %s at column %td of the schema `%.1000s`", what,
                   r->at - r->text + 1, r->text);
}

static char peek(reader *r) {
    while (*r->at == ' ' || (*r->at >= '\t' && *r->at <= '\r'))
        r->at++;
    return *r->at;
}

static bool accept(reader *r, char c) {
    if (peek(r) != c)
        return false;
    r->at++;
    return true;
}

static bool accept_text(reader *r, const char *text) {
    if (peek(r) != text[0] || !mf_starts_with(r->at, text))
        return false;
    r->at += strlen(text);
    return true;
}

// Empty when no name comes next.
static word read_word(reader *r) {
    peek(r);
    const char *start = r->at;
    while (mf_is_name_part(*r->at))
        r->at++;
    return (word){start, (size_t)(r->at - start)};
}

static bool word_is(word w, const char *text) {
    return w.start[0] == text[0] && strncmp(w.start, text, w.length) == 0 && !text[w.length];
}

static const char *read_name(reader *r) {
    word w = read_word(r);
    return w.length ? mf_arena_strndup(r->arena, w.start, w.length) : "";
}

// Alias sets that outnumber the bits all share the last one, which can only allow more aliasing.
static uint32_t alias_bit(reader *r, word name) {
    for (int i = 0; i < r->alias_set_count; i++) {
        word known = r->alias_sets[i];
        if (known.length == name.length && memcmp(known.start, name.start, name.length) == 0)
            return 1U << i;
    }
    if (r->alias_set_count < ALIAS_SET_BITS)
        r->alias_sets[r->alias_set_count++] = name;
    return 1U << (r->alias_set_count - 1);
}

// Reads what follows the "(" of `(a)`, `(a|b!)`, `(a -> *)` or `($0! -> )`.
static bool read_alias_annotation(reader *r, mf_parameter *parameter) {
    do {
        accept(r, '$');
        word name = accept(r, '*') ? (word){r->at - 1, 1} : read_word(r);
        if (name.length == 0)
            return expected(r, "an alias set");
        parameter->alias_sets |= alias_bit(r, name);
    } while (accept(r, '|'));
    parameter->is_written |= accept(r, '!');
    if (accept_text(r, "->"))
        r->at += strcspn(r->at, "()");
    return accept(r, ')') || expected(r, "`)`");
}

// Skips the inside of `Dict(str, Tensor)` or `(int, int)`, whose "(" has been read.
static bool skip_type_arguments(reader *r) {
    for (size_t depth = 1; depth > 0; r->at++) {
        if (*r->at == '\0')
            return expected(r, "`)`");
        depth += *r->at == '(';
        depth -= *r->at == ')';
    }
    return true;
}

static bool read_base_type(reader *r, mf_type *type) {
    type->base = MF_TYPE_OTHER;
    if (accept(r, '('))
        return skip_type_arguments(r);
    word name = read_word(r);
    if (name.length == 0)
        return expected(r, "a type");
    for (int i = 0; i < MF_COUNT(type_names); i++) {
        if (word_is(name, type_names[i].name)) {
            type->base = type_names[i].base;
            type->symbolic = type_names[i].symbolic;
            return true;
        }
    }
    while (*r->at == '.' || mf_is_name_part(*r->at))
        r->at++;
    return !accept(r, '(') || skip_type_arguments(r);
}

// Reads what follows the "[" of `[]` or `[2]`.
static bool read_list_suffix(reader *r, mf_type *type) {
    if (type->is_list)
        type->base = MF_TYPE_OTHER;
    type->is_list = true;
    type->optional_items = type->optional;
    type->optional = false;
    type->fixed_length = 0;
    for (peek(r); mf_is_digit(*r->at); r->at++) {
        type->fixed_length = 10 * type->fixed_length + (*r->at - '0');
        if (type->fixed_length > LONGEST_FIXED_LIST)
            return expected(r, "a length of at most 1024");
    }
    return accept(r, ']') || expected(r, "`]`");
}

static bool read_type(reader *r, mf_parameter *parameter) {
    bool ok = read_base_type(r, &parameter->type);
    while (ok) {
        if (accept(r, '?')) {
            parameter->type.optional = true;
        } else if (accept(r, '[')) {
            ok = read_list_suffix(r, &parameter->type);
        } else if (accept(r, '(')) {
            ok = read_alias_annotation(r, parameter);
        } else if (accept(r, '!')) {
            parameter->is_written = true;
            parameter->alias_sets |= alias_bit(r, (word){r->text, (size_t)(r->at - r->text)});
        } else {
            return true;
        }
    }
    return false;
}

static char unescape(char c) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, c);
    return letter ? meanings[letter - letters] : c;
}

static bool read_string(reader *r, mf_value *value) {
    char quote = *r->at++;
    const char *end = r->at;
    while (*end && *end != quote)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return expected(r, "a closing quote");
    char *string = mf_arena_zalloc(r->arena, (size_t)(end - r->at) + 1);
    for (char *out = string; r->at < end; r->at++)
        *out++ = *r->at == '\\' ? unescape(*++r->at) : *r->at;
    r->at++;
    *value = mf_value_string(string);
    return true;
}

static bool read_number(reader *r, mf_value *value) {
    char *integer_end, *end;
    errno = 0;
    int64_t integer = strtoll(r->at, &integer_end, 10);
    bool fits = errno == 0;
    double real = strtod(r->at, &end);
    if (end == r->at)
        return expected(r, "a default value");
    *value = fits && end == integer_end ? mf_value_int(integer) : mf_value_float(real);
    r->at = end;
    if (accept(r, 'j'))
        *value = mf_value_complex(0, real);
    return true;
}

static bool read_named_constant(reader *r, mf_value *value) {
    const char *start = r->at;
    accept_text(r, "torch.");
    word name = read_word(r);
    if (word_is(name, "None")) {
        *value = mf_value_none();
    } else if (word_is(name, "True") || word_is(name, "False")) {
        *value = mf_value_bool(word_is(name, "True"));
    } else if (word_is(name, "Mean")) {
        *value = mf_value_int(1);
    } else if (!mf_value_from_torch_name(mf_arena_strndup(r->arena, name.start, name.length),
                                         value)) {
        r->at = start;
        return read_number(r, value); // `inf` or `nan`
    }
    return true;
}

static bool read_constant(reader *r, mf_value *value) {
    char first = peek(r);
    if (first == '"' || first == '\'')
        return read_string(r, value);
    return mf_is_name_start(first) ? read_named_constant(r, value) : read_number(r, value);
}

static bool read_default(reader *r, mf_value *value) {
    if (!accept(r, '['))
        return read_constant(r, value);
    *value = (mf_value){.kind = MF_VALUE_LIST};
    for (int capacity = 0; !accept(r, ']');) {
        if (value->count > 0 && !accept(r, ','))
            return expected(r, "`,` or `]`");
        value->items =
            mf_arena_grow(r->arena, value->items, value->count, &capacity, sizeof *value->items);
        if (!read_constant(r, &value->items[value->count++]))
            return false;
    }
    return true;
}

static bool read_parameter(reader *r, bool keyword_only, mf_parameter *parameter) {
    *parameter = (mf_parameter){.is_keyword_only = keyword_only};
    if (!read_type(r, parameter))
        return false;
    parameter->name = read_name(r);
    parameter->is_out =
        keyword_only && parameter->is_written && parameter->type.base == MF_TYPE_TENSOR;
    if (!accept(r, '='))
        return true;
    if (!read_default(r, &parameter->default_value))
        return false;
    // PyTorch does not check defaults either. One that does not fit fails the calls that use it.
    mf_value_coerce(r->arena, &parameter->type, &parameter->default_value);
    return true;
}

// Reads parameters in brackets. A single return needs none.
static bool read_parameters(reader *r, bool are_arguments, mf_schema *schema) {
    mf_parameter parameters[MF_MAX_ARGUMENTS];
    int count = 0;
    bool keyword_only = false, bracketed = accept(r, '(');
    if (are_arguments && !bracketed)
        return expected(r, "`(`");
    do {
        if (bracketed && peek(r) == ')')
            break;
        if (accept_text(r, "..."))
            schema->is_variadic = true;
        else if (are_arguments && accept(r, '*'))
            keyword_only = true;
        else if (count == MF_MAX_ARGUMENTS)
            return expected(r, "at most 64 arguments or returns");
        else if (!read_parameter(r, keyword_only, &parameters[count++]))
            return false;
        else if (are_arguments && !*parameters[count - 1].name)
            return expected(r, "the argument's name");
    } while (bracketed && accept(r, ','));
    if (bracketed && !accept(r, ')'))
        return expected(r, "`,` or `)`");
    *(are_arguments ? &schema->argument_count : &schema->return_count) = count;
    *(are_arguments ? &schema->arguments : &schema->returns) =
        mf_arena_copy(r->arena, parameters, sizeof *parameters * (size_t)count);
    return true;
}

static bool read_op_name(reader *r, mf_schema *schema) {
    schema->space = read_name(r);
    if (!*schema->space || !accept_text(r, "::"))
        return expected(r, "a namespace and `::`");
    schema->name = read_name(r);
    schema->overload = accept(r, '.') ? read_name(r) : "default";
    return (*schema->name && *schema->overload) || expected(r, "a name");
}

bool mf_schema_parse(mf_arena *arena, const char *text, mf_schema *schema, mf_error *error) {
    *schema = (mf_schema){.text = mf_arena_strdup(arena, text)};
    reader r = {.arena = arena, .error = error, .text = text, .at = text};
    if (!read_op_name(&r, schema) || !read_parameters(&r, true, schema))
        return false;
    if (!accept_text(&r, "->"))
        return expected(&r, "`->`");
    return read_parameters(&r, false, schema) && (peek(&r) == '\0' || expected(&r, "nothing more"));
}

int mf_schema_find(const mf_schema *schema, const char *name) {
    for (int i = 0; i < schema->argument_count; i++) {
        if (strcmp(schema->arguments[i].name, name) == 0)
            return i;
    }
    return -1;
}

static const char *base_type_name(const mf_type *type) {
    for (int i = 0; i < MF_COUNT(type_names); i++) {
        if (type_names[i].base == type->base && type_names[i].symbolic == type->symbolic)
            return type_names[i].name;
    }
    return "object";
}

void mf_type_print(mf_text *text, const mf_type *type) {
    mf_text_add(text, base_type_name(type));
    if (type->is_list) {
        mf_text_add(text, type->optional_items ? "?[" : "[");
        if (type->fixed_length)
            mf_text_add_int(text, type->fixed_length);
        mf_text_add_char(text, ']');
    }
    if (type->optional)
        mf_text_add_char(text, '?');
}
