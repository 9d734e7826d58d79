// One way in which the two sides disagree on a call.
#pragma once

#include "core/case/autograd.h"
#include "harness/backend/answer.h"

// Worst first: reports keep this order.
typedef enum mf_kind {
    MF_KIND_SHAPE,
    MF_KIND_DTYPE,
    MF_KIND_BOUND,
    MF_KIND_GUARD,
    MF_KIND_ALIAS,
    MF_KIND_MUTATION,
    MF_KIND_DEVICE,
    MF_KIND_REQUIRES_GRAD,
    MF_KIND_OFFSET,
    MF_KIND_STRIDE,
    MF_KIND_VALUE,
    MF_KIND_UNINITIALISED, // this and the next four come from audits: see audits.h
    MF_KIND_LAYOUT_DEPENDENT,
    MF_KIND_REFERENCE,
    MF_KIND_GRADIENT,
    MF_KIND_FUNCTIONALIZATION,
    MF_KIND_CRASH,
    MF_KIND_HANG,
    MF_KIND_REJECTS_VALID,
    MF_KIND_ACCEPTS_INVALID, // this and later kinds are notes: errors only with --strict
    MF_KIND_STRIDE_EXACT,
    MF_KIND_SPECIALIZED,
    MF_KIND_UNWRITTEN,
    MF_KIND_UNREPEATABLE, // from an audit too
    MF_KIND_OUTSIDE_CONTRACT,
    MF_KIND_AUTOCAST,
    MF_KIND_UNSUPPORTED,
} mf_kind;

enum { MF_KIND_COUNT = MF_KIND_UNSUPPORTED + 1 };

// Which side is at fault, where that is known without asking the other: it crashed or hung, or it
// contradicted the schema or an annotation.
typedef enum mf_side { MF_SIDE_EITHER, MF_SIDE_FAKE, MF_SIDE_REAL } mf_side;

// What is known of how the same case did on an earlier build.
typedef enum mf_history {
    MF_HISTORY_UNKNOWN,
    MF_HISTORY_FAILED,   // the earlier build fails it too
    MF_HISTORY_RECORDED, // an earlier run recorded that it passed
    MF_HISTORY_PASSED,   // the earlier build, run beside this one, passes it
} mf_history;

static inline bool mf_is_regression(mf_history history) {
    return history >= MF_HISTORY_RECORDED;
}

enum { MF_NONE = -1 };

typedef struct mf_mismatch {
    mf_kind kind;
    mf_kind symptom; // the kind of difference, where mf_kind_has_symptom
    mf_side side;
    int call;
    int output;  // among the call's flattened outputs, or MF_NONE
    int operand; // among the step's operands, or MF_NONE
    // The schema's return that holds `output`, or its argument that holds `operand`; else MF_NONE.
    // Unlike those two, it does not change with the length of a list.
    int slot;
    bool cached;              // only the fake side's second, cached answer is wrong
    bool by_device;           // the real side ran on the CPU, which may be the cause
    bool is_gradient;         // the call is `grad`, and the op to name is that of its forward call
    bool is_outside_contract; // one of the fake kernel's own checks refuses the call
    mf_history history;
    const char *stage; // on a compiler, the first stage that is wrong; otherwise NULL
    // For MF_KIND_VALUE: the first element that differs, and by how much it was allowed to.
    int64_t element;
    double tolerance;
    const mf_expectation *expectation; // the annotation that `side` contradicts, or NULL
    const char *detail;                // one line: what differs
} mf_mismatch;

const char *mf_kind_name(mf_kind kind);
bool mf_kind_from_name(const char *name, mf_kind *kind);
const char *mf_side_name(mf_side side); // "fake", "real", or NULL

static inline bool mf_kind_is_note(mf_kind kind) {
    return kind >= MF_KIND_ACCEPTS_INVALID;
}

static inline bool mf_kind_is_death(mf_kind kind) {
    return kind == MF_KIND_CRASH || kind == MF_KIND_HANG;
}

// Whether both sides answered, and differ in what they describe.
static inline bool mf_kind_is_wrong_metadata(mf_kind kind) {
    return kind <= MF_KIND_STRIDE;
}

static inline bool mf_kind_is_audit(mf_kind kind) {
    return (kind >= MF_KIND_UNINITIALISED && kind <= MF_KIND_FUNCTIONALIZATION) ||
           kind == MF_KIND_UNREPEATABLE;
}

// Whether the kind says on which calls the sides differ, and not how.
static inline bool mf_kind_has_symptom(mf_kind kind) {
    return kind == MF_KIND_GUARD || kind == MF_KIND_OUTSIDE_CONTRACT || kind == MF_KIND_AUTOCAST;
}

// What differs between the two answers.
static inline mf_kind mf_symptom_of(const mf_mismatch *mismatch) {
    return mf_kind_has_symptom(mismatch->kind) ? mismatch->symptom : mismatch->kind;
}

// The call whose op a mismatch is filed under.
static inline const mf_call *mf_blamed_call(const mf_case *c, const mf_mismatch *mismatch) {
    return &c->calls[mf_subject_of(c, mismatch->call)];
}

// Hashes what stays fixed while a mismatch shrinks: the op, kind, side, slot, stage and flags.
uint64_t mf_mismatch_key(const mf_case *c, const mf_mismatch *mismatch);
