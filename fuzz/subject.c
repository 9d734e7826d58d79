// Opens the backends and selects the ops of a target.
#include "fuzz/subject.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/files.h"
#include "core/fx/read.h"
#include "harness/campaign/selection.h"
#include "harness/check/conventions.h"
#include "harness/generate/generate.h"
#include "harness/targets/targets.h"

enum { EXIT_CANNOT_RUN = 3, TIMEOUT_MS = 2000 };

void mf_target_fail(const mf_error *error) {
    fprintf(stderr, "metafuzz: %s\n", error->message);
    _Exit(EXIT_CANNOT_RUN); // libFuzzer takes exit() for a crash of the input
}

static const char *setting(const char *variable, const char *fallback) {
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static bool is_on(const char *variable, const char *fallback) {
    return strcmp(setting(variable, fallback), "0") != 0;
}

static const char *instrumented_name(mf_arena *arena, const char *name, const char *engine) {
    if (!engine || !mf_ends_with(name, ".so"))
        return name;
    int stem = (int)(strlen(name) - strlen(".so"));
    const char *path = mf_arena_printf(arena, "%.*s-%s.so", stem, name, engine);
    return mf_file_exists(path) ? path : name;
}

static mf_backend *open_backend(mf_subject *subject, const char *engine, bool is_real,
                                mf_error *error) {
    const char *name = is_real ? setting(MF_ENV_REAL, "reference") : setting(MF_ENV_FAKE, "meta");
    mf_backend_options options = {.prefer_real = is_real};
    bool bad_name;
    mf_backend *backend = mf_backend_open(instrumented_name(&subject->arena, name, engine),
                                          &options, subject->catalogue, &bad_name, error);
    if (backend && !backend->in_process) {
        mf_fail(error, "%s runs in another process, where an engine sees no coverage", name);
        backend->close(backend);
        return NULL;
    }
    return backend;
}

static bool open_pair(mf_subject *subject, const char *engine, mf_error *error) {
    mf_judge *judge = &subject->judge;
    if (!(judge->pair.fake = open_backend(subject, engine, false, error)) ||
        !(judge->pair.real = open_backend(subject, engine, true, error)))
        return false;
    mf_apply_conventions(&judge->pair, (mf_conventions){0});
    judge->policy.strict = is_on(MF_ENV_STRICT, "0") || mf_pair_refuses_exactly(&judge->pair);
    judge->policy.run = (mf_run_options){
        .symbolic = is_on(MF_ENV_SYMBOLIC, "0"), .small = true, .timeout_ms = TIMEOUT_MS};
    return judge->pair.real->is_real ||
           mf_fail(error, "%s is not a real backend", judge->pair.real->name);
}

static bool select_ops(mf_subject *subject, const char *patterns, mf_error *error) {
    mf_arena *arena = &subject->arena;
    const char **list = MF_NEW_ARRAY(arena, const char *, strlen(patterns) + 1);
    int count = 0;
    for (char *rest = *patterns ? mf_arena_strdup(arena, patterns) : NULL; rest;)
        list[count++] = strsep(&rest, ",");
    subject->ops =
        mf_select_ops(arena, subject->catalogue, &subject->judge.pair, list, count, NULL);
    subject->percents =
        mf_operand_percents_for(subject->catalogue, &subject->judge.pair, list, count);
    subject->is_selected = MF_NEW_ARRAY(arena, bool, subject->catalogue->count);
    for (int i = 0; i < subject->ops.count; i++)
        subject->is_selected[subject->ops.items[i]->index] = true;
    return subject->ops.count > 0 ||
           mf_fail(error, "no op that both backends support matches '%s'", patterns);
}

void mf_subject_open(mf_subject *subject, const char *engine) {
    mf_error error;
    mf_register_targets();
    subject->catalogue = mf_catalogue_new();
    if (!open_pair(subject, engine, &error) ||
        !select_ops(subject, setting(MF_ENV_OPS, ""), &error))
        mf_target_fail(&error);
    subject->job_folder = getenv(MF_ENV_JOB);
    if (subject->job_folder &&
        !(subject->job = mf_job_map(subject->job_folder, subject->catalogue, &error)))
        mf_target_fail(&error);
}

bool mf_subject_wants(const mf_subject *subject, const mf_case *c) {
    for (int i = 0; i < c->call_count; i++) {
        if (c->calls[i].misfit)
            return false;
    }
    return c->call_count > 0 && subject->is_selected[c->calls[c->call_count - 1].op->index];
}

mf_case_list mf_subject_parse(const mf_subject *subject, mf_arena *arena, const uint8_t *data,
                              size_t size) {
    mf_case_list all = {0}, wanted = {0};
    mf_error error;
    if (size > MF_LONGEST_ENGINE_INPUT ||
        !mf_cases_parse(arena, subject->catalogue, (const char *)data, size,
                        &(mf_parse_options){.keep_unknown_ops = true}, &all, &error))
        return wanted;
    wanted.items = all.items;
    for (int i = 0; i < all.count; i++) {
        if (mf_subject_wants(subject, all.items[i]))
            wanted.items[wanted.count++] = all.items[i];
    }
    return wanted;
}
