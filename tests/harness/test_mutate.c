// The schema-driven layer: guessed calls, mutations, repairs and retargeting.
#include "tests/support/test.h"

#include <math.h>

#include "harness/generate/schema/error_hints.h"
#include "harness/generate/schema/site.h"
#include "harness/generate/schema/transplant.h"

static mf_arena arena;
static mf_rng rng;
static const mf_maker maker = {&arena, &rng, (1U << MF_DTYPE_COUNT) - 1};

static const char *const messages[] = {
    "expected a 4D tensor, but self has sizes [2, 3]",
    "\"op\" not implemented for 'Long'",
    "size 99999999999999999999 must be divisible by 0, and match (7x13)",
    "index 5 is out of bounds; input must be contiguous, square and non-empty",
    "mode must be 'a' or \"b\" or `c",
    "weight bias dim stride padding out other [[[(((",
    "",
};

static mf_case *generate(const mf_op *op) {
    mf_case *c = mf_case_new(&arena);
    mf_generate_call(&maker, c, NULL, op);
    return c;
}

static const mf_op *declare(const char *schema, uint32_t tags) {
    mf_error error;
    const mf_op *op = mf_catalogue_declare(test_catalogue(), schema, tags, &error);
    assert_non_null(op);
    return op;
}

static const mf_op *draw_op(void) {
    const mf_op *op;
    do
        op = test_catalogue()->items[mf_rng_below(&rng, test_catalogue()->count)];
    while (!mf_can_generate(op));
    return op;
}

// An answer in which the first call is refused.
static mf_answer *refusal(const char *message) {
    mf_answer *answer = MF_NEW(&arena, mf_answer);
    answer->steps = MF_NEW(&arena, mf_step);
    answer->step_count = 1;
    *answer->steps = (mf_step){.status = MF_INVALID, .message = message};
    return answer;
}

// An answer in which each call returns tensors like the inputs of `outputs`.
static mf_answer *acceptance(const mf_case *c, const mf_case *outputs) {
    mf_answer *answer = MF_NEW(&arena, mf_answer);
    answer->steps = MF_NEW_ARRAY(&arena, mf_step, c->call_count);
    answer->step_count = c->call_count;
    for (int call = 0; call < c->call_count; call++) {
        if (c->calls[call].misfit)
            continue;
        const mf_schema *schema = &c->calls[call].op->schema;
        mf_step *step = &answer->steps[call];
        step->outputs = MF_NEW_ARRAY(&arena, mf_observed, outputs->input_count);
        for (int i = 0; i < mf_min(schema->return_count, outputs->input_count); i++) {
            if (schema->returns[i].type.base != MF_TYPE_TENSOR || schema->returns[i].type.is_list)
                break;
            step->outputs[i] = mf_observe_input(&arena, outputs, i);
            step->outputs[i].item = schema->return_count > 1 ? i : MF_WHOLE;
            step->outputs[i].subitem = MF_WHOLE;
            step->output_count++;
        }
    }
    return answer;
}

static const mf_answer *draw_answer(const mf_case *c) {
    int kind = mf_rng_below(&rng, 3);
    return kind == 0 ? NULL : kind == 1 ? acceptance(c, c) : refusal(MF_RNG_PICK(&rng, messages));
}

static int start(void **state) {
    (void)state;
    mf_arena_reset(&arena);
    rng = mf_rng_seeded(1, 0);
    return 0;
}

static void every_op_gives_well_formed_calls_and_mutants(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    int generated = 0;
    for (int i = 0; i < catalogue->count; i++) {
        if (!mf_can_generate(catalogue->items[i]))
            continue;
        generated++;
        for (int round = 0; round < 3; round++) {
            mf_arena_reset(&arena);
            mf_case *c = mf_case_new(&arena);
            if (round)
                mf_guess_call(&maker, c, NULL, catalogue->items[i]);
            else
                mf_generate_call(&maker, c, NULL, catalogue->items[i]);
            assert_round_trips(c);
            for (int step = 0; step < 4; step++) {
                mf_mutate(&maker, c, draw_answer(c));
                assert_round_trips(c);
            }
        }
    }
    assert_true(generated > catalogue->count * 95 / 100);
}

static void retargeting_between_any_ops_is_well_formed(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        // Neighbours in the catalogue are mostly related.
        for (int near = -2; near <= 2 && mf_can_generate(op); near++) {
            const mf_op *donor = catalogue->items[(i + catalogue->count + near) % catalogue->count];
            mf_arena_reset(&arena);
            mf_case *c = generate(near && mf_can_generate(donor) ? donor : draw_op());
            mf_retarget(&maker, c, draw_answer(c), op);
            assert_ptr_equal(c->calls[c->call_count - 1].op, op);
            assert_round_trips(c);
        }
    }
}

static void programs_stay_well_formed(void **state) {
    (void)state;
    for (int round = 0; round < 500; round++) {
        mf_arena_reset(&arena);
        mf_case *c = generate(draw_op());
        for (int step = 0; step < 12; step++) {
            if (step < 4)
                mf_generate_call(&maker, c, acceptance(c, c), draw_op());
            else
                mf_mutate(&maker, c, draw_answer(c));
            assert_round_trips(c);
        }
    }
}

static void extreme_seeds_stay_well_formed(void **state) {
    (void)state;
    static const char *const seeds[] = {
        "x: f32[1000000000, 1000000000]\ny = aten.view.default(x, [9223372036854775807, -1])",
        "x: u8[4611686018427387904]\ny = aten.add.Tensor(x, x, alpha=-9223372036854775808)",
        "x: f32[0, 4611686018427387904, 4][0, 0, 0]\ny = aten.sum.dim_IntList(x, [0])",
        "x: u8[2][1]+9000000000000000000\nw: u8[2] @x\ny = aten.mul.out(x, w, out=x)",
        "x: f32[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2]\ny = aten.cat.default([x, x], 11)",
        "x: f32[512, 768]\ny: f32[512, 768] = aten.relu.default(x)\nz = aten.mm.default(y, x)",
        "x: f32[2, 3]\ny = aten.add.Tensor(x, 'misfit', 3, 4)\nz = aten.relu.default(y)",
        "x: f32[2, 3]\ny = elsewhere.unknown.default(x, [x, x], flag=True)",
        "x: f32[2, 3]",
    };
    for (int i = 0; i < MF_COUNT(seeds); i++) {
        const mf_case *seed = test_case(seeds[i]);
        for (int round = 0; round < 400; round++) {
            mf_arena_reset(&arena);
            mf_case *c = mf_case_clone(&arena, seed);
            for (int step = 0; step < 3; step++) {
                mf_mutate(&maker, c, c->call_count ? draw_answer(c) : NULL);
                assert_round_trips(c);
            }
            mf_mutate_gently(&maker, c);
            assert_round_trips(c);
            mf_make_empty_or_zero_dim(&maker, c);
            assert_round_trips(c);
            mf_case *transplanted = mf_case_clone(&arena, c);
            mf_transplant(&maker, transplanted, draw_op(), round % 2);
            assert_round_trips(transplanted);
            mf_retarget(&maker, c, NULL, draw_op());
            assert_round_trips(c);
        }
    }
}

static void a_seed_fixes_the_case(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        mf_case *twins[2];
        for (int i = 0; i < 2; i++) {
            rng = mf_rng_seeded(seed, 0);
            twins[i] = generate(draw_op());
            mf_mutate(&maker, twins[i], draw_answer(twins[i]));
        }
        assert_true(mf_case_equal(twins[0], twins[1]));
    }
}

static bool pass_changes(const mf_pass *pass, const mf_case *seed) {
    mf_case *c = mf_case_clone(&arena, seed);
    mf_site site;
    mf_site_open(&site, &maker, c, acceptance(seed, seed), c->call_count - 1);
    return pass->apply(&site) && !mf_case_equal(c, seed);
}

static void every_pass_has_an_effect(void **state) {
    (void)state;
    declare("test::all(Tensor a, Tensor b, Tensor?[] list, int dim, int n, Scalar s, bool f=False, "
            "*, Tensor(a!) out) -> Tensor(a!)",
            0);
    const mf_case *seed = test_case("x: f32[2, 3]\nw: f32[2, 3]\no: f32[2, 3]\n"
                                    "y = aten.relu.default(x)\n"
                                    "z = test.all.default(x, y, [w, x], 0, 2, 1.5, out=o)");
    const mf_pass *lists[] = {mf_tensor_passes, mf_argument_passes, mf_program_passes};
    for (int i = 0; i < MF_COUNT(lists); i++) {
        for (const mf_pass *pass = lists[i]; pass->name; pass++) {
            int tries = 0;
            while (tries < 50 && !pass_changes(pass, seed))
                tries++;
            if (tries == 50)
                fail_msg("the pass \"%s\" changes nothing", pass->name);
        }
    }
}

static void equal_sizes_change_together(void **state) {
    (void)state;
    mf_case *c = test_case("a: f32[2, 7]\nb: f32[7, 3][1, 7]\ny = aten.mm.default(a, b)");
    mf_site site;
    mf_site_open(&site, &maker, c, NULL, 0);
    assert_true(mf_site_replace_size(&site, 7, 4));
    assert_true(
        mf_case_equal(c, test_case("a: f32[2, 4]\nb: f32[4, 3][1, 4]\ny = aten.mm.default(a, b)")));
}

static void a_large_call_is_scaled_down_whole(void **state) {
    (void)state;
    const mf_case *seed =
        test_case("a: f32[4096, 768]\nb: f32[768, 3072]\ny = aten.mm.default(a, b)");
    for (int round = 0; round < 50; round++) {
        mf_case *c = mf_case_clone(&arena, seed);
        mf_mutate(&maker, c, NULL);
        assert_in_range(mf_input_numel(&c->inputs[0]), 1, MF_MAX_GROWN_ELEMENTS);
        assert_in_range(mf_input_numel(&c->inputs[1]), 1, MF_MAX_GROWN_ELEMENTS);
        assert_int_equal(c->inputs[0].sizes[1], c->inputs[1].sizes[0]);
    }
}

static void a_message_gives_its_hints(void **state) {
    (void)state;
    const mf_schema *schema = &test_op("aten.convolution.default")->schema;
    mf_error_hints hints;
    mf_read_error_hints(&arena, "Expected 4-D weight of type Long, got [2, 30] in mode 'fast'",
                        schema->arguments, schema->argument_count, &hints);
    assert_int_equal(hints.ranks, 1 << 4);
    assert_int_equal(hints.arguments, 1 << mf_schema_find(schema, "weight"));
    assert_int_equal(hints.dtypes, MF_DTYPE_BIT(MF_I64));
    assert_int_equal(hints.number_count, 3);
    assert_int_equal(hints.shapes[0].sizes[1], 30);
    assert_string_equal(hints.quotes[0], "fast");
}

// The checks of a demanding custom op: NULL if the call passes them all.
static const char *check_strict(const mf_case *c) {
    const mf_value *args = c->calls[0].args;
    const mf_input *x = &c->inputs[args[0].ref.index], *table = &c->inputs[args[1].ref.index];
    if (x->rank != 3)
        return "x must be a 3D tensor";
    if (x->sizes[2] == 0 || x->sizes[2] % 8)
        return "the last size of x must be a positive multiple of 8";
    if (table->dtype != MF_I32)
        return "table must have dtype torch.int32";
    if (table->rank != 1)
        return "table must be a vector";
    if (table->sizes[0] != x->sizes[2])
        return mf_arena_printf(&arena, "size mismatch: table has %d elements, expected %d",
                               (int)table->sizes[0], (int)x->sizes[2]);
    if (strcmp(args[2].string, "brisk") != 0)
        return "pace must be 'brisk'";
    return mf_input_has_default_strides(x) ? NULL : "x must be contiguous";
}

static void repairs_meet_the_checks_of_an_unknown_op(void **state) {
    (void)state;
    const mf_op *op = declare("test::strict(Tensor x, Tensor table, str pace) -> Tensor", 0);
    int accepted = 0;
    for (int round = 0; round < 40; round++) {
        mf_arena_reset(&arena);
        mf_case *c = generate(op);
        for (int step = 0; step < 100 && check_strict(c); step++)
            mf_mutate(&maker, c, refusal(check_strict(c)));
        accepted += !check_strict(c);
    }
    assert_in_range(accepted, 20, 40);
}

static void an_op_that_asks_for_contiguous_inputs_gets_them(void **state) {
    (void)state;
    const mf_op *op =
        declare("test::packed(Tensor x, Tensor[] more) -> Tensor", MF_TAG_NEEDS_CONTIGUOUS);
    for (int round = 0; round < 300; round++) {
        mf_case *c = generate(round % 2 ? op : draw_op());
        if (round % 2 == 0)
            mf_retarget(&maker, c, NULL, op);
        for (int step = 0; step < 4; step++) {
            for (int i = 0; i < c->input_count; i++)
                assert_true(mf_input_has_default_strides(&c->inputs[i]));
            mf_mutate(&maker, c, NULL);
        }
    }
}

static const mf_input *argument(const mf_case *c, const char *name) {
    const mf_call *call = &c->calls[0];
    const mf_value *value = &call->args[mf_schema_find(&call->op->schema, name)];
    return &c->inputs[(value->kind == MF_VALUE_LIST ? value->items : value)->ref.index];
}

static mf_case *retargeted(const char *text, const char *outputs, const char *name) {
    mf_case *c = mf_case_clone(&arena, test_case(text));
    assert_int_equal(mf_donor_key(c->calls[0].op), mf_donor_key(test_op(name)));
    mf_retarget(&maker, c, acceptance(c, test_case(outputs)), test_op(name));
    return c;
}

static void retargeting_uses_what_the_donor_returned(void **state) {
    (void)state;
    const char *pool = "x: f64[1, 6, 6]\ny = aten.max_pool2d_with_indices.default(x, [2, 2])";
    const char *pooled = "y: f64[1, 3, 3]\ni: i64[1, 3, 3]";
    const mf_case *c = retargeted(pool, pooled, "aten.max_pool2d_with_indices_backward.default");
    assert_int_equal(argument(c, "self")->sizes[2], 6);
    assert_int_equal(argument(c, "grad_output")->sizes[2], 3);
    assert_int_equal(argument(c, "indices")->dtype, MF_I64);

    c = retargeted(pool, pooled, "aten.max_pool2d_with_indices.out");
    assert_int_equal(argument(c, "out")->dtype, MF_F64);
    assert_int_equal(argument(c, "indices")->dtype, MF_I64);

    c = retargeted("x: i16[7]\ny = aten.add.Scalar(x, 3)", "y: i16[7]", "aten._foreach_add.Scalar");
    assert_int_equal(argument(c, "self")->sizes[0], 7);
    assert_int_equal(c->calls[0].args[1].integer.value, 3);

    assert_int_not_equal(mf_donor_key(test_op("aten.add.Tensor")),
                         mf_donor_key(test_op("aten.mm.out")));
}

static void operands_are_transplanted_to_unrelated_ops(void **state) {
    (void)state;
    const mf_case *donor =
        test_case("a: f16[2, 2][2, 0]\nb: f16[2][3]+1\ny = aten.fmax.default(a, b)");
    mf_case *c = mf_case_clone(&arena, donor);
    mf_transplant(&maker, c, test_op("aten.gelu_backward.default"), false);
    assert_ptr_equal(c->calls[0].op, test_op("aten.gelu_backward.default"));
    assert_true(mf_input_equal(argument(c, "grad_output"), &donor->inputs[0]));
    assert_true(mf_input_equal(argument(c, "self"), &donor->inputs[1]));
    assert_int_equal(mf_transplant_key(c), mf_transplant_key(donor));

    assert_int_not_equal(mf_transplant_key(donor), 0);
    assert_int_equal(mf_transplant_key(test_case("a: f32[2]\ny = aten.exp.default(a)")), 0);
    assert_int_equal(
        mf_transplant_key(test_case("a: f32[2]\nb: f32[3]\ny = aten.isin.Tensor_Tensor(a, b)")), 0);
    assert_true(mf_takes_transplants(test_op("aten._foreach_sub.List")));
    assert_false(mf_takes_transplants(test_op("aten.mm.default")));
    assert_false(mf_takes_transplants(test_op("aten.add_.Tensor")));
}

static void operands_with_ambiguous_strides_are_tiny_and_often_broadcast(void **state) {
    (void)state;
    int both_ways = 0;
    for (int round = 0; round < 100; round++) {
        mf_case *c = mf_case_new(&arena);
        mf_generate_ambiguous_strides(&maker, c, test_op("aten.hypot.default"));
        assert_round_trips(c);
        if (c->input_count < 2)
            continue;
        mf_shape a = mf_shape_of(&c->inputs[0]), b = mf_shape_of(&c->inputs[1]);
        int64_t numel = mf_shape_numel(mf_shape_broadcast(a, b));
        assert_in_range(numel, 1, 16);
        both_ways += numel > mf_max(mf_shape_numel(a), mf_shape_numel(b));
    }
    assert_in_range(both_ways, 8, 40);
}

static void the_order_of_a_norm_may_be_either_infinity(void **state) {
    (void)state;
    const mf_op *op = declare("mine::length(Tensor x, float ord) -> Tensor", 0);
    int negative = 0, positive = 0;
    for (int i = 0; i < 200; i++) {
        double ord = generate(op)->calls[0].args[1].real;
        negative += isinf(ord) && ord < 0;
        positive += isinf(ord) && ord > 0;
    }
    assert_in_range(negative, 10, 60);
    assert_in_range(positive, 10, 60);
}

static void an_edge_is_empty_or_0_dim(void **state) {
    (void)state;
    const mf_case *seed = test_case("a: f32[2, 3]\ny = aten.exp.default(a)");
    for (int round = 0; round < 50; round++) {
        mf_case *c = mf_case_clone(&arena, seed);
        mf_make_empty_or_zero_dim(&maker, c);
        assert_true(c->inputs[0].rank == 0 || mf_input_numel(&c->inputs[0]) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_op_gives_well_formed_calls_and_mutants, start),
        cmocka_unit_test_setup(retargeting_between_any_ops_is_well_formed, start),
        cmocka_unit_test_setup(programs_stay_well_formed, start),
        cmocka_unit_test_setup(extreme_seeds_stay_well_formed, start),
        cmocka_unit_test_setup(a_seed_fixes_the_case, start),
        cmocka_unit_test_setup(every_pass_has_an_effect, start),
        cmocka_unit_test_setup(equal_sizes_change_together, start),
        cmocka_unit_test_setup(a_large_call_is_scaled_down_whole, start),
        cmocka_unit_test_setup(a_message_gives_its_hints, start),
        cmocka_unit_test_setup(repairs_meet_the_checks_of_an_unknown_op, start),
        cmocka_unit_test_setup(an_op_that_asks_for_contiguous_inputs_gets_them, start),
        cmocka_unit_test_setup(retargeting_uses_what_the_donor_returned, start),
        cmocka_unit_test_setup(operands_are_transplanted_to_unrelated_ops, start),
        cmocka_unit_test_setup(operands_with_ambiguous_strides_are_tiny_and_often_broadcast, start),
        cmocka_unit_test_setup(the_order_of_a_norm_may_be_either_infinity, start),
        cmocka_unit_test_setup(an_edge_is_empty_or_0_dim, start),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    mf_arena_free(&arena);
    return failed;
}
