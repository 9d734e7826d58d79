// Finds the programs of an engine, and starts them.
#include "harness/campaign/engines/command.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/process.h"

static bool is_on_path(mf_arena *arena, const char *program) {
    char *folders = mf_arena_strdup(arena, getenv("PATH"));
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        if (access(mf_join_path(arena, *folder ? folder : ".", program), X_OK) == 0)
            return true;
    }
    return false;
}

static const char *find_target(mf_arena *arena, const mf_engine *engine) {
    char home[PATH_MAX];
    if (!realpath("/proc/self/exe", home))
        return NULL;
    *strrchr(home, '/') = '\0';
    const char *places[] = {".", mf_join_path(arena, "..", engine->name), "../libexec/metafuzz"};
    for (int i = 0; i < MF_COUNT(places); i++) {
        const char *path =
            mf_arena_printf(arena, "%s/%s/metafuzz-%s", home, places[i], engine->name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

const char *mf_engine_locate(mf_arena *arena, const mf_engine *engine, mf_error *error) {
    if (engine->program && !is_on_path(arena, engine->program)) {
        mf_fail(error, "%s is not installed: there is no %s on the PATH. Run 'apt-get install %s'.",
                engine->title, engine->program, engine->packages);
        return NULL;
    }
    const char *target = find_target(arena, engine);
    if (!target)
        mf_fail(error,
                "this metafuzz was built without %s. Run 'apt-get install %s' and configure and "
                "build it again, or let 'scripts/fuzz --engine %s' do both.",
                engine->title, engine->packages, engine->name);
    return target;
}

const char *mf_corpus_path(mf_arena *arena, const char *corpus, const mf_text *text) {
    return mf_arena_printf(arena, "%s/%016" PRIx64, corpus,
                           mf_hash_string(0, mf_text_string(text)));
}

static void push(mf_arena *arena, mf_string_list *list, const char *item) {
    list->items = mf_arena_grow(arena, list->items, list->count, &list->capacity, sizeof item);
    list->items[list->count++] = item;
}

void mf_command_add(mf_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    push(command->arena, &command->arguments, mf_arena_vprintf(command->arena, format, arguments));
    va_end(arguments);
}

void mf_command_set(mf_command *command, const char *name, const char *value) {
    push(command->arena, &command->environment,
         mf_arena_printf(command->arena, "%s=%s", name, value));
}

pid_t mf_command_start(mf_command *command, int log) {
    pid_t child = mf_fork_child();
    if (child != 0)
        return child;
    // On SIGTERM, unlike SIGKILL, an engine can end its children and free its shared memory.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    for (int i = 0; i < command->environment.count; i++)
        putenv((char *)command->environment.items[i]);
    push(command->arena, &command->arguments, NULL);
    execvp(command->arguments.items[0], (char **)command->arguments.items);
    perror(command->arguments.items[0]);
    _exit(EXIT_FAILURE);
}
