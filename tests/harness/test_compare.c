// What the comparison makes of a real side that misbehaves in one way.
#include "tests/support/test.h"

#include "kernels/library.h"
#include "reference/library.h"
#include "tests/support/campaigns.h"

typedef mf_status misbehaviour(mf_frame *frame, mf_status status);

static misbehaviour *after_kernel;

static mf_status call_and_misbehave(const void *kernel, mf_frame *frame) {
    return after_kernel(frame, mf_reference_library.call(kernel, frame));
}

// "stride, alias by real": the mismatches of `text`, with the reference side wrapped in `wrong`.
static const char *verdict_on(const char *text, misbehaviour *wrong,
                              const mf_kernel_library *fake) {
    mf_kernel_library library = mf_reference_library;
    library.call = call_and_misbehave;
    after_kernel = wrong;
    mf_judge judge = test_judge(fake);
    judge.pair.real = mf_library_backend(&library);
    const mf_case *c = test_case(text);
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(&judge, test_arena(), &c, 1, &verdict, &error));
    const char *kinds = "";
    for (int i = 0; i < verdict.mismatch_count; i++) {
        const mf_mismatch *m = &verdict.mismatches[i];
        kinds = mf_arena_printf(test_arena(), "%s%s%s%s", kinds, i ? ", " : "",
                                mf_kind_name(m->kind), m->side == MF_SIDE_REAL ? " by real" : "");
    }
    judge.pair.real->close(judge.pair.real);
    return kinds;
}

#define EXPECT(text, wrong, kinds)                                                                 \
    assert_string_equal(verdict_on(text, wrong, &mf_meta_library), kinds)
#define EXPECT_OF_TWO_REAL(text, wrong, kinds)                                                     \
    assert_string_equal(verdict_on(text, wrong, &mf_reference_library), kinds)
#define NEG(input) "x: " input "\ny = aten.neg.default(x)"

static mf_status zero_first_stride(mf_frame *frame, mf_status status) {
    frame->results[0].tensor->strides[0] = 0;
    return status;
}

static mf_status move_offset(mf_frame *frame, mf_status status) {
    frame->results[0].tensor->offset = 0;
    return status;
}

static void only_strides_and_offsets_that_place_an_element_are_errors(void **state) {
    (void)state;
    EXPECT(NEG("f32[2, 3]"), zero_first_stride, "stride");
    EXPECT(NEG("f32[1, 3]"), zero_first_stride, "stride-exact");
    EXPECT(NEG("f32[2, 0]"), zero_first_stride, "stride-exact");
    EXPECT("x: f32[2]+1\ny = aten.alias.default(x)", move_offset, "offset");
    EXPECT("x: f32[0]+1\ny = aten.alias.default(x)", move_offset, "stride-exact");
}

static mf_status narrow_and_restride(mf_frame *frame, mf_status status) {
    frame->results[0].tensor->dtype = MF_F16;
    return zero_first_stride(frame, status);
}

static void every_field_counts_and_the_first_wrong_call_is_blamed(void **state) {
    (void)state;
    EXPECT(NEG("f32[2, 3]") "\nz = aten.sum.dim_IntList(y, [1])", narrow_and_restride,
           "dtype, stride");
}

static mf_status write_to_input(mf_frame *frame, mf_status status) {
    frame->args[0].tensor->storage->data[0] ^= 1U;
    return status;
}

static mf_status return_input(mf_frame *frame, mf_status status) {
    frame->results[0] = frame->args[0];
    return status;
}

static void a_side_is_held_to_the_schema(void **state) {
    (void)state;
    EXPECT(NEG("f32[2]"), write_to_input, "mutation by real");
    EXPECT("x: f32[2]\ny = aten.neg_.default(x)", write_to_input, "");
    EXPECT("x: f32[2]\no: f32[2]+2 @x\ny = aten.neg.out(x, out=o)", write_to_input, "");
    EXPECT(NEG("f32[2]"), return_input, "alias");
    EXPECT("x: f32[2]\ny = aten._unsafe_view.default(x, [2])", return_input, "");
}

static mf_status overrun(mf_frame *frame, mf_status status) {
    const mf_storage *storage = frame->results[0].tensor->storage;
    storage->data[storage->nbytes] ^= 1U;
    return status;
}

static mf_status leave_storage(mf_frame *frame, mf_status status) {
    frame->results[0].tensor->offset = 1;
    return status;
}

static void leaving_a_storage_is_a_crash(void **state) {
    (void)state;
    EXPECT(NEG("f32[2]"), overrun, "crash by real");
    EXPECT(NEG("f32[2]"), leave_storage, "crash by real");
}

static mf_status refuse_metadata(mf_frame *frame, mf_status status) {
    (void)status;
    return mf_refuse(frame, MF_INVALID, "no");
}

static mf_status refuse_contents(mf_frame *frame, mf_status status) {
    (void)status;
    return mf_refuse(frame, MF_INVALID_CONTENTS, "no");
}

static void a_fake_side_need_not_foresee_contents(void **state) {
    (void)state;
    EXPECT(NEG("f32[2]"), refuse_metadata, "accepts-invalid");
    EXPECT(NEG("b8[2]"), refuse_metadata, "");
    EXPECT(NEG("f32[2]"), refuse_contents, "");
    EXPECT_OF_TWO_REAL(NEG("f32[2]"), refuse_contents, "accepts-invalid");
}

static mf_status store_nine(mf_frame *frame, mf_status status) {
    const mf_tensor *result = frame->results[0].tensor;
    mf_store(result->dtype, result->storage->data, mf_scalar_int(9));
    return status;
}

static void values_count_between_real_sides_unless_they_are_arbitrary(void **state) {
    (void)state;
    EXPECT(NEG("f32[2]"), store_nine, "");
    EXPECT_OF_TWO_REAL(NEG("f32[2]"), store_nine, "value");
    EXPECT_OF_TWO_REAL("x: f32[2]\ne = aten.empty_like.default(x)\ny = aten.neg.default(e)",
                       store_nine, "");
}

static mf_status give_up_on_neg(const void *kernel, mf_frame *frame) {
    if (strcmp(frame->op->base, "neg") == 0)
        return mf_refuse(frame, MF_DATA_DEPENDENT, "only data can tell");
    return mf_meta_library.call(kernel, frame);
}

static void a_built_in_side_gives_up_only_for_want_of_data(void **state) {
    (void)state;
    mf_kernel_library library = mf_meta_library;
    library.call = give_up_on_neg;
    mf_judge judge = test_judge(&library);
    judge.pair.fake->can.refuses_exactly = judge.pair.real->can.refuses_exactly = true;
    const mf_case *cases[] = {
        test_case(NEG("f32[2]")),
        test_case("x: f32[2]\nn = aten.nonzero.default(x)\ny = aten.neg.default(n)")};
    mf_verdict verdicts[2];
    mf_error error;
    assert_true(mf_judge_cases(&judge, test_arena(), cases, 2, verdicts, &error));
    assert_int_equal(verdicts[0].mismatch_count, 1);
    assert_int_equal(verdicts[0].mismatches->kind, MF_KIND_REJECTS_VALID);
    assert_int_equal(verdicts[1].mismatch_count, 0);
}

static mf_status answer_opaquely(const void *kernel, mf_frame *frame) {
    mf_status status = mf_meta_library.call(kernel, frame);
    frame->results[0] = mf_value_string("ragged size");
    return status;
}

static void an_opaque_prediction_does_not_pass_for_a_number(void **state) {
    (void)state;
    mf_kernel_library library = mf_meta_library;
    library.call = answer_opaquely;
    mf_judge judge = test_judge(&library);
    const mf_case *c = test_case("x: f32[2]\ny = aten.sym_size.int(x, 0)");
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(&judge, test_arena(), &c, 1, &verdict, &error));
    assert_int_equal(verdict.mismatch_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_strides_and_offsets_that_place_an_element_are_errors),
        cmocka_unit_test(every_field_counts_and_the_first_wrong_call_is_blamed),
        cmocka_unit_test(a_side_is_held_to_the_schema),
        cmocka_unit_test(leaving_a_storage_is_a_crash),
        cmocka_unit_test(a_fake_side_need_not_foresee_contents),
        cmocka_unit_test(a_built_in_side_gives_up_only_for_want_of_data),
        cmocka_unit_test(an_opaque_prediction_does_not_pass_for_a_number),
        cmocka_unit_test(values_count_between_real_sides_unless_they_are_arbitrary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
