#include "harness/targets/torch/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/printable.h"

// python/metafuzz as a zip file.
extern const unsigned char mf_python_package[];
extern const unsigned long mf_python_package_size;

// `-c` puts the working directory first on sys.path. This puts the package there instead.
static const char bootstrap[] =
    "import sys\n"
    "if sys.version_info < (3, 10): sys.exit('metafuzz needs Python 3.10 or later.')\n"
    "sys.path[:] = ['/proc/self/fd/' + sys.argv[1]] + [entry for entry in sys.path if entry]\n"
    "import importlib\n"
    "importlib.import_module('metafuzz.' + sys.argv[2] + '.main').main(int(sys.argv[3]), "
    "sys.argv[4:])\n";

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *mf_choose_python(mf_arena *arena, const char *given) {
    const char *named = given ? given : variable("METAFUZZ_PYTHON");
    if (named)
        return mf_arena_strdup(arena, named);
    const char *prefix = variable("VIRTUAL_ENV");
    prefix = prefix ? prefix : variable("CONDA_PREFIX");
    return prefix ? mf_arena_printf(arena, "%s/bin/python", prefix) : "python3";
}

// Gives the number of a duplicate that stays open across exec, and is none of the standard streams.
static const char *pass_descriptor(mf_arena *arena, int descriptor) {
    return mf_arena_printf(arena, "%d", fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1));
}

static int open_package(void) {
    int package = memfd_create("metafuzz.zip", MFD_CLOEXEC);
    ssize_t written = write(package, mf_python_package, mf_python_package_size);
    return written == (ssize_t)mf_python_package_size ? package : -1;
}

void mf_exec_python(const char *python, const char *module, int descriptor,
                    const char *const *words, int word_count) {
    mf_arena arena = {0};
    const char *head[] = {python,    "-c",
                          bootstrap, pass_descriptor(&arena, open_package()),
                          module,    pass_descriptor(&arena, descriptor)};
    char **arguments = MF_NEW_ARRAY(&arena, char *, MF_COUNT(head) + word_count + 1);
    for (int i = 0; i < MF_COUNT(head) + word_count; i++)
        arguments[i] = (char *)(i < MF_COUNT(head) ? head[i] : words[i - MF_COUNT(head)]);
    execvp(python, arguments);
    const char *cause = strerror(errno);
    mf_text name = {0};
    mf_add_printable(&name, python);
    dprintf(STDERR_FILENO,
            "Cannot run %s: %s.\nName a Python that has PyTorch with --python or $METAFUZZ_PYTHON, "
            "or run `scripts/fuzz --torch` to install one.\n",
            mf_text_string(&name), cause);
    _exit(EXIT_FAILURE);
}
