#include "cli/sources.h"

#include <stdlib.h>

#include "cli/trust.h"
#include "core/base/memory.h"

static mf_exit note_origin(mf_sources *sources, const char *path, const mf_origin *origin) {
    const mf_options *options = &sources->cli->options;
    if (origin->fake && !sources->recorded_by) {
        json_t *copy = mf_origin_to_json(origin);
        (void)mf_origin_from_json(&sources->cli->arena, copy, &sources->recorded,
                                  &sources->cli->error);
        json_decref(copy);
        sources->recorded_by = path;
    }
    if (!origin->fake || mf_names_torch_pair(options) || (options->fake && options->real) ||
        mf_same_backends(origin, &sources->recorded))
        return MF_EXIT_OK;
    return mf_give_up(
        sources->cli, MF_EXIT_USAGE,
        "%s and %s record different backends. Replay them apart, or give --fake and --real.",
        sources->recorded_by, path);
}

static mf_exit add_finding(mf_sources *sources, const char *file) {
    mf_origin origin;
    mf_finding *finding =
        mf_finding_load(&sources->cli->arena, file, &origin, &sources->cli->error);
    if (!finding)
        return MF_EXIT_USAGE;
    *MF_PUSH(&sources->stored) = finding;
    return note_origin(sources, file, &origin);
}

// Its findings are read again later, so that the backends start while this process is small.
static mf_exit add_campaign(mf_sources *sources, const char *path) {
    mf_folder *folder = MF_PUSH(&sources->campaigns);
    MF_OR_EXIT(mf_read_folder(sources->cli, path, folder));
    mf_finding_list_free(&folder->findings);
    return note_origin(sources, path, &folder->origin);
}

mf_exit mf_read_campaigns(mf_sources *sources) {
    for (int i = 0; i < sources->campaigns.count; i++) {
        mf_folder *folder = &sources->campaigns.items[i];
        if (!mf_folder_load(folder, &sources->cli->error))
            return MF_EXIT_USAGE;
        while (folder->findings.count > 0)
            *MF_PUSH(&sources->stored) = folder->findings.items[--folder->findings.count];
    }
    return MF_EXIT_OK;
}

// It is read again once the backends have declared their ops.
static mf_exit add_baseline(mf_sources *sources, const char *path) {
    mf_baseline baseline = {0};
    mf_words_add(&sources->cli->arena, &sources->baseline_paths, path);
    mf_exit code = mf_baseline_load(&baseline, sources->cli->catalogue, path, &sources->cli->error)
                       ? note_origin(sources, path, &baseline.origin)
                       : MF_EXIT_USAGE;
    mf_baseline_free(&baseline);
    return code;
}

static mf_exit add_path(mf_sources *sources, const char *path) {
    const char *inner = mf_join_path(&sources->cli->arena, path, mf_finding_file);
    if (mf_file_exists(inner) || mf_ends_with(path, mf_finding_file))
        return add_finding(sources, mf_file_exists(inner) ? inner : path);
    if (mf_is_campaign_folder(path))
        return add_campaign(sources, path);
    bool is_baseline;
    if (!mf_detect_baseline(path, &is_baseline, &sources->cli->error))
        return MF_EXIT_USAGE;
    if (is_baseline)
        return add_baseline(sources, path);
    mf_words_add(&sources->cli->arena, &sources->case_paths, path);
    return MF_EXIT_OK;
}

// What the user did not choose is taken from the record.
static mf_exit adopt_origin(mf_invocation *cli, const mf_origin *recorded, const char *file) {
    mf_options *options = &cli->options;
    if (!options->device && !options->fake && !options->real)
        options->device = recorded->device;
    if (options->timeout == 0)
        options->timeout = recorded->timeout_ms / 1000.0;
    options->strict |= recorded->strict;
    if (options->ignore.count == 0 && recorded->ignore)
        mf_words_add_list(&cli->arena, &options->ignore, recorded->ignore);
    if (options->tolerance == 0 && recorded->tolerance > 0)
        options->tolerance = recorded->tolerance;
    return mf_adopt_recorded_code(cli, recorded, file);
}

mf_exit mf_read_sources(mf_sources *sources) {
    const mf_words *paths = &sources->cli->options.paths;
    for (int i = 0; i < paths->count; i++)
        MF_OR_EXIT(add_path(sources, paths->items[i]));
    if (sources->recorded_by)
        return adopt_origin(sources->cli, &sources->recorded, sources->recorded_by);
    return MF_EXIT_OK;
}

void mf_sources_free(mf_sources *sources) {
    for (int i = 0; i < sources->campaigns.count; i++)
        mf_folder_close(&sources->campaigns.items[i]);
    free(sources->campaigns.items);
    mf_finding_list_free(&sources->stored);
}
