// Converts tensors between metafuzz and ggml, runs one node, and states ggml's conventions.
#include "plugin.h"

#include <ggml-cpu.h>
#include <math.h>

static metafuzz_call *running;

// ggml calls this just before it aborts on an input that it does not support.
static void explain_abort(const char *message) {
    running->refuse(running, METAFUZZ_UNSUPPORTED, "%s", message);
}

// An abort would leak a context that a kernel had made, so one serves all calls.
static struct ggml_context *empty_graph(void) {
    static struct ggml_context *graph;
    if (!graph) {
        graph = ggml_init((struct ggml_init_params){.mem_size = 1 << 20, .no_alloc = true});
        ggml_set_abort_callback(explain_abort);
    }
    ggml_reset(graph);
    return graph;
}

// ggml multiplies sizes without a check for overflow, and a tensor with no elements may have any.
static bool is_of_sane_size(const int64_t *ne) {
    double product = 1;
    for (int dim = 0; dim < GGML_MAX_DIMS; dim++)
        product *= ne[dim] > 1 ? (double)ne[dim] : 1;
    return product < 0x1p40;
}

// ggml is written for finite numbers: its relu of NaN is 0, for example.
static bool is_finite(const metafuzz_tensor *x) {
    for (int64_t i = 0; x->data && i < metafuzz_numel(x); i++) {
        if (!isfinite(*(float *)metafuzz_element(x, i)))
            return false;
    }
    return true;
}

struct ggml_tensor *operand(struct ggml_context *graph, const metafuzz_value *value) {
    const metafuzz_tensor *x = value->tensor;
    int64_t ne[GGML_MAX_DIMS] = {1, 1, 1, 1};
    GGML_ASSERT(x->rank <= GGML_MAX_DIMS);
    for (int dim = 0; dim < x->rank; dim++)
        ne[dim] = x->sizes[x->rank - 1 - dim];
    GGML_ASSERT(is_of_sane_size(ne) && is_finite(x));
    struct ggml_tensor *tensor = ggml_new_tensor(graph, GGML_TYPE_F32, GGML_MAX_DIMS, ne);
    for (int dim = 0; dim < GGML_MAX_DIMS; dim++) {
        // PyTorch gives a dim of size 1 any stride, and ggml expects the dense one.
        if (ne[dim] > 1)
            tensor->nb[dim] = (size_t)x->strides[x->rank - 1 - dim] * sizeof(float);
        else if (dim > 0)
            tensor->nb[dim] = tensor->nb[dim - 1] * (size_t)ne[dim - 1];
    }
    tensor->data = x->data ? (float *)x->data + x->offset : NULL;
    return tensor;
}

// Sets the call's result to a tensor like the node, and points the node at its memory.
static metafuzz_status describe(metafuzz_call *call, node made) {
    struct ggml_tensor *tensor = made.tensor;
    GGML_ASSERT(is_of_sane_size(tensor->ne));
    int64_t sizes[GGML_MAX_DIMS], strides[GGML_MAX_DIMS];
    for (int dim = 0; dim < made.rank; dim++) {
        sizes[made.rank - 1 - dim] = tensor->ne[dim];
        strides[made.rank - 1 - dim] = (int64_t)(tensor->nb[dim] / sizeof(float));
    }
    metafuzz_tensor *y;
    if (tensor->view_src) {
        y = call->new_view(call, call->args[0].tensor);
        y->rank = made.rank;
        y->offset += (int64_t)(tensor->view_offs / sizeof(float));
        for (int dim = 0; dim < made.rank; dim++) {
            y->sizes[dim] = sizes[dim];
            y->strides[dim] = strides[dim];
        }
    } else {
        y = call->new_tensor(call, METAFUZZ_F32, made.rank, sizes, strides);
        if (!y)
            return METAFUZZ_INVALID;
        tensor->data = y->data;
    }
    call->results[0] = metafuzz_tensor_value(y);
    return METAFUZZ_OK;
}

// Without a pool of ours, each computation would make one, which an abort would leak.
static struct ggml_threadpool *thread_pool(void) {
    static struct ggml_threadpool *pool;
    struct ggml_threadpool_params one_thread = ggml_threadpool_params_default(1);
    return pool = pool ? pool : ggml_threadpool_new(&one_thread);
}

static metafuzz_status compute(metafuzz_call *call, struct ggml_context *graph,
                               struct ggml_tensor *result) {
    static _Alignas(64) uint8_t work[1 << 20];
    struct ggml_cgraph *nodes = ggml_new_graph_custom(graph, 8, false);
    ggml_build_forward_expand(nodes, result);
    struct ggml_cplan plan = ggml_graph_plan(nodes, 1, thread_pool());
    if (plan.work_size > sizeof work)
        return call->refuse(call, METAFUZZ_TOO_LARGE, "the node needs too much work memory");
    plan.work_data = work;
    if (ggml_graph_compute(nodes, &plan) != GGML_STATUS_SUCCESS)
        return call->refuse(call, METAFUZZ_INVALID, "ggml could not compute the node");
    return METAFUZZ_OK;
}

static metafuzz_status run(metafuzz_call *call, bool is_real) {
    running = call;
    struct ggml_context *graph = empty_graph();
    const lowering *op = call->context;
    node made = op->build(graph, call->args, op);
    if (!made.tensor)
        return call->refuse(call, METAFUZZ_UNSUPPORTED, "no single node of ggml does this");
    metafuzz_status status = describe(call, made);
    return status == METAFUZZ_OK && is_real ? compute(call, graph, made.tensor) : status;
}

metafuzz_status build_only(metafuzz_call *call) {
    return run(call, false);
}

metafuzz_status build_and_compute(metafuzz_call *call) {
    return run(call, true);
}

const metafuzz_plugin *metafuzz_plugin_entry(void) {
    static metafuzz_plugin plugin = {
        METAFUZZ_ABI_VERSION,
        .dtypes = METAFUZZ_DTYPE_BIT(METAFUZZ_F32),
        .ops = ops,
        // A new result of ggml is contiguous, where PyTorch's follows the strides of the inputs.
        // It also takes calls that PyTorch refuses: it adds sizes 4 and 2 by repeating the second.
        .ignore = "stride,rejects-valid",
        // Its GELU is looked up in a table of f16 values.
        .tolerance = 100,
        .aborts_refuse = true,
    };
    plugin.version = ggml_version();
    plugin.op_count = op_count;
    return &plugin;
}
