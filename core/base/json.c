#include "core/base/json.h"

#include <math.h>
#include <stdio.h>

#include "core/base/memory.h"
#include "core/base/printable.h"
#include "core/base/unicode.h"

static void *allocate(size_t size) {
    return mf_realloc(NULL, size);
}

// When an allocation fails, Jansson silently drops a member or reports its input as malformed. With
// our allocator, the process reports that it is out of memory.
__attribute__((constructor)) static void check_allocations(void) {
    json_set_alloc_funcs(allocate, free);
}

json_t *mf_json_string(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text)
        return string;
    mf_text clean = {0};
    mf_add_valid_utf8(&clean, text);
    string = json_string(mf_text_string(&clean));
    mf_text_free(&clean);
    return string;
}

const char *mf_json_text(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

static int append(const char *bytes, size_t length, void *text) {
    mf_text_add_bytes(text, bytes, length);
    return 0;
}

// Jansson prints 17 significant digits by default, which turns 0.1 into 0.10000000000000001. We use
// 15 unless a number would lose precision.
static bool needs_all_digits(const json_t *value) {
    if (json_is_real(value)) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", json_real_value(value));
        return strtod(digits, NULL) != json_real_value(value);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (needs_all_digits(json_array_get(value, i)))
            return true;
    }
    for (void *at = json_object_iter((json_t *)value); at;
         at = json_object_iter_next((json_t *)value, at)) {
        if (needs_all_digits(json_object_iter_value(at)))
            return true;
    }
    return false;
}

// Jansson escapes only the C0 codes. The other control characters can occur only inside strings.
static void escape_controls(mf_text *text, size_t start) {
    while (start < text->length && (unsigned char)text->data[start] < 0x7f)
        start++;
    if (start == text->length)
        return;
    char *rest = mf_strdup(text->data + start);
    mf_text_set_length(text, start);
    for (const char *at = rest; *at;) {
        int control = *at == '\n' ? 0 : mf_control_length(at);
        if (control)
            mf_add_control_escape(text, at);
        else
            mf_text_add_char(text, *at++);
        at += control;
    }
    free(rest);
}

void mf_json_dump(mf_text *text, const json_t *value, bool indented) {
    size_t start = text->length;
    size_t flags = JSON_ENCODE_ANY | (indented ? JSON_INDENT(2) : JSON_COMPACT);
    json_dump_callback(value, append, text,
                       flags | (needs_all_digits(value) ? 0 : JSON_REAL_PRECISION(15)));
    escape_controls(text, start);
}

void mf_json_dump_filled(mf_text *text, const json_t *value, int count, mf_json_maker *make,
                         const void *context) {
    mf_text frame = {0};
    mf_json_dump(&frame, value, false);
    const char *closing = strrchr(frame.data, '[') + 1;
    mf_text_add_bytes(text, frame.data, (size_t)(closing - frame.data));
    for (int i = 0, made = 0; i < count; i++) {
        json_t *item = make(context, i);
        if (!item)
            continue;
        mf_text_add(text, made++ ? "," : "");
        mf_json_dump(text, item, false);
        json_decref(item);
    }
    mf_text_add(text, closing);
    mf_text_free(&frame);
}

void mf_json_print(json_t *value) {
    mf_text line = {0};
    mf_json_dump(&line, value, false);
    puts(mf_text_string(&line));
    mf_text_free(&line);
    json_decref(value);
}

json_t *mf_json_parse(const char *path, const mf_text *text, mf_error *error) {
    json_error_t cause;
    size_t mark = mf_starts_with(mf_text_string(text), "\xef\xbb\xbf") ? 3 : 0;
    json_t *value = json_loadb(mf_text_string(text) + mark, text->length - mark, 0, &cause);
    if (!value)
        mf_fail(error, "%s:%d:%d: %s", path, cause.line, cause.column, cause.text);
    return value;
}

void mf_json_accumulate(json_t *total, json_t *more) {
    const char *key;
    json_t *value;
    json_object_foreach(more, key, value) {
        json_t *held = json_object_get(total, key);
        json_int_t sum;
        if (!held)
            json_object_set_new(total, key, json_deep_copy(value));
        else if (json_is_object(held))
            mf_json_accumulate(held, value);
        else if (json_is_real(held))
            json_real_set(held,
                          round((json_real_value(held) + json_number_value(value)) * 1000) / 1000);
        else if (json_is_integer(held) &&
                 !__builtin_add_overflow(json_integer_value(held), json_integer_value(value), &sum))
            json_integer_set(held, sum);
    }
}

const char *mf_json_copy_text(mf_arena *arena, const json_t *object, const char *key,
                              const char *fallback) {
    return mf_arena_strdup(arena, mf_json_text(object, key, fallback));
}
