// Lets a test read printed graphs, and state what it expects of their cases.
#pragma once

#include "tests/core/printed.h"

#include "core/base/files.h"
#include "core/fx/read.h"

typedef struct {
    bool ok;
    mf_case_list cases;
    const char *messages; // the error, or else the notes
} reading;

static inline const char *kept(mf_text *text) {
    const char *copy = mf_arena_strdup(test_arena(), mf_text_string(text));
    mf_text_free(text);
    return copy;
}

static inline reading read_text(const char *text) {
    reading result = {0};
    mf_text notes = {0};
    mf_error error;
    result.ok = mf_cases_parse(test_arena(), test_catalogue(), text, strlen(text),
                               &(mf_parse_options){"f", .notes = &notes}, &result.cases, &error);
    result.messages = kept(&notes);
    if (!result.ok)
        result.messages = mf_arena_strdup(test_arena(), error.message);
    return result;
}

// `path` starts at the root of the repository.
static inline const char *source_file(const char *path) {
    mf_text text = {0};
    mf_error error;
    if (!mf_read_file(mf_join_path(test_arena(), MF_SOURCE_DIR, path), &text, &error))
        fail_msg("%s", error.message);
    return kept(&text);
}

static inline const char *graph_file(const char *name) {
    return source_file(mf_join_path(test_arena(), "tests/core/graphs", name));
}

static inline mf_case *graph(const char *name, const char *preface) {
    return test_case(mf_arena_printf(test_arena(), "%s%s", preface, graph_file(name)));
}

static inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("no `%s` in\n%s", part, text);
}

static inline void assert_has_line(const mf_case *c, const char *line) {
    const char *text = printed_case(c);
    assert_prints(c, text);
    assert_round_trips(c);
    assert_contains(text, mf_arena_printf(test_arena(), "%s\n", line));
}
