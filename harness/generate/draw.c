// Random sizes, dtypes, numbers, layouts and contents.
#include "harness/generate/draw.h"

#include <math.h>

enum { MAX_STATED_ELEMENTS = 1024 };

int64_t mf_draw_size(mf_rng *rng) {
    static const int8_t sizes[] = {0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2,
                                   2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 6};
    return MF_RNG_PICK(rng, sizes);
}

static int draw_rank(mf_rng *rng, int min_rank, int max_rank) {
    static const int8_t ranks[] = {0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2,
                                   3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6};
    int rank = (int)MF_RNG_PICK(rng, ranks);
    if (rank >= min_rank && rank <= max_rank)
        return rank;
    return (int)mf_rng_between(rng, min_rank, mf_min(max_rank, min_rank + 4));
}

mf_shape mf_draw_shape(mf_rng *rng, int min_rank, int max_rank) {
    mf_shape shape = {.rank = draw_rank(rng, min_rank, max_rank)};
    int64_t room = mf_rng_percent(rng, 5) ? 96 : 32;
    // `room` bounds the number of elements, so the dims drawn last tend to be small. Starting at a
    // random dim spreads that bias over all of them.
    int dim = shape.rank > 1 ? mf_rng_below(rng, shape.rank) : 0;
    for (int i = 0; i < shape.rank; i++) {
        shape.sizes[dim] = mf_min(mf_draw_size(rng), room);
        if (shape.sizes[dim] > 1)
            room = (uint32_t)room / (uint32_t)shape.sizes[dim];
        dim = dim + 1 == shape.rank ? 0 : dim + 1;
    }
    return shape;
}

mf_shape mf_draw_broadcastable(mf_rng *rng, const mf_shape *shape) {
    if (mf_rng_percent(rng, 55))
        return *shape;
    int dropped = mf_rng_percent(rng, 50) ? mf_rng_below(rng, shape->rank + 1) : 0;
    mf_shape result = {.rank = shape->rank - dropped};
    for (int i = 0; i < result.rank; i++)
        result.sizes[i] = mf_rng_percent(rng, 35) ? 1 : shape->sizes[dropped + i];
    return result;
}

int64_t mf_draw_dim(mf_rng *rng, int rank) {
    int count = rank > 0 ? rank : 1, dim = mf_rng_below(rng, count);
    return mf_rng_percent(rng, 30) ? dim - count : dim;
}

mf_dtype mf_draw_dtype(const mf_maker *maker, mf_dtype_set allowed) {
    mf_dtype_set set = allowed & maker->dtypes;
    if (!set)
        set = maker->dtypes;
    if (!set || (mf_dtype_in(MF_F32, set) && mf_rng_percent(maker->rng, 30)))
        return MF_F32;
    // Few kernels take the dtypes beyond the built-in ones.
    if ((set & MF_SET_BUILTIN) && set > MF_SET_BUILTIN && mf_rng_percent(maker->rng, 85))
        set &= MF_SET_BUILTIN;
    for (int skipped = mf_rng_below(maker->rng, __builtin_popcount(set)); skipped > 0; skipped--)
        set &= set - 1;
    return (mf_dtype)__builtin_ctz(set);
}

static int64_t draw_integer(mf_rng *rng) {
    static const int8_t small[] = {0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7, -1, -2, -3};
    static const int64_t extreme[] = {127,       128,       255,       256,
                                      -128,      -129,      INT16_MAX, INT32_MAX,
                                      1LL << 31, INT32_MIN, INT64_MAX, INT64_MIN};
    return mf_rng_percent(rng, 3) ? MF_RNG_PICK(rng, extreme) : MF_RNG_PICK(rng, small);
}

static double draw_real(mf_rng *rng) {
    static const double small[] = {0,   0, 1,   1, 0.5, 0.5,  0.25, 0.75,
                                   1.5, 2, 2.5, 3, 0.1, -0.5, -1,   -2.5};
    static const double extreme[] = {-0.0, 1e-30, 65536, 1e10, -1e39, INFINITY, -INFINITY, NAN};
    return mf_rng_percent(rng, 3) ? MF_RNG_PICK(rng, extreme) : MF_RNG_PICK(rng, small);
}

mf_scalar mf_draw_scalar(mf_rng *rng, mf_category category) {
    if (category == MF_BOOLEAN)
        return mf_scalar_bool(mf_rng_percent(rng, 50));
    if (category == MF_INTEGER)
        return mf_scalar_int(draw_integer(rng));
    double real = draw_real(rng);
    if (category == MF_FLOATING)
        return mf_scalar_real(real);
    return mf_scalar_complex(real, (double)mf_rng_between(rng, -2, 2));
}

// Fills `order` with the dims, from the outermost in memory to the innermost.
static void draw_order(mf_rng *rng, int rank, int *order) {
    for (int i = 0; i < rank; i++)
        order[i] = i;
    int choice = mf_rng_below(rng, 100);
    if (rank < 2 || choice < 35)
        return;
    if (choice < 70 && (rank == 4 || rank == 5)) {
        for (int i = 1; i < rank; i++)
            order[i] = i + 1 < rank ? i + 1 : 1; // channels last
    } else if (choice < 60) {
        order[rank - 2] = rank - 1;
        order[rank - 1] = rank - 2;
    } else {
        for (int i = rank - 1; i > 0; i--) {
            int other = mf_rng_below(rng, i + 1), dim = order[i];
            order[i] = order[other];
            order[other] = dim;
        }
    }
}

// Sets the strides for dims in this order. A stride that would overflow becomes INT64_MAX.
static void lay_out(mf_rng *rng, mf_input *input, const int *order, bool gaps) {
    int64_t stride = gaps && mf_rng_percent(rng, 50) ? 2 : 1;
    for (int i = input->rank - 1; i >= 0; i--) {
        input->strides[order[i]] = stride;
        int64_t padding = gaps ? mf_rng_below(rng, 2) : 0;
        if (__builtin_mul_overflow(stride, mf_max(input->sizes[order[i]], 1), &stride) ||
            __builtin_add_overflow(stride, padding, &stride))
            stride = INT64_MAX;
    }
}

static void make_overlap(mf_rng *rng, mf_input *input) {
    bool expanded = mf_rng_percent(rng, 65);
    int chosen = mf_rng_below(rng, input->rank);
    for (int i = 0; i < input->rank; i++) {
        if (i == chosen || mf_rng_percent(rng, 25))
            input->strides[i] = expanded ? 0 : 1 + mf_rng_below(rng, 2);
    }
}

void mf_draw_layout(mf_rng *rng, mf_input *input, bool writable) {
    int order[MF_MAX_RANK];
    draw_order(rng, input->rank, order);
    lay_out(rng, input, order, mf_rng_percent(rng, 20));
    if (input->rank > 0 && mf_rng_percent(rng, writable ? 2 : 14))
        make_overlap(rng, input);
    if (mf_rng_percent(rng, 15)) {
        for (int i = 0; i < input->rank; i++) {
            if (input->sizes[i] <= 1)
                input->strides[i] = mf_rng_below(rng, 12);
        }
    }
    input->offset = mf_rng_percent(rng, 15) ? 1 + mf_rng_below(rng, 4) : 0;
}

mf_scalar *mf_new_contents(const mf_maker *maker, int64_t count) {
    if (count <= 0 || count > MAX_STATED_ELEMENTS)
        return NULL;
    return mf_arena_alloc(maker->arena, sizeof(mf_scalar) * (size_t)count);
}

// Floats are small multiples of a quarter, which every floating dtype holds exactly.
static mf_scalar element_from_bits(const mf_dtype_traits *traits, uint64_t bits) {
    double real = (double)((int)(bits & 15) - 6) / 4;
    switch (traits->category) {
    case MF_BOOLEAN:
        return mf_scalar_bool(bits & 1);
    case MF_INTEGER:
        return mf_scalar_int((int)(bits & 7) - (traits->is_signed ? 3 : 0));
    case MF_FLOATING:
        return mf_scalar_real(real);
    default:
        return mf_scalar_complex(real, (double)((int)(bits >> 4 & 3) - 1));
    }
}

void mf_draw_contents(const mf_maker *maker, mf_input *input) {
    int64_t count = mf_input_numel(input);
    mf_scalar *contents = mf_new_contents(maker, count);
    input->contents = contents;
    if (!contents)
        return;
    const mf_dtype_traits *traits = &mf_dtypes[input->dtype];
    bool uniform = mf_rng_percent(maker->rng, traits->category == MF_BOOLEAN ? 30 : 8);
    uint64_t bits = 0;
    for (int64_t i = 0; i < count; i++) {
        bits = i % 8 == 0 ? mf_rng_next(maker->rng) : bits >> 8;
        contents[i] = uniform && i > 0 ? contents[0] : element_from_bits(traits, bits);
    }
    if (!uniform && mf_rng_percent(maker->rng, 20)) {
        int64_t place = mf_rng_below(maker->rng, (int)count);
        contents[place] = mf_convert(input->dtype, mf_draw_scalar(maker->rng, traits->category));
    }
}

void mf_draw_contents_between(const mf_maker *maker, mf_input *input, int64_t low, int64_t high) {
    int64_t count = mf_input_numel(input);
    mf_scalar *contents = mf_new_contents(maker, count);
    input->contents = contents;
    for (int64_t i = 0; contents && i < count; i++)
        contents[i] =
            mf_convert(input->dtype, mf_scalar_int(mf_rng_between(maker->rng, low, high)));
}

// Draws one of the last few inputs, and moves `input` into its storage if their dtypes and devices
// match.
static void share_storage(mf_rng *rng, const mf_case *c, mf_input *input) {
    int index = c->input_count - 1 - mf_rng_below(rng, (int)mf_min(c->input_count, 3));
    const mf_input *other = &c->inputs[index];
    if (other->dtype != input->dtype || !mf_device_same(other->device, input->device))
        return;
    input->shares = other->shares == MF_OWN_STORAGE ? index : other->shares;
    int64_t extent = mf_input_extent(other);
    if (extent >= 0 && extent < 1 << 16 && mf_rng_percent(rng, 50))
        input->offset = extent / mf_dtypes[other->dtype].size; // just past the other's end
}

int mf_draw_input(const mf_maker *maker, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                  bool writable) {
    mf_input input = mf_input_contiguous(dtype, shape->rank, shape->sizes);
    if (mf_rng_percent(maker->rng, 75))
        mf_draw_layout(maker->rng, &input, writable);
    if (c->input_count > 0 && mf_rng_percent(maker->rng, 8))
        share_storage(maker->rng, c, &input);
    // Contents stated in a shared storage would overwrite those of the earlier input.
    if (input.shares == MF_OWN_STORAGE && mf_rng_percent(maker->rng, dtype == MF_B8 ? 90 : 35))
        mf_draw_contents(maker, &input);
    return mf_case_add_input(maker->arena, c, &input);
}
