// Integer polynomials over numbered atoms, as plain values of bounded size.
#pragma once

#include "core/base/base.h"

enum { MF_MAX_DEGREE = 15, MF_MAX_TERMS = 32, MF_MAX_ATOMS = UINT16_MAX };

typedef struct mf_term {
    int64_t coefficient; // never 0 or INT64_MIN
    uint16_t degree;
    uint16_t atoms[MF_MAX_DEGREE]; // ascending, a power being a repeat; zero past `degree`
} mf_term;

typedef struct mf_polynomial {
    int count;
    bool overflowed;             // it outgrew the limits, and its terms mean nothing
    mf_term terms[MF_MAX_TERMS]; // highest degree first, so the constant comes last
} mf_polynomial;

static inline mf_term mf_constant_term(int64_t value) {
    return (mf_term){.coefficient = value};
}

static inline mf_term mf_atom_term(int atom) {
    return (mf_term){.coefficient = 1, .degree = 1, .atoms = {(uint16_t)atom}};
}

static inline void mf_polynomial_clear(mf_polynomial *p) {
    p->count = 0;
    p->overflowed = false;
}

// These add to `sum`, which must not be one of the other arguments.
void mf_polynomial_add_term(mf_polynomial *sum, const mf_term *term);
void mf_polynomial_add_constant(mf_polynomial *sum, int64_t value);
void mf_polynomial_add(mf_polynomial *sum, const mf_polynomial *p, int64_t factor);
void mf_polynomial_add_product(mf_polynomial *sum, const mf_polynomial *a, const mf_polynomial *b);

void mf_polynomial_negate(mf_polynomial *p);
int64_t mf_polynomial_constant(const mf_polynomial *p);
// The atom with the highest number; -1 for a constant.
int mf_polynomial_newest_atom(const mf_polynomial *p);
// Writes `p` as `atom*slope + rest`, where `rest` lacks the atom.
void mf_polynomial_split(const mf_polynomial *p, int atom, mf_polynomial *slope,
                         mf_polynomial *rest);
// Writes `p` as `quotient*divisor + remainder`, for a divisor that is not zero.
void mf_polynomial_divide(const mf_polynomial *p, const mf_polynomial *divisor,
                          mf_polynomial *quotient, mf_polynomial *remainder);

// Replaces `factor` with the greatest common factor of it and `term`. Start with a zeroed `factor`
// to find that of several terms.
void mf_term_keep_common(mf_term *factor, const mf_term *term);
// Divides every term by a positive `factor`, which must divide all but the constant term exactly.
// The constant is rounded down.
void mf_polynomial_cancel(mf_polynomial *p, const mf_term *factor);
