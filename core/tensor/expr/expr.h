// The representation of symbolic sizes, private to core/tensor/expr/.
//
// An expression is a polynomial over atoms. An atom is a symbol, or a floor division, modulo,
// minimum or maximum that could not be simplified away. Atoms are numbered as they are made, so the
// operands of one hold only older atoms.
#pragma once

#include "core/base/hash_table.h"
#include "core/tensor/expr/polynomial.h"
#include "core/tensor/shape_env.h"

// The most symbols and operations in one expression, counted as printed. This bounds the time and
// the stack that any walk takes.
enum { MF_MAX_NODES = 400 };

struct mf_expr {
    mf_shape_env *env;
    int serial; // orders the operands of min and max
    int node_count;
    bool has_unbacked;
    int64_t hint; // its traced value, unless it has unbacked symbols
    int count;
    const mf_term *terms;
};

typedef struct mf_atom {
    int symbol; // -1 for an operation
    mf_operator operation;
    mf_size left, right;
    int node_count;
    bool has_unbacked;
    int64_t hint;
    mf_range range; // narrowed by facts
    bool replaced;  // a fact says that it equals `replacement`, which holds only older atoms
    mf_size replacement;
} mf_atom;

// What the prover may assume because of a recorded fact: `expr >= 0`, or `expr != 0` if
// `only_nonzero`.
typedef struct mf_lemma {
    const mf_expr *expr;
    bool only_nonzero;
    int newest_atom;
} mf_lemma;

struct mf_shape_env_state {
    mf_atom *atoms;
    mf_lemma *lemmas;
    int atom_count, atom_capacity, lemma_count, lemma_capacity;
    int symbol_capacity, fact_capacity;
    int names_taken[2]; // unbacked, backed
    bool has_replacements;
    const mf_expr **exprs; // by serial
    int expr_count, expr_capacity;
    mf_hash_table serials; // of the expressions, by the bytes of their terms
};

static inline mf_size mf_invalid_size(void) {
    return (mf_size){0, mf_invalid_expr};
}

// Both sizes must be valid, and at least one must be an expression.
static inline mf_shape_env *mf_env_of(mf_size a, mf_size b) {
    return (a.expr ? a.expr : b.expr)->env;
}

// The traced value of a valid size that has no unbacked symbol.
static inline int64_t mf_size_hint(mf_size size) {
    return size.expr ? size.expr->hint : size.value;
}

// In intern.c. mf_intern and mf_intern_atom give the invalid size for an expression that is too
// large.
void mf_expand(mf_size size, mf_polynomial *p);
void mf_expand_difference(mf_size a, mf_size b, mf_polynomial *p);
// Returns the atom that `size` is, or NULL. The pointer is valid until another atom is made.
const mf_atom *mf_size_atom(mf_size size);
// False if the polynomial has unbacked symbols, or its traced value overflows.
bool mf_polynomial_hint(const mf_shape_env *env, const mf_polynomial *p, int64_t *hint);
mf_size mf_intern(mf_shape_env *env, const mf_polynomial *p);
mf_size mf_intern_atom(mf_shape_env *env, const mf_atom *atom);

// In evaluate.c. Returns false on overflow and on division by zero.
bool mf_apply_to_integers(mf_operator operation, int64_t a, int64_t b, int64_t *result);

// In range.c.
mf_range mf_terms_range(const mf_shape_env *env, const mf_term *terms, int count);
// Returns the range of a floor division, modulo, minimum or maximum.
mf_range mf_operation_range(mf_operator operation, mf_range a, mf_range b);

// In arithmetic.c. Rewrites a size with the equalities that facts have established.
mf_size mf_substitute(mf_size size);

// In prove.c. False means that no proof was found, not that the claim is untrue.
bool mf_prove_at_least(const mf_shape_env *env, const mf_polynomial *p, int64_t least);
bool mf_prove_at_most(const mf_shape_env *env, const mf_polynomial *p, int64_t most);
bool mf_prove_le(mf_size a, mf_size b);

// In decide.c. Records a fact, and lets later decisions use it.
void mf_assume(mf_shape_env *env, mf_fact_kind kind, mf_condition condition);
