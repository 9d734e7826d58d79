// Compares what the two sides say of a call's outputs and changed operands, field by field.
#include "harness/check/compare/comparison.h"

// A size with an unbound symbol cannot be checked, so it counts as agreeing.
static bool agrees(const mf_comparison *cmp, mf_size predicted, mf_size real) {
    int64_t value = predicted.value;
    return (predicted.expr && !mf_concrete_size(cmp, predicted, &value)) || value == real.value;
}

// Like `agrees`, for a size that may be a sparse operand's number of stored elements. If the fake
// side gave 0 for that, later calls would get the wrong size, so the comparison stops.
static bool size_agrees(mf_comparison *cmp, mf_size predicted, mf_size real) {
    if (agrees(cmp, predicted, real))
        return true;
    bool is_unknown = mf_counts_unknown_elements(cmp, predicted, real);
    cmp->stop_after_call |= is_unknown;
    return is_unknown;
}

static bool same_shape(mf_comparison *cmp, const mf_observed *fake, const mf_observed *real) {
    bool same = fake->rank == real->rank;
    for (int d = 0; same && d < real->rank; d++)
        same = size_agrees(cmp, fake->sizes[d], real->sizes[d]);
    return same;
}

static const mf_parameter *parameter_of(const mf_comparison *cmp, const mf_operand *operand) {
    return &cmp->c->calls[cmp->call].op->schema.arguments[operand->argument];
}

static const char *message_prefix(const mf_comparison *cmp, mf_place place) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    if (place.operand != MF_NONE)
        return mf_arena_printf(cmp->arena, "argument '%s' after the call: ",
                               parameter_of(cmp, &step->operands[place.operand])->name);
    if (mf_is_grad(&cmp->c->calls[cmp->call]))
        return mf_arena_printf(cmp->arena, "gradient %d: ", place.output);
    return step->output_count > 1 ? mf_arena_printf(cmp->arena, "output %d: ", place.output) : "";
}

void mf_report_difference(mf_comparison *cmp, mf_kind kind, mf_place place, const char *field,
                          const char *fake, const char *real) {
    if (place.operand != MF_NONE && !mf_kind_is_note(kind) &&
        !mf_is_by_convention(cmp, kind, place))
        kind = MF_KIND_MUTATION;
    mf_report(cmp, kind, place, "%s%s %s on %s, %s on %s", message_prefix(cmp, place), field, fake,
              mf_side_label(cmp, MF_SIDE_FAKE), real, mf_side_label(cmp, MF_SIDE_REAL));
}

// Reports a stride or an offset that addresses no element. A fake kernel cannot know that a
// data-dependent size will be 0 or 1, so with such sizes the comparison just stops.
static void report_unused_layout(mf_comparison *cmp, mf_place place, const char *field,
                                 const char *fake, const char *real) {
    if (mf_has_unbacked_symbols(cmp))
        cmp->stop_after_call = true;
    else
        mf_report_difference(cmp, MF_KIND_STRIDE_EXACT, place, field, fake, real);
}

static void compare_strides(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                            const mf_observed *real) {
    bool differs = false, matters = false;
    for (int d = 0; d < real->rank; d++) {
        if (!agrees(cmp, fake->strides[d], real->strides[d])) {
            differs = true;
            matters |= real->sizes[d].value > 1;
        }
    }
    if (!differs)
        return;
    const char *predicted = mf_sizes_string(cmp->arena, fake->strides, fake->rank);
    const char *actual = mf_sizes_string(cmp->arena, real->strides, real->rank);
    if (matters && mf_observed_numel(real) > 0)
        mf_report_difference(cmp, MF_KIND_STRIDE, place, "strides", predicted, actual);
    else
        report_unused_layout(cmp, place, "strides", predicted, actual);
}

static void compare_offsets(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                            const mf_observed *real) {
    if (agrees(cmp, fake->offset, real->offset))
        return;
    const char *predicted = mf_size_string(cmp->arena, fake->offset),
               *actual = mf_size_string(cmp->arena, real->offset);
    if (mf_observed_numel(real) > 0)
        mf_report_difference(cmp, MF_KIND_OFFSET, place, "offset", predicted, actual);
    else
        report_unused_layout(cmp, place, "offset", predicted, actual);
}

static const char *storage_name(const mf_comparison *cmp, mf_side side, const mf_observed *tensor) {
    const mf_step *step = mf_step_of(cmp, side);
    const mf_operand *operand = mf_operand_sharing(step, tensor);
    if (operand)
        return mf_arena_printf(cmp->arena, "shared with '%s'", parameter_of(cmp, operand)->name);
    for (int i = 0; i < step->output_count && &step->outputs[i] != tensor; i++) {
        if (step->outputs[i].storage == tensor->storage)
            return mf_arena_printf(cmp->arena, "shared with output %d", i);
    }
    return "fresh";
}

// Labels of new storages shift when an earlier output differs. So if the labels differ, this
// compares which operand or output each tensor shares its storage with.
static bool compare_storages(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                             const mf_observed *real) {
    if (fake->storage == real->storage)
        return true;
    const char *predicted = storage_name(cmp, MF_SIDE_FAKE, fake),
               *actual = storage_name(cmp, MF_SIDE_REAL, real);
    if (strcmp(predicted, actual) == 0)
        return true;
    mf_report_difference(cmp, MF_KIND_ALIAS, place, "storage", predicted, actual);
    return false;
}

static const char *describe_jagged(const mf_comparison *cmp, const mf_observed *tensor) {
    if (tensor->ragged_dim == 0)
        return "dense";
    return mf_arena_printf(cmp->arena, "%s rows along dim %d%s",
                           mf_size_string(cmp->arena, tensor->batch), tensor->ragged_dim,
                           tensor->has_lengths ? " with lengths" : "");
}

static void compare_tensors(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                            const mf_observed *real) {
    if (fake->dtype != real->dtype)
        mf_report_difference(cmp, MF_KIND_DTYPE, place, "dtype", mf_dtypes[fake->dtype].name,
                             mf_dtypes[real->dtype].name);
    // A real side that ran on the CPU in place of an accelerator says nothing about devices.
    if (!mf_device_same(fake->device, real->device) && !mf_was_moved_to_cpu(cmp))
        mf_report_difference(cmp, MF_KIND_DEVICE, place, "device",
                             mf_device_type_names[fake->device.type],
                             mf_device_type_names[real->device.type]);
    if (fake->requires_grad != real->requires_grad)
        mf_report_difference(cmp, MF_KIND_REQUIRES_GRAD, place, "requires_grad",
                             fake->requires_grad ? "True" : "False",
                             real->requires_grad ? "True" : "False");
    bool is_sparse = mf_is_sparse(fake) || mf_is_sparse(real);
    if (is_sparse && !mf_compare_sparse_formats(cmp, place, fake, real))
        return;
    // FakeTensor keeps no components, so those that it hands out are in no storage of the case.
    bool is_component = mf_involves_sparse(mf_step_of(cmp, MF_SIDE_REAL)) &&
                        cmp->c->calls[cmp->call].op->form == MF_FORM_VIEW &&
                        !cmp->pair->fake->is_real && !cmp->pair->fake->can.refuses_exactly;
    bool same_storage = !is_sparse && !is_component && compare_storages(cmp, place, fake, real);
    if (fake->ragged_dim != real->ragged_dim || fake->has_lengths != real->has_lengths ||
        (real->ragged_dim > 0 && !agrees(cmp, fake->batch, real->batch))) {
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "layout", describe_jagged(cmp, fake),
                             describe_jagged(cmp, real));
        return;
    }
    if (!same_shape(cmp, fake, real)) {
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "sizes",
                             mf_sizes_string(cmp->arena, fake->sizes, fake->rank),
                             mf_sizes_string(cmp->arena, real->sizes, real->rank));
        return;
    }
    // If one side returns a view and the other a copy, different strides and offsets follow from
    // the `alias` mismatch, and are not reported. Nor are they where a size stands for an unknown
    // number of stored elements, since they are computed from it.
    if (same_storage &&
        !(cmp->stop_after_call && mf_involves_sparse(mf_step_of(cmp, MF_SIDE_REAL)))) {
        compare_strides(cmp, place, fake, real);
        compare_offsets(cmp, place, fake, real);
    }
    if (cmp->pair->fake->is_real &&
        (fake->dtype == real->dtype || mf_is_by_convention(cmp, MF_KIND_DTYPE, place)))
        mf_compare_values(cmp, place, fake, real);
}

static const char *type_name(const mf_observed *value) {
    static const char *const numbers[] = {[MF_VALUE_BOOL] = "a bool",
                                          [MF_VALUE_INT] = "an int",
                                          [MF_VALUE_FLOAT] = "a float",
                                          [MF_VALUE_COMPLEX] = "a complex"};
    if (value->kind == MF_OBSERVED_SCALAR)
        return numbers[value->scalar.kind];
    if (mf_is_sparse(value))
        return "a sparse tensor";
    return value->kind == MF_OBSERVED_TENSOR   ? "a tensor"
           : value->kind == MF_OBSERVED_ABSENT ? "None"
                                               : value->description;
}

// Whether the call works on nothing but integers that the fake side knows.
static bool takes_known_integers(const mf_comparison *cmp) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    for (int i = 0; i < call->arg_count; i++) {
        if (call->args[i].kind != MF_VALUE_INT && call->args[i].kind != MF_VALUE_BOOL)
            return false;
    }
    return true;
}

// A number from a fake side describes metadata, such as a size, a stride or contiguity, so a wrong
// one is a `shape` mismatch. A float never does, and a bool may be unknown if it comes from data.
static void compare_numbers(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                            const mf_observed *real) {
    const mf_value *predicted = &fake->scalar, *actual = &real->scalar;
    if (cmp->pair->fake->is_real)
        mf_compare_values(cmp, place, fake, real);
    else if (predicted->kind == MF_VALUE_INT &&
             !size_agrees(cmp, predicted->integer, actual->integer))
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "result",
                             mf_size_string(cmp->arena, predicted->integer),
                             mf_size_string(cmp->arena, actual->integer));
    else if (predicted->kind == MF_VALUE_BOOL &&
             (predicted->unknown ? takes_known_integers(cmp)
                                 : predicted->boolean != actual->boolean))
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "result",
                             predicted->unknown   ? "unknown"
                             : predicted->boolean ? "True"
                                                  : "False",
                             actual->boolean ? "True" : "False");
}

static void compare_output(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                           const mf_observed *real) {
    // An opaque real result, such as a ragged size, cannot be compared with a number or with
    // another opaque result. It does differ from a plain tensor, and from None.
    if (real->kind == MF_OBSERVED_OPAQUE &&
        (fake->kind == MF_OBSERVED_OPAQUE || fake->kind == MF_OBSERVED_SCALAR))
        cmp->stop_after_call = true;
    else if (fake->kind != real->kind)
        mf_report_difference(
            cmp, fake->has_unknown_dtype || real->has_unknown_dtype ? MF_KIND_DTYPE : MF_KIND_SHAPE,
            place, "result", type_name(fake), type_name(real));
    else if (real->kind == MF_OBSERVED_TENSOR)
        compare_tensors(cmp, place, fake, real);
    else if (real->kind == MF_OBSERVED_SCALAR && fake->scalar.kind != real->scalar.kind)
        mf_report_difference(cmp, MF_KIND_DTYPE, place, "result", type_name(fake), type_name(real));
    else if (real->kind == MF_OBSERVED_SCALAR)
        compare_numbers(cmp, place, fake, real);
}

void mf_compare_fields(mf_comparison *cmp) {
    const mf_step *fake = mf_step_of(cmp, MF_SIDE_FAKE), *real = mf_step_of(cmp, MF_SIDE_REAL);
    if (fake->output_count != real->output_count) {
        mf_report(cmp, MF_KIND_SHAPE, mf_whole_call(MF_SIDE_EITHER), "%d outputs on %s, %d on %s",
                  fake->output_count, mf_side_label(cmp, MF_SIDE_FAKE), real->output_count,
                  mf_side_label(cmp, MF_SIDE_REAL));
        return;
    }
    for (int i = 0; i < real->output_count; i++)
        compare_output(cmp, mf_at_output(i, MF_SIDE_EITHER), &fake->outputs[i], &real->outputs[i]);
    // A written operand is usually also an output. Operands are compared only if the outputs agree,
    // so that one bug gives one finding, and only if both sides list as many of them.
    if (cmp->verdict->mismatch_count > 0 || fake->operand_count != real->operand_count)
        return;
    for (int k = 0; k < real->operand_count; k++) {
        bool is_written = parameter_of(cmp, &real->operands[k])->is_written;
        if ((fake->operands[k].after || real->operands[k].after) &&
            (is_written || !mf_is_repeated_operand(real, k)))
            compare_tensors(cmp, mf_at_operand(k, MF_SIDE_EITHER),
                            mf_operand_now(&fake->operands[k]), mf_operand_now(&real->operands[k]));
    }
}
