#include "tests/support/planted.h"

#include <signal.h>

#include "kernels/library.h"

// Each fault fires only when the first operand is on an edge.
typedef bool edge(const mf_fake_tensor *self);
// Runs after the true kernel has succeeded.
typedef mf_status sabotage(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result);

static bool has_empty_dim(const mf_fake_tensor *self) {
    for (int d = 0; d < self->rank; d++) {
        if (mf_size_same(self->sizes[d], mf_int(0)))
            return true;
    }
    return false;
}

static bool is_transposed(const mf_fake_tensor *self) {
    int last = self->rank - 1;
    return last >= 1 && !has_empty_dim(self) && mf_known(mf_gt(self->sizes[last], mf_int(1))) &&
           mf_known(mf_gt(self->sizes[last - 1], mf_int(1))) &&
           mf_size_same(self->strides[last - 1], mf_int(1)) &&
           mf_size_same(self->strides[last], self->sizes[last - 1]);
}

static bool is_i16(const mf_fake_tensor *self) {
    return self->dtype == MF_I16;
}

static bool has_symbolic_size(const mf_fake_tensor *self) {
    return self->rank > 0 && mf_size_symbol(self->sizes[0]) >= 0 &&
           !mf_size_has_unbacked(self->sizes[0]);
}

static bool is_part_of_its_storage(const mf_fake_tensor *self) {
    return !mf_size_same(self->offset, mf_int(0));
}

// As they were before the true kernel ran.
static struct {
    int fact_count;
    void *memo;
} before;

static mf_status add_a_dim(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)self;
    if (result->rank < MF_MAX_RANK) {
        result->sizes[result->rank] = result->strides[result->rank] = mf_int(1);
        result->rank++;
    }
    return MF_OK;
}

static mf_status make_contiguous(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)self;
    mf_size stride = mf_int(1);
    for (int d = result->rank - 1; d >= 0; d--) {
        result->strides[d] = stride;
        stride = mf_size_mul(stride, mf_size_max(result->sizes[d], mf_int(1)));
    }
    return MF_OK;
}

// An empty result is left alone, so that the fault has a single symptom.
static mf_status lose_order(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    return has_empty_dim(result) ? MF_OK : make_contiguous(frame, self, result);
}

static mf_status widen(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)self;
    result->dtype = MF_F64;
    return MF_OK;
}

static mf_status forget_offset(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame;
    result->offset = self->offset;
    return MF_OK;
}

static mf_status share_storage(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame;
    result->storage = self->storage;
    return MF_OK;
}

static mf_status restride_operand(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    return make_contiguous(frame, result, self);
}

static mf_status lower_bound(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    mf_size numel = mf_int(1);
    for (int d = 0; d < self->rank; d++)
        numel = mf_size_mul(numel, self->sizes[d]);
    result->sizes[0] =
        mf_new_unbacked(frame->shapes, NULL, mf_int(0), mf_size_sub(numel, mf_int(1)));
    result->strides[1] = result->sizes[0];
    return MF_OK;
}

static mf_status bake_in_size(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    int64_t traced = frame->shapes->symbols[mf_size_symbol(self->sizes[0])].hint;
    result->sizes[0] = mf_size_min(result->sizes[0], mf_int(traced));
    return MF_OK;
}

static mf_status drop_guards(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)self, (void)result;
    frame->shapes->fact_count = before.fact_count;
    return MF_OK;
}

static mf_status keep_memo(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)result;
    self->storage->memo = before.memo;
    return MF_OK;
}

static mf_status pin_size(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)result;
    mf_size_pin(self->sizes[0], &(int64_t){0});
    return MF_OK;
}

static mf_status refuse(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)self, (void)result;
    return mf_refuse(frame, MF_INVALID, "a planted refusal");
}

static mf_status crash(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)self, (void)result;
    raise(SIGSEGV);
    return MF_OK;
}

static mf_status spin(mf_frame *frame, mf_fake_tensor *self, mf_fake_tensor *result) {
    (void)frame, (void)self, (void)result;
    for (volatile bool forever = true; forever;) {
    }
    return MF_OK;
}

typedef struct {
    const char *kind, *op;
    edge *fires;
    sabotage *apply;
} fault;

static const fault faults[] = {
    {"shape", "aten.sum.dim_IntList", has_empty_dim, add_a_dim},
    {"stride", "aten.add.Tensor", is_transposed, lose_order},
    {"dtype", "aten.exp.default", is_i16, widen},
    {"offset", "aten.select.int", is_transposed, forget_offset},
    {"alias", "aten.reshape.default", is_transposed, share_storage},
    {"mutation", "aten.mm.default", is_transposed, restride_operand},
    {"bound", "aten.nonzero.default", is_transposed, lower_bound},
    {"rejects-valid", "aten.view.default", has_empty_dim, refuse},
    {"crash", "aten.bmm.default", has_empty_dim, crash},
    {"hang", "aten.mul.Tensor", is_i16, spin},
    {"wrong-formula", "aten.relu.default", has_symbolic_size, bake_in_size},
    {"dropped-guard", "aten.contiguous.default", has_symbolic_size, drop_guards},
    {"dropped-check", "aten.narrow.default", has_symbolic_size, drop_guards},
    {"stale-symbol", "aten.zero_.default", is_part_of_its_storage, keep_memo},
    {"specialized", "aten.exp.default", has_symbolic_size, pin_size},
};

static mf_kernel_library libraries[MF_COUNT(faults)];

typedef struct {
    const void *kernel;
    const fault *fault; // NULL for the other ops
} binding;

static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    const fault *planted = &faults[library - libraries];
    binding bound = {mf_meta_library.bind(&mf_meta_library, op, arena),
                     strcmp(op->name, planted->op) == 0 ? planted : NULL};
    return bound.kernel ? mf_arena_copy(arena, &bound, sizeof bound) : NULL;
}

static mf_status call(const void *kernel, mf_frame *frame) {
    const binding *bound = kernel;
    if (!bound->fault || frame->args[0].kind != MF_VALUE_FAKE)
        return mf_meta_library.call(bound->kernel, frame);
    before.fact_count = frame->shapes->fact_count;
    before.memo = frame->args[0].fake->storage->memo;
    MF_TRY(mf_meta_library.call(bound->kernel, frame));
    if (!bound->fault->fires(frame->args[0].fake))
        return MF_OK;
    return bound->fault->apply(frame, frame->args[0].fake, frame->results[0].fake);
}

static const fault *find(const char *kind) {
    for (int i = 0; i < MF_COUNT(faults); i++) {
        if (strcmp(kind, faults[i].kind) == 0)
            return &faults[i];
    }
    return NULL;
}

const mf_kernel_library *test_planted_library(const char *kind) {
    const fault *planted = find(kind);
    if (!planted)
        return NULL;
    mf_kernel_library *library = &libraries[planted - faults];
    *library = (mf_kernel_library){
        .name = "planted", .dtypes = mf_meta_library.dtypes, .bind = bind, .call = call};
    return library;
}

const char *test_planted_ops(const char *kind) {
    const fault *planted = find(kind);
    return planted ? planted->op : NULL;
}
