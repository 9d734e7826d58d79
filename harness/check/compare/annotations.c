// Checks one side against the annotated results of a case, such as those of a printed FX graph.
#include "core/case/on_cpu.h"
#include "core/case/text.h"
#include "harness/check/compare/comparison.h"
#include "harness/check/stated_sizes.h"

// A formula with an unbound name or symbol cannot be checked, so it counts as matching.
static bool matches(const mf_comparison *cmp, mf_stated stated, mf_size size) {
    int64_t expected, value;
    return !mf_stated_value(cmp->annotated, stated, &expected) ||
           !mf_concrete_size(cmp, size, &value) || value == expected;
}

static bool may_equal(const mf_comparison *cmp, mf_size size, int64_t value) {
    return matches(cmp, (mf_stated){.value = value}, size);
}

static bool matches_all(const mf_comparison *cmp, const mf_stated *stated, const mf_size *sizes,
                        int rank) {
    for (int d = 0; d < rank; d++) {
        if (!matches(cmp, stated[d], sizes[d]))
            return false;
    }
    return true;
}

static bool may_be_empty(const mf_comparison *cmp, const mf_observed *tensor) {
    for (int d = 0; d < tensor->rank; d++) {
        if (may_equal(cmp, tensor->sizes[d], 0))
            return true;
    }
    return false;
}

static bool wrong_stride_matters(const mf_comparison *cmp, const mf_expectation *expected,
                                 const mf_observed *tensor) {
    for (int d = 0; d < tensor->rank; d++) {
        if (!matches(cmp, expected->strides[d], tensor->strides[d]) &&
            !may_equal(cmp, tensor->sizes[d], 1))
            return !may_be_empty(cmp, tensor);
    }
    return false;
}

// A real backend runs an accelerator's tensors on the CPU. A device without an index matches any
// device of its type.
static bool is_on(mf_device device, mf_device stated, bool is_real) {
    if (is_real && mf_is_accelerator(stated))
        return device.type == MF_CPU;
    return device.type == stated.type &&
           (!device.has_index || !stated.has_index || device.index == stated.index);
}

// Finds the first field in which `tensor` contradicts the annotation.
static bool contradicts(const mf_comparison *cmp, const mf_expectation *expected,
                        const mf_observed *tensor, bool is_real, mf_kind *kind) {
    if (tensor->rank != expected->rank ||
        !matches_all(cmp, expected->sizes, tensor->sizes, tensor->rank))
        *kind = MF_KIND_SHAPE;
    else if (tensor->dtype != expected->dtype)
        *kind = MF_KIND_DTYPE;
    else if (expected->has_device && !is_on(tensor->device, expected->device, is_real))
        *kind = MF_KIND_DEVICE;
    else if (mf_is_sparse(tensor)) // it has no strides or offset
        return false;
    else if (expected->has_strides &&
             !matches_all(cmp, expected->strides, tensor->strides, tensor->rank))
        *kind = wrong_stride_matters(cmp, expected, tensor) ? MF_KIND_STRIDE : MF_KIND_STRIDE_EXACT;
    else if (expected->has_offset && !matches(cmp, expected->offset, tensor->offset))
        *kind = may_be_empty(cmp, tensor) ? MF_KIND_STRIDE_EXACT : MF_KIND_OFFSET;
    else
        return false;
    // A tracer cannot know that a data-dependent size will be 0 or 1. So once the annotations name
    // a size, strides and offsets that address no element are not checked.
    return *kind != MF_KIND_STRIDE_EXACT || !cmp->annotated;
}

static const char *describe(mf_arena *arena, const mf_observed *tensor) {
    if (!tensor)
        return "no such tensor";
    mf_text device = {0};
    mf_device_print(&device, tensor->device);
    const char *description =
        mf_arena_printf(arena, "%s%s%s+%s on %s", mf_dtypes[tensor->dtype].name,
                        mf_sizes_string(arena, tensor->sizes, tensor->rank),
                        mf_sizes_string(arena, tensor->strides, tensor->rank),
                        mf_size_string(arena, tensor->offset), mf_text_string(&device));
    mf_text_free(&device);
    return description;
}

static void check_annotation(mf_comparison *cmp, mf_side side, const mf_expectation *expected) {
    mf_ref ref = {.index = cmp->call, .item = expected->item, .subitem = expected->subitem};
    const mf_observed *tensor = mf_answer_lookup(mf_answer_of(cmp, side), ref, cmp->call);
    // An opaque result, such as a quantized tensor, has no fields to check.
    if (tensor && tensor->kind == MF_OBSERVED_OPAQUE)
        return;
    if (tensor && tensor->kind != MF_OBSERVED_TENSOR)
        tensor = NULL;
    if (tensor && side == MF_SIDE_REAL)
        mf_bind_size_names(cmp->arena, &cmp->annotated, expected, tensor);
    mf_kind kind = MF_KIND_SHAPE;
    const mf_backend *backend = mf_backend_of(cmp, side);
    if (tensor && !contradicts(cmp, expected, tensor, backend->is_real, &kind))
        return;
    mf_text stated = {0};
    mf_expectation_print(&stated, expected);
    mf_place place = {tensor ? (int)(tensor - mf_step_of(cmp, side)->outputs) : MF_NONE, MF_NONE,
                      side, expected};
    if (cmp->c->is_graph && side == MF_SIDE_REAL && cmp->verdict->mismatch_count == 0 &&
        cmp->verdict->valid > cmp->call)
        mf_report(cmp, kind, place, "PyTorch predicted %s on line %d, but both sides give %s",
                  mf_text_string(&stated), expected->line, describe(cmp->arena, tensor));
    else
        mf_report(cmp, kind, place, "line %d states %s, but %s gives %s", expected->line,
                  mf_text_string(&stated), backend->name, describe(cmp->arena, tensor));
    mf_text_free(&stated);
}

void mf_check_annotations(mf_comparison *cmp, mf_side side) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    for (int i = 0; i < call->expectation_count; i++)
        check_annotation(cmp, side, &call->expectations[i]);
}
