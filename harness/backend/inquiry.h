// A question about one call of a case, which only its backend can look into. The members of the
// reply are in docs/contributing/worker-protocol.md.
#pragma once

#include "core/base/json.h"

typedef enum mf_topic { MF_TOPIC_CAUSE, MF_TOPIC_REALISM, MF_TOPIC_CONSTANTS } mf_topic;

typedef struct mf_inquiry {
    mf_topic topic;
    int call;
    const char *kind;     // of the mismatch, by its name
    const char *stage;    // of a compiler, or NULL
    bool is_cached;       // only the second answer is wrong
    bool breaks_schema;   // the fault is this backend's, whatever the other one does
    bool dies;            // the call crashes or hangs
    bool lists_functions; // the reply should let two builds be compared
} mf_inquiry;
