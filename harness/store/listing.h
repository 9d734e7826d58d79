// What a baseline lists of a finding beside its case, in comment lines under its `case` line.
#pragma once

#include "harness/triage/finding.h"

typedef struct mf_listing {
    uint64_t key;            // as from mf_mismatch_key
    const char *trigger;     // as from mf_trigger_string
    const char *fake, *real; // each side's answer, in one line
} mf_listing;

mf_listing mf_listing_of(mf_arena *arena, const mf_finding *finding);
// Whether the two sides answered as they were listed. Numbers in a message do not count.
bool mf_same_answers(const mf_listing *a, const mf_listing *b);

// Appends its lines.
void mf_listing_print(mf_text *text, const mf_listing *listing);
// Takes in a line without its line end. False if it is no line of a listing.
bool mf_listing_read_line(const char *line, mf_listing *listing);

static inline bool mf_listing_is_whole(const mf_listing *listing) {
    return listing->key && listing->trigger && listing->fake && listing->real;
}
