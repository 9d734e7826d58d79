#include "fuzz/parsers/parsers.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/files.h"

enum { INPUTS_PER_CATALOGUE = 4096, OPEN_FOLDERS = 8 };

const mf_parser_target mf_parser_targets[] = {
    {"cases", mf_check_cases},
    {"graphs", mf_check_cases},
    {"schemas", mf_check_schema},
    {"baselines", mf_check_baseline},
    {"campaigns", mf_check_campaign, .holds_json = true},
    {"replies", mf_check_replies, .holds_json = true},
    {"op-lists", mf_check_op_list, .holds_json = true},
};
const int mf_parser_target_count = MF_COUNT(mf_parser_targets);

mf_bytes mf_take_part(mf_bytes *input) {
    const char *end = input->length ? memchr(input->data, MF_PART_SEPARATOR, input->length) : NULL;
    mf_bytes part = {input->data, end ? (size_t)(end - input->data) : input->length};
    size_t taken = part.length + (end != NULL);
    *input = (mf_bytes){input->data + taken, input->length - taken};
    return part;
}

void mf_insist(bool holds, const char *property, const char *evidence) {
    if (holds)
        return;
    fprintf(stderr, "It does not hold that %s:\n%s\n", property, evidence);
    abort();
}

void mf_insist_on_place(const mf_error *error, const char *file) {
    const char *at = mf_starts_with(error->message, file) ? error->message + strlen(file) : "";
    int numbers = 0;
    for (; at[0] == ':' && at[1] >= '1' && at[1] <= '9'; numbers++)
        at += 1 + strspn(at + 1, "0123456789");
    mf_insist(numbers == 2 && mf_starts_with(at, ": "), "an error names its file, line and column",
              error->message);
}

const mf_catalogue *mf_builtin_catalogue(void) {
    static mf_catalogue *catalogue;
    if (!catalogue)
        catalogue = mf_catalogue_new();
    return catalogue;
}

mf_catalogue *mf_scratch_catalogue(void) {
    static mf_catalogue *catalogue;
    static unsigned uses;
    if (uses++ % INPUTS_PER_CATALOGUE == 0) {
        mf_catalogue_free(catalogue);
        catalogue = mf_catalogue_new();
    }
    return catalogue;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void mf_scratch_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static mf_text scratch_folder;

static void remove_scratch_folder(void) {
    mf_scratch_remove(scratch_folder.data);
}

const char *mf_scratch_path(mf_arena *arena, const char *name) {
    if (!scratch_folder.data) {
        const char *parent = getenv("TMPDIR");
        mf_text_printf(&scratch_folder, "%s/metafuzz-parsers-XXXXXX", parent ? parent : "/tmp");
        mf_insist(mkdtemp(scratch_folder.data), "a folder can be made", scratch_folder.data);
        atexit(remove_scratch_folder);
    }
    return mf_join_path(arena, scratch_folder.data, name);
}

void mf_scratch_write(const char *path, mf_bytes contents) {
    FILE *file = fopen(path, "we");
    mf_insist(file && fwrite(contents.data, 1, contents.length, file) == contents.length &&
                  fclose(file) == 0,
              "a file can be written", path);
}
