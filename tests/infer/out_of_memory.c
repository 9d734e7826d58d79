// Fails the Nth allocation, for every N. Under ASan each allocation from an arena counts as well,
// and a leak fails the test.
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <metafuzz/infer.h>

#include "core/base/fatal.h"

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__real_mf_arena_alloc_slow(void *arena, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
void *__wrap_mf_arena_alloc_slow(void *arena, size_t size);

static int allocations_left; // below 0 once the chosen one has failed
static bool counts_arenas;

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_realloc(memory, size);
}

void *__wrap_mf_arena_alloc_slow(void *arena, size_t size) {
    if (counts_arenas && allocations_left-- == 0)
        mf_out_of_memory();
    return __real_mf_arena_alloc_slow(arena, size);
}

static metafuzz_value call(metafuzz_infer *infer, const char *name, int32_t count, metafuzz_value a,
                           metafuzz_value b) {
    metafuzz_value result;
    metafuzz_infer_call(infer, metafuzz_infer_find(infer, name), (metafuzz_value[]){a, b}, count,
                        &result);
    return result;
}

// Uses every function, and looks at no status on the way. Returns the size that it works out.
static int64_t use_all(metafuzz_infer *infer) {
    metafuzz_value none = metafuzz_none_value(),
                   shape[] = {metafuzz_int_value(-1), metafuzz_int_value(2)};
    int64_t n = metafuzz_infer_backed(infer, "n", 4, 0, 100), value = 0;
    int64_t sizes[] = {n, metafuzz_infer_parse(infer, "n + 1")};
    metafuzz_tensor *base = metafuzz_infer_tensor(infer, METAFUZZ_F32, 2, sizes, NULL, "cpu");
    metafuzz_value x =
        metafuzz_tensor_value(metafuzz_infer_view(infer, base, METAFUZZ_F32, 2, sizes, NULL, 1));
    metafuzz_value pairs = call(infer, "aten.view", 2, x, metafuzz_list_value(shape, 2));
    call(infer, "aten.unbind.int", 1, call(infer, "aten.nonzero", 1, pairs, none), none);
    call(infer, "aten.mm", 2, x, x);
    call(infer, "aten.mm", 2, x, none);
    metafuzz_infer_details(infer, call(infer, "aten._to_sparse", 1, x, none).tensor);
    metafuzz_infer_range(infer, metafuzz_infer_unbacked(infer, NULL, 0, 9), &(metafuzz_range){0});
    metafuzz_infer_formula(infer, sizes[1]);
    metafuzz_infer_symbol(infer, 0);
    metafuzz_infer_condition(infer, 0);
    metafuzz_infer_bind(infer, n, 200);
    metafuzz_infer_check(infer);
    metafuzz_infer_evaluate(infer, pairs.tensor ? pairs.tensor->sizes[0] : 0, &value);
    return value;
}

static void a_context_is_made_whole_or_not_at_all(void **state) {
    (void)state;
    counts_arenas = false;
    metafuzz_infer *infer = NULL;
    int chosen = 0;
    for (; !infer; chosen++) {
        allocations_left = chosen;
        infer = metafuzz_infer_new();
        assert_int_equal(infer == NULL, allocations_left < 0);
    }
    metafuzz_infer_free(infer);
    assert_true(chosen > 10);
}

static void every_failure_is_a_status_and_a_reset_recovers(void **state) {
    (void)state;
    int chosen = 0;
    for (bool has_failed = true; has_failed; chosen++) {
        allocations_left = -1;
        metafuzz_infer *infer = metafuzz_infer_new();
        counts_arenas = true;
        allocations_left = chosen;
        use_all(infer);
        has_failed = allocations_left < 0;
        assert_int_equal(metafuzz_infer_status(infer),
                         has_failed ? METAFUZZ_OUT_OF_MEMORY : METAFUZZ_OK);
        assert_string_equal(metafuzz_infer_message(infer), has_failed ? "out of memory" : "");
        allocations_left = -1;
        metafuzz_infer_reset(infer);
        assert_int_equal(use_all(infer), 200 * 201 / 2);
        metafuzz_infer_free(infer);
    }
    assert_true(chosen > 10);
    print_message("failed each of %d allocations\n", chosen - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_is_made_whole_or_not_at_all),
        cmocka_unit_test(every_failure_is_a_status_and_a_reset_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
