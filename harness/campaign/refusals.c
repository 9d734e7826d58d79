#include "harness/campaign/refusals.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/memory.h"

enum { MESSAGES_PER_OP = 24, LONGEST_MESSAGE = 200 };

typedef struct tally {
    uint64_t hash;
    int64_t count;
    const char *message;
    bool is_fake;
    struct tally *next;
} tally;

struct mf_refusals {
    tally **by_op;
    mf_arena arena;
};

mf_refusals *mf_refusals_new(const mf_catalogue *catalogue) {
    mf_refusals *refusals = mf_calloc(1, sizeof *refusals);
    refusals->by_op = MF_NEW_ARRAY(&refusals->arena, tally *, catalogue->count);
    return refusals;
}

void mf_refusals_free(mf_refusals *refusals) {
    mf_arena_free(&refusals->arena);
    free(refusals);
}

void mf_refusals_add(mf_refusals *refusals, const mf_op *op, const char *message, bool is_fake) {
    size_t length = (size_t)mf_min((int64_t)strcspn(message, "\n"), LONGEST_MESSAGE);
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = isalpha((unsigned char)message[i]) ? mf_hash_mix(hash, (uint64_t)message[i]) : hash;
    tally **link = &refusals->by_op[op->index];
    if (*link && (*link)->is_fake != is_fake) {
        if (!is_fake)
            return;
        *link = NULL;
    }
    for (int seen = 1; *link && (*link)->hash != hash; link = &(*link)->next) {
        if (seen++ == MESSAGES_PER_OP)
            return; // a frequent message would have come by now
    }
    if (!*link) {
        *link = MF_NEW(&refusals->arena, tally);
        **link = (tally){.hash = hash,
                         .message = mf_arena_strndup(&refusals->arena, message, length),
                         .is_fake = is_fake};
    }
    (*link)->count++;
}

const char *mf_most_frequent_refusal(const mf_refusals *refusals, const mf_op *op) {
    const tally *best = refusals->by_op[op->index];
    for (const tally *other = best; other; other = other->next)
        best = other->count > best->count ? other : best;
    return best ? best->message : NULL;
}
