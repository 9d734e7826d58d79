// Fills in a text template. `$name` stands for a value; on a line of its own, for whole lines.
// `#if A B`, `#else` and `#end` keep lines when any of the named features is on, and may nest.
#pragma once

#include "core/base/hash_table.h"
#include "core/base/text.h"

// A zeroed template has no features and no values. Names must outlive it.
typedef struct mf_template {
    mf_arena arena;
    mf_hash_table features, names;
    const char **values;
    int value_count, value_capacity;
} mf_template;

void mf_template_enable(mf_template *template, const char *feature, bool on);
void mf_template_set(mf_template *template, const char *name, const char *value);
// Sets a value to `text`, and clears that.
void mf_template_take(mf_template *template, const char *name, mf_text *text);
// Names are lower-case letters, so `$side_outcome` is `$side` and "_outcome".
void mf_template_expand(const mf_template *template, const char *source, mf_text *out);
void mf_template_free(mf_template *template);
