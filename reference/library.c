// The entry point of the real CPU kernels. It finds the kernel of an op, checks the arguments of a
// call, and implements the `out=` overloads that only copy a result.
#include "reference/library.h"

#include <fnmatch.h>

#include "reference/families.h"
#include "reference/foreach/foreach.h"
#include "reference/jagged/jagged.h"
#include "reference/pointwise/map.h"
#include "reference/sparse/sparse.h"

#define TABLE(name) mf_real_##name##_rows,
static const mf_real_row *const tables[] = {MF_REAL_TABLES(TABLE)};

// torchgen generates these overloads (gen_composite_out_kernel). Each runs the functional overload,
// then copies its result into an `out` of the same dtype.
static const char *const generated_out_overloads[] = {
    "add.Scalar_out",
    "sub.Scalar_out",
    "mul.Scalar_out",
    "div.Scalar*",
    "floor_divide.Scalar_out",
    "rsub.*",
    "*.Scalar_Tensor_out",
    "bernoulli.*_out",
    "celu.*",
    "isinf.*",
    "isnan.*",
    "relu.*",
    "copy.*",
    "slice_scatter.*",
    "_to_copy.*",
    "clone.*",
    "sum.out",
    "*_like.*",
    "new_*",
};

typedef struct binding {
    mf_real_row row;
    const mf_real_pointwise *pointwise; // runs when the row has no kernel
    bool is_foreach;
    const mf_op *functional; // the op as the kernel sees it, for a generated `out=` overload
    int pin_memory;          // the index of that argument, or -1
} binding;

static bool is_generated_out(const char *overload) {
    for (int i = 0; i < MF_COUNT(generated_out_overloads); i++) {
        if (fnmatch(generated_out_overloads[i], overload, 0) == 0)
            return true;
    }
    return false;
}

static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    (void)library;
    if (!op->family[0])
        return NULL;
    static const char foreach_prefix[] = "_foreach_";
    const char *overload = op->name + strlen(op->schema.space) + 1;
    binding bound = {.is_foreach = mf_starts_with(op->base, foreach_prefix),
                     .pin_memory = mf_schema_find(&op->schema, "pin_memory")};
    if (strcmp(op->base, "_to_copy") == 0)
        bound.pin_memory = -1; // _to_copy pins only what it copies from an accelerator
    const mf_real_row *row = mf_real_find_row(tables, MF_COUNT(tables), overload);
    if (row || (row = mf_real_find_row(tables, MF_COUNT(tables), op->base))) {
        bound.row = *row;
    } else {
        const char *base = op->base + (bound.is_foreach ? strlen(foreach_prefix) : 0);
        if (!(bound.pointwise = mf_real_find_pointwise(base)))
            return NULL;
        if (bound.pointwise->takes_numbers && !bound.is_foreach)
            bound.row.flags = MF_REAL_TAKES_NUMBERS;
    }
    if (op->form == MF_FORM_OUT && is_generated_out(overload)) {
        mf_op *functional = mf_arena_copy(arena, op, sizeof *op);
        functional->form = MF_FORM_FUNCTIONAL;
        bound.functional = functional;
    }
    return mf_arena_copy(arena, &bound, sizeof bound);
}

static const void *bind_sparse(const mf_op *op, mf_arena *arena) {
    const mf_real_row *row = mf_real_find_sparse_row(op->base);
    if (!row)
        return NULL;
    // A constructor without components has nothing to pin.
    bool has_tensors = mf_schema_find(&op->schema, "values") >= 0 ||
                       op->schema.arguments[0].type.base == MF_TYPE_TENSOR;
    binding bound = {*row,
                     .pin_memory = has_tensors ? mf_schema_find(&op->schema, "pin_memory") : -1};
    return mf_arena_copy(arena, &bound, sizeof bound);
}

static mf_status check_value(mf_frame *frame, unsigned flags, const mf_parameter *parameter,
                             const mf_value *value) {
    if (value->kind == MF_VALUE_TENSOR) {
        if (!(flags & MF_REAL_METADATA_ONLY))
            return mf_real_check_elements(frame, mf_real_numel(value->tensor));
    } else if (value->kind == MF_VALUE_LIST) {
        for (int i = 0; parameter->type.base == MF_TYPE_TENSOR && i < value->count; i++)
            MF_TRY(check_value(frame, flags, parameter, &value->items[i]));
    } else if (mf_value_is_number(value) && parameter->type.base == MF_TYPE_TENSOR) {
        MF_REAL_CHECK(frame, flags & MF_REAL_TAKES_NUMBERS, "`%s` must be a tensor, not a number",
                      parameter->name);
        if (parameter->is_written)
            return mf_refuse(frame, MF_UNSUPPORTED, "writing to a number is not modelled");
    } else if (value->kind == MF_VALUE_LAYOUT && value->layout != MF_STRIDED &&
               !(flags & MF_REAL_TAKES_LAYOUTS)) {
        return mf_refuse(frame, MF_UNSUPPORTED, "the %s layout is not modelled",
                         mf_layout_names[value->layout]);
    } else if (value->kind == MF_VALUE_DEVICE && value->device.type != MF_CPU) {
        return mf_refuse(frame, MF_UNSUPPORTED, "the real kernels run on the CPU, not on %s",
                         mf_device_type_names[value->device.type]);
    }
    return MF_OK;
}

static mf_status check_arguments(const binding *bound, mf_frame *frame) {
    const mf_schema *schema = &frame->op->schema;
    for (int i = 0; i < schema->argument_count; i++)
        MF_TRY(check_value(frame, bound->row.flags, &schema->arguments[i], &frame->args[i]));
    MF_REAL_CHECK(frame,
                  bound->pin_memory < 0 || !mf_real_bool_or(&frame->args[bound->pin_memory], false),
                  "there is no accelerator to pin memory for");
    return MF_OK;
}

static mf_status run(const binding *bound, mf_frame *frame) {
    if (bound->row.kernel)
        return bound->row.kernel(frame);
    return bound->is_foreach ? mf_real_run_foreach(frame, bound->pointwise)
                             : mf_real_run_pointwise(frame, bound->pointwise);
}

static mf_status run_and_copy_out(const binding *bound, mf_frame *frame) {
    const mf_op *op = frame->op;
    frame->op = bound->functional;
    mf_status status = run(bound, frame);
    frame->op = op;
    MF_TRY(status);
    mf_tensor *out = mf_real_destination(frame);
    const mf_tensor *result = frame->results[0].tensor;
    MF_TRY(mf_real_check_out_dtype(frame, out, result->dtype));
    MF_TRY(mf_real_resize(frame, out, mf_real_shape_of(result)));
    MF_TRY(mf_real_checked_copy(frame, out, result));
    return mf_real_return(frame, out);
}

static mf_status call(const void *kernel, mf_frame *frame) {
    const binding *bound = kernel;
    MF_TRY(check_arguments(bound, frame));
    return bound->functional ? run_and_copy_out(bound, frame) : run(bound, frame);
}

const mf_kernel_library mf_reference_library = {"reference",
                                                true,
                                                MF_SET_BUILTIN,
                                                bind,
                                                call,
                                                .call_jagged = mf_real_call_jagged,
                                                .bind_sparse = bind_sparse};
