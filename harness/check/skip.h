// Why a call was not compared. A run counts its calls by these, so that a pass says what it covers.
#pragma once

typedef enum mf_skip {
    MF_SKIP_NONE,
    MF_SKIP_REFUSED,
    MF_SKIP_CONTENTS,
    MF_SKIP_OUTSIDE_CONTRACT,
    MF_SKIP_DATA_DEPENDENT,
    MF_SKIP_NO_FAKE_KERNEL,
    MF_SKIP_NO_REAL_KERNEL,
    MF_SKIP_NO_DECOMPOSITION,
    MF_SKIP_GRAPH_BREAK,
    MF_SKIP_EARLIER_STAGE,
    MF_SKIP_TOO_LARGE,
    MF_SKIP_OPAQUE,
    MF_SKIP_ARBITRARY,
    MF_SKIP_DEATH,
    MF_SKIP_OWN_FAILURE,
    MF_SKIP_NOT_REACHED,
    MF_SKIP_COUNT,
} mf_skip;

typedef struct mf_skip_words {
    const char *name;   // in JSON
    const char *phrase; // follows a count in a summary
} mf_skip_words;

extern const mf_skip_words mf_skips[MF_SKIP_COUNT];
