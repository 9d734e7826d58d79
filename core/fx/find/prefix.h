// A prefix is whatever stands before the text that a program wrote: a logger's header, a rank, a
// timestamp, a `>`. Nothing is known of it, except that one writer's prefixes have the same number
// of words, and resemble each other more than they do another writer's.
#pragma once

#include "core/fx/find/line.h"

enum { MF_MOST_PREFIX_WORDS = 32 };

typedef struct mf_word {
    uint32_t identity; // a hash that leaves out times
    uint32_t shape;    // a hash that leaves out all numbers
    bool has_letters;
} mf_word;

// The first words of a line, which are split off as they are needed.
typedef struct mf_line_words {
    const char *start;
    int count, hashed_count;
    const char *ends[MF_MOST_PREFIX_WORDS];
    mf_word words[MF_MOST_PREFIX_WORDS];
} mf_line_words;

typedef struct mf_prefix {
    int count;
    mf_word words[MF_MOST_PREFIX_WORDS];
} mf_prefix;

typedef enum mf_likeness {
    MF_UNLIKE,
    MF_OTHER_LABEL,  // a number in a word differs, as in `[rank0]` and `[rank1]`
    MF_OTHER_NUMBER, // only bare numbers differ, as line numbers would
    MF_SAME_PREFIX,  // ignoring timestamps
} mf_likeness;

typedef struct mf_match {
    mf_likeness likeness;
    int score;            // from 0 to 100
    uint32_t differences; // a bit for each word that is not the same
} mf_match;

void mf_start_words(mf_line_words *line, const char *start);
// Returns the text after the first `count` words, or NULL if the line has fewer before a comment.
const char *mf_after_words(mf_line_words *line, int count);
// For both of these, mf_after_words must have found as many words as the prefix has.
mf_prefix mf_take_prefix(mf_line_words *line, int count);
mf_match mf_match_prefix(const mf_prefix *prefix, mf_line_words *line);
