// Compares the contents that two real backends computed, within each dtype's tolerance.
#include <math.h>

#include "core/case_text.h"
#include "harness/compare/comparison.h"

// Two values are close when they differ by at most this much, times the larger of 1 and their
// magnitudes.
static const double tolerances[MF_DTYPE_COUNT] = {
    [MF_F16] = 1e-2, [MF_BF16] = 5e-2, [MF_F32] = 1e-4, [MF_F64] = 1e-7};

static bool parts_close(double a, double b, double allowed) {
    return a == b || (isnan(a) && isnan(b)) ||
           (isfinite(a) && isfinite(b) && fabs(a - b) <= allowed);
}

static bool is_close(mf_dtype dtype, mf_scalar a, mf_scalar b) {
    if (a.category <= MF_INTEGER)
        return a.integer == b.integer;
    double scale = fmax(1, fmax(hypot(a.real, a.imaginary), hypot(b.real, b.imaginary)));
    double allowed = tolerances[mf_dtypes[dtype].component] * scale;
    return parts_close(a.real, b.real, allowed) && parts_close(a.imaginary, b.imaginary, allowed);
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

void mf_compare_values(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                       const mf_observed *real) {
    if (real->kind == MF_OBSERVED_SCALAR) {
        mf_scalar a = mf_value_to_scalar(&fake->scalar), b = mf_value_to_scalar(&real->scalar);
        const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
        if (!is_close(step->operand_count > 0 ? step->operands[0].before->dtype : MF_F64, a, b))
            report_value(cmp, place, 0, a, b);
        return;
    }
    if (!fake->elements || !real->elements || mf_is_tainted(cmp, real))
        return;
    int64_t numel = mf_observed_numel(real), size = mf_dtypes[real->dtype].size;
    for (int64_t i = 0; i < numel; i++) {
        mf_scalar a = mf_load(real->dtype, (const char *)fake->elements + i * size);
        mf_scalar b = mf_load(real->dtype, (const char *)real->elements + i * size);
        if (!is_close(real->dtype, a, b)) {
            report_value(cmp, place, i, a, b);
            return;
        }
    }
}
