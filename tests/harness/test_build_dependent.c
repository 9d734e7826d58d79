// Each exemption for PyTorch's other builds applies to the calls that it is meant for, and to no
// similar ones.
#include "tests/support/test.h"

#include "harness/targets/torch/build_dependent.h"

#define CONVOLUTION(bias, transposed)                                                              \
    "y = aten.convolution(x, w, " bias ", [1], [0], [1], " transposed ", [0], 1)"
#define BACKWARD(mask)                                                                             \
    "y = aten.convolution_backward(g, x, w, [2], [1], [0], [1], False, [0], 1, " mask ")"
#define IMAGE_1D "x: f32[2, 2, 3][6, 1, 2]\nw: f32[2, 2, 2]\ng: f32[2, 2, 2]\n"
#define IMAGE_2D "x: f32[2, 2, 3, 3][18, 1, 6, 2]\nw: f32[2, 2, 2, 2]\ng: f32[2, 2, 2, 2]\n"

// `output` declares the first result of the side that accepts the call.
static const struct {
    bool is_exempt;
    mf_kind kind;
    const char *text, *output;
} rows[] = {
    {true, MF_KIND_STRIDE, "x: c64[2, 3]\ny = aten._fft_c2c(x, [0], 0, True)", "y: c64[2, 3]"},
    {true, MF_KIND_STRIDE, "x: c64[2, 3]\ny = aten._fft_c2r(x, [0], 0, 2)", "y: f32[2, 3]"},
    {true, MF_KIND_STRIDE, "x: f32[2, 3]\ny = aten._fft_r2c(x, [0], 0, False)", "y: c64[2, 3]"},
    {false, MF_KIND_STRIDE, "x: c64[2, 3]\ny = aten._fft_c2c(x, [0], 0, True)",
     "y: c64[2, 3][1, 2]"},
    {false, MF_KIND_SHAPE, "x: c64[2, 3]\ny = aten._fft_c2c(x, [0], 0, True)", "y: c64[2, 3]"},
    {true, MF_KIND_STRIDE, IMAGE_1D CONVOLUTION("None", "False"), "y: f32[2, 2, 2]"},
    {false, MF_KIND_STRIDE, IMAGE_2D CONVOLUTION("None", "False"), "y: f32[2, 2, 2, 2]"},
    {true, MF_KIND_STRIDE, IMAGE_1D BACKWARD("[True, False, False]"), "y: f32[2, 2, 3]"},
    {false, MF_KIND_STRIDE, IMAGE_2D BACKWARD("[True, False, False]"), "y: f32[2, 2, 3, 3]"},
    {true, MF_KIND_ACCEPTS_INVALID, IMAGE_1D "b: f64[2]\n" CONVOLUTION("b", "False"),
     "y: f32[2, 2, 2]"},
    {false, MF_KIND_ACCEPTS_INVALID, IMAGE_1D "b: f32[2]\n" CONVOLUTION("b", "False"),
     "y: f32[2, 2, 2]"},
    {true, MF_KIND_ACCEPTS_INVALID, IMAGE_1D CONVOLUTION("None", "True"), "y: f32[2, 2, 0]"},
    {false, MF_KIND_ACCEPTS_INVALID, IMAGE_1D CONVOLUTION("None", "False"), "y: f32[2, 2, 0]"},
    {true, MF_KIND_REJECTS_VALID, IMAGE_1D BACKWARD("[False, False, True]"), "y: f32[2]"},
    {false, MF_KIND_REJECTS_VALID, IMAGE_1D BACKWARD("[False, True, True]"), "y: f32[2]"},
    {true, MF_KIND_ACCEPTS_INVALID, "g: f32[1]\nx: f32[2]\ny = aten.gelu_backward(g, x)",
     "y: f32[2]"},
    {false, MF_KIND_ACCEPTS_INVALID, "g: f32[2]\nx: f32[2]\ny = aten.gelu_backward(g, x)",
     "y: f32[2]"},
    {false, MF_KIND_ACCEPTS_INVALID, "g: f64[1]\nx: f64[2]\ny = aten.gelu_backward(g, x)",
     "y: f64[2]"},
};

static const mf_observed *observe(const mf_case *c, int input) {
    mf_observed observed = mf_observe_input(test_arena(), c, input);
    return mf_arena_copy(test_arena(), &observed, sizeof observed);
}

static void exemptions_apply_only_to_their_calls(void **state) {
    (void)state;
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const mf_case *c = test_case(rows[i].text);
        assert_null(c->calls->misfit);
        mf_observed output = *observe(test_case(rows[i].output), 0);
        mf_operand operands[3];
        mf_step step = {.outputs = &output, .output_count = 1, .operands = operands};
        for (int a = 0; a < c->calls->arg_count; a++) {
            const mf_value *value = &c->calls->args[a];
            if (value->kind == MF_VALUE_REF)
                operands[step.operand_count++] =
                    (mf_operand){a, value->ref, observe(c, value->ref.index)};
        }
        mf_difference difference = {c->calls, rows[i].kind, 0, &step, &step};
        if (mf_torch_varies_by_build(&difference) != rows[i].is_exempt)
            fail_msg("row %d must %sbe exempt", i, rows[i].is_exempt ? "" : "not ");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exemptions_apply_only_to_their_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
