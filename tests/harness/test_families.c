// Properties of the family generators, over every op that has one.
#include "tests/support/test.h"

#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"
#include "harness/backend/backend.h"
#include "harness/generate/draw.h"
#include "harness/targets/targets.h"

typedef struct {
    mf_arena arena;
    mf_rng rng;
    mf_maker maker;
    mf_backend *reference;
} fixture;

static int set_up(void **state) {
    static fixture f;
    mf_register_targets();
    bool bad_name;
    mf_error error;
    f = (fixture){.rng = mf_rng_seeded(1, 0), .maker = {&f.arena, &f.rng, MF_SET_BUILTIN}};
    f.reference =
        mf_backend_open("reference", &(mf_backend_options){0}, test_catalogue(), &bad_name, &error);
    *state = &f;
    return f.reference ? 0 : -1;
}

static int tear_down(void **state) {
    fixture *f = *state;
    f->reference->close(f->reference);
    mf_arena_free(&f->arena);
    return 0;
}

static mf_case *generate(fixture *f, const mf_op *op) {
    mf_arena_reset(&f->arena);
    mf_case *c = mf_case_new(&f->arena);
    if (!mf_generate_family_call(&f->maker, c, NULL, op))
        fail_msg("no call of %s", op->name);
    return c;
}

static mf_answer run(fixture *f, const mf_case *c) {
    mf_answer answer;
    mf_error error;
    assert_true(
        f->reference->run(f->reference, &c, 1, &(mf_run_options){.small = true}, &answer, &error));
    return answer;
}

// The ops on plain numbers that printed graphs hold are run, but never generated.
static bool is_tensor_op(const mf_op *op) {
    return strstr(op->schema.text, "Tensor") != NULL;
}

static bool is_supported(fixture *f, const mf_op *op) {
    return is_tensor_op(op) && f->reference->supports(f->reference, op);
}

static void every_call_is_well_formed(void **state) {
    const mf_catalogue *catalogue = test_catalogue();
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        if (*op->family && is_tensor_op(op) && !mf_has_family_generator(op))
            fail_msg("%s has no generator", op->name);
        for (int n = mf_has_family_generator(op) ? 12 : 0; n > 0; n--)
            assert_round_trips(generate(*state, op));
    }
}

static void most_calls_of_every_overload_are_valid(void **state) {
    enum { CALLS = 40 };
    const mf_catalogue *catalogue = test_catalogue();
    int all = 0, all_valid = 0;
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        if (!*op->family || !is_supported(*state, op))
            continue;
        int valid = 0;
        for (int n = 0; n < CALLS; n++) {
            const mf_case *c = generate(*state, op);
            mf_answer answer = run(*state, c);
            valid += mf_answer_is_ok(&answer, c);
        }
        if (valid < CALLS / 3)
            fail_msg("%s: %d of %d calls are valid", op->name, valid, CALLS);
        all += CALLS;
        all_valid += valid;
    }
    assert_true(all > 0);
    assert_in_range(all_valid, all * 92 / 100, all * 99 / 100);
}

static void an_uncovered_overload_leaves_the_case_alone(void **state) {
    fixture *f = *state;
    static const char *const names[] = {"aten.max.other", "aten.kron.default"};
    for (int i = 0; i < MF_COUNT(names); i++) {
        const mf_op *op = test_op(names[i]);
        mf_case *c = generate(f, test_op("aten.neg.default"));
        const mf_case *before = mf_case_clone(&f->arena, c);
        assert_false(mf_has_family_generator(op));
        assert_false(mf_generate_family_call(&f->maker, c, NULL, op));
        assert_true(mf_case_equal(before, c));
    }
}

static void note_result(mf_value *ref, int argument, void *feeds) {
    (void)argument;
    *(bool *)feeds |= !ref->ref.is_input;
}

static bool feeds_on_a_result(const mf_case *c) {
    bool feeds = false;
    mf_call_visit_refs(&c->calls[c->call_count - 1], note_result, &feeds);
    return feeds;
}

static const mf_op *any_supported_op(fixture *f) {
    const mf_catalogue *catalogue = test_catalogue();
    const mf_op *op;
    do
        op = catalogue->items[mf_rng_below(&f->rng, catalogue->count)];
    while (!*op->family || !is_supported(f, op));
    return op;
}

static void programs_feed_on_earlier_results(void **state) {
    fixture *f = *state;
    int chained = 0, fed = 0, valid = 0;
    for (int n = 0; n < 2000; n++) {
        mf_case *c = generate(f, any_supported_op(f));
        mf_answer known = run(f, c);
        while (mf_answer_is_ok(&known, c) && c->call_count < MF_MAX_GENERATED_CALLS) {
            assert_true(mf_generate_family_call(&f->maker, c, &known, any_supported_op(f)));
            known = run(f, c);
            chained++;
            fed += feeds_on_a_result(c);
            valid += mf_answer_is_ok(&known, c);
        }
        assert_round_trips(c);
    }
    assert_true(fed > chained / 2);
    assert_true(valid > chained * 9 / 10);
}

static void sizes_feed_views_and_constructors(void **state) {
    fixture *f = *state;
    static const char *const names[] = {"aten.view.default",   "aten.slice.Tensor",
                                        "aten.select.int",     "aten.narrow.default",
                                        "aten.expand.default", "aten.zeros.default"};
    const mf_case *start = test_case("x: f32[2, 3, 4]\nn = aten.sym_size.int(x, 0)");
    for (int i = 0; i < MF_COUNT(names); i++) {
        int fed = 0;
        for (int n = 0; n < 100; n++) {
            mf_case *c = mf_case_clone(&f->arena, start);
            mf_answer known = run(f, c);
            assert_true(mf_generate_family_call(&f->maker, c, &known, test_op(names[i])));
            fed += feeds_on_a_result(c);
        }
        if (fed < 10)
            fail_msg("%s took the size in %d of 100 calls", names[i], fed);
    }
}

typedef enum {
    CONTIGUOUS,
    PERMUTED,
    CHANNELS_LAST,
    CHANNELS_LAST_3D,
    GAPS,
    EXPANDED,
    OVERLAPPING,
    ODD_UNIT_STRIDE,
    OFFSET,
    SHARED,
    EMPTY,
    RANK_ZERO,
    FEATURE_COUNT
} feature;

static bool is_channels_last(const mf_input *x) {
    int64_t stride = x->sizes[1];
    for (int i = x->rank - 1; i >= 2; i--) {
        if (x->strides[i] != stride)
            return false;
        stride *= x->sizes[i];
    }
    return x->strides[1] == 1 && x->strides[0] == stride && !mf_input_has_default_strides(x);
}

static void count_features(const mf_input *x, int *counts) {
    int64_t numel = mf_input_numel(x), span = 1;
    bool expanded = false, odd = false;
    for (int i = 0; i < x->rank; i++) {
        span += (x->sizes[i] - 1) * x->strides[i];
        expanded |= x->sizes[i] > 1 && x->strides[i] == 0;
        odd |= x->sizes[i] == 1 && x->strides[i] > numel;
    }
    bool dense = numel > 1 && span == numel;
    counts[CONTIGUOUS] += dense && mf_input_has_default_strides(x);
    counts[PERMUTED] += dense && x->sizes[0] > 1 && x->strides[0] == 1 && x->sizes[0] < numel;
    counts[CHANNELS_LAST] += x->rank == 4 && is_channels_last(x);
    counts[CHANNELS_LAST_3D] += x->rank == 5 && is_channels_last(x);
    counts[GAPS] += numel > 0 && span > numel;
    counts[EXPANDED] += expanded;
    counts[OVERLAPPING] += numel > 0 && span < numel && !expanded;
    counts[ODD_UNIT_STRIDE] += dense && odd;
    counts[OFFSET] += x->offset > 0;
    counts[SHARED] += x->shares != MF_OWN_STORAGE;
    counts[EMPTY] += numel == 0;
    counts[RANK_ZERO] += x->rank == 0;
}

static void operands_reach_every_layout(void **state) {
    int counts[FEATURE_COUNT] = {0}, mixed = 0, twice = 0, numbers = 0;
    for (int n = 0; n < 3000; n++) {
        const mf_case *c = generate(*state, test_op("aten.add.Tensor"));
        for (int i = 0; i < c->input_count; i++)
            count_features(&c->inputs[i], counts);
        const mf_value *args = c->calls[0].args;
        mixed += c->input_count > 1 && c->inputs[0].dtype != c->inputs[1].dtype;
        twice += args[0].kind == MF_VALUE_REF && mf_value_equal(&args[0], &args[1]);
        numbers += mf_value_is_number(&args[1]);
    }
    for (int i = 0; i < FEATURE_COUNT; i++) {
        if (counts[i] < 10)
            fail_msg("feature %d came up %d times", i, counts[i]);
    }
    assert_true(mixed >= 10 && twice >= 10 && numbers >= 10);
}

static void optional_arguments_are_given_and_omitted(void **state) {
    const mf_catalogue *catalogue = test_catalogue();
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        if (!*op->family || !is_tensor_op(op) || mf_op_needs_jagged(op) || mf_op_needs_sparse(op))
            continue;
        uint64_t wanted = 0, given = 0, omitted = 0;
        for (int a = 0; a < op->schema.argument_count; a++) {
            const mf_parameter *p = &op->schema.arguments[a];
            // A case cannot express a generator, and only CUDA takes a driver.
            if (p->type.base != MF_TYPE_GENERATOR && strcmp(p->name, "driver") != 0 &&
                (p->type.optional || p->default_value.kind != MF_VALUE_OMITTED))
                wanted |= UINT64_C(1) << a;
        }
        for (int n = 0; n < 300 && (given & omitted & wanted) != wanted; n++) {
            const mf_value *args = generate(*state, op)->calls[0].args;
            for (int a = 0; a < op->schema.argument_count; a++)
                *(args[a].kind <= MF_VALUE_NONE ? &omitted : &given) |= UINT64_C(1) << a;
        }
        uint64_t missed = wanted & ~(given & omitted);
        if (missed)
            fail_msg("%s: %s is always or never given", op->name,
                     op->schema.arguments[__builtin_ctzll(missed)].name);
    }
}

static void jagged_calls_are_well_formed_and_reach_every_kind_of_rows(void **state) {
    fixture *f = *state;
    const mf_catalogue *catalogue = test_catalogue();
    int with_holes = 0, moved = 0;
    f->maker.percents.jagged = 100;
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        int valid = 0;
        for (int n = 0; n < 30 && mf_op_matches(op, "jagged:*"); n++) {
            const mf_case *c = generate(f, op);
            assert_string_equal(c->calls[0].op->name, MF_JAGGED_OP);
            assert_round_trips(c);
            mf_answer answer = run(f, c);
            if (!mf_answer_is_ok(&answer, c))
                continue;
            valid++;
            with_holes += answer.steps[0].outputs->has_lengths;
            moved += answer.steps[0].outputs->ragged_dim > 1;
        }
        if (mf_op_takes_jagged(op) && valid < 5)
            fail_msg("%s: %d of 30 jagged calls are valid", op->name, valid);
    }
    assert_true(with_holes > 100 && moved > 100);
}

static void sparse_calls_are_mostly_valid_and_reach_every_format(void **state) {
    fixture *f = *state;
    const mf_catalogue *catalogue = test_catalogue();
    int by_layout[MF_LAYOUT_COUNT] = {0}, hybrid = 0, narrow = 0, coalesced = 0;
    f->maker.percents.sparse = 100;
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        int valid = 0;
        for (int n = 0; n < 40 && mf_op_matches(op, "sparse:*"); n++) {
            const mf_case *c = generate(f, op);
            assert_round_trips(c);
            mf_answer answer = run(f, c);
            if (!mf_answer_is_ok(&answer, c))
                continue;
            const mf_step *last = &answer.steps[c->call_count - 1];
            assert_true(mf_op_needs_sparse(op) || mf_involves_sparse(last));
            valid++;
            for (int k = 0; k < last->operand_count; k++) {
                const mf_sparse_format *format = &last->operands[k].before->sparse;
                by_layout[format->layout]++;
                hybrid += format->dense_dims > 0;
                narrow += format->index_dtype == MF_I32;
                coalesced += format->is_coalesced;
            }
        }
        if (mf_op_takes_sparse(op) && valid < 24)
            fail_msg("%s: %d of 40 sparse calls are valid", op->name, valid);
    }
    assert_true(by_layout[MF_SPARSE_CSR] > 100 && by_layout[MF_SPARSE_CSC] > 100);
    assert_true(hybrid > 50 && narrow > 50);
    assert_true(coalesced > 100 && by_layout[MF_SPARSE_COO] - coalesced > 100);
}

static void masks_are_sometimes_uniform(void **state) {
    fixture *f = *state;
    int by_true_count[13] = {0};
    for (int n = 0; n < 200; n++) {
        mf_input mask = mf_input_contiguous(MF_B8, 2, (const int64_t[]){3, 4});
        mf_draw_contents(&f->maker, &mask);
        int count = 0;
        for (int i = 0; i < 12; i++)
            count += mf_scalar_to_bool(mask.contents[i]);
        by_true_count[count]++;
    }
    assert_true(by_true_count[0] >= 10 && by_true_count[6] >= 10 && by_true_count[12] >= 10);
}

static void only_shared_dtypes_are_drawn(void **state) {
    fixture *f = *state;
    f->maker.dtypes = MF_DTYPE_BIT(MF_F64) | MF_DTYPE_BIT(MF_I16);
    for (int n = 0; n < 200; n++) {
        assert_true(mf_dtype_in(mf_draw_dtype(&f->maker, MF_SET_COMPLEX), f->maker.dtypes));
        assert_int_equal(mf_draw_dtype(&f->maker, MF_SET_FLOATS), MF_F64);
    }
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_call_is_well_formed),
        TEST(most_calls_of_every_overload_are_valid),
        TEST(an_uncovered_overload_leaves_the_case_alone),
        TEST(programs_feed_on_earlier_results),
        TEST(sizes_feed_views_and_constructors),
        TEST(operands_reach_every_layout),
        TEST(optional_arguments_are_given_and_omitted),
        TEST(jagged_calls_are_well_formed_and_reach_every_kind_of_rows),
        TEST(sparse_calls_are_mostly_valid_and_reach_every_format),
        TEST(masks_are_sometimes_uniform),
        TEST(only_shared_dtypes_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
