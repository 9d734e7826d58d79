// Draws other inputs for a traced case: some that pass its guard, and some that fail it.
#pragma once

#include "harness/check/symbolic/guard.h"

typedef struct mf_redraw {
    mf_input *inputs;
    int pin; // the index of the guard, such as `s0 == 3`, whose size this varies; or -1
} mf_redraw;

typedef struct mf_redraw_list {
    mf_redraw *items;
    int count, capacity;
} mf_redraw_list;

// How many other values are tried for a pinned size.
enum { MF_REDRAWS_PER_PIN = 2 };

// Up to `passing` distinct inputs that pass the guard, smallest first; then inputs that each fail
// one of up to `failing` of its conditions. They depend only on the case and its trace.
mf_redraw_list mf_redraw_inputs(mf_arena *arena, const mf_trace *trace, int passing, int failing);
