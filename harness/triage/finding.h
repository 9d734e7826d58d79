// A finding: a mismatch that was shrunk, confirmed and named.
#pragma once

#include "core/base/json.h"
#include "harness/check/judge.h"
#include "harness/triage/trigger.h"

typedef enum mf_finding_status {
    MF_FINDING_NEW,
    MF_FINDING_KNOWN,
    MF_FINDING_FIXED
} mf_finding_status;

// The function that a fault lies in. For a kernel in C++ there is only the name of its op.
typedef struct mf_cause {
    const char *function; // NULL if the cause is not known
    const char *file;     // relative to the folder that holds its package; or NULL
    const char *path;     // of that file, on the machine that found it
    int line;
} mf_cause;

// Whether an ordinary program could make a finding's calls.
typedef enum mf_realism {
    MF_REALISM_UNKNOWN,
    MF_REALISTIC,
    MF_UNREALISTIC_CALL,
    MF_UNREALISTIC_OP, // no call of the op is realistic
} mf_realism;

// What a compiler does with a finding's case. The worst is first, after the one for no measurement.
typedef enum mf_impact {
    MF_IMPACT_UNKNOWN,
    MF_IMPACT_WRONG_VALUES,
    MF_IMPACT_WRONG_METADATA,
    MF_IMPACT_RUNTIME_ERROR,
    MF_IMPACT_COMPILE_ERROR,
    MF_IMPACT_GRAPH_BREAK,
    MF_IMPACT_NONE,
    MF_IMPACT_COUNT,
} mf_impact;

typedef struct mf_finding {
    const char *id, *group; // 12 hexadecimal digits each
    const char *op;         // "aten.add.Tensor"
    mf_mismatch mismatch;   // in the minimal case; `expectation` is always NULL here
    uint64_t key;           // mf_mismatch_key
    mf_trigger trigger;
    const char *trigger_text;
    bool is_error;
    bool is_annotation;      // one side contradicts an annotation, rather than the other side
    bool is_symbolic;        // it shows only in a symbolic run
    bool is_shrunk;          // otherwise its trigger is every trait of its case
    bool has_coarse_trigger; // it was stored by a release that knew fewer traits
    bool has_stored_id;      // it was replayed, and its id is only a label
    bool is_standing;        // it is a regression that an earlier run stored as one
    bool was_accepted;       // it is a regression that this run found listed in the baseline
    bool has_new_case;       // a realistic one, since it was announced
    bool is_revised;         // since it was announced
    mf_finding_status status;
    const char *name;         // of the case that it came from, or NULL
    const char *file;         // that case's file, or NULL
    int line;                 // the blamed line of that file
    const char *case_text;    // the minimal case
    const char *real_version; // that a stored finding last showed on; otherwise NULL
    int64_t checked;          // when a stored finding was last replayed, in Unix time
    int64_t hits;             // the cases that showed it
    json_t *fake, *real;      // each side's mf_step_to_json of the blamed call; `fake` may be null
    json_t *schemas;          // of its case's ops outside `aten`; or NULL
    mf_cause cause;
    mf_realism realism;
    const char *unrealistic; // the reason, or NULL
    mf_impact impact;
    json_t *compiled; // with a harmful impact, the finding on the compiler that shows it; or NULL
    // For a crash or a hang: the library that it was in, and the last lines that were written.
    const char *library, *last_output; // either may be NULL
    mf_arena arena;                    // holds the strings
} mf_finding;

typedef struct mf_finding_list {
    mf_finding **items;
    int count, capacity;
} mf_finding_list;

// Whether the fake side's answer is a trace with symbolic sizes, and so has guards.
static inline bool mf_finding_has_trace(const mf_finding *finding) {
    return json_object_get(finding->fake, "guards") != NULL;
}

static inline bool mf_finding_is_regression(const mf_finding *finding) {
    return mf_is_regression(finding->mismatch.history);
}

static inline bool mf_is_unrealistic(const mf_finding *finding) {
    return finding->realism >= MF_UNREALISTIC_CALL;
}

// Whether a compiled program fails, or gives another result than eager.
static inline bool mf_is_harmful(mf_impact impact) {
    return impact != MF_IMPACT_UNKNOWN && impact < MF_IMPACT_GRAPH_BREAK;
}

// Makes a finding from the verdict on a minimal case.
mf_finding *mf_finding_new(const mf_judge *judge, const mf_verdict *verdict,
                           const mf_mismatch *mismatch, mf_trigger trigger);
// The same for the mismatch with this key; NULL if there is none. A NULL `trigger` stands for all
// the traits of its call.
mf_finding *mf_finding_in(const mf_judge *judge, const mf_verdict *verdict, uint64_t key,
                          const mf_trigger *trigger);
// What is left to say of a known finding whose case no longer shows it.
mf_finding *mf_finding_fixed(const char *id, const char *op, mf_kind kind, const mf_case *c);
mf_finding *mf_finding_clone(const mf_finding *original);
mf_finding *mf_finding_as_fixed(const mf_finding *stored);
void mf_finding_free(mf_finding *finding);
void mf_finding_list_free(mf_finding_list *list);
// Moves into `list` the findings of `more` whose ids it lacks, and frees the rest.
void mf_finding_list_absorb(mf_finding_list *list, mf_finding_list *more);
// Also works out its id and its group.
void mf_finding_set_trigger(mf_finding *finding, const mf_op *op, mf_trigger trigger);
// Also moves it to the group of that cause.
void mf_finding_set_cause(mf_finding *finding, mf_cause cause);
// For a finding whose id another one has.
void mf_finding_take_other_id(mf_finding *finding);
// Records the case and the line that the finding came from.
void mf_finding_set_source(mf_finding *finding, const char *name, const char *file, int line);
// Worst first: errors, regressions, then by kind, group, op and id.
void mf_finding_list_sort(mf_finding_list *list);
// Whether `id` is that of a finding with this key whose trigger is part of `traits`. If so, its
// case had been shrunk to about these traits.
bool mf_id_fits(const char *id, uint64_t key, const mf_op *op, mf_trigger traits);
bool mf_is_finding_id(const char *text);
const char *mf_finding_status_name(mf_finding_status status);
const char *mf_impact_name(mf_impact impact); // NULL if it is not known
