// The guard of a symbolic run: which inputs its formulas claim to be right for.
#pragma once

#include "harness/backend/answer.h"

// A symbolic answer, up to the last call that it answered.
typedef struct mf_trace {
    const mf_case *c;
    const mf_observed *inputs;
    const mf_shape_env *shapes;
    mf_fact *guards; // the recorded conditions, in order
    int guard_count;
} mf_trace;

// Keeps the guards of the first `c->call_count` calls. False if the answer has no backed symbol.
bool mf_trace_init(mf_arena *arena, const mf_case *c, const mf_answer *answer, mf_trace *trace);

// A binding per symbol: the backed ones at their traced values, the others unbound.
mf_binding *mf_trace_hints(mf_arena *arena, const mf_trace *trace);
// Whether `inputs` pass the whole guard: dtypes, ranks, devices, shared storages, fixed sizes,
// equal sizes, stride classes and recorded conditions. If so, `bindings` holds their symbols.
bool mf_guard_passes(const mf_trace *trace, const mf_input *inputs, mf_binding *bindings);

typedef struct mf_dim {
    int input, dim;
} mf_dim;

// The first dim whose size is the symbol. Its `input` is -1 for a stride's or an offset's symbol.
mf_dim mf_trace_find_size(const mf_trace *trace, int symbol);
// The size symbol that a call's guard pins (specializes) to a number, as in `s0 == 3`, or -1.
int mf_guard_pinned_size(const mf_trace *trace, const mf_fact *guard);
