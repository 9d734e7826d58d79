// Generators for factorisations and solvers, on batches of matrices.
#include "harness/generate/families/generators.h"

enum { SQUARE = 1 };

// The matrices are symmetric with a dominant diagonal, and so positive definite and well
// conditioned.
static void fill_well_conditioned(mf_builder *b, mf_input *input) {
    int64_t rows = input->sizes[input->rank - 2], columns = input->sizes[input->rank - 1];
    int64_t count = mf_input_numel(input), shift = mf_rng_below(b->rng, 4);
    mf_scalar *contents = mf_state_contents(b, input);
    for (int64_t i = 0; i < count; i++) {
        int64_t row = i / columns % rows, column = i % columns, matrix = i / columns / rows;
        int64_t quarters =
            row == column ? 4 * (columns + row) : (row + column + matrix + shift) % 4 - 1;
        contents[i] = mf_convert(input->dtype, mf_scalar_real((double)quarters / 4));
    }
}

static mf_shape put_matrices(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 2, 4);
    int64_t *matrix = &shape.sizes[shape.rank - 2];
    if (b->variant == SQUARE && !mf_break_rule(b))
        matrix[0] = matrix[1] = mf_min(matrix[1], 5);
    if (mf_chance(b, b->tensor_count > 0 ? 30 : 80)) {
        fill_well_conditioned(b, mf_put_input(b, mf_nth(b, 0), b->dtype, shape));
    } else {
        mf_put_first(b, shape);
        mf_put(b, "check_errors", mf_value_bool(mf_chance(b, 15)));
    }
    return shape;
}

// The results differ from op to op, so `out=` tensors start empty. Their names tell their dtypes.
static void state_factors(mf_builder *b) {
    static const char *const integers[] = {"pivots", "info"}, *const reals[] = {"eigenvalues", "S"};
    const mf_schema *schema = &b->op->schema;
    for (int i = 0; i < schema->return_count && i < MF_MAX_RESULTS; i++) {
        const char *name = schema->returns[i].name;
        mf_dtype dtype = b->dtype;
        for (int j = 0; j < 2; j++) {
            if (strcmp(name, integers[j]) == 0)
                dtype = MF_I32;
            else if (strcmp(name, reals[j]) == 0)
                dtype = mf_dtypes[b->dtype].component;
        }
        mf_state_result(b, i, dtype, (mf_shape){1, {0}});
    }
}

// Any rows, counted from 1, make valid pivots.
static void put_pivots(mf_builder *b, const char *name, mf_shape matrices) {
    int64_t rows = matrices.sizes[matrices.rank - 2];
    mf_shape shape = mf_shape_slice(matrices, 0, matrices.rank - 1);
    shape.sizes[shape.rank - 1] = mf_min(rows, matrices.sizes[shape.rank]);
    if (mf_parameter_of(b, name))
        mf_put(b, name, mf_pick_indices(b, MF_I32, shape, 1, mf_max(rows, 1)));
}

static void factorise(mf_builder *b) {
    mf_shape matrices = put_matrices(b);
    put_pivots(b, "LU_pivots", matrices);
    mf_put_choice(b, "UPLO", (const char *const[]){"L", "U", NULL});
    mf_put_choice(b, "mode", (const char *const[]){"reduced", "complete", "r", NULL});
    mf_put(b, "pivot", mf_value_bool(!mf_break_rule(b))); // the CPU always pivots
    state_factors(b);
}

static void solve(mf_builder *b) {
    mf_shape matrices = put_matrices(b), batch = mf_shape_slice(matrices, 0, matrices.rank - 2);
    int64_t size = matrices.sizes[matrices.rank - 1], count = mf_min(mf_pick_size(b), 3);
    bool left = mf_put_flag(b, "left"), takes_vectors = mf_parameter_of(b, "check_errors");
    if (mf_parameter_of(b, "adjoint"))
        put_pivots(b, "pivots", matrices);
    mf_shape sides = left ? (mf_shape){2, {size, count}} : (mf_shape){2, {count, size}};
    if (left && takes_vectors && mf_chance(b, 35)) {
        sides = mf_shape_append(mf_chance(b, 50) ? batch : (mf_shape){0}, size);
    } else {
        if (mf_chance(b, 15))
            batch = mf_shape_insert(batch, 0, mf_min(mf_pick_size(b), 2));
        sides = mf_shape_join(mf_draw_broadcastable(b->rng, &batch), sides);
    }
    mf_put_tensor(b, "B", b->dtype, sides);
    state_factors(b);
}

enum { LAPACK_DTYPES = MF_WIDE_FLOATS | MF_SET_COMPLEX };

const mf_generator mf_lapack_generators[] = {
    {"linalg_cholesky_ex", factorise, LAPACK_DTYPES, SQUARE},
    {"_linalg_det", factorise, LAPACK_DTYPES, SQUARE},
    {"_linalg_eigh", factorise, LAPACK_DTYPES, SQUARE},
    {"linalg_inv_ex", factorise, LAPACK_DTYPES, SQUARE},
    {"linalg_lu_factor_ex", factorise, LAPACK_DTYPES},
    {"linalg_lu_solve", solve, LAPACK_DTYPES, SQUARE},
    {"linalg_qr", factorise, LAPACK_DTYPES},
    {"_linalg_solve_ex", solve, LAPACK_DTYPES, SQUARE},
    {"linalg_solve_triangular", solve, LAPACK_DTYPES, SQUARE},
    {"_linalg_svd", factorise, LAPACK_DTYPES},
    {"lu_unpack", factorise, LAPACK_DTYPES},
    {0},
};
