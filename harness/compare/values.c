// Compares the contents that two real backends computed. docs/values.md explains the tolerances.
#include <math.h>

#include "core/case_text.h"
#include "harness/compare/comparison.h"

// Two values are close when they differ by at most this much, times the larger of 1 and their
// magnitudes.
static const double tolerances[MF_DTYPE_COUNT] = {
    [MF_F16] = 1e-2, [MF_BF16] = 5e-2, [MF_F32] = 1e-4, [MF_F64] = 1e-7};

static double tolerance_of(mf_dtype dtype) {
    return tolerances[mf_dtypes[dtype].component];
}

// A result is only as precise as the coarsest dtype that went into it. Where no operand is
// floating, PyTorch computes in f32.
static double tolerance_of_call(const mf_comparison *cmp, mf_dtype result) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    double coarsest = 0;
    for (int k = 0; k < step->operand_count; k++) {
        const mf_operand *operand = &step->operands[k];
        if (!cmp->c->calls[cmp->call].op->schema.arguments[operand->argument].is_out)
            coarsest = fmax(coarsest, tolerance_of(operand->before->dtype));
    }
    if (coarsest == 0 && step->operand_count > 0)
        coarsest = tolerances[MF_F32];
    return fmax(coarsest, tolerance_of(result));
}

static bool is_finite(mf_scalar x) {
    return isfinite(x.real) && isfinite(x.imaginary);
}

static bool is_close(mf_scalar a, mf_scalar b, double tolerance) {
    if (a.category <= MF_INTEGER)
        return a.integer == b.integer;
    // Which parts of a complex result overflow, and into what, depends on the formula.
    if (!is_finite(a) || !is_finite(b))
        return a.category == MF_COMPLEX ? is_finite(a) == is_finite(b)
                                        : a.real == b.real || (isnan(a.real) && isnan(b.real));
    double scale = fmax(1, fmax(hypot(a.real, a.imaginary), hypot(b.real, b.imaginary)));
    return hypot(a.real - b.real, a.imaginary - b.imaginary) <= tolerance * scale;
}

static void report_value(mf_comparison *cmp, mf_place place, int64_t element, mf_scalar fake,
                         mf_scalar real) {
    mf_text values = {0};
    mf_scalar_print(&values, fake);
    mf_text_printf(&values, " on %s, ", cmp->pair->fake->name);
    mf_scalar_print(&values, real);
    mf_report(cmp, MF_KIND_VALUE, place, "element %lld is %s on %s", (long long)element,
              mf_text_string(&values), cmp->pair->real->name);
    mf_text_free(&values);
}

static void compare_numbers(mf_comparison *cmp, mf_place place, const mf_value *fake,
                            const mf_value *real) {
    mf_scalar a = mf_value_to_scalar(fake), b = mf_value_to_scalar(real);
    if (!is_close(a, b, tolerance_of_call(cmp, MF_F64)))
        report_value(cmp, place, 0, a, b);
    cmp->is_last |= !mf_value_equal(fake, real);
}

void mf_compare_values(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                       const mf_observed *real) {
    if (real->kind == MF_OBSERVED_SCALAR) {
        compare_numbers(cmp, place, &fake->scalar, &real->scalar);
        return;
    }
    int64_t numel = mf_observed_numel(real), size = mf_dtypes[real->dtype].size;
    if (!fake->elements || !real->elements || mf_is_tainted(cmp, real) ||
        memcmp(fake->elements, real->elements, (size_t)(numel * size)) == 0)
        return;
    double tolerance = tolerance_of_call(cmp, real->dtype);
    for (int64_t i = 0; i < numel; i++) {
        mf_scalar a = mf_load(real->dtype, (const char *)fake->elements + i * size);
        mf_scalar b = mf_load(real->dtype, (const char *)real->elements + i * size);
        if (!is_close(a, b, tolerance)) {
            report_value(cmp, place, i, a, b);
            return;
        }
    }
    // Later calls would get different inputs, and `floor` or `eq` makes much of a last bit.
    mf_taint(cmp, real);
}
