// Baselines store these lines and later releases compare them, so their form must not change.
#include "harness/store/listing.h"

#include <stdlib.h>

#include "core/base/characters.h"
#include "core/case/text/scanner.h"

enum { LONGEST_MESSAGE = 100 };

static const char no_trigger[] = "none";

// Appends printable ASCII only. Other bytes could end the line, or be changed by an editor.
static void add_plain(mf_text *text, const char *string, size_t most) {
    for (; *string && most > 0; string++, most--)
        mf_text_add_char(text, *string >= ' ' && *string <= '~' ? *string : '?');
}

static void add_value(mf_text *text, const json_t *value) {
    if (json_is_array(value)) {
        mf_text_add_char(text, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            mf_text_add(text, i ? ", " : "");
            add_value(text, json_array_get(value, i));
        }
        mf_text_add_char(text, ']');
    } else if (json_is_string(value)) {
        add_plain(text, json_string_value(value), SIZE_MAX);
    } else if (json_is_integer(value)) {
        mf_text_add_int(text, json_integer_value(value));
    } else {
        mf_text_add(text, "None");
    }
}

static void add_member(mf_text *text, const char *prefix, const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    if (!value || json_is_null(value))
        return;
    mf_text_add(text, prefix);
    add_value(text, value);
}

// The number of stored elements is left out, since it depends on contents.
static void add_sparse(mf_text *text, const json_t *sparse) {
    add_member(text, " ", sparse, "layout");
    add_member(text, " sparse_dim=", sparse, "sparse_dim");
    add_member(text, " dense_dim=", sparse, "dense_dim");
    add_member(text, " index_dtype=", sparse, "index_dtype");
    mf_text_add(text, json_is_true(json_object_get(sparse, "coalesced")) ? " coalesced" : "");
}

// Contents are left out, since they may be uninitialised.
static void add_output(mf_text *text, const json_t *output) {
    static const char *const members[] = {"scalar", "dtype", "sizes", "strides"};
    const json_t *offset = json_object_get(output, "offset"),
                 *sparse = json_object_get(output, "sparse"),
                 *jagged = json_object_get(output, "jagged");
    mf_text_add(text, json_is_object(output) ? "" : "None");
    if (!sparse)
        add_member(text, "", output, "opaque");
    for (int i = 0; i < MF_COUNT(members); i++)
        add_member(text, "", output, members[i]);
    if (json_is_string(offset) || json_integer_value(offset) != 0)
        add_member(text, "+", output, "offset");
    add_sparse(text, sparse);
    add_member(text, " batch=", jagged, "batch");
    add_member(text, " ragged_dim=", jagged, "ragged_dim");
    add_member(text, " = ", output, "formula");
    add_member(text, " on ", output, "device");
    add_member(text, " @", output, "alias");
    mf_text_add(text, json_object_get(output, "requires_grad") ? " requires_grad" : "");
}

static const char *answer_line(mf_arena *arena, json_t *answer) {
    const char *status = mf_json_text(answer, "status", "not run"), *name;
    const json_t *outputs = json_object_get(answer, "outputs");
    json_t *state;
    mf_text text = {.arena = arena};
    add_plain(&text, status, SIZE_MAX);
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        mf_text_add(&text, i ? ", " : " ");
        add_output(&text, json_array_get(outputs, i));
    }
    // Only a refusal's message is listed. That of a crash or a missing kernel varies while the bug
    // stays the same.
    if (strcmp(status, mf_status_name(MF_INVALID)) == 0) {
        mf_text_add(&text, " ");
        add_plain(&text, mf_json_text(answer, "message", ""), LONGEST_MESSAGE);
    }
    json_object_foreach(outputs ? json_object_get(answer, "arguments") : NULL, name, state) {
        mf_text_add(&text, "; then ");
        add_plain(&text, name, SIZE_MAX);
        mf_text_add(&text, ": ");
        add_output(&text, state);
    }
    json_object_foreach(json_object_get(answer, "symbols"), name, state) {
        mf_text_add(&text, "; ");
        add_plain(&text, name, SIZE_MAX);
        mf_text_add(&text, " in ");
        add_value(&text, state);
    }
    while (text.length > 0 && text.data[text.length - 1] == ' ')
        mf_text_set_length(&text, text.length - 1);
    return mf_text_string(&text);
}

mf_listing mf_listing_of(mf_arena *arena, const mf_finding *finding) {
    // If the real side dies, the fake side is not always asked, so its answer is not compared.
    mf_side dead =
        mf_kind_is_death(finding->mismatch.kind) ? finding->mismatch.side : MF_SIDE_EITHER;
    return (mf_listing){finding->key, finding->trigger_text,
                        dead == MF_SIDE_REAL ? "any" : answer_line(arena, finding->fake),
                        answer_line(arena, finding->real)};
}

// Pasting may change spaces, and a message may hold an address or a line number.
static const char *next_letter(const char *at, bool skips_numbers) {
    for (;;) {
        if (skips_numbers && mf_starts_with(at, "0x"))
            at += 2 + strspn(at + 2, "0123456789abcdef");
        else if (skips_numbers && mf_is_digit(*at))
            at++;
        else if (mf_space_length(at) > 0)
            at += mf_space_length(at);
        else
            return at;
    }
}

static bool same_answer(const char *a, const char *b) {
    bool is_message = mf_starts_with(a, mf_status_name(MF_INVALID));
    // A number with more digits moves the point at which a long message was cut.
    bool may_be_cut = is_message && strlen(a) > LONGEST_MESSAGE && strlen(b) > LONGEST_MESSAGE;
    for (;; a++, b++) {
        a = next_letter(a, is_message);
        b = next_letter(b, is_message);
        if (*a != *b || !*a)
            return *a == *b || (may_be_cut && (!*a || !*b));
    }
}

bool mf_same_answers(const mf_listing *a, const mf_listing *b) {
    return same_answer(a->fake, b->fake) && same_answer(a->real, b->real);
}

void mf_listing_print(mf_text *text, const mf_listing *listing) {
    mf_text_printf(text, "#: key %016llx\n#: trigger ", (unsigned long long)listing->key);
    add_plain(text, *listing->trigger ? listing->trigger : no_trigger, SIZE_MAX);
    mf_text_printf(text, "\n#: fake %s\n#: real %s\n", listing->fake, listing->real);
}

static const char *value_of(const char *line, const char *name) {
    if (!mf_starts_with(line, "#:"))
        return NULL;
    line = next_letter(line + strlen("#:"), false);
    bool has_name = mf_starts_with(line, name) && mf_space_length(line + strlen(name)) > 0;
    return has_name ? next_letter(line + strlen(name), false) : NULL;
}

bool mf_listing_read_line(const char *line, mf_listing *listing) {
    const char *value;
    if ((value = value_of(line, "key")))
        listing->key = strtoull(value, NULL, 16);
    else if ((value = value_of(line, "trigger")))
        listing->trigger = strcmp(value, no_trigger) == 0 ? "" : value;
    else if ((value = value_of(line, "fake")))
        listing->fake = value;
    else if ((value = value_of(line, "real")))
        listing->real = value;
    return value != NULL;
}
