// Compares the results of linear algebra. Factors are seldom unique, so what is compared is their
// product: the matrix that was factorised. Solutions are compared unless the matrix is nearly
// singular.
#include "harness/check/compare/factors.h"

#include <complex.h>
#include <math.h>

#include "harness/check/compare/comparison.h"

// Names one element of the product. `factors` points to the call's outputs from the first factor
// on.
typedef struct entry {
    const mf_observed *factors;
    int64_t batch, row, column;
} entry;

static int64_t size_from_end(const mf_observed *tensor, int back) {
    return tensor->sizes[tensor->rank - back].value;
}

static double complex element(const mf_observed *tensor, int64_t i) {
    mf_scalar x = mf_observed_element(tensor, i);
    return mf_scalar_to_real(x) + x.imaginary * I;
}

static double complex of_vector(const mf_observed *vectors, int64_t batch, int64_t i) {
    return element(vectors, batch * size_from_end(vectors, 1) + i);
}

static double complex of_matrix(const mf_observed *matrices, int64_t batch, int64_t row,
                                int64_t column) {
    return of_vector(matrices, batch * size_from_end(matrices, 2) + row, column);
}

// U diag(S) Vh
static double complex from_svd(entry e) {
    const mf_observed *u = &e.factors[0], *s = &e.factors[1], *vh = &e.factors[2];
    double complex sum = 0;
    for (int64_t k = 0; u->rank > 1 && k < size_from_end(s, 1); k++)
        sum += of_matrix(u, e.batch, e.row, k) * of_vector(s, e.batch, k) *
               of_matrix(vh, e.batch, k, e.column);
    return sum;
}

// V diag(w) V^H
static double complex from_eigenvectors(entry e) {
    const mf_observed *w = &e.factors[0], *v = &e.factors[1];
    double complex sum = 0;
    for (int64_t k = 0; v->rank > 1 && k < size_from_end(w, 1); k++)
        sum += of_matrix(v, e.batch, e.row, k) * of_vector(w, e.batch, k) *
               conj(of_matrix(v, e.batch, e.column, k));
    return sum;
}

// Q R. With mode="r" there is no Q, so this gives the first rows of R^H R, which does not depend on
// Q.
static double complex from_qr(entry e) {
    const mf_observed *q = &e.factors[0], *r = &e.factors[1];
    double complex sum = 0;
    for (int64_t k = 0; k < size_from_end(r, 2) && (q->rank > 1 || e.row < size_from_end(r, 1));
         k++) {
        double complex left =
            q->rank > 1 ? of_matrix(q, e.batch, e.row, k) : conj(of_matrix(r, e.batch, k, e.row));
        sum += left * of_matrix(r, e.batch, k, e.column);
    }
    return sum;
}

// P L U
static double complex from_lu(entry e) {
    const mf_observed *lu = &e.factors[0], *pivots = &e.factors[1];
    int64_t row = e.row;
    for (int64_t k = 0; k < size_from_end(pivots, 1); k++) {
        int64_t other = (int64_t)creal(of_vector(pivots, e.batch, k)) - 1;
        if (other < 0 || other >= size_from_end(lu, 2))
            return NAN;
        row = row == k ? other : row == other ? k : row;
    }
    double complex sum = 0;
    for (int64_t k = 0; k <= mf_min(row, e.column); k++)
        sum +=
            (k == row ? 1 : of_matrix(lu, e.batch, row, k)) * of_matrix(lu, e.batch, k, e.column);
    return sum;
}

// How an output shows that the matrix is nearly singular: by a small pivot of LU, a small diagonal
// element of a Cholesky factor, or a large element of an inverse or a solution.
typedef enum singularity_test { NEVER, SMALL_PIVOT, SMALL_ROOT, LARGE_RESULT } singularity_test;

static const struct rule {
    const char *base;
    double complex (*product)(entry); // NULL if every output is unique
    int first, last;                  // the outputs that are factors
    int unique;                       // a factor that is also compared directly, or MF_NONE
    singularity_test singular;        // applied to output `first`
} rules[] = {
    {"_linalg_svd", from_svd, 0, 2, 1},
    {"_linalg_eigh", from_eigenvectors, 0, 1, 0},
    {"linalg_qr", from_qr, 0, 1, MF_NONE},
    {"linalg_lu_factor_ex", from_lu, 0, 1, MF_NONE, SMALL_PIVOT},
    {"_linalg_det", from_lu, 1, 2, MF_NONE, SMALL_PIVOT},
    {"_linalg_solve_ex", from_lu, 1, 2, MF_NONE, SMALL_PIVOT},
    {"linalg_cholesky_ex", .singular = SMALL_ROOT},
    {"linalg_inv_ex", .singular = LARGE_RESULT},
    {"linalg_solve_triangular", .singular = LARGE_RESULT},
};

const char *mf_factor_rule_base(int index) {
    return index < MF_COUNT(rules) ? rules[index].base : NULL;
}

static const struct rule *rule_of(const mf_comparison *cmp) {
    static const struct rule none = {""};
    const mf_op *op = cmp->c->calls[cmp->call].op;
    if (strcmp(op->family, "lapack") != 0)
        return &none;
    for (int i = 0; i < MF_COUNT(rules); i++) {
        if (strcmp(op->base, rules[i].base) == 0)
            return &rules[i];
    }
    return &none;
}

bool mf_is_free_factor(const mf_comparison *cmp, int output) {
    const struct rule *rule = rule_of(cmp);
    return rule->product && output >= rule->first && output <= rule->last && output != rule->unique;
}

bool mf_is_last_factor(const mf_comparison *cmp, int output) {
    const struct rule *rule = rule_of(cmp);
    return rule->product && output == rule->last;
}

mf_observed mf_multiply_factors(const mf_comparison *cmp, const mf_observed *last) {
    const struct rule *rule = rule_of(cmp);
    const mf_observed *first = last - (rule->last - rule->first);
    mf_observed product = *mf_step_of(cmp, MF_SIDE_REAL)->operands[0].before;
    product.dtype = MF_C128;
    product.elements = NULL;
    int64_t numel = mf_observed_numel(&product);
    for (const mf_observed *factor = first; factor <= last; factor++) {
        if (!factor->elements && mf_observed_numel(factor) > 0)
            return product;
    }
    double complex *elements = MF_NEW_ARRAY(cmp->arena, double complex, numel);
    for (int64_t i = 0; i < numel; i++) {
        int64_t rows = size_from_end(&product, 2), columns = size_from_end(&product, 1);
        elements[i] =
            rule->product((entry){first, i / columns / rows, i / columns % rows, i % columns});
    }
    product.elements = elements;
    return product;
}

bool mf_is_nearly_singular(const mf_comparison *cmp, double largest_operand) {
    // Beyond this condition number, f32 does not keep its tolerance.
    const double limit = 300;
    const struct rule *rule = rule_of(cmp);
    const mf_observed *matrices = &mf_step_of(cmp, MF_SIDE_REAL)->outputs[rule->first];
    if (rule->singular == NEVER || !matrices->elements)
        return false;
    for (int64_t i = 0, numel = mf_observed_numel(matrices); i < numel; i++) {
        int64_t rows = size_from_end(matrices, 2), columns = size_from_end(matrices, 1);
        double complex x = element(matrices, i);
        bool is_pivot = i / columns % rows == i % columns;
        double inverse = rule->singular == LARGE_RESULT ? cabs(x)
                         : !is_pivot                    ? 0
                         : rule->singular == SMALL_ROOT ? 1 / (creal(x) * fmax(creal(x), 0))
                                                        : 1 / cabs(x);
        if (!(fabs(inverse) * largest_operand <= limit))
            return true;
    }
    return false;
}
