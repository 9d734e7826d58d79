// What may differ when a case names an accelerator, and the real side ran it on the CPU.
#include "core/case/on_cpu.h"
#include "harness/check/compare/comparison.h"

// Whether the fake side's operands are on different devices. The real side had them all on the CPU.
static bool mixes_devices(const mf_comparison *cmp) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_FAKE);
    for (int k = 1; k < step->operand_count; k++) {
        if (!mf_device_same(step->operands[k].before->device, step->operands[0].before->device))
            return true;
    }
    return false;
}

// Whether an output is on another device than the first operand. Such a call copies the tensor, but
// with everything on the CPU it may return the operand itself.
static bool changes_device(const mf_comparison *cmp, mf_place place) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_FAKE);
    return place.output != MF_NONE && step->operand_count > 0 &&
           !mf_device_same(step->outputs[place.output].device, step->operands[0].before->device);
}

// Whether an accelerator's kernel would allocate the output, and so choose its strides. The strides
// of a view follow from its base on any device.
static bool is_laid_out_by_accelerator(const mf_comparison *cmp, mf_place place) {
    if (place.output == MF_NONE)
        return false;
    const mf_step *step = mf_step_of(cmp, place.side == MF_SIDE_REAL ? MF_SIDE_REAL : MF_SIDE_FAKE);
    const mf_observed *output = &step->outputs[place.output];
    if (mf_operand_sharing(step, output))
        return false;
    const mf_expectation *stated = place.expectation;
    if (stated && stated->has_device)
        return mf_is_accelerator(stated->device);
    return place.side == MF_SIDE_REAL || mf_is_accelerator(output->device);
}

bool mf_was_moved_to_cpu(const mf_comparison *cmp) {
    mf_device device;
    return mf_case_accelerator(cmp->c, &device);
}

mf_device_effect mf_effect_of_device(const mf_comparison *cmp, mf_kind kind, mf_place place) {
    if (!mf_was_moved_to_cpu(cmp))
        return MF_DEVICE_IRRELEVANT;
    bool is_stride = kind == MF_KIND_STRIDE || kind == MF_KIND_STRIDE_EXACT;
    if (cmp->device_note.detail) {
        // After a stride that differs by device, the graph's annotations assume other strides than
        // either side has.
        bool is_about_layout = is_stride || kind == MF_KIND_OFFSET || kind == MF_KIND_REJECTS_VALID;
        if (place.expectation && is_about_layout)
            return MF_DEVICE_EXPLAINS;
    } else if (is_stride && (place.expectation || !cmp->pair->fake->can.models_one_build) &&
               is_laid_out_by_accelerator(cmp, place)) {
        // An accelerator's kernel may choose other strides than the CPU's. A model of one CPU build
        // ignores the device, so it must still agree with the real side.
        return MF_DEVICE_MAY_EXPLAIN;
    }
    bool explains = false;
    if (kind == MF_KIND_REJECTS_VALID && !place.expectation)
        explains = mixes_devices(cmp);
    else if (kind == MF_KIND_ALIAS && place.side == MF_SIDE_EITHER)
        explains = changes_device(cmp, place);
    return explains ? MF_DEVICE_EXPLAINS : MF_DEVICE_IRRELEVANT;
}
