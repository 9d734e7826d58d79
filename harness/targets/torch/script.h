// A reproducer while it is being written. The files that fill it in share this.
#pragma once

#include "harness/store/origin.h"
#include "reports/template.h"

// How a script runs the side under test.
typedef struct mf_script_side {
    const char *backend; // NULL for one in a Python file
    const char *feature; // its sections of the template
    const char *function, *label;
    bool runs_whole_programs;
    const char *compile_arguments; // for torch.compile
} mf_script_side;

typedef struct mf_script {
    const mf_finding *finding;
    const mf_mismatch *mismatch; // with a `guard` finding's symptom as its kind
    const mf_case *c;
    const mf_call *call;        // the blamed one
    const mf_script_side *side; // has no feature if PyTorch alone cannot run that side
    bool on_meta;
    mf_template template;
    mf_text before_call, after_call; // statements
    mf_text observation;             // an expression, which gives a dict
} mf_script;

static inline void mf_script_enable(mf_script *s, const char *feature) {
    mf_template_enable(&s->template, feature, true);
}

// script_check.c: writes what the program looks at, and chooses the section that judges it.
void mf_script_set_check(mf_script *s);
