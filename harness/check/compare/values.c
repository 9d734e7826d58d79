// Compares the contents that two real backends computed. docs/reference/values.md explains the
// tolerances.
#include <math.h>

#include "core/case/storages.h"
#include "core/case/text.h"
#include "harness/check/compare/comparison.h"

// Two values are close when they differ by at most this much, times the larger of 1 and their
// magnitudes.
static const double tolerances[MF_DTYPE_COUNT] = {
    [MF_F16] = 1e-2, [MF_BF16] = 5e-2, [MF_F32] = 1e-4, [MF_F64] = 1e-7};

// PyTorch does floating arithmetic on booleans and integers in f32.
static double tolerance_of(mf_dtype dtype) {
    return tolerances[mf_dtypes[dtype].category <= MF_INTEGER ? MF_F32
                                                              : mf_dtypes[dtype].component];
}

// A result is only as precise as the coarsest dtype that went into it.
static double tolerance_of_call(const mf_comparison *cmp, mf_dtype result) {
    double coarsest = tolerance_of(result), scale = cmp->pair->fake->can.conventions.tolerance;
    if (cmp->c->has_autocast)
        coarsest = fmax(coarsest, tolerance_of(cmp->c->autocast));
    // A gradient goes back through the calls before it.
    for (int call = mf_is_grad(&cmp->c->calls[cmp->call]) ? 0 : cmp->call; call <= cmp->call;
         call++) {
        const mf_step *step = &cmp->real->steps[call];
        for (int k = 0; k < step->operand_count; k++)
            coarsest = fmax(coarsest, tolerance_of(step->operands[k].before->dtype));
    }
    return scale > 0 ? scale * coarsest : coarsest;
}

// NaN counts as infinite.
static double magnitude(mf_scalar x) {
    double size = hypot(mf_scalar_to_real(x), x.imaginary);
    return isnan(size) ? INFINITY : size;
}

static double largest_element(const mf_observed *tensor) {
    double largest = 0;
    for (int64_t i = 0, numel = tensor->elements ? mf_observed_numel(tensor) : 0; i < numel; i++)
        largest = fmax(largest, magnitude(mf_observed_element(tensor, i)));
    return largest;
}

// The largest magnitude among the contents that the case states for a storage, and those that
// earlier calls have put in it.
static double largest_in_storage(const mf_comparison *cmp, int storage) {
    double largest = 0;
    for (int i = 0; i < cmp->c->input_count; i++) {
        const mf_input *input = &cmp->c->inputs[i];
        if (cmp->real->inputs[i].storage != storage)
            continue;
        if (!input->contents)
            largest = fmax(largest, MF_FILL_PERIOD);
        for (int64_t e = 0, numel = input->contents ? mf_input_numel(input) : 0; e < numel; e++)
            largest = fmax(largest, magnitude(mf_convert(input->dtype, input->contents[e])));
    }
    for (const mf_step *step = cmp->real->steps; step < cmp->real->steps + cmp->call; step++) {
        for (int i = 0; i < step->output_count; i++) {
            if (step->outputs[i].kind == MF_OBSERVED_TENSOR && step->outputs[i].storage == storage)
                largest = fmax(largest, largest_element(&step->outputs[i]));
        }
    }
    return largest;
}

double mf_largest_operand(const mf_comparison *cmp) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    double largest = 0;
    for (int i = 0; i < call->arg_count; i++) {
        mf_base_type type = call->op->schema.arguments[i].type.base;
        if (mf_value_is_number(&call->args[i]) &&
            (type == MF_TYPE_SCALAR || type == MF_TYPE_TENSOR))
            largest = fmax(largest, magnitude(mf_value_to_scalar(&call->args[i])));
    }
    for (int k = 0; k < step->operand_count; k++) {
        if (!call->op->schema.arguments[step->operands[k].argument].is_out)
            largest = fmax(largest, largest_in_storage(cmp, step->operands[k].before->storage));
    }
    return largest;
}

// Whether the op adds up many terms. Backends may add them in different orders.
static bool sums_terms(const mf_op *op) {
    static const char *const families[] = {"blas", "reduction", "conv",   "norm",
                                           "pool", "loss",      "lapack", "fft"};
    for (int i = 0; i < MF_COUNT(families); i++) {
        if (strcmp(op->family, families[i]) == 0)
            return true;
    }
    return op->facts.flags & MF_FACT_SUMS_TERMS;
}

typedef struct closeness {
    double tolerance, least_scale;
    bool may_overflow; // an intermediate value may overflow, so a result need not be finite
} closeness;

static closeness closeness_for(const mf_comparison *cmp, mf_dtype dtype, const mf_observed *real) {
    // Beyond this, the square of an operand overflows f32.
    const double huge = 1e19;
    double largest = mf_largest_operand(cmp);
    const mf_op *op = cmp->c->calls[cmp->call].op;
    bool sums = sums_terms(op);
    closeness rule = {tolerance_of_call(cmp, dtype), 1};
    rule.may_overflow = largest > huge && (sums || mf_dtypes[dtype].category == MF_COMPLEX);
    // When large terms cancel, their rounding errors remain, so the tolerance scales with the
    // terms.
    double term = fmax(largest, largest_element(real));
    if (sums && isfinite(term))
        rule.least_scale = fmax(1, term);
    // One huge element changes the choice of pivots, and with that every result.
    if (rule.may_overflow && strcmp(op->family, "lapack") == 0)
        rule.least_scale = INFINITY;
    return rule;
}

static bool is_close(mf_scalar a, mf_scalar b, closeness rule) {
    if (a.category <= MF_INTEGER && b.category <= MF_INTEGER)
        return a.integer == b.integer;
    a.real = mf_scalar_to_real(a);
    b.real = mf_scalar_to_real(b);
    a.category = b.category = (mf_category)mf_max(a.category, b.category);
    double scale = fmax(rule.least_scale, fmax(magnitude(a), magnitude(b)));
    if (isfinite(scale))
        return hypot(a.real - b.real, a.imaginary - b.imaginary) <= rule.tolerance * scale;
    // Which parts of a complex result overflow, and into what, depends on the formula.
    if (rule.may_overflow || a.category == MF_COMPLEX)
        return rule.may_overflow || magnitude(a) == magnitude(b);
    return a.real == b.real || (isnan(a.real) && isnan(b.real));
}

static void report_value(mf_comparison *cmp, mf_place place, const char *what, int64_t element,
                         mf_scalar fake, mf_scalar real, closeness rule) {
    mf_text values = {0};
    mf_scalar_print(&values, fake);
    mf_text_printf(&values, " on %s, ", mf_side_label(cmp, MF_SIDE_FAKE));
    mf_scalar_print(&values, real);
    mf_mismatch *reported =
        mf_report(cmp, MF_KIND_VALUE, place, "element %lld%s is %s on %s", (long long)element, what,
                  mf_text_string(&values), mf_side_label(cmp, MF_SIDE_REAL));
    if (reported) {
        double scale = fmax(rule.least_scale, magnitude(real));
        reported->element = element;
        reported->tolerance =
            real.category >= MF_FLOATING && isfinite(scale) ? rule.tolerance * scale : 0;
    }
    mf_text_free(&values);
}

static void compare_numbers(mf_comparison *cmp, mf_place place, const mf_value *fake,
                            const mf_value *real) {
    mf_scalar a = mf_value_to_scalar(fake), b = mf_value_to_scalar(real);
    closeness rule = {tolerance_of_call(cmp, MF_F64), 1};
    if (!is_close(a, b, rule))
        report_value(cmp, place, "", 0, a, b, rule);
    // Taint marks storages and not numbers, so a number that is only close ends the comparison.
    cmp->stop_after_call |= !mf_value_equal(fake, real);
}

// `dtype` is that of the results that the two tensors come from.
static void compare_elements(mf_comparison *cmp, mf_place place, const char *what, mf_dtype dtype,
                             const mf_observed *fake, const mf_observed *real) {
    closeness rule = closeness_for(cmp, dtype, real);
    for (int64_t i = 0, numel = real->elements ? mf_observed_numel(real) : 0; i < numel; i++) {
        if (!is_close(mf_observed_element(fake, i), mf_observed_element(real, i), rule) &&
            (*what || !mf_is_unsettled(cmp, place, real, i, mf_observed_element(fake, i)))) {
            report_value(cmp, place, what, i, mf_observed_element(fake, i),
                         mf_observed_element(real, i), rule);
            return;
        }
    }
}

static void compare_products(mf_comparison *cmp, mf_place place, const mf_observed *last_fake,
                             const mf_observed *last_real) {
    mf_observed fake = mf_multiply_factors(cmp, last_fake),
                real = mf_multiply_factors(cmp, last_real);
    mf_dtype dtype = mf_step_of(cmp, MF_SIDE_REAL)->operands[0].before->dtype;
    if (fake.elements)
        compare_elements(cmp, place, " of the product of the factors", dtype, &fake, &real);
}

void mf_compare_values(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                       const mf_observed *real) {
    if (real->kind == MF_OBSERVED_SCALAR) {
        compare_numbers(cmp, place, &fake->scalar, &real->scalar);
        return;
    }
    if (mf_is_tainted(cmp, real))
        return;
    if (mf_is_last_factor(cmp, place.output) && cmp->verdict->mismatch_count == 0)
        compare_products(cmp, place, fake, real);
    if (fake->elements && real->elements) {
        size_t nbytes = (size_t)(mf_observed_numel(real) * mf_dtypes[real->dtype].size);
        if (fake->dtype == real->dtype && memcmp(fake->elements, real->elements, nbytes) == 0)
            return;
        if (!mf_is_free_factor(cmp, place.output) &&
            !mf_is_nearly_singular(cmp, mf_largest_operand(cmp)))
            compare_elements(cmp, place, "", real->dtype, fake, real);
    }
    // The results are close but not equal, or too large to have been captured. So later calls may
    // get different inputs, and an op such as `floor` or `eq` could turn a last bit into a large
    // difference.
    mf_taint(cmp, real, MF_ROUNDED);
}
