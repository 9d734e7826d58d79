// Lowers `aten` ops to single nodes of ggml. With PyTorch's names, the results can also be compared
// with those of `reference` or PyTorch. ggml's own checks are left to ggml.
#include <string.h>

#include "plugin.h"

static const node none;

static int rank_of(const metafuzz_value *value) {
    return value->tensor->rank;
}

// The ggml dim for a dim of PyTorch, which may count from the end; or -1 if it is out of range.
static int ggml_dim(int64_t dim, int rank) {
    return dim < -rank || dim >= rank ? -1 : (int)(dim < 0 ? -1 - dim : rank - 1 - dim);
}

static node unary(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    return (node){self->unary(graph, operand(graph, &args[0])), rank_of(&args[0])};
}

// ggml repeats the second operand to the sizes of the first, and never broadcasts the first.
static node binary(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    struct ggml_tensor *a = operand(graph, &args[0]), *b = operand(graph, &args[1]);
    for (int dim = 0; dim < GGML_MAX_DIMS; dim++) {
        if (a->ne[dim] == 1 && b->ne[dim] != 1)
            return none;
    }
    int rank = rank_of(&args[0]) > rank_of(&args[1]) ? rank_of(&args[0]) : rank_of(&args[1]);
    return (node){self->binary(graph, a, b), rank};
}

static node binary_with_alpha(struct ggml_context *graph, const metafuzz_value *args,
                              const lowering *self) {
    return args[2].kind == METAFUZZ_INT && args[2].integer == 1 ? binary(graph, args, self) : none;
}

static node gelu(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    (void)self;
    bool is_tanh = strcmp(args[1].string, "tanh") == 0;
    return (node){(is_tanh ? ggml_gelu : ggml_gelu_erf)(graph, operand(graph, &args[0])),
                  rank_of(&args[0])};
}

static node softmax(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    return ggml_dim(args[1].integer, rank_of(&args[0])) == 0 ? unary(graph, args, self) : none;
}

static node sum(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    (void)self;
    return (node){ggml_sum(graph, operand(graph, &args[0])), 0};
}

// ggml_mul_mat takes both operands with the contracted dim innermost.
static node mm(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    (void)self;
    if (rank_of(&args[0]) != 2 || rank_of(&args[1]) != 2)
        return none;
    struct ggml_tensor *right = ggml_transpose(graph, operand(graph, &args[1]));
    return (node){ggml_mul_mat(graph, right, operand(graph, &args[0])), 2};
}

static node transpose(struct ggml_context *graph, const metafuzz_value *args,
                      const lowering *self) {
    (void)self;
    int rank = rank_of(&args[0]), axes[] = {0, 1, 2, 3};
    int a = ggml_dim(args[1].integer, rank), b = ggml_dim(args[2].integer, rank);
    struct ggml_tensor *x = operand(graph, &args[0]);
    if (a < 0 || b < 0)
        return none;
    axes[a] = b;
    axes[b] = a;
    return (node){ggml_permute(graph, x, axes[0], axes[1], axes[2], axes[3]), rank};
}

static node view(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    (void)self;
    int64_t ne[] = {1, 1, 1, 1};
    int rank = args[1].count;
    for (int dim = 0; dim < rank; dim++) {
        if (rank > GGML_MAX_DIMS || args[1].items[dim].integer < 0)
            return none;
        ne[rank - 1 - dim] = args[1].items[dim].integer;
    }
    return (node){ggml_reshape_4d(graph, operand(graph, &args[0]), ne[0], ne[1], ne[2], ne[3]),
                  rank};
}

static node cat(struct ggml_context *graph, const metafuzz_value *args, const lowering *self) {
    (void)self;
    const metafuzz_value *parts = args[0].items;
    if (args[0].count != 2 || rank_of(&parts[0]) != rank_of(&parts[1]))
        return none;
    int rank = rank_of(&parts[0]);
    return (node){ggml_concat(graph, operand(graph, &parts[0]), operand(graph, &parts[1]),
                              ggml_dim(args[1].integer, rank)),
                  rank};
}

// Reads an `int[2]` of small numbers as (width, height). One item stands for both.
static bool read_pair(const metafuzz_value *list, int64_t least, int pair[2]) {
    for (int i = 0; i < 2; i++) {
        if (list->count != 1 && list->count != 2)
            return false;
        int64_t number = list->items[i == 0 ? list->count - 1 : 0].integer;
        if (number < least || number > INT16_MAX)
            return false;
        pair[i] = (int)number;
    }
    return true;
}

static node avg_pool2d(struct ggml_context *graph, const metafuzz_value *args,
                       const lowering *self) {
    (void)self;
    int kernel[2], stride[2], padding[2];
    bool has_defaults = !args[4].integer && args[5].integer && args[6].kind == METAFUZZ_NONE;
    if (rank_of(&args[0]) < 3 || !has_defaults || !read_pair(&args[1], 1, kernel) ||
        !read_pair(&args[args[2].count ? 2 : 1], 1, stride) || !read_pair(&args[3], 0, padding))
        return none;
    return (node){ggml_pool_2d(graph, operand(graph, &args[0]), GGML_OP_POOL_AVG, kernel[0],
                               kernel[1], stride[0], stride[1], (float)padding[0],
                               (float)padding[1]),
                  rank_of(&args[0])};
}

#define OP(name, ...)                                                                              \
    {                                                                                              \
        name, build_only, build_and_compute, .context = &(const lowering) {                        \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

const metafuzz_op ops[] = {
    OP("aten.add.Tensor", binary_with_alpha, .binary = ggml_add),
    OP("aten.sub.Tensor", binary_with_alpha, .binary = ggml_sub),
    OP("aten.mul.Tensor", binary, .binary = ggml_mul),
    OP("aten.div.Tensor", binary, .binary = ggml_div),
    OP("aten.neg.default", unary, ggml_neg),
    OP("aten.relu.default", unary, ggml_relu),
    OP("aten.silu.default", unary, ggml_silu),
    OP("aten.tanh.default", unary, ggml_tanh),
    OP("aten.clone.default", unary, ggml_cont),
    OP("aten.gelu.default", gelu),
    OP("aten._softmax.default", softmax, ggml_soft_max),
    OP("aten.sum.default", sum),
    OP("aten.mm.default", mm),
    OP("aten.transpose.int", transpose),
    OP("aten.view.default", view),
    OP("aten.cat.default", cat),
    OP("aten.avg_pool2d.default", avg_pool2d),
};
const size_t op_count = sizeof ops / sizeof *ops;
