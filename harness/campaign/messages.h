// What a campaign and its workers say to each other: tasks one way, events the other. Workers are
// forks of the campaign, so structs travel as they are, and so do pointers to anything that was
// made before the run.
#pragma once

#include "harness/campaign/campaign.h"

// The kinds up to SEED look for new mismatches, and stop when time is up.
typedef enum mf_task_kind {
    MF_TASK_GENERATE,   // fresh calls of `op`
    MF_TASK_MUTATE,     // mutations of the case in the text
    MF_TASK_RETARGET,   // the case in the text, turned into calls of `op`
    MF_TASK_TRANSPLANT, // calls of `op` on the operands of the case in the text
    MF_TASK_SEED,       // judge `given`, examine what it shows, and offer its calls to the corpus
    MF_TASK_REPLAY,     // examine `entry` of the baseline
    MF_TASK_RECHECK,    // see whether `stored`, a finding of an earlier run, still shows
    MF_TASK_PASSED,     // judge again `cases` cases that passed, from `passed` on
    MF_TASK_JUDGE,      // judge the case in the text
    MF_TASK_EXAMINE,    // shrink the mismatch `key` of the case in the text
    MF_TASK_MEASURE,    // find the impact of `measured`
} mf_task_kind;

// What a task makes of each valid call, before it is judged.
typedef enum mf_variant {
    MF_VARIANT_NONE,
    MF_VARIANT_GRADIENT,
    MF_VARIANT_AUTOCAST,
    MF_VARIANT_VIEWS_AND_WRITES,
    MF_VARIANT_SPARSE,
} mf_variant;

typedef struct mf_task {
    mf_task_kind kind;
    mf_variant variant;
    const mf_op *op;
    int cases;             // how many to make
    int batch_size;        // how many of them to judge at a time
    bool is_follow_up;     // the case in the text is that of a finding
    bool is_gentle;        // mutations should keep the case valid
    bool is_nearby;        // the case in the text is a seed's call, to be varied near its own sizes
    int64_t seed_elements; // with `is_nearby`, of the seed's largest operand
    // If not 0, operands may grow to this many elements, under the limits of a user's case.
    int64_t large_elements;
    bool seeks_edges;     // cases should have empty or 0-dim tensors
    bool may_not_compile; // its cases may fail to compile, so each needs a graph of its own
    bool needs_answer;    // run the case in the text on the real side before deriving others
    bool needs_realism;   // the case in the text is worth examining only if it is realistic
    uint64_t stream;      // of random numbers
    const mf_case *given;
    const mf_finding *stored;
    mf_finding *measured;
    struct mf_passed_case *const *passed;
    unsigned conditions; // of a case that passed, as in mf_passed_flag
    int entry;           // of the baseline
    uint64_t key;
    mf_kind mismatch_kind; // to examine, or that a replay should show
    mf_history history;
} mf_task;

enum { MF_MAX_FEATURES = 16 }; // of one call

typedef enum mf_event_kind {
    MF_EVENT_TOTALS,      // once per job
    MF_EVENT_OP,          // counts for one op
    MF_EVENT_NOVELTY,     // the text is one call with features that the worker had not seen
    MF_EVENT_LINES,       // the text has lines of kernels that have run: see line_feedback.h
    MF_EVENT_PASSED,      // the text is a case for the record of those that passed: see passed.h
    MF_EVENT_OWN_FAILURE, // the text says why a call could not be observed
    MF_EVENT_CALL,        // the text is one valid compared call, if the settings ask for those
    MF_EVENT_REFUSAL,  // the text says why a call of an op with no valid call yet was not compared
    MF_EVENT_SUSPECT,  // the text is a case with a mismatch
    MF_EVENT_FINDING,  // the text is a finding's JSON
    MF_EVENT_FINISHED, // a task has sent its findings
    MF_EVENT_IMPACT,   // the text has the members of a finding that give its impact
    MF_EVENT_FAILURE,  // the text says why the campaign cannot go on
} mf_event_kind;

typedef struct mf_event {
    mf_event_kind kind;
    const mf_op *op;
    union {
        struct {
            mf_counts counts;
            int64_t skipped; // cases that were planned and not made
            int64_t seeds, passed_again;
        } totals;
        mf_op_counts op_counts;
        bool is_fake_refusal;
        struct {
            uint16_t slot, flags;
        } passed;
        struct {
            bool is_accepted, is_seed;
            int64_t elements; // of a seed's largest operand
            int feature_count;
            uint32_t features[MF_MAX_FEATURES];
        } novelty;
        struct {
            uint64_t key;
            mf_kind kind;
            mf_trigger traits;
            mf_history history;
            int64_t large_elements;        // as in the task that made it
            struct mf_passed_case *record; // if its case passed in an earlier run; or NULL
        } suspect;
        struct {
            mf_task task;
            int finding_count;
            bool is_fixed, shows_other_errors; // as in mf_replay
        } source;                              // of a FINDING, FINISHED or IMPACT event
    };
} mf_event;

// A message is a sequence of records, each a struct followed by a text, which may be NULL.
void mf_record_add(mf_text *message, const void *record, size_t size, const char *text);
// Reads the record at `*position` and moves past it; false at the end.
bool mf_record_next(const mf_text *message, size_t *position, void *record, size_t size,
                    const char **text);

// Both are false when the other end has gone. Receiving appends to `message`.
bool mf_message_send(int socket, const mf_text *message);
bool mf_message_receive(int socket, mf_text *message);
