// One finding as Python: the parts that a reproducer and a regression test are made of.
#pragma once

#include "harness/store/origin.h"

// How a script runs the side under test.
typedef struct mf_script_side {
    const char *backend; // NULL for one in a Python file
    const char *label;   // NULL if PyTorch alone cannot run it
    bool has_data, runs_whole_programs;
    const char *compile_arguments; // for torch.compile
} mf_script_side;

// What a script expects of the two sides.
typedef enum mf_script_form {
    MF_SCRIPT_COMPARES,      // both return
    MF_SCRIPT_CHECKS_SCHEMA, // the side at fault returns something true
    MF_SCRIPT_AUDITS,        // eager returns the fault that an audit finds, or None
    MF_SCRIPT_RAISES,        // one may raise
    MF_SCRIPT_DIES,          // the side at fault crashes or hangs
} mf_script_form;

typedef struct mf_script {
    const mf_finding *finding;
    const mf_origin *origin;
    mf_mismatch mismatch; // with its symptom as its kind
    const mf_case *c;
    const mf_call *call; // the blamed one
    const mf_script_side *side;
    bool on_meta, has_symbols;
    bool checks_result; // the fake kernel may give a result that the worker refuses

    // From script_check.c.
    mf_script_form form;
    mf_text before_call, after_call; // statements
    mf_text observation;             // the expression that the program returns
    const char *exists;              // an expression in `fake` and `real`; NULL for `fake != real`

    mf_text definitions;     // of `inputs`, `program` and the like
    const char *real, *fake; // the expressions that run each side
    mf_arena arena;
} mf_script;

// False when PyTorch alone cannot show the mismatch: it takes a side that is not PyTorch's, or an
// annotation or a reference. Free the script either way.
bool mf_script_prepare(mf_script *s, const mf_catalogue *catalogue, const mf_finding *finding,
                       const mf_origin *origin);
void mf_script_free(mf_script *s);
// The statements that load what --import named, after a blank line.
void mf_script_add_user_imports(mf_text *text, const mf_origin *origin);

static inline const char *mf_script_side_at_fault(const mf_script *s) {
    return s->mismatch.side == MF_SIDE_FAKE ? s->fake : s->real;
}

// The call that gives True while the side at fault crashes or hangs.
const char *mf_script_death_check(mf_script *s);

// script_check.c: decides what the program looks at, and how that is judged.
void mf_script_set_check(mf_script *s);
// For MF_SCRIPT_AUDITS: the expression that takes an op with its arguments, and audits that call.
const char *mf_script_audit(mf_script *s);
