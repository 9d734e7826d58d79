// libmetafuzz-infer as its header describes it.
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <metafuzz/infer.h>

#define SIZES(...)                                                                                 \
    (int32_t)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), (int64_t[]) {                   \
        __VA_ARGS__                                                                                \
    }
#define ARGS(...)                                                                                  \
    (metafuzz_value[]){__VA_ARGS__},                                                               \
        (int32_t)(sizeof((metafuzz_value[]){__VA_ARGS__}) / sizeof(metafuzz_value))
#define T metafuzz_tensor_value
#define INT metafuzz_int_value

static metafuzz_infer *infer;

static metafuzz_tensor *f32(int32_t rank, const int64_t *sizes) {
    return metafuzz_infer_tensor(infer, METAFUZZ_F32, rank, sizes, NULL, NULL);
}

static metafuzz_value call(const char *name, const metafuzz_value *args, int32_t count) {
    metafuzz_value result;
    metafuzz_infer_call(infer, metafuzz_infer_find(infer, name), args, count, &result);
    return result;
}

static void assert_failed(metafuzz_status status, const char *words) {
    if (metafuzz_infer_status(infer) != status || !strstr(metafuzz_infer_message(infer), words))
        fail_msg("status %d: %s", metafuzz_infer_status(infer), metafuzz_infer_message(infer));
}

static const char *formula(int64_t size) {
    return metafuzz_infer_formula(infer, size);
}

static void ops_are_found_by_any_spelling(void **state) {
    (void)state;
    const metafuzz_infer_op *op = metafuzz_infer_find(infer, "aten.add.Tensor");
    assert_ptr_equal(op, metafuzz_infer_find(infer, "aten::add.Tensor"));
    assert_int_equal(op->argument_count, 3);
    assert_string_equal(op->argument_names[2], "alpha");
    assert_string_equal(metafuzz_infer_find(infer, "aten::relu")->name, "aten.relu.default");
    assert_null(metafuzz_infer_find(infer, "aten.rleu"));
    assert_failed(METAFUZZ_UNSUPPORTED, "Did you mean 'aten.relu.default'?");
    assert_null(metafuzz_infer_find(infer, "aten.cudnn_convolution"));
    assert_failed(METAFUZZ_UNSUPPORTED, "no kernel");
    char long_name[5000] = {0};
    assert_null(metafuzz_infer_find(infer, memset(long_name, 'a', sizeof long_name - 1)));
}

static void defaults_are_filled_in_and_results_are_as_in_python(void **state) {
    (void)state;
    metafuzz_tensor *x = f32(SIZES(3, 4));
    metafuzz_value pair = call("aten.max.dim", ARGS(T(x), INT(0)));
    assert_string_equal(metafuzz_infer_message(infer), "");
    assert_int_equal(pair.count, 2);
    assert_int_equal(pair.items[1].tensor->dtype, METAFUZZ_I64);
    assert_int_equal(pair.items[1].tensor->rank, 1);

    metafuzz_value unset = {METAFUZZ_UNSET};
    metafuzz_tensor *sum =
        call("aten.sum.dim_IntList", ARGS(T(x), INT(1), unset, metafuzz_dtype_value(METAFUZZ_F64)))
            .tensor;
    assert_true(sum->dtype == METAFUZZ_F64 && sum->rank == 1 && sum->sizes[0] == 3);

    metafuzz_tensor *row = call("aten.select.int", ARGS(T(x), INT(0), INT(2))).tensor;
    assert_true(row->storage == x->storage && row->storage != sum->storage && row->offset == 8);
    assert_int_equal(metafuzz_infer_details(infer, row)->storage_bytes, 48);
    metafuzz_infer_view(infer, x, METAFUZZ_F64, SIZES(2), NULL, 10);
    assert_int_equal(metafuzz_infer_details(infer, row)->storage_bytes, 96);
}

static void a_written_argument_changes_unless_the_call_is_refused(void **state) {
    (void)state;
    metafuzz_tensor *x = f32(SIZES(3, 4)), *out = f32(SIZES(0));
    assert_ptr_equal(call("aten.transpose_", ARGS(T(x), INT(0), INT(1))).tensor, x);
    assert_true(x->sizes[0] == 4 && x->strides[0] == 1);
    assert_ptr_equal(call("aten.neg.out", ARGS(T(x), T(out))).tensor, out);
    assert_true(out->rank == 2 && out->sizes[0] == 4);

    // This kernel resizes `out` before it sees the zero.
    metafuzz_tensor *ints = metafuzz_infer_tensor(infer, METAFUZZ_I64, SIZES(2, 2), NULL, NULL);
    out = metafuzz_infer_tensor(infer, METAFUZZ_I64, SIZES(0), NULL, NULL);
    call("aten.fmod.Scalar_out", ARGS(T(ints), INT(0), T(out)));
    assert_failed(METAFUZZ_INVALID, "divided by 0");
    assert_int_equal(call("aten.neg", ARGS(T(out))).tensor->rank, 1);
}

static void mistakes_are_refused_with_their_cause(void **state) {
    (void)state;
    metafuzz_tensor *x = f32(SIZES(3, 4)), copy = *x;
    assert_int_equal(call("aten.mm", ARGS(T(x), T(x))).kind, METAFUZZ_NONE);
    assert_failed(METAFUZZ_INVALID, "aten.mm.default: ");
    call("aten.mm", ARGS(T(x)));
    assert_failed(METAFUZZ_INVALID, "'mat2' is missing");
    call("aten.relu", ARGS(T(x), T(x)));
    assert_failed(METAFUZZ_INVALID, "up to 1 arguments");
    call("aten.select.int", ARGS(T(x), metafuzz_float_value(0.5), INT(0)));
    assert_failed(METAFUZZ_INVALID, "'dim' must be int");
    call("aten.clone", ARGS(T(x), metafuzz_string_value(METAFUZZ_MEMORY_FORMAT, "sideways")));
    assert_failed(METAFUZZ_INVALID, "'memory_format' is not a valid value");
    call("aten.cat", ARGS(metafuzz_list_value(NULL, 2)));
    assert_failed(METAFUZZ_INVALID, "'tensors' is not a valid value");
    call("aten.relu", ARGS(T(NULL)));
    assert_failed(METAFUZZ_INVALID, "'self' is NULL");
    call("aten.relu", ARGS(T(&copy)));
    assert_failed(METAFUZZ_INVALID, "not made by this context");
    call("aten.nothing", ARGS(T(x)));
    assert_failed(METAFUZZ_INVALID, "the op is NULL");

    metafuzz_infer *other = metafuzz_infer_new();
    metafuzz_value result;
    metafuzz_infer_call(infer, metafuzz_infer_find(other, "aten.relu"), ARGS(T(x)), &result);
    assert_failed(METAFUZZ_INVALID, "another context");
    metafuzz_infer_free(other);
    x->sizes[0] = 5;
    call("aten.relu", ARGS(T(x)));
    assert_failed(METAFUZZ_INVALID, "has been edited");
}

static void impossible_tensors_are_refused(void **state) {
    (void)state;
    assert_null(f32(SIZES(2, -1)));
    assert_failed(METAFUZZ_INVALID, "a size is negative: -1");
    assert_null(f32(13, (int64_t[13]){0}));
    assert_failed(METAFUZZ_TOO_LARGE, "rank");
    assert_null(f32(SIZES(INT64_MAX / 2)));
    assert_failed(METAFUZZ_INVALID, "overflows");
    assert_null(
        metafuzz_infer_tensor(infer, METAFUZZ_F32, SIZES(INT64_MAX, 2), (int64_t[]){0, 0}, NULL));
    assert_failed(METAFUZZ_INVALID, "overflows");
    assert_null(f32(SIZES(METAFUZZ_NO_SIZE)));
    assert_failed(METAFUZZ_INVALID, "METAFUZZ_NO_SIZE");
    assert_null(metafuzz_infer_tensor(infer, METAFUZZ_U16, SIZES(2), NULL, NULL));
    assert_failed(METAFUZZ_UNSUPPORTED, "u16");
    assert_null(metafuzz_infer_tensor(infer, METAFUZZ_F32, SIZES(2), NULL, "abacus"));
    assert_failed(METAFUZZ_INVALID, "not a device");
}

static void backed_sizes_give_formulas_and_guards(void **state) {
    (void)state;
    int64_t n = metafuzz_infer_backed(infer, "n", 6, 2, 100), value;
    metafuzz_value halves[] = {INT(-1), INT(2)};
    metafuzz_tensor *y =
        call("aten.view", ARGS(T(f32(SIZES(n, 3))), metafuzz_list_value(halves, 2))).tensor;
    assert_true(metafuzz_is_symbolic(y->sizes[0]) && !metafuzz_is_symbolic(y->sizes[1]));
    assert_int_equal(metafuzz_infer_parse(infer, formula(y->sizes[0])), y->sizes[0]);
    metafuzz_range range;
    metafuzz_infer_range(infer, y->sizes[0], &range);
    assert_true(range.low == 3 && range.high == 150);
    assert_int_equal(metafuzz_infer_condition(infer, 0)->kind, METAFUZZ_GUARD);
    assert_null(metafuzz_infer_condition(infer, 1));

    metafuzz_infer_evaluate(infer, y->sizes[0], &value);
    assert_failed(METAFUZZ_DATA_DEPENDENT, "n has no value");
    metafuzz_infer_bind(infer, n, 10);
    assert_int_equal(metafuzz_infer_check(infer), METAFUZZ_OK);
    metafuzz_infer_evaluate(infer, y->sizes[0], &value);
    assert_int_equal(value, 15);
    metafuzz_infer_bind(infer, n, 7);
    metafuzz_infer_check(infer);
    assert_failed(METAFUZZ_INVALID, "%2 == 0 does not hold");
    metafuzz_infer_bind(infer, n, 102);
    metafuzz_infer_check(infer);
    assert_failed(METAFUZZ_INVALID, "n = 102 is outside its range");

    metafuzz_infer_bind(infer, y->sizes[0], 1);
    assert_failed(METAFUZZ_INVALID, "is not a symbol");
    assert_int_equal(metafuzz_infer_backed(infer, "n", 2, 2, 3), METAFUZZ_NO_SIZE);
    assert_failed(METAFUZZ_INVALID, "already");
    metafuzz_infer_backed(infer, "a b", 2, 2, 3);
    assert_failed(METAFUZZ_INVALID, "not an identifier");
    metafuzz_infer_backed(infer, NULL, 1, 2, 3);
    assert_failed(METAFUZZ_INVALID, "hint");
    metafuzz_infer_parse(infer, "m + 1");
    assert_failed(METAFUZZ_INVALID, "not an integer formula");
    metafuzz_infer_reset(infer);
    assert_null(formula(n));
}

static void sizes_and_numbers_may_depend_on_data(void **state) {
    (void)state;
    metafuzz_tensor *x = f32(SIZES(3, 4)), *places = call("aten.nonzero", ARGS(T(x))).tensor;
    const metafuzz_symbol *count = metafuzz_infer_symbol(infer, 0);
    assert_true(count->size == places->sizes[0] && !count->is_backed && count->range.high == 12);
    call("aten.unbind.int", ARGS(T(places)));
    assert_failed(METAFUZZ_DATA_DEPENDENT, "u0");
    assert_non_null(call("aten.select.int", ARGS(T(places), INT(0), INT(2))).tensor);
    const metafuzz_condition *needed = metafuzz_infer_condition(infer, 0);
    assert_int_equal(needed->kind, METAFUZZ_ASSERTION);
    assert_string_equal(needed->text, "u0 >= 3");

    metafuzz_value number = call("aten.item", ARGS(T(f32(SIZES(1)))));
    assert_true(number.kind == METAFUZZ_UNKNOWN && number.integer == METAFUZZ_FLOAT);
    assert_int_equal(call("aten.mul.Tensor", ARGS(T(x), number)).tensor->sizes[1], 4);
}

static int open_context(void **state) {
    (void)state;
    return !(infer = metafuzz_infer_new());
}

static int close_context(void **state) {
    (void)state;
    metafuzz_infer_free(infer);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ops_are_found_by_any_spelling),
        TEST(defaults_are_filled_in_and_results_are_as_in_python),
        TEST(a_written_argument_changes_unless_the_call_is_refused),
        TEST(mistakes_are_refused_with_their_cause),
        TEST(impossible_tensors_are_refused),
        TEST(backed_sizes_give_formulas_and_guards),
        TEST(sizes_and_numbers_may_depend_on_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
