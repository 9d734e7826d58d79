#include "harness/store/case_stream.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/fx/read.h"

enum { READ_SIZE = 1 << 16 };

bool mf_case_stream_read(mf_case_stream *stream, mf_error *error) {
    mf_text *text = &stream->text;
    if (stream->start > 0) {
        memmove(text->data, text->data + stream->start, text->length - stream->start);
        mf_text_set_length(text, text->length - stream->start);
        stream->scanned -= stream->start;
        stream->start = 0;
    }
    if (text->length > MF_LARGEST_FILE)
        return mf_fail(error, "<stdin>:%d: a case is larger than the limit of %d MiB",
                       stream->lines_before + 1, MF_LARGEST_FILE >> 20);
    ssize_t got =
        TEMP_FAILURE_RETRY(read(STDIN_FILENO, mf_text_reserve(text, READ_SIZE), READ_SIZE));
    if (got < 0)
        return mf_fail(error, "cannot read standard input: %s", strerror(errno));
    mf_text_set_length(text, text->length + (size_t)got);
    stream->has_ended = got == 0;
    return true;
}

// What follows `word` and any spaces, if the line starts with it; else NULL.
static const char *after_word(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (!mf_starts_with(line, word))
        return NULL;
    line += strlen(word);
    return *line && strchr(" \t\r\n#", *line) ? line + strspn(line, " \t\r") : NULL;
}

// A long line arrives in many pieces, and each is searched only once.
static const char *next_newline(mf_case_stream *stream) {
    const char *text = mf_text_string(&stream->text);
    size_t from = stream->scanned + stream->searched;
    const char *newline = memchr(text + from, '\n', stream->text.length - from);
    stream->searched = newline ? 0 : stream->text.length - stream->scanned;
    return newline;
}

// Finds where the pending case ends, and moves on to what follows it.
static bool find_end(mf_case_stream *stream, size_t *end) {
    const char *text = mf_text_string(&stream->text), *newline;
    while ((newline = next_newline(stream))) {
        const char *name = after_word(text + stream->scanned, "case"),
                   *rest = after_word(text + stream->scanned, "end");
        bool is_heading = name && !strchr("=:,", *name);
        *end = stream->scanned;
        if (is_heading && stream->has_heading)
            return true;
        stream->has_heading |= is_heading;
        stream->scanned = (size_t)(newline + 1 - text);
        stream->pending_lines++;
        if (rest && (*rest == '\n' || *rest == '#'))
            return true;
    }
    if (stream->has_ended) {
        *end = stream->scanned = stream->text.length;
        stream->searched = 0;
    }
    return stream->has_ended && stream->start < *end;
}

mf_stream_status mf_case_stream_next(mf_case_stream *stream, mf_arena *arena,
                                     const mf_catalogue *catalogue, mf_case_list *cases,
                                     mf_error *error) {
    size_t end;
    if (!find_end(stream, &end))
        return MF_STREAM_EMPTY;
    mf_text notes = {.arena = arena};
    mf_parse_options options = {"<stdin>", stream->lines_before, .notes = &notes};
    int count = cases->count;
    bool is_parsed = mf_cases_parse(arena, catalogue, stream->text.data + stream->start,
                                    end - stream->start, &options, cases, error);
    if (is_parsed)
        fputs(mf_text_string(&notes), stderr);
    else
        cases->count = count;
    stream->start = stream->scanned;
    stream->lines_before += stream->pending_lines;
    stream->pending_lines = 0;
    stream->has_heading = false;
    return is_parsed ? MF_STREAM_PARSED : MF_STREAM_MALFORMED;
}
