// Arenas, growing text, hash tables and suggestions.
#include "tests/support/test.h"

#include "core/base/hash_table.h"
#include "core/base/rng.h"
#include "core/base/suggest.h"

static void allocations_are_aligned_and_apart(void **state) {
    (void)state;
    enum { COUNT = 200 };
    mf_arena arena = {0};
    mf_rng rng = mf_rng_seeded(1, 0);
    for (int round = 0; round < 3; round++, mf_arena_reset(&arena)) {
        unsigned char *blocks[COUNT];
        size_t sizes[COUNT];
        for (int i = 0; i < COUNT; i++) {
            sizes[i] = i == 50 * round ? 3 << 20 : (size_t)mf_rng_below(&rng, 300);
            blocks[i] = memset(mf_arena_alloc(&arena, sizes[i]), i, sizes[i]);
            assert_int_equal((uintptr_t)blocks[i] % MF_ARENA_ALIGNMENT, 0);
        }
        for (int i = 0; i < COUNT; i++)
            assert_true(sizes[i] == 0 || (blocks[i][0] == i && blocks[i][sizes[i] - 1] == i));
    }
    mf_arena_free(&arena);
}

static void long_formatted_text_is_whole(void **state) {
    (void)state;
    mf_text text = {0};
    for (int width = 250; width < 260; width++) {
        mf_text_clear(&text);
        mf_text_printf(&text, "%*d", width, 7);
        assert_int_equal(text.length, width);
        assert_string_equal(mf_arena_printf(test_arena(), "%*d", width, 7), text.data);
    }
    mf_text_clear(&text);
    mf_text_add_int(&text, INT64_MIN);
    assert_string_equal(text.data, "-9223372036854775808");
    mf_text_free(&text);
}

static void a_hash_table_keeps_the_newest_index(void **state) {
    (void)state;
    mf_hash_table table = {0};
    assert_int_equal(mf_hash_table_find(&table, "n1", 2), -1);
    for (int i = 0; i < 3000; i++) {
        const char *name = mf_arena_printf(test_arena(), "n%d", i % 2000);
        mf_hash_table_set(test_arena(), &table, name, strlen(name), i);
    }
    assert_int_equal(table.count, 2000);
    assert_int_equal(mf_hash_table_find(&table, "n1999", 5), 1999);
    assert_int_equal(mf_hash_table_find(&table, "n1999", 3), 2019);
    assert_int_equal(mf_hash_table_find(&table, "n2000", 5), -1);
}

static void a_key_may_be_any_bytes(void **state) {
    (void)state;
    enum { LONGEST = 100 };
    static const char zeros[LONGEST];
    mf_hash_table table = {0};
    for (int length = 0; length <= LONGEST; length++)
        mf_hash_table_set(test_arena(), &table, zeros, (size_t)length, length);
    for (int length = 1; length <= LONGEST; length++) {
        char unaligned[1 + LONGEST] = {0};
        assert_int_equal(mf_hash_table_find(&table, unaligned + 1, (size_t)length), length);
        unaligned[length] = 1;
        assert_int_equal(mf_hash_table_find(&table, unaligned + 1, (size_t)length), -1);
    }
}

static const char *suggested(const char *typed) {
    static const char *const names[] = {"seeds", "seed", "symbolic", "strict", "jobs"};
    mf_suggestion suggestion = {.typed = typed};
    for (int i = 0; i < MF_COUNT(names); i++)
        mf_suggestion_offer(&suggestion, names[i]);
    return suggestion.best ? suggestion.best : "";
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    assert_string_equal(suggested("sed"), "seed");
    assert_string_equal(suggested("sedes"), "seeds");
    assert_string_equal(suggested("ojbs"), "jobs");
    assert_string_equal(suggested("SYMBOLIK"), "symbolic");
    assert_string_equal(suggested("time"), "");
    assert_string_equal(suggested(mf_arena_printf(test_arena(), "%500s", "seed")), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_aligned_and_apart),
        cmocka_unit_test(long_formatted_text_is_whole),
        cmocka_unit_test(a_hash_table_keeps_the_newest_index),
        cmocka_unit_test(a_key_may_be_any_bytes),
        cmocka_unit_test(the_nearest_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
