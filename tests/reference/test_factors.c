// Factorisations, solutions and transforms give back the input that they were made from.
#include "tests/reference/run.h"

#include <math.h>

static const char *const dtypes[] = {"f32", "f64", "c64", "c128"};

// Declares `a`, a batch of two matrices with a heavy diagonal, laid out by rows or by columns.
static const char *draw_input(mf_rng *rng, const char *dtype, int rows, int columns) {
    mf_text text = {0};
    bool by_rows = mf_rng_percent(rng, 50);
    mf_text_printf(&text, "a: %s[2, %d, %d][%d, %d, %d] = [", dtype, rows, columns, rows * columns,
                   by_rows ? columns : 1, by_rows ? 1 : rows);
    for (int i = 0; i < 2 * rows * columns; i++) {
        bool is_diagonal = i / columns % rows == i % columns;
        double real = mf_rng_unit(rng) - 0.5 + (is_diagonal ? 4 : 0);
        mf_text_printf(&text, i ? ", (%f%+fj)" : "(%f%+fj)", real,
                       dtype[0] == 'c' ? mf_rng_unit(rng) - 0.5 : 0);
    }
    const char *declaration = mf_arena_printf(test_arena(), "%s]\n", mf_text_string(&text));
    mf_text_free(&text);
    return declaration;
}

// `calls` must end in `b`, which has to equal `a`.
static void check_round_trip(bool is_square, const char *calls) {
    mf_rng rng = mf_rng_seeded(2, 0);
    for (int round = 0; round < 60; round++) {
        int rows = 1 + mf_rng_below(&rng, 5),
            columns = is_square ? rows : 1 + mf_rng_below(&rng, 5);
        const char *text = mf_arena_printf(
            test_arena(),
            "%s%s\nd = aten.sub.Tensor(a, b)\ne = aten.abs.default(d)\ny = aten.max.default(e)\n",
            draw_input(&rng, dtypes[round % MF_COUNT(dtypes)], rows, columns), calls);
        double error = element(result_of(text), 0).real;
        if (!(error < 1e-4))
            fail_msg("%sis off by %g", text, error);
    }
}

static void factors_multiply_to_the_input(void **state) {
    (void)state;
    check_round_trip(false, "f = aten.linalg_qr.default(a)\nb = aten.bmm.default(f[0], f[1])");
    check_round_trip(false,
                     "f = aten.linalg_qr.default(a, 'complete')\nb = aten.bmm.default(f[0], f[1])");
    check_round_trip(false, "f = aten._linalg_svd.default(a)\ns = aten.unsqueeze.default(f[1], 1)\n"
                            "u = aten.mul.Tensor(f[0], s)\nb = aten.bmm.default(u, f[2])");
}

static void solutions_solve(void **state) {
    (void)state;
    check_round_trip(true, "f = aten.linalg_inv_ex.default(a)\ns = aten.bmm.default(a, a)\n"
                           "b = aten.bmm.default(f[0], s)");
    check_round_trip(
        true, "t = aten.triu.default(a)\nf = aten._linalg_solve_ex.default(t, a, left=False)\n"
              "b = aten.bmm.default(f[0], t)");
    check_round_trip(true, "x = aten.linalg_solve_triangular.default(a, a, upper=False)\n"
                           "t = aten.tril.default(a)\nb = aten.bmm.default(t, x)");
}

static void an_inverse_transform_undoes_a_transform(void **state) {
    (void)state;
    check_round_trip(false, "z = aten.to.dtype(a, torch.complex128)\n"
                            "f = aten._fft_c2c.default(z, [2, 1], 0, True)\n"
                            "b = aten._fft_c2c.default(f, [1, 2], 2, False)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_multiply_to_the_input),
        cmocka_unit_test(solutions_solve),
        cmocka_unit_test(an_inverse_transform_undoes_a_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
