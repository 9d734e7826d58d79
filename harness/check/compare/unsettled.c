// Reads the real side's answers to the variations of a case. docs/reference/values.md gives the
// rules.
#include <math.h>

#include "harness/check/compare/comparison.h"
#include "harness/check/rounding.h"

// A variation must move a value by at least this share of what the two sides differ by.
static const double least_share = 0.25;

// NULL if the variation did not get as far as this call.
static const mf_step *varied_step(const mf_comparison *cmp, int variation) {
    const mf_answer *answers = cmp->verdict->variations;
    return answers && cmp->call < answers[variation].step_count
               ? &answers[variation].steps[cmp->call]
               : NULL;
}

// The tensor at `place` in a variation, if that has as many elements as `real`; otherwise NULL.
static const mf_observed *varied_tensor(const mf_comparison *cmp, int variation, mf_place place,
                                        const mf_observed *real) {
    const mf_step *step = varied_step(cmp, variation);
    if (!step || step->status != MF_OK || place.output >= step->output_count ||
        place.operand >= step->operand_count)
        return NULL;
    const mf_observed *tensor = place.output != MF_NONE
                                    ? &step->outputs[place.output]
                                    : mf_operand_now(&step->operands[place.operand]);
    return tensor->elements && mf_observed_numel(tensor) == mf_observed_numel(real) ? tensor : NULL;
}

static double part_distance(double a, double b) {
    return a == b || (isnan(a) && isnan(b)) ? 0 : isfinite(a - b) ? fabs(a - b) : INFINITY;
}

static double distance(mf_scalar a, mf_scalar b) {
    if (a.category <= MF_INTEGER && b.category <= MF_INTEGER && a.integer != b.integer)
        return fmax(1, fabs((double)a.integer - (double)b.integer));
    return hypot(part_distance(mf_scalar_to_real(a), mf_scalar_to_real(b)),
                 part_distance(a.imaginary, b.imaginary));
}

static bool has_floating_operand(const mf_step *step) {
    for (int k = 0; k < step->operand_count; k++) {
        if (mf_dtypes[step->operands[k].before->dtype].category >= MF_FLOATING)
            return true;
    }
    return false;
}

// Whether the result's dtype is asked for, as opposed to that of an index or a count.
static bool converts_to(const mf_comparison *cmp, mf_dtype dtype) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    for (int a = 0; a < call->arg_count; a++) {
        if (call->args[a].kind == MF_VALUE_DTYPE && call->args[a].dtype == dtype)
            return true;
    }
    for (int k = 0; k < step->operand_count; k++) {
        if (step->operands[k].before->dtype == dtype &&
            !call->op->schema.arguments[step->operands[k].argument].is_out)
            return true;
    }
    return false;
}

static bool has_float_argument(const mf_call *call) {
    for (int a = 0; a < call->arg_count; a++) {
        if (call->args[a].kind == MF_VALUE_FLOAT)
            return true;
    }
    return false;
}

// C++ leaves it undefined to convert a float that the integer dtype cannot hold. In an unsigned
// one, a negative float wraps on some paths and saturates on others.
static bool is_undefined_conversion(const mf_comparison *cmp, mf_dtype dtype, double gap) {
    const mf_dtype_traits *traits = &mf_dtypes[dtype];
    return traits->category == MF_INTEGER && converts_to(cmp, dtype) &&
           (has_floating_operand(mf_step_of(cmp, MF_SIDE_REAL)) ||
            has_float_argument(&cmp->c->calls[cmp->call])) &&
           (mf_largest_operand(cmp) > traits->largest ||
            (!traits->is_signed && gap > traits->largest / 2));
}

// An op such as interpolation works out a fraction from integers, and may round it either way.
static bool is_rounded_fraction(const mf_comparison *cmp, mf_place place, const mf_observed *real,
                                int64_t element, mf_scalar fake) {
    const mf_observed *exact = varied_tensor(cmp, MF_VARY_INTEGERS, place, real);
    if (!exact || exact->dtype != MF_F64 || fake.category != MF_INTEGER ||
        has_floating_operand(mf_step_of(cmp, MF_SIDE_REAL)))
        return false;
    mf_scalar fraction = mf_observed_element(exact, element);
    return fraction.real != floor(fraction.real) &&
           distance(fake, mf_observed_element(real, element)) == 1 && distance(fake, fraction) < 2;
}

static bool dies_in_other_memory(const mf_comparison *cmp) {
    const mf_step *step = varied_step(cmp, MF_VARY_MEMORY);
    return step && step->status >= MF_CRASH;
}

bool mf_is_unsettled(const mf_comparison *cmp, mf_place place, const mf_observed *real,
                     int64_t element, mf_scalar fake) {
    if (!cmp->verdict->variations)
        return false;
    mf_scalar own = mf_observed_element(real, element);
    double gap = distance(fake, own);
    if (dies_in_other_memory(cmp) || is_undefined_conversion(cmp, real->dtype, gap) ||
        is_rounded_fraction(cmp, place, real, element, fake))
        return true;
    int directions = 0;
    for (int variation = 0; variation < MF_VARIATION_COUNT; variation++) {
        const mf_observed *varied = varied_tensor(cmp, variation, place, real);
        double moved = varied ? distance(mf_observed_element(varied, element), own) : 0;
        if (variation == MF_VARY_INTEGERS || moved == 0 ||
            (variation != MF_VARY_MEMORY && moved < least_share * gap))
            continue;
        // Any change with other memory counts, and so does a large enough one with other rounding.
        if (variation < MF_NUDGE_ALL)
            return true;
        // Nudging exact inputs in one direction also crosses a discontinuity, where the value is
        // still defined. Only a call that moves in both directions is ill-conditioned.
        directions += own.category >= MF_FLOATING && isfinite(moved);
    }
    return directions == 2;
}

bool mf_reads_out_of_bounds(const mf_comparison *cmp) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    if (!cmp->verdict->variations || mf_makes_arbitrary_contents(cmp->c->calls[cmp->call].op) ||
        mf_reads_taint(cmp))
        return false;
    for (int i = 0; i < step->output_count; i++) {
        const mf_observed *real = &step->outputs[i];
        const mf_observed *varied =
            real->elements ? varied_tensor(cmp, MF_VARY_MEMORY, mf_at_output(i, MF_SIDE_REAL), real)
                           : NULL;
        if (varied && varied->dtype == real->dtype &&
            memcmp(varied->elements, real->elements,
                   (size_t)(mf_observed_numel(real) * mf_dtypes[real->dtype].size)) != 0)
            return true;
    }
    return dies_in_other_memory(cmp);
}
