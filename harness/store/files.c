#include "harness/store/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"

enum { READ_SIZE = 1 << 16 };

// Returns 0 or an errno value.
static int read_all(int fd, mf_text *contents) {
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_size > MF_LARGEST_FILE)
        return EFBIG;
    for (size_t total = 0; total <= MF_LARGEST_FILE;) {
        ssize_t got = read(fd, mf_text_reserve(contents, READ_SIZE), READ_SIZE);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got == 0 ? 0 : errno;
        if (got > 0) {
            mf_text_set_length(contents, contents->length + (size_t)got);
            total += (size_t)got;
        }
    }
    return EFBIG;
}

bool mf_read_file(const char *path, mf_text *contents, mf_error *error) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    int cause = fd < 0 ? errno : read_all(fd, contents);
    if (fd >= 0)
        close(fd);
    if (cause == EFBIG)
        return mf_fail(error, "%s: larger than the limit of %d MiB", path, MF_LARGEST_FILE >> 20);
    return cause == 0 || mf_fail(error, "cannot read %s: %s", path, strerror(cause));
}

// Returns 0 or an errno value.
static int write_all(const char *path, const mf_text *contents) {
    FILE *file = fopen(path, "we");
    if (!file)
        return errno;
    int cause =
        fwrite(mf_text_string(contents), 1, contents->length, file) == contents->length ? 0 : errno;
    return fclose(file) != 0 && cause == 0 ? errno : cause;
}

// Writes beside `path` and renames. Returns 0 or an errno value.
static int replace(const char *path, const mf_text *contents) {
    const char *slash = strrchr(path, '/');
    mf_text temporary = {0};
    mf_text_printf(&temporary, "%.*s.writing-%d", slash ? (int)(slash + 1 - path) : 0, path,
                   (int)getpid());
    int cause = write_all(temporary.data, contents);
    if (cause == 0 && rename(temporary.data, path) != 0)
        cause = errno;
    if (cause != 0)
        unlink(temporary.data);
    mf_text_free(&temporary);
    return cause;
}

bool mf_write_file(const char *path, const mf_text *contents, mf_error *error) {
    int cause;
    if (mf_file_exists(path) && !mf_is_regular_file(path)) {
        cause = write_all(path, contents); // a device or a pipe must not be replaced
    } else {
        char *linked = realpath(path, NULL); // nor must a symbolic link
        cause = replace(linked ? linked : path, contents);
        free(linked);
    }
    return cause == 0 || mf_fail(error, "cannot write %s: %s", path, strerror(cause));
}

bool mf_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mf_is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool mf_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool mf_make_folder(const char *path, mf_error *error) {
    char *prefix = mf_strdup(path);
    for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(prefix, 0777); // a failure here shows in the last step
        *slash = '/';
    }
    free(prefix);
    int cause = mkdir(path, 0777) == 0 ? 0 : errno;
    return mf_is_folder(path) ||
           mf_fail(error, "cannot make the folder %s: %s", path, strerror(cause));
}

const char *mf_join_path(mf_arena *arena, const char *folder, const char *name) {
    return mf_arena_printf(arena, "%s%s%s", folder, mf_ends_with(folder, "/") ? "" : "/", name);
}

void mf_path_list_add(mf_arena *arena, mf_path_list *paths, const char *path) {
    paths->items =
        mf_arena_grow(arena, paths->items, paths->count, &paths->capacity, sizeof *paths->items);
    paths->items[paths->count++] = path;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool mf_list_folder(mf_arena *arena, const char *folder, mf_path_list *paths, mf_error *error) {
    DIR *directory = opendir(folder);
    if (!directory)
        return mf_fail(error, "cannot read %s: %s", folder, strerror(errno));
    int first = paths->count;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] == '.')
            continue;
        mf_path_list_add(arena, paths, mf_join_path(arena, folder, entry->d_name));
    }
    closedir(directory);
    if (paths->count > first)
        qsort(paths->items + first, (size_t)(paths->count - first), sizeof *paths->items, by_name);
    return true;
}
