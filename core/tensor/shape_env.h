// The symbols of one run of a case on a fake backend, and the guards and runtime assertions on
// them, as in PyTorch's ShapeEnv. Everything lives in the arena given at creation, so there is
// nothing to free.
#pragma once

#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/tensor/size.h"

// INT64_MIN and INT64_MAX stand for an open end.
typedef struct mf_range {
    int64_t low, high;
} mf_range;

typedef struct mf_symbol {
    const char *name; // "s0" when backed, "u0" when not
    mf_size size;     // the symbol as an expression
    bool backed;
    int64_t hint;   // the traced value of a backed symbol
    mf_range range; // as stated when the symbol was made
    int call;       // the call that made it; -1 for the inputs
} mf_symbol;

typedef enum mf_fact_kind {
    MF_FACT_GUARD,     // on backed symbols: the answer holds only for inputs that meet it
    MF_FACT_BOUND,     // on an unbacked symbol: the kernel promises it, as in `u0 <= s0*s1`
    MF_FACT_ASSERTION, // on unbacked symbols: the call is valid only if it holds at run time
} mf_fact_kind;

typedef struct mf_fact {
    mf_fact_kind kind;
    mf_condition condition;
    int call; // the call that recorded it; -1 for the inputs
} mf_fact;

typedef struct mf_shape_env {
    mf_arena *arena;
    mf_symbol *symbols;
    mf_fact *facts;
    int symbol_count, fact_count;
    int call;                         // the call now running; the caller keeps it current
    const char *undecided;            // set when a kernel branched on what only data can tell
    struct mf_shape_env_state *state; // private
} mf_shape_env;

// This is cheap, because even runs without symbols make one per case.
mf_shape_env *mf_shape_env_new(mf_arena *arena);

// Makes a symbol for a size of the traced input. `name` may be NULL to take the next free one.
mf_size mf_new_backed(mf_shape_env *env, const char *name, int64_t hint, mf_range range);
// Makes a symbol for a data-dependent integer in [low, high]. The ends may be expressions, which
// become MF_FACT_BOUND facts. Equal ends give that size itself, and no symbol.
mf_size mf_new_unbacked(mf_shape_env *env, const char *name, mf_size low, mf_size high);
// Records a fact as it stands, for a backend that did its own reasoning. Decisions do not use it.
void mf_add_fact(mf_shape_env *env, mf_fact_kind kind, mf_condition condition);

// The index of the symbol that `size` is, or -1 if it is anything else.
int mf_size_symbol(mf_size size);
// The index of the symbol whose name is these `length` bytes, or -1.
int mf_find_symbol(const mf_shape_env *env, const char *name, size_t length);
// The valid expressions of an env are numbered from 0. Another number gives the invalid size.
int mf_size_serial(mf_size size);
mf_size mf_size_with_serial(const mf_shape_env *env, int64_t serial);
bool mf_size_has_unbacked(mf_size size);
// The same, but a symbol does not count once an assertion has made it equal to a backed size.
bool mf_size_needs_data(mf_size size);
bool mf_size_mentions(mf_size size, int symbol);
// Returns a range that contains every value that the size can have while the recorded facts are
// true.
mf_range mf_size_range(mf_size size);
mf_condition mf_condition_negate(mf_condition condition);

// Values for symbols, by index.
typedef struct mf_binding {
    int64_t value;
    bool bound;
} mf_binding;

// Both are false if a symbol is unbound or the arithmetic is invalid.
bool mf_size_evaluate(mf_size size, const mf_binding *bindings, int64_t *value);
bool mf_condition_evaluate(mf_condition condition, const mf_binding *bindings, bool *holds);

// These print in Python's syntax, as in "2*s0 + max(1, u0)//3".
void mf_size_print(mf_text *text, mf_size size);
void mf_condition_print(mf_text *text, mf_condition condition);
const char *mf_size_string(mf_arena *arena, mf_size size);
const char *mf_condition_string(mf_arena *arena, mf_condition condition);
// Reads that syntax, and SymPy's as PyTorch prints it, over the symbols of `env`.
bool mf_size_parse(mf_shape_env *env, const char *formula, mf_size *size);
bool mf_condition_parse(mf_shape_env *env, const char *formula, mf_condition *condition);
