#include "core/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/sort.h"

enum { READ_SIZE = 1 << 16 };

// Returns 0 or an errno value.
static int read_up_to(int fd, size_t most, mf_text *contents) {
    while (most > 0) {
        size_t wanted = most < READ_SIZE ? most : READ_SIZE;
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, mf_text_reserve(contents, wanted), wanted));
        mf_text_set_length(contents, contents->length + (size_t)mf_max(0, got));
        if (got <= 0)
            return got == 0 ? 0 : errno;
        most -= (size_t)got;
    }
    return 0;
}

bool mf_read_head(const char *path, size_t most, mf_text *contents, mf_error *error) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    int cause = fd < 0 ? errno : read_up_to(fd, most, contents);
    if (fd >= 0)
        close(fd);
    return cause == 0 || mf_fail(error, "cannot read %s: %s", path, strerror(cause));
}

bool mf_read_file(const char *path, mf_text *contents, mf_error *error) {
    struct stat status;
    size_t before = contents->length;
    bool is_too_large = stat(path, &status) == 0 && status.st_size > MF_LARGEST_FILE;
    if (!is_too_large && !mf_read_head(path, (size_t)MF_LARGEST_FILE + 1, contents, error))
        return false;
    return (!is_too_large && contents->length - before <= MF_LARGEST_FILE) ||
           mf_fail(error, "%s: larger than the limit of %d MiB", path, MF_LARGEST_FILE >> 20);
}

// Returns 0 or an errno value.
static int write_all(const char *path, const mf_text *contents) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), cause = 0;
    if (fd < 0)
        return errno;
    for (size_t done = 0; cause == 0 && done < contents->length;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(fd, contents->data + done, contents->length - done));
        cause = put < 0 ? errno : 0;
        done += (size_t)put;
    }
    return close(fd) != 0 && cause == 0 ? errno : cause;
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
        cause = linked || errno == ENOENT ? replace(linked ? linked : path, contents) : errno;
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

bool mf_is_missing(const char *path) {
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static size_t length_without_slashes(const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

bool mf_same_path(const char *a, const char *b) {
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    a += mf_starts_with(a, "./") ? 2 : 0;
    b += mf_starts_with(b, "./") ? 2 : 0;
    size_t length = length_without_slashes(a);
    return length == length_without_slashes(b) && strncmp(a, b, length) == 0;
}

bool mf_make_folder(const char *path, mf_error *error) {
    char *prefix = mf_strdup(path);
    int cause = 0;
    for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (cause == 0 && !mf_file_exists(prefix) && mkdir(prefix, 0777) != 0 && errno != EEXIST)
            cause = errno;
        *slash = '/';
    }
    free(prefix);
    if (cause == 0 && mkdir(path, 0777) != 0)
        cause = errno;
    return mf_is_folder(path) ||
           mf_fail(error, "cannot make the folder %s: %s", path, strerror(cause));
}

const char *mf_join_path(mf_arena *arena, const char *folder, const char *name) {
    return mf_arena_printf(arena, "%s%s%s", folder, mf_ends_with(folder, "/") ? "" : "/", name);
}

void mf_path_list_add(mf_arena *arena, mf_path_list *paths, const char *path) {
    *MF_ARENA_PUSH(arena, paths) = path;
}

bool mf_list_folder(mf_arena *arena, const char *folder, mf_path_list *paths, mf_error *error) {
    DIR *directory = opendir(folder);
    if (!directory)
        return mf_fail(error, "cannot read %s: %s", folder, strerror(errno));
    int first = paths->count;
    for (const struct dirent *entry; (errno = 0, entry = readdir(directory));) {
        if (entry->d_name[0] == '.')
            continue;
        mf_path_list_add(arena, paths, mf_join_path(arena, folder, entry->d_name));
    }
    int cause = errno;
    closedir(directory);
    if (cause != 0)
        return mf_fail(error, "cannot read %s: %s", folder, strerror(cause));
    if (paths->count > first)
        mf_sort_strings(paths->items + first, paths->count - first);
    return true;
}
