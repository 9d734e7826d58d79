#include "harness/campaign/corpus.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/generate/generate.h"

enum { MOST_KEPT = 32, SAME_BASE_WEIGHT = 6 };

typedef struct {
    char *items[MOST_KEPT];
    int count;
} call_texts;

typedef struct {
    call_texts accepted, refused;
    struct {
        mf_seed_call *items;
        int count, capacity;
    } seeds;
    mf_op_list relatives; // a slice of `by_donor_key`
} entry;

struct mf_corpus {
    entry *entries;             // by op index
    const mf_op **by_donor_key; // sorted, so that relatives are neighbours
    int op_count;
};

static int compare_donor_keys(const void *left, const void *right) {
    const mf_op *a = *(const mf_op *const *)left, *b = *(const mf_op *const *)right;
    uint64_t a_key = mf_donor_key(a), b_key = mf_donor_key(b);
    return a_key != b_key ? (a_key < b_key ? -1 : 1) : a->index - b->index;
}

mf_corpus *mf_corpus_new(const mf_catalogue *catalogue, const mf_op_list *ops) {
    mf_corpus *corpus = mf_calloc(1, sizeof *corpus);
    corpus->entries = mf_calloc((size_t)catalogue->count, sizeof *corpus->entries);
    corpus->op_count = ops->count;
    const mf_op **by_donor_key = corpus->by_donor_key =
        mf_calloc((size_t)ops->count, sizeof(mf_op *));
    for (int i = 0; i < ops->count; i++)
        by_donor_key[i] = ops->items[i];
    qsort(by_donor_key, (size_t)ops->count, sizeof(mf_op *), compare_donor_keys);
    for (int first = 0, end = 0; first < ops->count; first = end) {
        uint64_t key = mf_donor_key(by_donor_key[first]);
        while (end < ops->count && mf_donor_key(by_donor_key[end]) == key)
            end++;
        for (int i = first; i < end; i++)
            corpus->entries[by_donor_key[i]->index].relatives =
                (mf_op_list){.items = by_donor_key + first, .count = end - first};
    }
    return corpus;
}

static void free_texts(call_texts *texts) {
    while (texts->count > 0)
        free(texts->items[--texts->count]);
}

void mf_corpus_free(mf_corpus *corpus) {
    for (int i = 0; i < corpus->op_count; i++) {
        entry *kept = &corpus->entries[corpus->by_donor_key[i]->index];
        free_texts(&kept->accepted);
        free_texts(&kept->refused);
        for (int k = 0; k < kept->seeds.count; k++)
            free(kept->seeds.items[k].text);
        free(kept->seeds.items);
    }
    free(corpus->entries);
    free(corpus->by_donor_key);
    free(corpus);
}

void mf_corpus_add(mf_corpus *corpus, mf_rng *rng, const mf_op *op, const char *case_text,
                   bool is_accepted) {
    entry *kept = &corpus->entries[op->index];
    if (kept->relatives.count == 0)
        return;
    call_texts *texts = is_accepted ? &kept->accepted : &kept->refused;
    int place = texts->count < MOST_KEPT ? texts->count++ : mf_rng_below(rng, MOST_KEPT);
    free(texts->items[place]);
    texts->items[place] = mf_strdup(case_text);
}

void mf_corpus_add_seed(mf_corpus *corpus, const mf_op *op, const char *case_text,
                        int64_t elements) {
    entry *kept = &corpus->entries[op->index];
    if (kept->relatives.count > 0)
        *MF_PUSH(&kept->seeds) = (mf_seed_call){mf_strdup(case_text), elements};
}

const mf_seed_call *mf_corpus_draw_seed(const mf_corpus *corpus, mf_rng *rng, const mf_op *op) {
    const entry *kept = &corpus->entries[op->index];
    return kept->seeds.count > 0 ? &kept->seeds.items[mf_rng_below(rng, kept->seeds.count)] : NULL;
}

mf_op_list mf_corpus_relatives(const mf_corpus *corpus, const mf_op *op) {
    return corpus->entries[op->index].relatives;
}

bool mf_corpus_has_accepted(const mf_corpus *corpus, const mf_op *op) {
    return corpus->entries[op->index].accepted.count > 0;
}

const char *mf_corpus_draw(const mf_corpus *corpus, mf_rng *rng, const mf_op *op) {
    const entry *kept = &corpus->entries[op->index];
    if (kept->accepted.count > 0)
        return kept->accepted.items[mf_rng_below(rng, kept->accepted.count)];
    if (kept->refused.count == 0)
        return NULL;
    // A refusal that was found late has probably got past the most checks.
    int age = mf_rng_below(rng, kept->refused.count);
    return kept->refused.items[kept->refused.count - 1 - mf_rng_below(rng, age + 1)];
}

const char *mf_corpus_draw_donor(const mf_corpus *corpus, mf_rng *rng, const mf_op *op) {
    mf_op_list relatives = mf_corpus_relatives(corpus, op);
    const mf_op *donor = NULL;
    for (int i = 0, total = 0; i < relatives.count; i++) {
        const mf_op *relative = relatives.items[i];
        if (relative == op || !mf_corpus_has_accepted(corpus, relative))
            continue;
        int weight = strcmp(relative->base, op->base) == 0 ? SAME_BASE_WEIGHT : 1;
        total += weight;
        if (mf_rng_below(rng, total) < weight)
            donor = relative;
    }
    return donor ? mf_corpus_draw(corpus, rng, donor) : NULL;
}
