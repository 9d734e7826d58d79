// `metafuzz coverage`: shows what inputs, and what lines of kernels, a campaign reached.
#include "reports/coverage.h"
#include "cli/commands.h"
#include <fnmatch.h>

#include "harness/store/lines.h"
#include "reports/line_coverage.h"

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

static mf_exit select_ops(mf_invocation *cli, json_t *ops) {
    const char *name;
    json_t *counts;
    void *next;
    json_object_foreach_safe(ops, next, name, counts) {
        if (!is_selected(cli, name))
            json_object_del(ops, name);
    }
    return mf_check_patterns(cli, &cli->options.ops);
}

// A pattern matches the end of a path, from any folder on.
static bool matches_file(mf_arena *arena, const char *pattern, const json_t *record) {
    const char *path = mf_json_text(record, "path", "");
    pattern += mf_starts_with(pattern, "./") ? 2 : 0;
    return fnmatch(pattern, path, 0) == 0 ||
           fnmatch(mf_arena_printf(arena, "*/%s", pattern), path, 0) == 0;
}

// A file in which nothing ran has no record, and leaving it out would raise the share.
static mf_exit select_files(mf_invocation *cli, json_t *all, json_t *selected) {
    const mf_words *patterns = &cli->options.files;
    if (json_object_size(all) == 0)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s has no line coverage. That needs a kernel that is written in Python, "
                          "and Python 3.12 or later",
                          cli->options.paths.items[0]);
    const char *name;
    json_t *record;
    bool *is_used = MF_NEW_ARRAY(&cli->arena, bool, patterns->count);
    json_object_foreach(all, name, record) {
        bool is_wanted = patterns->count == 0;
        for (int p = 0; p < patterns->count; p++) {
            if (matches_file(&cli->arena, patterns->items[p], record))
                is_wanted = is_used[p] = true;
        }
        if (is_wanted)
            json_object_set(selected, name, record);
    }
    for (int p = 0; p < patterns->count; p++) {
        if (!is_used[p])
            return mf_give_up(cli, MF_EXIT_USAGE, "no line ran in any file that matches '%s'",
                              patterns->items[p]);
    }
    return MF_EXIT_OK;
}

static bool write_lcov(mf_invocation *cli, json_t *files) {
    mf_text text = {.arena = &cli->arena};
    mf_write_lcov(&text, files);
    return mf_write_file(cli->options.lcov, &text, &cli->error);
}

static bool is_below(const json_t *coverage, double least, const char *what, const char *flag) {
    double percent = json_number_value(json_object_get(coverage, "percent"));
    if (percent < least)
        fprintf(stderr, "metafuzz: %.2f%% of the %s, below %s %g\n", percent, what, flag, least);
    return percent < least;
}

static bool is_about_lines(const mf_options *options) {
    return options->lines || options->lcov || options->files.count > 0 || options->min_lines > 0;
}

static mf_exit show(mf_invocation *cli, json_t *ops, json_t *files) {
    const mf_options *options = &cli->options;
    if (options->lcov && !write_lcov(cli, files))
        return MF_EXIT_FAILED;
    json_t *coverage = mf_coverage_to_json(ops), *lines = mf_line_coverage_to_json(files);
    mf_text text = {.arena = &cli->arena};
    if (is_about_lines(options))
        json_object_set(coverage, "lines", lines);
    if (options->json)
        mf_json_print(json_incref(coverage));
    else if (is_about_lines(options))
        mf_line_coverage_print(&text, lines, options->lines);
    else
        mf_coverage_print(&text, coverage);
    fputs(mf_text_string(&text), stdout);
    bool has_few_ops =
        is_below(coverage, options->min_percent, "ops had a valid compared call", "--min");
    bool has_few_lines = is_below(lines, options->min_lines, "lines were reached", "--min-lines");
    json_decref(coverage);
    json_decref(lines);
    return has_few_ops || has_few_lines ? MF_EXIT_FINDINGS : MF_EXIT_OK;
}

static mf_exit load_lines(mf_invocation *cli, mf_folder *folder, json_t *selected) {
    json_t *all;
    mf_exit code =
        mf_lines_load(folder, &all, &cli->error) ? select_files(cli, all, selected) : MF_EXIT_USAGE;
    json_decref(all);
    return code;
}

mf_exit mf_command_coverage(mf_invocation *cli) {
    mf_folder folder;
    mf_exit code = mf_read_folder(cli, cli->options.paths.items[0], &folder);
    json_t *ops = json_object_get(folder.runs.totals, "ops"), *files = json_object();
    if (code == MF_EXIT_OK)
        code = select_ops(cli, ops);
    if (code == MF_EXIT_OK && is_about_lines(&cli->options))
        code = load_lines(cli, &folder, files);
    if (code == MF_EXIT_OK)
        code = show(cli, ops, files);
    json_decref(files);
    mf_folder_close(&folder);
    return code;
}
