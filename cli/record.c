// `metafuzz record`: runs a Python program, and saves its op calls as seeds.
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "core/base/files.h"
#include "core/base/hash_table.h"
#include "core/base/json.h"
#include "core/base/process.h"
#include "harness/targets/torch/launch.h"

typedef struct recording {
    mf_invocation *cli;
    mf_hash_table seen; // cases, by their text
    mf_text seeds;
    int count;
} recording;

// Ctrl-C ends the program, and what it did until then is saved.
static mf_exit run_program(mf_invocation *cli, int output, int *wait_status) {
    const mf_words *words = &cli->options.paths;
    const char *python = mf_choose_python(&cli->arena, cli->options.python);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // Seeds on standard output must not mix with what the program prints.
        if (!cli->options.output || strcmp(cli->options.output, "-") == 0)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        mf_exec_python(python, "recorder", output, words->items, words->count);
    }
    if (pid < 0)
        return mf_give_up(cli, MF_EXIT_FAILED, "cannot start Python: %s", strerror(errno));
    signal(SIGINT, SIG_IGN);
    *wait_status = mf_reap(pid);
    signal(SIGINT, SIG_DFL);
    return MF_EXIT_OK;
}

// `entry` is [schema, case]. A call past the limits of the case format is left out.
static void add_seed(recording *r, const json_t *entry) {
    mf_invocation *cli = r->cli;
    const char *schema = json_string_value(json_array_get(entry, 0));
    const char *text = json_string_value(json_array_get(entry, 1));
    if (!schema || !text || mf_hash_table_find(&r->seen, text, strlen(text)) >= 0)
        return;
    mf_hash_table_set(&cli->arena, &r->seen, mf_arena_strdup(&cli->arena, text), strlen(text), 0);
    const mf_op *op = mf_catalogue_declare(cli->catalogue, schema, 0, &cli->error);
    if (!op || !mf_is_selected(&cli->options.ops, op))
        return;
    mf_case *c = mf_case_parse(&cli->arena, cli->catalogue, text, strlen(text));
    if (!c || c->call_count != 1 || c->calls[0].misfit)
        return;
    c->name = mf_arena_printf(&cli->arena, "%s-%d", op->name, ++r->count);
    mf_text_add(&r->seeds, r->count > 1 ? "\n" : "");
    mf_case_print(&r->seeds, c);
}

static mf_exit read_seeds(recording *r, int output) {
    mf_text lines = {0};
    const char *path = mf_arena_printf(&r->cli->arena, "/proc/self/fd/%d", output);
    bool is_read = mf_read_file(path, &lines, &r->cli->error);
    for (const char *line = mf_text_string(&lines); is_read && *line;) {
        size_t length = strcspn(line, "\n");
        json_t *entry = json_loadb(line, length, 0, NULL);
        add_seed(r, entry);
        json_decref(entry);
        line += length + (line[length] == '\n');
    }
    mf_text_free(&lines);
    return is_read ? MF_EXIT_OK : MF_EXIT_FAILED;
}

static mf_exit record(recording *r, int output) {
    mf_invocation *cli = r->cli;
    int status = 0;
    MF_OR_EXIT(run_program(cli, output, &status));
    MF_OR_EXIT(read_seeds(r, output));
    if (r->count > 0) {
        MF_OR_EXIT(mf_write_output(cli, &r->seeds));
        fprintf(stderr, "Recorded %d distinct call%s.\n", r->count, r->count == 1 ? "" : "s");
    }
    if (status != 0)
        return mf_give_up(cli, MF_EXIT_FAILED, "the program did not succeed: %s",
                          mf_describe_death(&cli->arena, status));
    if (r->count == 0)
        return mf_give_up(cli, MF_EXIT_FAILED, "the program made no op call%s",
                          cli->options.ops.count > 0 ? " that --ops selects" : "");
    return MF_EXIT_OK;
}

mf_exit mf_command_record(mf_invocation *cli) {
    const mf_words *words = &cli->options.paths;
    bool is_module = strcmp(words->items[0], "-m") == 0;
    if (is_module ? words->count < 2 : !mf_file_exists(words->items[0]))
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "'%s' is not a script. After '--' comes SCRIPT.py or -m MODULE, and then "
                          "its arguments.",
                          words->items[0]);
    int output = memfd_create("metafuzz.calls", MFD_CLOEXEC);
    if (output < 0)
        return mf_give_up(cli, MF_EXIT_FAILED, "cannot make a file in memory: %s", strerror(errno));
    recording r = {.cli = cli};
    mf_exit code = record(&r, output);
    mf_text_free(&r.seeds);
    close(output);
    return code;
}
