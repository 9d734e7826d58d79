// A library for LD_PRELOAD that makes the Nth call of one kind fail, counting over all processes.
//
// FAULT_KIND   allocation; write (also open, close, rename, mkdir); read (also open, listing)
// FAULT_AT     N, from 1; 0 only counts
// FAULT_LASTS  if set, every later call fails too
// FAULT_COUNT  a file of 8 bytes, which holds the count
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const char *chosen_kind;
static long long chosen_call;
static bool lasts;
static atomic_llong *calls;

// The libraries that were loaded with the program have started up by now.
__attribute__((constructor)) static void start(void) {
    const char *path = getenv("FAULT_COUNT"), *at = getenv("FAULT_AT");
    int file = path && at ? open(path, O_RDWR) : -1;
    calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (!at || calls == MAP_FAILED)
        abort();
    close(file);
    chosen_call = strtoll(at, NULL, 10);
    lasts = getenv("FAULT_LASTS") != NULL;
    chosen_kind = getenv("FAULT_KIND");
}

static bool fails(const char *kind, int cause) {
    if (!chosen_kind || strcmp(kind, chosen_kind) != 0)
        return false;
    long long call = ++*calls;
    if (chosen_call == 0 || call < chosen_call || (call > chosen_call && !lasts))
        return false;
    errno = cause;
    return true;
}

static bool is_file(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

void *malloc(size_t size) {
    return fails("allocation", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails("allocation", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return fails("allocation", ENOMEM) ? NULL : __libc_realloc(memory, size);
}

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    bool reads = (flags & O_ACCMODE) == O_RDONLY;
    return (reads ? fails("read", EIO) : fails("write", ENOSPC)) ? -1
                                                                 : REAL(open)(path, flags, mode);
}

ssize_t read(int fd, void *bytes, size_t length) {
    return is_file(fd) && fails("read", EIO) ? -1 : REAL(read)(fd, bytes, length);
}

DIR *opendir(const char *path) {
    return fails("read", EIO) ? NULL : REAL(opendir)(path);
}

struct dirent *readdir(DIR *directory) {
    return fails("read", EIO) ? NULL : REAL(readdir)(directory);
}

// A file's first write is short, so that a failure can also come in the middle of it.
ssize_t write(int fd, const void *bytes, size_t length) {
    if (!is_file(fd))
        return REAL(write)(fd, bytes, length);
    bool is_first = lseek(fd, 0, SEEK_CUR) == 0;
    return fails("write", ENOSPC) ? -1
                                  : REAL(write)(fd, bytes, is_first ? (length + 1) / 2 : length);
}

// As on a network file system, which may report a lost write only now.
int close(int fd) {
    bool loses = is_file(fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY &&
                 fails("write", ENOSPC) && ftruncate(fd, 0) == 0;
    int result = REAL(close)(fd);
    errno = loses ? ENOSPC : errno;
    return loses ? -1 : result;
}

int rename(const char *from, const char *to) {
    return fails("write", ENOSPC) ? -1 : REAL(rename)(from, to);
}

int mkdir(const char *path, mode_t mode) {
    return fails("write", ENOSPC) ? -1 : REAL(mkdir)(path, mode);
}
