// The lines in which a baseline stores an answer. Later releases must write the same ones.
#include "tests/support/test.h"

#include "harness/store/listing.h"

static void assert_listed(const char *output, const char *expected) {
    mf_arena arena = {0};
    json_t *answer = json_pack("{ss s[o]}", "status", "ok", "outputs", json_loads(output, 0, NULL));
    mf_finding finding = {.fake = answer, .real = answer};
    assert_string_equal(mf_listing_of(&arena, &finding).real, expected);
    json_decref(answer);
    mf_arena_free(&arena);
}

static void a_sparse_tensor_is_listed_with_its_format(void **state) {
    (void)state;
    assert_listed("{\"dtype\": \"f32\", \"sizes\": [2, 3], \"opaque\": \"torch.sparse_coo tensor\","
                  " \"sparse\": {\"layout\": \"sparse_coo\", \"sparse_dim\": 2, \"dense_dim\": 0,"
                  " \"index_dtype\": \"i64\", \"nnz\": 3, \"coalesced\": true}}",
                  "ok f32[2, 3] sparse_coo sparse_dim=2 dense_dim=0 index_dtype=i64 coalesced");
}

static void a_jagged_tensor_is_listed_with_its_rows(void **state) {
    (void)state;
    assert_listed("{\"dtype\": \"f32\", \"sizes\": [5, 3], \"strides\": [3, 1],"
                  " \"jagged\": {\"batch\": 2, \"ragged_dim\": 1}}",
                  "ok f32[5, 3][3, 1] batch=2 ragged_dim=1");
}

static void a_number_is_listed_with_its_formula_and_without_its_value(void **state) {
    (void)state;
    assert_listed("{\"scalar\": \"int\", \"formula\": \"2*s0\"}", "ok int = 2*s0");
    assert_listed("{\"scalar\": \"int\", \"values\": [4]}", "ok int");
}

static void an_opaque_result_is_listed_by_its_description(void **state) {
    (void)state;
    assert_listed("{\"opaque\": \"quantized tensor\"}", "ok quantized tensor");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sparse_tensor_is_listed_with_its_format),
        cmocka_unit_test(a_jagged_tensor_is_listed_with_its_rows),
        cmocka_unit_test(a_number_is_listed_with_its_formula_and_without_its_value),
        cmocka_unit_test(an_opaque_result_is_listed_by_its_description),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
