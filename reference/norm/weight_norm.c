// Weight normalisation, w = g v / |v|, and its gradient. Each index along `dim` is a group with one
// gain and one norm. Eager reads every operand's memory in order, whatever its strides.
#include "reference/families.h"
#include "reference/norm/doubles.h"

typedef struct groups {
    int64_t count, numel;
    int64_t gain_count; // the elements of `g`, of which eager uses the first `count`
    int64_t run;        // `run` neighbouring elements belong to one group
    double *directions, *gains;
} groups;

static int64_t group_of(const groups *g, int64_t element) {
    return element / g->run % g->count;
}

static mf_status read_memory(mf_frame *frame, const mf_tensor *tensor, int64_t count,
                             double **numbers) {
    MF_TRY(mf_real_ignore_strides(frame, &tensor));
    return mf_real_read_doubles(frame, tensor, count, 0, numbers);
}

// `args` points to v and g.
static mf_status read_groups(mf_frame *frame, const mf_value *args, int64_t dim, groups *g) {
    const mf_tensor *v = args[0].tensor;
    MF_TRY(mf_real_check_dtype(frame, v->dtype, MF_SET_FLOATS));
    MF_TRY(mf_real_check_same_dtype(frame, v, args[1].tensor));
    MF_REAL_CHECK(frame, v->rank > 0 && (dim == 0 || dim == v->rank - 1),
                  "`dim` must be the first or the last of `v`");
    *g = (groups){v->sizes[dim], mf_real_numel(v), mf_real_numel(args[1].tensor)};
    MF_REAL_CHECK_DEFINED(frame, g->count > 0 && g->count <= g->gain_count,
                          "fewer gains than groups, or no groups");
    g->run = dim == 0 ? g->numel / g->count : 1;
    MF_TRY(read_memory(frame, v, g->numel, &g->directions));
    return read_memory(frame, args[1].tensor, g->count, &g->gains);
}

// Sums the products of `factors` and the directions in each group.
static mf_status sum_products(mf_frame *frame, const groups *g, const double *factors,
                              double **sums) {
    MF_TRY(mf_real_read_doubles(frame, NULL, g->gain_count, 0, sums));
    for (int64_t i = 0; i < g->numel; i++)
        (*sums)[group_of(g, i)] += factors[i] * g->directions[i];
    return MF_OK;
}

static mf_status new_filled(mf_frame *frame, const mf_tensor *model, const double *numbers,
                            mf_value *result) {
    *result = mf_value_tensor(NULL);
    MF_TRY(mf_real_new(frame, model->dtype, mf_real_shape_of(model), &result->tensor));
    mf_real_write_doubles(result->tensor, numbers);
    return MF_OK;
}

// The norms get the strides of `g`, but are written to the start of their storage.
static mf_status weight_norm(mf_frame *frame) {
    groups g;
    double *norms;
    MF_TRY(read_groups(frame, frame->args, mf_real_int(&frame->args[2]), &g));
    MF_TRY(sum_products(frame, &g, g.directions, &norms));
    for (int64_t i = 0; i < g.count; i++)
        norms[i] = sqrt(norms[i]);
    for (int64_t i = 0; i < g.numel; i++)
        g.directions[i] *= g.gains[group_of(&g, i)] / norms[group_of(&g, i)];
    mf_tensor layout = *frame->args[1].tensor, *saved;
    layout.dtype = mf_real_compute_dtype(layout.dtype);
    MF_TRY(mf_real_allocate(frame, &layout, &saved));
    const mf_tensor *memory = saved;
    MF_TRY(mf_real_ignore_strides(frame, &memory));
    mf_real_write_doubles(memory, norms);
    frame->results[1] = mf_value_tensor(saved);
    return new_filled(frame, frame->args[0].tensor, g.directions, frame->results);
}

static mf_status weight_norm_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *v = args[1].tensor, *saved = args[3].tensor;
    for (int i = 1; i <= 3; i++)
        MF_REAL_CHECK(frame, mf_real_is_contiguous(args[i].tensor), "`%s` must be contiguous",
                      frame->op->schema.arguments[i].name);
    MF_TRY(mf_real_check_same_dtype(frame, v, args[0].tensor));
    MF_TRY(mf_real_check_dtype(frame, saved->dtype, MF_DTYPE_BIT(mf_real_compute_dtype(v->dtype))));
    groups g;
    double *grads, *norms, *grad_gains;
    MF_TRY(read_groups(frame, &args[1], mf_real_int(&args[4]), &g));
    MF_TRY(read_memory(frame, args[0].tensor, g.numel, &grads));
    MF_TRY(read_memory(frame, saved, g.count, &norms));
    MF_TRY(sum_products(frame, &g, grads, &grad_gains));
    for (int64_t i = 0; i < g.count; i++)
        grad_gains[i] /= norms[i];
    for (int64_t i = 0; i < g.numel; i++) {
        int64_t group = group_of(&g, i);
        double scale = g.gains[group] / norms[group];
        grads[i] = scale * grads[i] - scale * grad_gains[group] / norms[group] * g.directions[i];
    }
    MF_TRY(new_filled(frame, v, grads, &frame->results[0]));
    return new_filled(frame, args[2].tensor, grad_gains, &frame->results[1]);
}

const mf_real_row mf_real_weight_norm_rows[] = {
    {"_weight_norm_interface", weight_norm},
    {"_weight_norm_interface_backward", weight_norm_backward},
    {NULL},
};
