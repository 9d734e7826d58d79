// Replays fuzz/parsers/inputs: the seeds of the parsers' fuzz targets, and what once broke them.
#include "tests/support/test.h"

#include <stdlib.h>

#include "core/base/files.h"
#include "fuzz/parsers/parsers.h"

// A target aborts if a property breaks. An input's name says whether it must be accepted.
static void replay(const mf_parser_target *target, const char *path) {
    mf_text input = {0};
    mf_error error;
    assert_true(mf_read_file(path, &input, &error));
    // Alone on the heap, where ASan sees a read past its end.
    char *exact = memcpy(malloc(input.length), input.data, input.length);
    bool is_accepted = target->check((mf_bytes){exact, input.length});
    free(exact);
    mf_text_free(&input);
    if (is_accepted == (strstr(path, "/refused-") != NULL))
        fail_msg("%s was %s", path, is_accepted ? "accepted" : "refused");
}

static void kept_inputs_are_accepted_or_refused(void **state) {
    (void)state;
    for (int i = 0; i < mf_parser_target_count; i++) {
        const mf_parser_target *target = &mf_parser_targets[i];
        const char *folder =
            mf_join_path(test_arena(), MF_SOURCE_DIR "/fuzz/parsers/inputs", target->name);
        mf_path_list paths = {0};
        mf_error error;
        assert_true(mf_list_folder(test_arena(), folder, &paths, &error));
        assert_true(paths.count > 0);
        for (int k = 0; k < paths.count; k++)
            replay(target, paths.items[k]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_inputs_are_accepted_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
