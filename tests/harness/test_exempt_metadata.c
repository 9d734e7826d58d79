// The differences in metadata, aliasing and writes that the comparison passes over or softens. Each
// test also shows a nearby difference that is still reported.
#include "tests/support/test.h"

#include "harness/check/conventions.h"
#include "tests/support/answers.h"

#define NEG "x: f32[2, 3]\ny = aten.neg.default(x)"
#define THEN_MORE "\nz = aten.neg.default(x)"
#define UNBACKED "x: f32[3] = [0, 1, 0]\nn = aten.nonzero.default(x)"
#define SPARSE "i: i64[1, 2] = [0, 1]\nx: f32[2]\ns = sparse_coo(i, x, [3])"

static void set_stride(mf_observed *tensor, int dim, int64_t stride) {
    tensor->strides = test_with_size(tensor->strides, tensor->rank, dim, mf_int(stride));
}

static void set_size(mf_observed *tensor, int dim, mf_size size) {
    tensor->sizes = test_with_size(tensor->sizes, tensor->rank, dim, size);
}

static void make_opaque(mf_observed *value) {
    *value = (mf_observed){MF_OBSERVED_OPAQUE, value->item, value->subitem,
                           .description = "a quantized tensor"};
}

// A symbol that no output binds.
static mf_size unbound_size(test_answers *t) {
    return mf_new_unbacked(t->fake_answer.shapes, NULL, mf_int(0), mf_int(9));
}

// Call 1 of these answers stands for `grad([y], ...)`, which the built-in sides cannot run.
static test_answers *gradient(void) {
    test_answers *t = test_answer(NEG "\ng = aten.cat.default([y])");
    test_edit_op(t, 1)->name = MF_GRAD_OP;
    return t;
}

static void one_fault_is_reported_once(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]\ny = aten.split.Tensor(x, 1)");
    test_fake_output(t, 0)[0].dtype = test_fake_output(t, 0)[1].dtype = MF_F64;
    assert_compares(t, "dtype");
    t = test_answer("x: f32[2]\ny = aten.neg_.default(x)");
    test_edit_operand(&t->fake_answer, 0, 0)->dtype = MF_F64;
    assert_compares(t, "mutation");
    test_fake_output(t, 0)->dtype = MF_F64;
    assert_compares(t, "dtype");
}

static void only_the_first_call_that_differs_is_reported(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG THEN_MORE);
    set_stride(test_fake_output(t, 1), 0, 9);
    assert_compares(t, "stride");
    test_fake_output(t, 0)->dtype = MF_F64;
    assert_compares(t, "dtype");
}

static void an_operand_that_is_passed_twice_is_reported_once(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]\ny = aten.add.Tensor(x, x)");
    for (int k = 0; k < 2; k++)
        test_edit_operand(&t->real_answer, 0, k)->dtype = MF_F64;
    assert_compares(t, "mutation");
}

static void operands_are_compared_only_if_they_pair_up(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]\nw: f32[2]\ny = aten.add_.Tensor(x, w)");
    test_edit_operand(&t->fake_answer, 0, 0)->requires_grad = true;
    assert_compares(t, "mutation");
    t->fake_answer.steps[0].operand_count--;
    assert_compares(t, "agree");
}

static void a_cached_answer_adds_only_its_own_faults(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG), *again = test_answer(NEG);
    t->fake_answer.cached = &again->fake_answer;
    test_fake_output(t, 0)->dtype = test_fake_output(again, 0)->dtype = MF_F64;
    set_stride(test_fake_output(again, 0), 0, 9);
    assert_compares(t, "dtype, stride");
}

static void strides_are_not_compared_after_a_wrong_shape_or_storage(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2, 3]\ny = aten.alias.default(x)");
    set_stride(test_fake_output(t, 0), 0, 9);
    assert_compares(t, "stride");
    set_size(test_fake_output(t, 0), 0, mf_int(9));
    assert_compares(t, "shape");
    set_size(test_fake_output(t, 0), 0, mf_int(2));
    test_fake_output(t, 0)->storage = 7;
    assert_compares(t, "alias");
}

static void new_storages_may_have_other_labels(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG);
    test_fake_output(t, 0)->storage = 7;
    assert_compares(t, "agree");
}

static void a_formula_with_an_unbound_symbol_agrees(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]+5\ny = aten.alias.default(x)");
    mf_observed *output = test_fake_output(t, 0),
                *operand = test_edit_operand(&t->fake_answer, 0, 0);
    output->offset = operand->offset = mf_size_add(unbound_size(t), mf_int(1));
    assert_compares(t, "agree");
}

static void an_unbacked_size_may_turn_out_to_be_one(void **state) {
    (void)state;
    test_answers *t = test_answer(UNBACKED THEN_MORE);
    set_stride(test_fake_output(t, 0), 0, 9);
    assert_compares(t, "stops");
}

static void a_failed_assertion_is_not_also_a_mutation(void **state) {
    (void)state;
    test_answers *t = test_answer(UNBACKED "\ny = aten.neg.default(n)");
    set_size(test_edit_operand(&t->fake_answer, 1, 0), 0, mf_int(2));
    assert_compares(t, "mutation");
    t->fake_answer.shapes->call = 1;
    mf_add_fact(t->fake_answer.shapes, MF_FACT_ASSERTION,
                mf_eq(test_fake_output(t, 0)->sizes[0], mf_int(2)));
    assert_compares(t, "bound");
}

static void sizes_from_arbitrary_contents_are_not_compared(void **state) {
    (void)state;
    test_answers *t = test_answer("x = aten.rand.default([3])\nn = aten.nonzero.default(x)");
    assert_compares(t, "arbitrary-contents");
    t = test_answer("x = aten.rand.default([3])\ny = aten.neg.default(x)");
    set_size(test_fake_output(t, 1), 0, mf_int(9));
    assert_compares(t, "shape");
}

static void an_opaque_result_differs_only_from_a_tensor_or_none(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]\ny = aten.sym_size.int(x, 0)" THEN_MORE);
    make_opaque(test_real_output(t, 0));
    assert_compares(t, "stops");
    make_opaque(test_fake_output(t, 0));
    assert_compares(t, "opaque");
    test_fake_output(t, 0)->kind = MF_OBSERVED_ABSENT;
    assert_compares(t, "shape");
    t = test_answer(NEG);
    make_opaque(test_real_output(t, 0));
    assert_compares(t, "shape");
}

static void a_number_from_data_may_be_unknown(void **state) {
    (void)state;
    assert_compares(test_answer("x: f32[]\ny = aten.item.default(x)"), "agree");
    assert_compares(test_answer("x: b8[]\ny = aten.item.default(x)"), "agree");
    test_answers *t = test_answer("y = operator.lt.default(1, 2)");
    test_fake_output(t, 0)->scalar.unknown = true;
    assert_compares(t, "shape");
}

static void requires_grad_is_compared_on_written_operands_too(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG);
    test_fake_output(t, 0)->requires_grad = true;
    assert_compares(t, "requires-grad");
    t = test_answer("x: f32[2]\naten._foreach_mul_.Scalar([x], 2)");
    test_edit_operand(&t->fake_answer, 0, 0)->requires_grad = true;
    assert_compares(t, "mutation");
}

static void an_ignored_kind_ends_the_comparison_except_in_a_whole_program(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG THEN_MORE);
    set_stride(test_fake_output(t, 0), 0, 9);
    t->fake.can.conventions.ignored_kinds = 1U << MF_KIND_DTYPE;
    assert_compares(t, "stride");
    t->fake.can.conventions.ignored_kinds = 1U << MF_KIND_STRIDE;
    assert_compares(t, "stops");
    t->fake.can.runs_whole_programs = true;
    assert_compares(t, "agree");
}

static void ignoring_strides_ignores_the_unused_ones_too(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[1, 3]\ny = aten.neg.default(x)");
    set_stride(test_fake_output(t, 0), 0, 9);
    assert_compares(t, "stride-exact");
    mf_apply_conventions(&(mf_pair){&t->fake, &t->real}, (mf_conventions){1U << MF_KIND_STRIDE});
    assert_compares(t, "agree");
}

static void ignoring_gradients_ignores_every_call_of_grad(void **state) {
    (void)state;
    test_answers *t = gradient();
    test_fake_output(t, 1)->dtype = MF_F64;
    assert_compares(t, "dtype");
    t->fake.can.conventions.ignored_kinds = 1U << MF_KIND_GRADIENT;
    assert_compares(t, "agree");
}

static void rewritten_code_may_lay_out_a_gradient_as_it_likes(void **state) {
    (void)state;
    test_answers *t = gradient();
    set_stride(test_fake_output(t, 1), 0, 9);
    assert_compares(t, "stride");
    t->fake.can.rewrites_calls = true;
    assert_compares(t, "agree");
}

static void rewritten_code_may_place_a_new_or_empty_result_anywhere(void **state) {
    (void)state;
    static const struct {
        const char *text, *outcome;
        bool is_offset;
    } rows[] = {
        {NEG, "agree", true},
        {"x: f32[2]\ny = aten.alias.default(x)", "offset", true},
        {"x: f32[0]\ny = aten.alias.default(x)", "agree"},
        {"x: f32[2]\ny = aten.alias.default(x)", "alias"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = test_answer(rows[i].text);
        t->fake.can.rewrites_calls = true;
        if (rows[i].is_offset)
            test_fake_output(t, 0)->offset = mf_int(1);
        else
            test_fake_output(t, 0)->storage = 7;
        assert_compares(t, rows[i].outcome);
    }
}

static bool always_varies(const struct mf_difference *difference) {
    (void)difference;
    return true;
}

static void only_a_model_of_one_build_may_differ_as_builds_do(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG THEN_MORE);
    test_fake_output(t, 0)->dtype = MF_F64;
    t->real.can.varies_by_build = always_varies;
    assert_compares(t, "dtype");
    t->fake.can.models_one_build = true;
    assert_compares(t, "stops");
}

static void the_cpu_stands_in_for_an_accelerator(void **state) {
    (void)state;
    assert_compares(test_answer("x: f32[2] cuda:0\ny: f32[2] cuda = aten.neg.default(x)"), "agree");
    assert_compares(test_answer("x: f32[2] cuda:1\ny: f32[2] cuda:0 = aten.neg.default(x)"),
                    "device by fake");
    test_answers *t = test_answer("x: f32[2] cuda:1\ny: f32[2] cuda = aten.neg.default(x)");
    assert_compares(t, "agree");
    t = test_answer("x: f32[2]\ny = aten._to_copy.default(x, device=torch.device('cuda:0'))");
    test_edit_op(t, 0)->tags |= MF_TAG_COMPOSITE; // as `to` is
    test_real_output(t, 0)->storage = 1;
    assert_compares(t, "agree");
}

static void an_accelerator_may_choose_the_strides_of_a_new_tensor(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2, 3] cuda:0\ny = aten.neg.default(x)");
    set_stride(test_fake_output(t, 0), 0, 9);
    assert_compares(t, "stride by device");
    t->fake.can.models_one_build = true;
    assert_compares(t, "stride");
    t = test_answer("x: f32[2, 3] cuda:0\ny: f32[2, 3][1, 2] cuda:0 = aten.neg.default(x)\n"
                    "z: f32[3, 2][2, 1] cuda:0 = aten.t.default(y)");
    assert_compares(t, "stride by device");
    t = test_answer("x: f32[2, 3] cuda:0\nz: f32[3, 2][2, 1] cuda:0 = aten.t.default(x)");
    assert_compares(t, "stride by real");
}

static void some_ops_may_alias_what_their_schema_does_not_declare(void **state) {
    (void)state;
    static const struct {
        uint32_t tags, facts;
        const char *base, *outcome;
    } rows[] = {
        {0, 0, "neg", "alias by real"},
        {MF_TAG_COMPOSITE, 0, "neg", "agree"},
        {MF_TAG_MAYBE_ALIASING, 0, "neg", "agree"},
        {0, MF_FACT_UNDECLARED_ALIAS, "neg", "agree"},
        {0, 0, "_test_optional_intlist", "agree"},
    };
    for (int i = 0; i < 2 * MF_COUNT(rows); i++) {
        // A functional op returns its argument, or an in-place op returns a new tensor.
        test_answers *t = test_answer(i % 2 ? "x: f32[2]\ny = aten.neg_.default(x)" : NEG);
        test_fake_output(t, 0)->storage = test_real_output(t, 0)->storage = i % 2 ? 7 : 1;
        mf_op *op = test_edit_op(t, 0);
        op->tags = rows[i / 2].tags;
        op->facts.flags = rows[i / 2].facts;
        op->base = rows[i / 2].base;
        assert_compares(t, rows[i / 2].outcome);
    }
}

static void outputs_that_are_declared_as_views_may_share_a_new_storage(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"x: f32[2]\ny = aten.split.Tensor(x, 1)", "agree"},
                                          {"x: f32[2]\ny = aten.max.dim(x, 0)", "alias by real"}};
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = test_answer(rows[i][0]);
        for (int k = 0; k < 2; k++)
            test_fake_output(t, 0)[k].storage = test_real_output(t, 0)[k].storage = 7;
        assert_compares(t, rows[i][1]);
    }
}

static void some_ops_may_write_what_their_schema_does_not_declare(void **state) {
    (void)state;
    test_answers *t =
        test_answer("x: f32[2, 1]\nm: f32[1]\nv: f32[1]\n"
                    "y = aten.native_batch_norm.default(x, None, None, m, v, True, 0.5, 0.1)");
    assert_true(t->real_answer.steps[0].operands[1].bytes_changed);
    assert_compares(t, "agree");
    t->real_answer.steps[0].operands[0].bytes_changed = true;
    assert_compares(t, "mutation by real");
    test_edit_op(t, 0)->tags |= MF_TAG_MAYBE_ALIASING;
    assert_compares(t, "agree");
}

static void only_a_custom_op_must_write_and_only_to_elements(void **state) {
    (void)state;
    test_answers *t = test_answer("x: f32[2]\ny = aten.abs_.default(x)");
    t->real_answer.steps[0].operands[0].bytes_changed = false;
    assert_compares(t, "agree");
    test_edit_op(t, 0)->schema.space = "mine";
    assert_compares(t, "unwritten by real");
    t->real_answer.steps[0].operands[0].bytes_changed = true;
    assert_compares(t, "agree");
    t = test_answer("x: f32[0]\ny = aten.abs_.default(x)");
    test_edit_op(t, 0)->schema.space = "mine";
    assert_compares(t, "agree");
}

static void a_sparse_tensor_has_no_strides_or_storage(void **state) {
    (void)state;
    test_answers *t =
        test_answer("i: i64[1, 2] = [0, 1]\nx: f32[2]\ns: f32[3][9] = sparse_coo(i, x, [3])");
    set_stride(test_fake_output(t, 0), 0, 7);
    test_fake_output(t, 0)->storage = 1;
    assert_compares(t, "agree");
}

// Answers as FakeTensor does, which says that every sparse tensor stores 0 elements.
static test_answers *storing_nothing(const char *text) {
    test_answers *t = test_answer(text);
    test_fake_output(t, 0)->stored = mf_int(0);
    t->fake_answer.steps[1].operands[0].before = test_fake_output(t, 0);
    return t;
}

static void a_fake_side_may_say_that_nothing_is_stored(void **state) {
    (void)state;
    test_answers *t = storing_nothing(SPARSE "\ny = aten._nnz.default(s)" THEN_MORE);
    test_fake_output(t, 1)->scalar = mf_value_int(0);
    assert_compares(t, "stops");
    test_fake_output(t, 1)->scalar = mf_value_int(1);
    assert_compares(t, "shape");
    t->fake.can.refuses_exactly = true;
    assert_compares(t, "shape");
    assert_int_equal(t->verdict.mismatches->call, 0);

    t = storing_nothing(SPARSE "\ny = aten._indices.default(s)" THEN_MORE);
    test_edit_op(t, 1)->form = MF_FORM_FUNCTIONAL;
    set_size(test_fake_output(t, 1), 1, mf_int(0));
    set_stride(test_fake_output(t, 1), 1, 9);
    assert_compares(t, "stops");
}

static void a_fake_side_need_not_keep_components(void **state) {
    (void)state;
    test_answers *t = test_answer(SPARSE "\ny = aten._values.default(s)");
    test_fake_output(t, 1)->storage = test_fake_output(t, 0)->storage;
    test_real_output(t, 1)->storage = 77;
    assert_compares(t, "agree");
    t->fake.can.refuses_exactly = true;
    assert_compares(t, "alias");
}

static void only_data_tells_that_one_stored_element_is_coalesced(void **state) {
    (void)state;
    test_answers *t = test_answer(SPARSE THEN_MORE);
    test_fake_output(t, 0)->stored = mf_int(0);
    test_real_output(t, 0)->sparse.is_coalesced = true;
    assert_compares(t, "shape");
    test_real_output(t, 0)->stored = mf_int(1);
    assert_compares(t, "stops");
}

static void real_sides_may_store_different_zeros(void **state) {
    (void)state;
    test_answers *t = test_answer_with_values(SPARSE THEN_MORE);
    test_fake_output(t, 0)->stored = mf_int(3);
    assert_compares(t, "stops");
}

static void an_annotation_is_checked_only_where_it_can_be(void **state) {
    (void)state;
    assert_compares(test_answer("x: f32[2]\ny: f32[2*u7] = aten.neg.default(x)"), "agree");
    test_answers *t = test_answer("x: f32[2]\ny: f64[2] = aten.neg.default(x)");
    assert_compares(t, "dtype by real");
    make_opaque(test_fake_output(t, 0));
    make_opaque(test_real_output(t, 0));
    assert_compares(t, "opaque");
    t = test_answer("x: f32[2]\ny: f64[2] = aten.neg.default(x)");
    set_stride(test_fake_output(t, 0), 0, 9);
    assert_compares(t, "stride");
}

static void an_annotated_layout_that_addresses_no_element_is_a_note_at_most(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"x: f32[2, 3]\ny: f32[2, 3][9, 1] = aten.neg.default(x)", "stride by real"},
        {"x: f32[1, 3]\ny: f32[1, 3][9, 1] = aten.neg.default(x)", "stride-exact by real"},
        {"x: f32[2, 0]\ny: f32[2, 0][9, 1] = aten.neg.default(x)", "stride-exact by real"},
        {"x: f32[2]\ny: f32[2][1]+1 = aten.neg.default(x)", "offset by real"},
        {"x: f32[0]\ny: f32[0][1]+1 = aten.neg.default(x)", "stride-exact by real"},
        {"x: f32[1] = [1]\nn: i64[u0, 1][9, 9] = aten.nonzero.default(x)", "agree"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_compares(test_answer(rows[i][0]), rows[i][1]);
}

static void only_a_graph_leaves_its_later_annotations_to_another_run(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG "\nz: f64[2, 3] = aten.neg.default(y)");
    test_refuse(&t->fake_answer, 0, MF_DATA_DEPENDENT);
    assert_compares(t, "dtype by real");
    t->c->is_graph = true;
    assert_compares(t, "data-dependent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_fault_is_reported_once),
        cmocka_unit_test(only_the_first_call_that_differs_is_reported),
        cmocka_unit_test(an_operand_that_is_passed_twice_is_reported_once),
        cmocka_unit_test(operands_are_compared_only_if_they_pair_up),
        cmocka_unit_test(a_cached_answer_adds_only_its_own_faults),
        cmocka_unit_test(strides_are_not_compared_after_a_wrong_shape_or_storage),
        cmocka_unit_test(new_storages_may_have_other_labels),
        cmocka_unit_test(a_formula_with_an_unbound_symbol_agrees),
        cmocka_unit_test(an_unbacked_size_may_turn_out_to_be_one),
        cmocka_unit_test(a_failed_assertion_is_not_also_a_mutation),
        cmocka_unit_test(sizes_from_arbitrary_contents_are_not_compared),
        cmocka_unit_test(an_opaque_result_differs_only_from_a_tensor_or_none),
        cmocka_unit_test(a_number_from_data_may_be_unknown),
        cmocka_unit_test(requires_grad_is_compared_on_written_operands_too),
        cmocka_unit_test(an_ignored_kind_ends_the_comparison_except_in_a_whole_program),
        cmocka_unit_test(ignoring_strides_ignores_the_unused_ones_too),
        cmocka_unit_test(ignoring_gradients_ignores_every_call_of_grad),
        cmocka_unit_test(rewritten_code_may_lay_out_a_gradient_as_it_likes),
        cmocka_unit_test(rewritten_code_may_place_a_new_or_empty_result_anywhere),
        cmocka_unit_test(only_a_model_of_one_build_may_differ_as_builds_do),
        cmocka_unit_test(the_cpu_stands_in_for_an_accelerator),
        cmocka_unit_test(an_accelerator_may_choose_the_strides_of_a_new_tensor),
        cmocka_unit_test(some_ops_may_alias_what_their_schema_does_not_declare),
        cmocka_unit_test(outputs_that_are_declared_as_views_may_share_a_new_storage),
        cmocka_unit_test(some_ops_may_write_what_their_schema_does_not_declare),
        cmocka_unit_test(only_a_custom_op_must_write_and_only_to_elements),
        cmocka_unit_test(a_sparse_tensor_has_no_strides_or_storage),
        cmocka_unit_test(a_fake_side_may_say_that_nothing_is_stored),
        cmocka_unit_test(a_fake_side_need_not_keep_components),
        cmocka_unit_test(only_data_tells_that_one_stored_element_is_coalesced),
        cmocka_unit_test(real_sides_may_store_different_zeros),
        cmocka_unit_test(an_annotation_is_checked_only_where_it_can_be),
        cmocka_unit_test(an_annotated_layout_that_addresses_no_element_is_a_note_at_most),
        cmocka_unit_test(only_a_graph_leaves_its_later_annotations_to_another_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
