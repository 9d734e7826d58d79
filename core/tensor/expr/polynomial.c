// Polynomial arithmetic. Terms stay sorted and merged, so equal polynomials have equal bytes.
#include "core/tensor/expr/polynomial.h"

#include <stdlib.h>
#include <string.h>

// This is graded lexicographic order. Multiplication preserves it, which long division relies on.
static int compare_monomials(const mf_term *a, const mf_term *b) {
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i] - b->atoms[i];
    return 0;
}

static void remove_term(mf_polynomial *p, int at) {
    p->count--;
    memmove(&p->terms[at], &p->terms[at + 1], (size_t)(p->count - at) * sizeof(mf_term));
}

static void merge_term(mf_polynomial *sum, int at, int64_t coefficient) {
    int64_t total;
    if (__builtin_add_overflow(sum->terms[at].coefficient, coefficient, &total) ||
        total == INT64_MIN)
        sum->overflowed = true;
    else if (total == 0)
        remove_term(sum, at);
    else
        sum->terms[at].coefficient = total;
}

void mf_polynomial_add_term(mf_polynomial *sum, const mf_term *term) {
    if (term->coefficient == 0)
        return;
    int at = 0, order = -1;
    while (at < sum->count && (order = compare_monomials(&sum->terms[at], term)) < 0)
        at++;
    if (order == 0) {
        merge_term(sum, at, term->coefficient);
    } else if (sum->count == MF_MAX_TERMS || term->coefficient == INT64_MIN) {
        sum->overflowed = true;
    } else {
        memmove(&sum->terms[at + 1], &sum->terms[at], (size_t)(sum->count - at) * sizeof *term);
        sum->terms[at] = *term;
        sum->count++;
    }
}

void mf_polynomial_add_constant(mf_polynomial *sum, int64_t value) {
    mf_term term = mf_constant_term(value);
    mf_polynomial_add_term(sum, &term);
}

static bool multiply_terms(const mf_term *a, const mf_term *b, mf_term *product) {
    *product = (mf_term){.degree = (uint16_t)(a->degree + b->degree)};
    if (product->degree > MF_MAX_DEGREE ||
        __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient))
        return false;
    for (int i = 0, j = 0; i + j < product->degree;) {
        int at = i + j;
        bool from_a = j == b->degree || (i < a->degree && a->atoms[i] < b->atoms[j]);
        product->atoms[at] = from_a ? a->atoms[i++] : b->atoms[j++];
    }
    return true;
}

static bool divide_monomials(const mf_term *a, const mf_term *b, mf_term *quotient) {
    *quotient = (mf_term){0};
    int matched = 0;
    for (int i = 0; i < a->degree; i++) {
        if (matched < b->degree && a->atoms[i] == b->atoms[matched])
            matched++;
        else
            quotient->atoms[quotient->degree++] = a->atoms[i];
    }
    return matched == b->degree;
}

static void add_multiple(mf_polynomial *sum, const mf_polynomial *p, const mf_term *factor) {
    sum->overflowed |= p->overflowed;
    for (int i = 0; i < p->count && !sum->overflowed; i++) {
        mf_term product;
        if (multiply_terms(&p->terms[i], factor, &product))
            mf_polynomial_add_term(sum, &product);
        else
            sum->overflowed = true;
    }
}

void mf_polynomial_add(mf_polynomial *sum, const mf_polynomial *p, int64_t factor) {
    mf_term term = mf_constant_term(factor);
    add_multiple(sum, p, &term);
}

void mf_polynomial_add_product(mf_polynomial *sum, const mf_polynomial *a, const mf_polynomial *b) {
    sum->overflowed |= a->overflowed || b->overflowed;
    for (int i = 0; i < b->count; i++)
        add_multiple(sum, a, &b->terms[i]);
}

void mf_polynomial_negate(mf_polynomial *p) {
    for (int i = 0; i < p->count; i++)
        p->terms[i].coefficient = -p->terms[i].coefficient;
}

int64_t mf_polynomial_constant(const mf_polynomial *p) {
    return p->count && p->terms[p->count - 1].degree == 0 ? p->terms[p->count - 1].coefficient : 0;
}

int mf_polynomial_newest_atom(const mf_polynomial *p) {
    int newest = -1;
    for (const mf_term *term = p->terms; term < p->terms + p->count; term++)
        if (term->degree && term->atoms[term->degree - 1] > newest)
            newest = term->atoms[term->degree - 1];
    return newest;
}

void mf_polynomial_split(const mf_polynomial *p, int atom, mf_polynomial *slope,
                         mf_polynomial *rest) {
    mf_polynomial_clear(slope);
    mf_polynomial_clear(rest);
    mf_term divisor = mf_atom_term(atom), quotient;
    for (const mf_term *term = p->terms; term < p->terms + p->count; term++) {
        if (divide_monomials(term, &divisor, &quotient)) {
            quotient.coefficient = term->coefficient;
            slope->terms[slope->count++] = quotient;
        } else {
            rest->terms[rest->count++] = *term;
        }
    }
}

void mf_polynomial_divide(const mf_polynomial *p, const mf_polynomial *divisor,
                          mf_polynomial *quotient, mf_polynomial *remainder) {
    mf_polynomial_clear(quotient);
    mf_polynomial_clear(remainder);
    const mf_term *leader = &divisor->terms[0];
    mf_polynomial left = *p;
    while (left.count && !left.overflowed && !quotient->overflowed) {
        mf_term first = left.terms[0], part;
        if (first.coefficient % leader->coefficient == 0 &&
            divide_monomials(&first, leader, &part)) {
            part.coefficient = first.coefficient / leader->coefficient;
            mf_polynomial_add_term(quotient, &part);
            part.coefficient = -part.coefficient;
            add_multiple(&left, divisor, &part);
        } else {
            mf_polynomial_add_term(remainder, &first);
            remove_term(&left, 0);
        }
    }
    remainder->overflowed |= left.overflowed || quotient->overflowed;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return llabs(a);
}

void mf_term_keep_common(mf_term *factor, const mf_term *term) {
    const mf_term *known = factor->coefficient ? factor : term;
    mf_term common =
        mf_constant_term(greatest_common_divisor(factor->coefficient, term->coefficient));
    for (int i = 0, j = 0; i < known->degree && j < term->degree;) {
        uint16_t a = known->atoms[i], b = term->atoms[j];
        if (a == b)
            common.atoms[common.degree++] = a;
        i += a <= b;
        j += b <= a;
    }
    *factor = common;
}

void mf_polynomial_cancel(mf_polynomial *p, const mf_term *factor) {
    int kept = 0;
    for (int i = 0; i < p->count; i++) {
        mf_term quotient;
        divide_monomials(&p->terms[i], factor, &quotient);
        int64_t coefficient = p->terms[i].coefficient;
        quotient.coefficient =
            coefficient / factor->coefficient - (coefficient % factor->coefficient < 0);
        if (quotient.coefficient)
            p->terms[kept++] = quotient;
    }
    p->count = kept;
}
