// Reads cases from standard input as they arrive. Start from a zeroed struct.
//
// A blank line may come anywhere in a case. So a case is complete only at an `end` line, at the
// next `case` line, or at the end of the input.
#pragma once

#include "core/case/text.h"

typedef struct mf_case_stream {
    mf_text text;
    size_t start, scanned; // where the pending case starts, and the first line not looked at
    size_t searched;       // how much of that line is known to hold no newline
    int lines_before, pending_lines;
    bool has_heading; // the pending case has its `case` line
    bool has_ended;
} mf_case_stream;

// Waits for more input. Sets `has_ended` if there is none.
bool mf_case_stream_read(mf_case_stream *stream, mf_error *error);

typedef enum { MF_STREAM_PARSED, MF_STREAM_MALFORMED, MF_STREAM_EMPTY } mf_stream_status;

// Appends the cases of the next complete piece of what has been read. The stream goes on after a
// malformed piece, for which it sets `error`.
mf_stream_status mf_case_stream_next(mf_case_stream *stream, mf_arena *arena,
                                     const mf_catalogue *catalogue, mf_case_list *cases,
                                     mf_error *error);
