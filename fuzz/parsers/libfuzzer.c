// Binds the target that `--parser=NAME` names to libFuzzer, which ignores flags with two dashes.
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/parsers/json_mutator.h"
#include "fuzz/parsers/parsers.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { TREE_EDIT_PERCENT = 85 };

static const mf_parser_target *target;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static const char flag[] = "--parser=";
    for (int i = 1; i < *argc; i++) {
        const char *name = mf_starts_with((*argv)[i], flag) ? (*argv)[i] + strlen(flag) : "";
        for (int k = 0; k < mf_parser_target_count; k++)
            target = strcmp(name, mf_parser_targets[k].name) == 0 ? &mf_parser_targets[k] : target;
    }
    if (target)
        return 0;
    fputs("Give --parser=NAME, with one of:", stderr);
    for (int k = 0; k < mf_parser_target_count; k++)
        fprintf(stderr, " %s", mf_parser_targets[k].name);
    fputs("\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->check((mf_bytes){(const char *)data, size});
    return 0;
}

// The part that holds byte `position`.
static mf_bytes part_at(mf_bytes input, size_t position) {
    const char *wanted = input.data + position;
    mf_bytes part = mf_take_part(&input);
    while (input.length > 0 && input.data <= wanted)
        part = mf_take_part(&input);
    return part;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    mf_rng rng = mf_rng_seeded(seed, 0);
    if (!target->holds_json || size == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    mf_bytes part =
        part_at((mf_bytes){(const char *)data, size}, (size_t)mf_rng_below(&rng, (int)size));
    size_t start = (size_t)(part.data - (const char *)data), end = start + part.length;
    json_t *tree = mf_rng_percent(&rng, TREE_EDIT_PERCENT)
                       ? json_loadb(part.data, part.length, 0, NULL)
                       : NULL;
    mf_text mutant = {0};
    if (tree) {
        mf_mutate_json(tree, &rng);
        mf_json_dump(&mutant, tree, false);
        json_decref(tree);
    } else {
        memcpy(mf_text_reserve(&mutant, max_size), part.data, part.length);
        mf_text_set_length(&mutant,
                           LLVMFuzzerMutate((uint8_t *)mutant.data, part.length, max_size));
    }
    mf_text_add_bytes(&mutant, data + end, size - end);
    if (start + mutant.length <= max_size) {
        memcpy(data + start, mutant.data, mutant.length);
        size = start + mutant.length;
    }
    mf_text_free(&mutant);
    return size;
}
