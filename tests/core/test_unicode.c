// Decoding files, and repairing text that should be UTF-8.
#include "tests/support/test.h"

#include "core/base/json.h"
#include "core/case/text/source.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_reads_as(const char *bytes, size_t length, const char *expected) {
    mf_text text = {0};
    mf_source_normalize(&text, bytes, length);
    assert_string_equal(text.data, expected);
    assert_int_equal(text.length, strlen(expected));
    mf_text_free(&text);
}

static void a_byte_that_is_not_utf8_is_latin1(void **state) {
    (void)state;
    assert_reads_as(BYTES("\xe9t\xe9 \u00e9t\u00e9\xa0!"), "\u00e9t\u00e9 \u00e9t\u00e9\u00a0!");
    assert_reads_as(BYTES("cut \xe2\x82"), "cut \u00e2\xc2\x82");
    assert_reads_as(BYTES("\xff"), "\u00ff");
    assert_reads_as(NULL, 0, "");
}

static void utf16_is_read_as_far_as_it_is_valid(void **state) {
    (void)state;
    assert_reads_as(BYTES("\xff\xfex\0\x3d\xd8\x00\xde\r\0\n\0"), "x\U0001f600\n");
    assert_reads_as(BYTES("\xfe\xff\0x\xd8\x3d\xde\x00\0\r\0\n"), "x\U0001f600\n");
    assert_reads_as(BYTES("\xff\xfe\x3d\xd8x\0\x00\xdey\0"), "\ufffdx\ufffdy");
    assert_reads_as(BYTES("\xff\xfex\0\x3d\xd8"), "x\ufffd");
    assert_reads_as(BYTES("\xff\xfex\0y"), "x\ufffd");
    assert_reads_as(BYTES("\xff\xfe"), "");
}

static void only_whole_marks_and_terminal_codes_are_dropped(void **state) {
    (void)state;
    assert_reads_as(BYTES("\ufeffx\033[1;31my\033[m\r\r\n\ufeffz"), "xy\n\nz");
    assert_reads_as(BYTES("\033[2K\033[?25l\ufefe\033[1"), "\ufefe\033[1");
}

static void an_invalid_byte_is_found_at_any_place(void **state) {
    (void)state;
    for (int place = 0; place < 600; place++)
        assert_reads_as(mf_arena_printf(test_arena(), "%*s\xe9%9s", place, "", ""),
                        (size_t)place + 10,
                        mf_arena_printf(test_arena(), "%*s\u00e9%9s", place, "", ""));
}

static void any_bytes_make_a_json_string(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"\u00e9\U0010ffff\ufeff", "\u00e9\U0010ffff\ufeff"},
        {"\xe9t\xe2\x82", "\ufffdt\ufffd\ufffd"},
        {"\xff\xfex", "\ufffd\ufffdx"},         // not taken for UTF-16
        {"\xc0\xaf", "\ufffd\ufffd"},           // an overlong form
        {"\xed\xa0\x80", "\ufffd\ufffd\ufffd"}, // a surrogate
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        json_t *string = mf_json_string(rows[i][0]);
        assert_string_equal(json_string_value(string), rows[i][1]);
        json_decref(string);
    }
    json_t *past_the_last = mf_json_string("\xf4\x90\x80\x80");
    assert_true(mf_starts_with(json_string_value(past_the_last), "\ufffd"));
    json_decref(past_the_last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_that_is_not_utf8_is_latin1),
        cmocka_unit_test(utf16_is_read_as_far_as_it_is_valid),
        cmocka_unit_test(only_whole_marks_and_terminal_codes_are_dropped),
        cmocka_unit_test(an_invalid_byte_is_found_at_any_place),
        cmocka_unit_test(any_bytes_make_a_json_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
