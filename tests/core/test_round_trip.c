// Seeded properties: printing then parsing gives the same case, and damaged text is read safely.
#include "tests/support/test.h"

#include <math.h>

#include "core/base/rng.h"
#include "core/case/autograd.h"

static mf_arena arena;
static mf_rng rng;

static int below(int count) {
    return mf_rng_below(&rng, count);
}

// Often missing, repeated, or like one that the printer or the grammar uses.
static const char *draw_name(void) {
    static const char *const names[] = {NULL, NULL, NULL,   "a",      "x0",     "x1",  "y",
                                        "y1", "_",  "case", "return", "device", "aten"};
    return MF_RNG_PICK(&rng, names);
}

static double draw_real(void) {
    static const double edges[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e15, 1e16, 5e-324};
    uint64_t bits = mf_rng_next(&rng);
    double any;
    memcpy(&any, &bits, sizeof any);
    int kind = below(3);
    return kind == 0 ? any : kind == 1 ? MF_RNG_PICK(&rng, edges) : (below(99999) - 50000) / 1e3;
}

static mf_scalar draw_scalar(void) {
    double real = draw_real();
    int64_t integer = below(9) ? below(9) - 4 : below(2) ? INT64_MIN : INT64_MAX;
    mf_scalar choices[] = {mf_scalar_bool(integer > 0), mf_scalar_int(integer),
                           mf_scalar_real(real), mf_scalar_complex(real, draw_real())};
    return MF_RNG_PICK(&rng, choices);
}

static mf_device draw_device(void) {
    static const mf_device devices[] = {{MF_CPU}, {MF_CUDA}, {MF_CUDA, true, 0}, {MF_XPU, true, 7}};
    return MF_RNG_PICK(&rng, devices);
}

static mf_value draw_ref(const mf_case *c, int calls) {
    if (calls == 0 || below(2))
        return mf_value_input(below(c->input_count));
    mf_value value = mf_value_result(below(calls), MF_WHOLE);
    value.ref.item = below(3) - 1;
    value.ref.subitem = value.ref.item == MF_WHOLE ? MF_WHOLE : below(3) - 1;
    return value;
}

static mf_value draw_value(const mf_case *c, int depth) {
    static const char *const strings[] = {"", "mean", "'\"\\", "a\r\n# b", "\u00a0\ufeff\033[0m"};
    switch (below(depth < 2 ? 8 : 7)) {
    case 0:
        return mf_value_none();
    case 1:
        return mf_value_string(MF_RNG_PICK(&rng, strings));
    case 2:
        return mf_value_dtype((mf_dtype)below(MF_DTYPE_COUNT));
    case 3:
        return below(2) ? mf_value_memory_format((mf_memory_format)below(MF_MEMORY_FORMAT_COUNT))
                        : (mf_value){MF_VALUE_LAYOUT, .layout = (mf_layout)below(MF_LAYOUT_COUNT)};
    case 4:
        return (mf_value){MF_VALUE_DEVICE, .device = draw_device()};
    case 5:
        return draw_ref(c, c->call_count - 1);
    case 6:
        return mf_value_from_scalar(draw_scalar());
    default:
        break;
    }
    mf_value list = mf_value_list(&arena, below(4));
    for (int i = 0; i < list.count; i++)
        list.items[i] = draw_value(c, depth + 1);
    return list;
}

static mf_input draw_input(const mf_input *earlier, int count) {
    int64_t sizes[3];
    for (int d = 0; d < MF_COUNT(sizes); d++)
        sizes[d] = below(4);
    mf_dtype dtype = (mf_dtype)below(MF_DTYPE_COUNT);
    mf_input input = mf_input_contiguous(dtype, below(4), sizes);
    input.name = draw_name();
    input.device = draw_device();
    input.offset = below(3);
    input.requires_grad = mf_dtypes[dtype].category >= MF_FLOATING && below(3) == 0;
    if (below(2))
        input.strides[0] = below(5);
    int other = below(count + 1);
    if (other < count && earlier[other].shares == MF_OWN_STORAGE)
        input.shares = other;
    mf_scalar *contents = below(2) ? MF_NEW_ARRAY(&arena, mf_scalar, mf_input_numel(&input)) : NULL;
    for (int i = 0; contents && i < mf_input_numel(&input); i++)
        contents[i] = draw_scalar();
    input.contents = contents;
    return input;
}

static mf_stated draw_stated(void) {
    static const char *const formulas[] = {"u0", "2*u0 + 1", "Max(1, (u1//2))"};
    return below(4) ? (mf_stated){below(9)} : (mf_stated){.formula = MF_RNG_PICK(&rng, formulas)};
}

static void draw_expectation(mf_expectation *e) {
    e->name = draw_name();
    e->item = below(3) - 1;
    e->subitem = e->item == MF_WHOLE ? MF_WHOLE : below(2) - 1;
    e->dtype = (mf_dtype)below(MF_DTYPE_COUNT);
    e->rank = below(3);
    e->has_strides = below(2);
    e->has_offset = below(2);
    e->has_device = below(2);
    e->device = draw_device();
    e->offset = draw_stated();
    for (int d = 0; d < e->rank; d++) {
        e->sizes[d] = draw_stated();
        e->strides[d] = draw_stated();
    }
}

static void draw_call(mf_case *c) {
    const mf_op *op =
        below(8) ? test_catalogue()->items[below(test_catalogue()->count)] : test_op(MF_GRAD_OP);
    mf_call *call = mf_case_add_call(&arena, c, op);
    call->name = draw_name();
    for (int i = 0; i < call->arg_count; i++) {
        if (op->schema.arguments[i].default_value.kind == MF_VALUE_OMITTED || below(2))
            call->args[i] = draw_value(c, 0);
    }
    call->expectation_count = below(2) ? 0 : below(4);
    call->expectations = MF_NEW_ARRAY(&arena, mf_expectation, call->expectation_count);
    for (int i = 0; i < call->expectation_count; i++)
        draw_expectation(&call->expectations[i]);
}

static mf_case *draw_case(uint64_t seed) {
    static const char *const names[] = {NULL, "a-b.c", "two\nlines", "= #1"};
    rng = mf_rng_seeded(seed, 0);
    mf_arena_reset(&arena);
    mf_case *c = mf_case_new(&arena);
    c->name = MF_RNG_PICK(&rng, names);
    c->has_autocast = below(4) == 0;
    c->autocast = below(2) ? MF_BF16 : MF_F16;
    for (int i = 0, count = 1 + below(4); i < count; i++) {
        mf_input input = draw_input(c->inputs, i);
        mf_case_add_input(&arena, c, &input);
    }
    for (int count = below(4); count > 0; count--)
        draw_call(c);
    if (below(4) == 0) {
        mf_value last = draw_ref(c, c->call_count);
        c->last_pick = mf_arena_copy(&arena, &last.ref, sizeof last.ref);
    }
    c->rerun_inputs = below(4) ? NULL : MF_NEW_ARRAY(&arena, mf_input, c->input_count);
    for (int i = 0; c->rerun_inputs && i < c->input_count; i++)
        c->rerun_inputs[i] = draw_input(c->rerun_inputs, i);
    return c;
}

static void print_then_parse(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5000; seed++)
        assert_round_trips(draw_case(seed));
}

static void damaged_text_is_refused_or_well_formed(void **state) {
    (void)state;
    static const char replacements[] = "[](),:=@+-*'\"#\\\n .019jsx\xff";
    mf_text text = {0};
    int accepted = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        mf_text_clear(&text);
        mf_case_print(&text, draw_case(seed));
        int place = below((int)text.length);
        text.data[place] = MF_RNG_PICK(&rng, replacements);
        size_t length = below(4) ? text.length : (size_t)place;
        const mf_case *c = mf_case_parse(&arena, test_catalogue(), text.data, length);
        if (c)
            assert_round_trips(c);
        accepted += c != NULL;
    }
    assert_in_range(accepted, 100, 4000);
    mf_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(print_then_parse),
        cmocka_unit_test(damaged_text_is_refused_or_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
