// Reading and writing whole files. Errors name the path and the cause.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/text.h"

enum { MF_LARGEST_FILE = 1 << 30 };

// Appends the file to `contents`. "-" is standard input.
bool mf_read_file(const char *path, mf_text *contents, mf_error *error);
// Likewise, but no more than its first `most` bytes.
bool mf_read_head(const char *path, size_t most, mf_text *contents, mf_error *error);
// Replaces the file atomically, so that readers never see a part of the new contents.
bool mf_write_file(const char *path, const mf_text *contents, mf_error *error);
// Makes the folder and any missing parents.
bool mf_make_folder(const char *path, mf_error *error);
bool mf_is_folder(const char *path);
bool mf_is_regular_file(const char *path);
bool mf_file_exists(const char *path);
// Whether the file certainly does not exist. False if it cannot be looked for, as in a folder
// without permission.
bool mf_is_missing(const char *path);
// Whether two paths name one file or folder, which need not exist if they are spelt alike.
bool mf_same_path(const char *a, const char *b);
const char *mf_join_path(mf_arena *arena, const char *folder, const char *name);

// The items and their strings live in an arena.
typedef struct mf_path_list {
    const char **items;
    int count, capacity;
} mf_path_list;

void mf_path_list_add(mf_arena *arena, mf_path_list *paths, const char *path);
// Appends the paths of a folder's entries, sorted, leaving out hidden ones.
bool mf_list_folder(mf_arena *arena, const char *folder, mf_path_list *paths, mf_error *error);
