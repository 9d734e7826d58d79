// Tells what a line of a file could be from its first words, without parsing it.
#pragma once

#include "core/case/text/scanner.h"

typedef struct mf_line {
    const char *start, *end; // `end` is at the line break, or at the end of the file
    int number;
} mf_line;

// Moves to the first line of `file` from a zeroed line, and otherwise to the next.
bool mf_next_line(const mf_excerpt *file, mf_line *line);

typedef enum mf_message_kind {
    MF_MESSAGE_OTHER,
    MF_MESSAGE_EMPTY,       // or a comment, an import, or a heading that a case may have
    MF_MESSAGE_CASE,        // `case NAME`
    MF_MESSAGE_DIRECTIVE,   // `format 1` or `autocast(...)`
    MF_MESSAGE_RERUN,       // `rerun x: f32[2]`
    MF_MESSAGE_DECLARATION, // `x: f32[2]`
    MF_MESSAGE_CONSTANT,    // `s0 = 8`
    MF_MESSAGE_ASSIGNMENT,  // `y = ...`, `y: f32[2] = ...` or `a, b = ...`
    MF_MESSAGE_CALL,        // `my.op(x)`
    MF_MESSAGE_RETURN,
    MF_MESSAGE_CLASS,
    MF_MESSAGE_DEF,
    MF_MESSAGE_ATTRIBUTE, // `self.register_buffer(...)` or `self.weight = ...`
    MF_MESSAGE_ARGUMENT,  // `reader.tensor(...)` or `args = [...]`
    MF_MESSAGE_INPUTS,    // `inps = [(...)]`, which functorch's minifier prints above a function
    MF_MESSAGE_RANGES,    // `Range constraints: {...}`
    MF_MESSAGE_NODES,     // `graph():`
    MF_MESSAGE_NODE,      // `%name : ...`
} mf_message_kind;

// What follows a line's prefix.
typedef struct mf_message {
    mf_message_kind kind;
    const char *start;
    int indentation;
    mf_span name;      // that it declares, assigns or defines
    const char *value; // of an assignment
    bool is_annotated, is_quoted;
    bool calls_aten; // or any op through `torch.ops`
    bool may_use_op; // it has the form of a call of a custom op, or of a pick
} mf_message;

mf_message mf_read_message(const char *at);
// Whether a tensor's annotation or `Sym(...)` starts at `at`.
bool mf_is_annotation(const char *at);
// Whether the line ends as FX's lines do after the last use of a value: `;  x = None`.
bool mf_releases_names(const char *at);
// Appends text with a plain space for each other one, such as the no-break spaces of a web page.
void mf_add_with_plain_spaces(mf_text *text, const char *at, const char *end);
// Returns where the code at `at` ends, which is at a comment or at the end of the line, and adds
// the brackets that it leaves open to `depth`.
const char *mf_code_end(const char *at, int *depth);
