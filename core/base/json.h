// Small additions to Jansson.
#pragma once

#include <jansson.h>

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/text.h"

// Makes a JSON string of any bytes; invalid UTF-8 becomes U+FFFD. NULL gives null.
json_t *mf_json_string(const char *text);
// Returns the string under `key`, or `fallback` if there is none.
const char *mf_json_text(const json_t *object, const char *key, const char *fallback);
// The same, copied into `arena`.
const char *mf_json_copy_text(mf_arena *arena, const json_t *object, const char *key,
                              const char *fallback);
// Appends `value` on one line, or indented, without a final newline.
void mf_json_dump(mf_text *text, const json_t *value, bool indented);
// Returns item `index` of an array, or NULL to leave it out.
typedef json_t *mf_json_maker(const void *context, int index);
// Appends `value` on one line. Its last member must be an empty array, which is written with
// `count` items from `make`. Only one item exists at a time, which keeps a large report within the
// processor's caches.
void mf_json_dump_filled(mf_text *text, const json_t *value, int count, mf_json_maker *make,
                         const void *context);
// Prints `value` as one line of standard output, and releases it.
void mf_json_print(json_t *value);
// Parses the contents of a file. Returns NULL, with the line and column in the error, if they are
// not JSON.
json_t *mf_json_parse(const char *path, const mf_text *text, mf_error *error);
// Adds the numbers of `more` to those of `total`, through nested objects. Members that `total`
// lacks are copied, and those that are not numbers keep their value in `total`.
void mf_json_accumulate(json_t *total, json_t *more);
