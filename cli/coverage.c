// `metafuzz coverage`: shows what inputs a campaign reached.
#include "reports/coverage.h"
#include "cli/command.h"

// A custom op is not in the built-in catalogue, but its name is all that a pattern needs.
static bool is_selected(mf_invocation *cli, const char *name) {
    const mf_op *op = mf_catalogue_find(cli->catalogue, name);
    const char *first = strchr(name, '.'), *last = strrchr(name, '.');
    if (!op && first != last) {
        const char *schema = mf_arena_printf(&cli->arena, "%.*s::%.*s%s() -> ()",
                                             (int)(first - name), name, (int)(last - first - 1),
                                             first + 1, strcmp(last, ".default") == 0 ? "" : last);
        op = mf_catalogue_declare(cli->catalogue, schema, 0, &cli->error);
    }
    return op ? mf_is_selected(&cli->options.ops, op) : cli->options.ops.count == 0;
}

static mf_exit show(mf_invocation *cli, json_t *ops) {
    const char *name;
    json_t *counts;
    void *next;
    json_object_foreach_safe(ops, next, name, counts) {
        if (!is_selected(cli, name))
            json_object_del(ops, name);
    }
    MF_OR_EXIT(mf_check_patterns(cli, &cli->options.ops));
    json_t *coverage = mf_coverage_to_json(ops);
    double percent = json_number_value(json_object_get(coverage, "percent"));
    if (cli->options.json) {
        mf_json_print(coverage);
    } else {
        mf_text text = {0};
        mf_coverage_print(&text, coverage);
        fputs(mf_text_string(&text), stdout);
        mf_text_free(&text);
        json_decref(coverage);
    }
    if (percent >= cli->options.min_percent)
        return MF_EXIT_OK;
    fprintf(stderr, "metafuzz: %.2f%% of the ops had a valid compared call, below --min %g\n",
            percent, cli->options.min_percent);
    return MF_EXIT_FINDINGS;
}

mf_exit mf_command_coverage(mf_invocation *cli) {
    mf_folder folder;
    mf_exit code = mf_read_folder(cli, cli->options.paths.items[0], &folder);
    if (code == MF_EXIT_OK)
        code = show(cli, json_object_get(folder.runs.totals, "ops"));
    mf_folder_close(&folder);
    return code;
}
