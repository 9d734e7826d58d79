// Generators for calls on sparse tensors. An operand is the last call's result if that fits, and
// otherwise comes from a constructor that is added before the call.
#include "harness/generate/families/generators.h"
#include "harness/generate/sparse_operands.h"

// A generator's variant is the set of layouts that its op takes, and some flags.
enum {
    DENSE = 1 << MF_STRIDED,
    COO = 1 << MF_SPARSE_COO,
    CSR = 1 << MF_SPARSE_CSR,
    CSC = 1 << MF_SPARSE_CSC,
    COMPRESSED = CSR | CSC,
    SPARSE = COO | COMPRESSED,
    COALESCED = 1 << MF_LAYOUT_COUNT,
    UNCOALESCED = COALESCED << 1,
    MATRIX = COALESCED << 2,        // has two sparse dims
    NO_DENSE_DIMS = COALESCED << 3, // is not hybrid
    EXACT = COALESCED << 4,         // mf_break_rule never gives it another layout
    PLAIN_MATRIX = MATRIX | NO_DENSE_DIMS,
};

enum { MKL_DTYPES = MF_WIDE_FLOATS | MF_SET_COMPLEX };

typedef struct {
    mf_sparse_plan plan; // whose layout may also be CSC or strided
    bool is_earlier;
} operand;

static mf_value layout_value(mf_layout layout) {
    return (mf_value){.kind = MF_VALUE_LAYOUT, .layout = layout};
}

static mf_layout pick_layout(mf_builder *b, int allowed) {
    static const mf_layout layouts[] = {MF_SPARSE_COO, MF_SPARSE_COO, MF_SPARSE_COO, MF_SPARSE_CSR,
                                        MF_SPARSE_CSR, MF_SPARSE_CSC, MF_STRIDED,    MF_STRIDED};
    if (!(allowed & EXACT) && mf_break_rule(b))
        allowed |= SPARSE;
    for (;;) {
        mf_layout layout = MF_RNG_PICK(b->rng, layouts);
        if (allowed >> layout & 1)
            return layout;
    }
}

static operand new_operand(mf_builder *b, mf_layout layout, mf_shape shape, int needs) {
    operand x = {mf_draw_sparse_plan(b->rng, layout, b->dtype, &shape)};
    if (layout != MF_SPARSE_COO)
        return x;
    if (needs & (MATRIX | NO_DENSE_DIMS))
        x.plan.sparse_dims = needs & MATRIX ? 2 : shape.rank;
    else if (mf_chance(b, 3))
        x.plan.sparse_dims = 0;
    if (needs & (COALESCED | UNCOALESCED) && !mf_break_rule(b))
        x.plan.is_coalesced = needs & COALESCED;
    if (needs & UNCOALESCED)
        x.plan.stored += 2;
    return x;
}

// Sets `x` to the last call's result, if that meets these needs.
static bool take_earlier(mf_builder *b, int needs, operand *x) {
    const mf_observed *seen = b->sparse.seen;
    if (!seen || b->sparse.taken || !mf_dtype_in(seen->dtype, b->dtypes))
        return false;
    mf_sparse_format format = seen->sparse;
    if (!(needs >> format.layout & 1) || (needs & MATRIX && format.sparse_dims != 2) ||
        (needs & NO_DENSE_DIMS && format.dense_dims > 0) ||
        (format.layout == MF_SPARSE_COO && needs & (format.is_coalesced ? UNCOALESCED : COALESCED)))
        return false;
    x->plan = (mf_sparse_plan){.layout = format.layout,
                               .dtype = seen->dtype,
                               .index_dtype = format.index_dtype,
                               .shape = mf_observed_shape(seen),
                               .sparse_dims = format.sparse_dims,
                               .stored = seen->stored.value,
                               .is_coalesced = format.is_coalesced};
    x->is_earlier = true;
    b->dtype = seen->dtype;
    b->sparse.taken = true;
    return true;
}

static operand pick_new_operand(mf_builder *b, int needs) {
    mf_layout layout = pick_layout(b, needs);
    bool is_matrix = needs & MATRIX || COMPRESSED >> layout & 1;
    bool is_plain = needs & NO_DENSE_DIMS || layout == MF_SPARSE_CSC || mf_chance(b, 70);
    mf_shape shape = is_matrix ? mf_pick_shape(b, 2, is_plain ? 2 : 4) : mf_pick_shape(b, 0, 4);
    return new_operand(b, layout, mf_pick_nonempty(b, shape, 0), needs);
}

static operand pick_operand(mf_builder *b, int needs) {
    operand x;
    return take_earlier(b, needs, &x) ? x : pick_new_operand(b, needs);
}

// An operand with the shape and the sparse dims of `model`, in a layout that can hold those.
static operand operand_like(mf_builder *b, const operand *model, int layouts) {
    mf_layout layout = model->plan.layout;
    if (model->plan.shape.rank == 2 && model->plan.sparse_dims == 2)
        layout = pick_layout(b, layouts);
    else if (layouts & DENSE && (!(layouts >> layout & 1) || mf_chance(b, 50)))
        layout = MF_STRIDED;
    operand x = new_operand(b, layout, model->plan.shape, 0);
    if (layout == MF_SPARSE_COO && mf_chance(b, 5))
        x.plan.sparse_dims = mf_rng_below(b->rng, x.plan.shape.rank + 1);
    else
        x.plan.sparse_dims = model->plan.sparse_dims;
    return x;
}

static void swap_first_dims(mf_shape *shape) {
    int64_t rows = shape->sizes[0];
    shape->sizes[0] = shape->sizes[1];
    shape->sizes[1] = rows;
}

// Adds the components as inputs, and returns them in the order of the declaring op's arguments.
// Those of a CSC tensor are those of its transpose in CSR.
static mf_call add_components(mf_builder *b, mf_sparse_plan plan) {
    if (plan.layout == MF_SPARSE_CSC) {
        plan.layout = MF_SPARSE_CSR;
        swap_first_dims(&plan.shape);
    }
    mf_call declaration = {0};
    mf_fill_sparse_call(b->maker->arena, b->rng, b->op->catalogue, b->c, &declaration, &plan);
    mf_draw_contents(b->maker, &b->c->inputs[b->c->input_count - 1]);
    return declaration;
}

// ATen's constructors keep the strides of the components, which are the last `count` inputs.
static void vary_strides(mf_builder *b, int count) {
    for (int i = b->c->input_count - count; i < b->c->input_count; i++) {
        mf_input *component = &b->c->inputs[i];
        if (component->rank == 2 && mf_chance(b, 40)) {
            component->strides[0] = 1;
            component->strides[1] = mf_max(1, component->sizes[0]);
        } else if (component->rank > 0 && mf_chance(b, 30)) {
            component->strides[0] *= 2;
        }
    }
}

static mf_value add_operand(mf_builder *b, const operand *x) {
    if (x->is_earlier)
        return (mf_value){.kind = MF_VALUE_REF, .ref = b->sparse.ref};
    if (x->plan.layout == MF_STRIDED)
        return mf_pick_tensor(b, x->plan.dtype, x->plan.shape, false);
    mf_call declaration = add_components(b, x->plan);
    mf_value made, transposed;
    if (x->plan.layout == MF_SPARSE_COO && mf_chance(b, 15)) {
        vary_strides(b, 2);
        mf_value *args = mf_add_earlier_call(b, "aten._sparse_coo_tensor_unsafe.default", &made);
        memcpy(args, declaration.args, 3 * sizeof *args);
        args[b->c->calls[made.ref.index].arg_count - 1] = declaration.args[3];
        return made;
    }
    memcpy(mf_add_earlier_call(b, declaration.op->name, &made), declaration.args,
           (size_t)declaration.arg_count * sizeof(mf_value));
    if (x->plan.layout != MF_SPARSE_CSC)
        return made;
    mf_add_earlier_call(b, "aten.t.default", &transposed)[0] = made;
    return transposed;
}

static void put_operand(mf_builder *b, int position, const operand *x) {
    mf_put(b, mf_nth(b, position), add_operand(b, x));
}

static operand put_self(mf_builder *b, int needs) {
    operand self = pick_operand(b, needs);
    put_operand(b, 0, &self);
    return self;
}

static void unary(mf_builder *b) {
    put_self(b, b->variant);
}

static void construct(mf_builder *b) {
    operand x = pick_new_operand(b, b->variant | EXACT);
    mf_sparse_plan *plan = &x.plan;
    if (mf_parameter_of(b, "values")) {
        int count = plan->layout == MF_SPARSE_COO ? 2 : 3;
        const mf_value *parts = add_components(b, *plan).args;
        if (!mf_op_declares_sparse(b->op))
            vary_strides(b, count);
        int last = (int)(mf_parameter_of(b, "values") - b->op->schema.arguments);
        for (int i = 0; i < count; i++)
            mf_put(b, mf_nth(b, last - i), parts[count - 1 - i]);
    }
    mf_put_shape(b, "size", plan->shape);
    mf_put_int(b, "sparse_dim", plan->sparse_dims);
    mf_put_int(b, "dense_dim", plan->shape.rank - plan->sparse_dims + mf_break_rule(b));
    if (mf_chance(b, b->dtype == MF_F32 ? 50 : 97))
        mf_put(b, "dtype", mf_value_dtype(b->dtype));
    if (mf_chance(b, mf_parameter_of(b, "sparse_dim") || b->variant & CSC ? 97 : 50))
        mf_put(b, "layout", layout_value(pick_layout(b, 1 << plan->layout)));
    if (mf_wants(b, "is_coalesced"))
        mf_put(b, "is_coalesced", mf_value_bool(plan->is_coalesced && mf_chance(b, 80)));
}

static void set_coalesced(mf_builder *b) {
    operand self = put_self(b, COO);
    mf_put(b, "coalesced", mf_value_bool(self.plan.is_coalesced && mf_chance(b, 50)));
}

static void copy(mf_builder *b) {
    operand self = put_self(b, SPARSE);
    mf_put_dtype(b, "dtype", MF_COMMON, b->dtype);
    if (mf_wants(b, "layout"))
        mf_put(b, "layout", layout_value(pick_layout(b, 1 << self.plan.layout)));
    // `clone` takes no memory format at all.
    if (mf_parameter_of(b, "dtype") ? mf_chance(b, 30) : mf_break_rule(b))
        mf_put(
            b, "memory_format",
            mf_value_memory_format(mf_break_rule(b) ? MF_CONTIGUOUS_FORMAT : MF_PRESERVE_FORMAT));
}

static void to_dense(mf_builder *b) {
    if (put_self(b, b->variant).plan.layout == MF_STRIDED || mf_break_rule(b))
        mf_put_dtype(b, "dtype", MF_COMMON, b->dtype);
}

// The variant holds the layouts that the op can make.
static void convert(mf_builder *b) {
    bool has_layout = mf_wants(b, "layout"), is_public = b->op->base[0] != '_';
    mf_layout target = has_layout ? pick_layout(b, b->variant)
                                  : (mf_layout)__builtin_ctz((unsigned)b->variant & SPARSE);
    bool is_compressed = COMPRESSED >> target & 1;
    int sources = mf_chance(b, 30) && target != MF_STRIDED ? DENSE : DENSE | SPARSE;
    sources &= is_public ? ~0 : ~(1 << target);
    operand self = put_self(b, sources | (is_compressed ? MATRIX : 0));
    int rank = self.plan.shape.rank, sparse_dims = self.plan.sparse_dims;
    bool is_dense = self.plan.layout == MF_STRIDED;
    if (is_dense && !is_compressed)
        sparse_dims = mf_chance(b, 50) ? rank : (int)mf_pick_between(b, rank > 0, rank);
    if (has_layout)
        mf_put(b, "layout", layout_value(target));
    mf_put_int(b, "sparse_dim", sparse_dims + mf_break_rule(b));
    if (is_dense ? sparse_dims < rank || mf_chance(b, 30) : mf_break_rule(b))
        mf_put_int(b, "dense_dim", rank - sparse_dims);
    if (mf_break_rule(b))
        mf_put_ints(b, "blocksize", (const int64_t[]){1, 1}, 2);
}

static void size(mf_builder *b) {
    mf_put_dim(b, "dim", put_self(b, SPARSE).plan.shape.rank);
}

static void is_same_size(mf_builder *b) {
    operand self = put_self(b, SPARSE);
    operand other =
        mf_chance(b, 50) ? operand_like(b, &self, DENSE | SPARSE) : pick_operand(b, DENSE | SPARSE);
    put_operand(b, 1, &other);
}

static void transpose(mf_builder *b) {
    int needs = mf_chance(b, 60) ? COO : SPARSE | PLAIN_MATRIX;
    operand self = put_self(b, needs);
    for (int i = 1; i <= 2; i++) {
        int dim = mf_rng_below(b->rng, (int)mf_max(1, self.plan.sparse_dims + mf_break_rule(b)));
        mf_put_dim_as(b, mf_nth(b, i), dim, self.plan.shape.rank);
    }
}

// Puts `x` at `position`, and at the other of the first two positions an operand like it, or at
// times `x` again.
static void put_pair(mf_builder *b, int position, const operand *x, int layouts) {
    mf_value value = add_operand(b, x);
    mf_put(b, mf_nth(b, position), value);
    if (mf_chance(b, 6)) {
        mf_put(b, mf_nth(b, 1 - position), value);
        return;
    }
    operand other = operand_like(b, x, layouts);
    if (mf_chance(b, 15))
        other.plan.dtype = mf_draw_dtype(b->maker, b->dtypes);
    put_operand(b, 1 - position, &other);
}

static void sparse_mask(mf_builder *b) {
    operand mask = pick_operand(b, SPARSE);
    put_pair(b, 1, &mask, mf_chance(b, 60) ? DENSE : DENSE | COO);
}

static void add(mf_builder *b) {
    operand x = pick_operand(b, mf_chance(b, 50) ? COO : SPARSE | PLAIN_MATRIX);
    mf_layout layout = x.plan.layout;
    bool takes_two_sparse = layout == MF_SPARSE_COO
                                ? b->dtype != MF_B8 && b->dtype != MF_F16
                                : layout == MF_SPARSE_CSR && mf_dtype_in(b->dtype, MKL_DTYPES);
    int position = layout == MF_SPARSE_COO || mf_chance(b, 70);
    put_pair(b, position, &x, takes_two_sparse && mf_chance(b, 65) ? 1 << layout : DENSE);
    mf_put_number(b, "alpha", b->dtype);
}

static operand new_matrix(mf_builder *b, int layouts, int64_t rows, int64_t columns) {
    return new_operand(b, pick_layout(b, layouts), (mf_shape){2, {rows, columns}}, PLAIN_MATRIX);
}

// Picks a sparse factor, in a dtype that the kernels of its layout take.
static operand pick_factor(mf_builder *b, int layouts) {
    operand x = pick_operand(b, layouts | PLAIN_MATRIX);
    if (!x.is_earlier && x.plan.layout != MF_SPARSE_COO && !mf_break_rule(b))
        x.plan.dtype = b->dtype = mf_pick_dtype(b, MKL_DTYPES);
    return x;
}

// The variant holds the layouts that the second factor may have if the first one is COO.
static void product(mf_builder *b) {
    bool has_addend = mf_parameter_of(b, "beta"), is_only_coo = b->variant == COO;
    operand x = pick_factor(b, is_only_coo ? COO : SPARSE);
    bool is_coo = x.plan.layout == MF_SPARSE_COO;
    bool is_first = (is_coo && has_addend) || mf_chance(b, 65);
    int partners = is_coo ? b->variant : DENSE | 1 << x.plan.layout | (has_addend ? 0 : CSR);
    if (!is_only_coo && !mf_dtype_in(b->dtype, MKL_DTYPES))
        partners = DENSE;
    int64_t inner = x.plan.shape.sizes[is_first] + mf_break_rule(b), outer = mf_pick_size(b);
    operand y = new_matrix(b, partners, is_first ? inner : outer, is_first ? outer : inner);
    const operand *left = is_first ? &x : &y, *right = is_first ? &y : &x;
    put_operand(b, has_addend, left);
    put_operand(b, has_addend + 1, right);
    if (!has_addend)
        return;
    mf_shape shape = {2, {left->plan.shape.sizes[0], right->plan.shape.sizes[1]}};
    if (y.plan.layout != MF_STRIDED && mf_chance(b, 60)) {
        operand addend = new_matrix(b, CSR, shape.sizes[0], shape.sizes[1]);
        put_operand(b, 0, &addend);
    } else {
        mf_put_broadcastable(b, "self", b->dtype, shape);
    }
    mf_put_number(b, "beta", b->dtype);
    mf_put_number(b, "alpha", b->dtype);
}

static void mv(mf_builder *b) {
    operand self = pick_factor(b, SPARSE);
    put_operand(b, 0, &self);
    mf_put_tensor(b, "vec", b->dtype, (mf_shape){1, {self.plan.shape.sizes[1] + mf_break_rule(b)}});
}

const mf_generator mf_sparse_generators[] = {
    {"add", add},
    {"addmm", product, MF_NUMBERS, DENSE},
    {"ccol_indices", unary, 0, CSC},
    {"clone", copy},
    {"_coalesce", unary, 0, COO | UNCOALESCED},
    {"coalesce", unary, 0, COO},
    {"_coalesced", set_coalesced},
    {"col_indices", unary, 0, CSR},
    {"crow_indices", unary, 0, CSR},
    {"dense_dim", unary, 0, DENSE | SPARSE},
    {"_dimI", unary, 0, COO},
    {"_dimV", unary, 0, COO},
    {"_indices", unary, 0, COO},
    {"indices", unary, 0, COO | COALESCED},
    {"is_coalesced", unary, 0, COO},
    {"is_same_size", is_same_size},
    {"mm", product, MF_NUMBERS, DENSE | COO},
    {"mv", mv, MF_NUMBERS},
    {"row_indices", unary, 0, CSC},
    {"sparse.coo", construct, 0, COO},
    {"sparse.csr", construct, 0, CSR},
    {"_sparse_addmm", product, MF_NUMBERS, DENSE},
    {"sparse_compressed_tensor", construct, 0, COMPRESSED},
    {"sparse_coo_tensor", construct, 0, COO},
    {"_sparse_coo_tensor_unsafe", construct, 0, COO},
    {"_sparse_coo_tensor_with_dims", construct, 0, COO},
    {"_sparse_coo_tensor_with_dims_and_tensors", construct, 0, COO},
    {"sparse_csr_tensor", construct, 0, CSR},
    {"_sparse_csr_tensor_unsafe", construct, 0, CSR},
    {"sparse_dim", unary, 0, DENSE | SPARSE},
    {"sparse_mask", sparse_mask},
    {"_sparse_mm", product, MF_NUMBERS, DENSE | COO},
    {"_sparse_sparse_matmul", product, MKL_DTYPES, COO},
    {"sym_size", size},
    {"t", unary, 0, SPARSE | PLAIN_MATRIX},
    {"_to_copy", copy},
    {"_to_dense", to_dense, 0, SPARSE},
    {"to_dense", to_dense, 0, DENSE | SPARSE},
    {"_to_sparse", convert, 0, DENSE | SPARSE},
    {"to_sparse", convert, 0, DENSE | SPARSE},
    {"_to_sparse_csc", convert, 0, CSC},
    {"to_sparse_csc", convert, 0, CSC},
    {"_to_sparse_csr", convert, 0, CSR},
    {"to_sparse_csr", convert, 0, CSR},
    {"transpose", transpose},
    {"_values", unary, 0, COO},
    {"values", unary, 0, SPARSE | COALESCED},
    {NULL, unary, 0, SPARSE},
};
