#include "reports/answer_text.h"

#include "core/base/printable.h"
#include "core/case/text.h"

void mf_field_print(mf_text *text, const json_t *value) {
    if (json_is_array(value)) {
        mf_text_add_char(text, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            mf_text_add(text, i ? ", " : "");
            mf_field_print(text, json_array_get(value, i));
        }
        mf_text_add_char(text, ']');
    } else if (json_is_string(value)) {
        mf_add_printable(text, json_string_value(value));
    } else if (json_is_integer(value)) {
        mf_text_add_int(text, json_integer_value(value));
    } else if (json_is_real(value)) {
        mf_scalar_print(text, mf_scalar_real(json_real_value(value)));
    } else {
        mf_text_add(text, json_is_true(value) ? "True" : json_is_false(value) ? "False" : "None");
    }
}

static void add_member(mf_text *text, const char *prefix, const json_t *value) {
    if (!value)
        return;
    mf_text_add(text, prefix);
    mf_field_print(text, value);
}

void mf_output_print(mf_text *text, const json_t *output) {
    const json_t *offset = json_object_get(output, "offset"),
                 *alias = json_object_get(output, "alias");
    const json_t *values = json_object_get(output, "values"),
                 *scalar = json_object_get(output, "scalar");
    if (json_is_null(output))
        mf_text_add(text, "None");
    add_member(text, "", scalar);
    const json_t *sparse = json_object_get(output, "sparse");
    add_member(text, "", sparse ? NULL : json_object_get(output, "opaque"));
    add_member(text, "", json_object_get(output, "dtype"));
    add_member(text, "", json_object_get(output, "sizes"));
    add_member(text, "", json_object_get(output, "strides"));
    if (json_is_string(offset) || json_integer_value(offset) != 0)
        add_member(text, "+", offset);
    add_member(text, " ", json_object_get(output, "device"));
    add_member(text, " in rows: ", json_object_get(json_object_get(output, "jagged"), "batch"));
    add_member(text, " along dim ",
               json_object_get(json_object_get(output, "jagged"), "ragged_dim"));
    add_member(text, " ", json_object_get(sparse, "layout"));
    mf_text_add(text, json_is_true(json_object_get(sparse, "coalesced")) ? " coalesced" : "");
    add_member(text, " nnz=", json_object_get(sparse, "nnz"));
    if (!json_is_null(alias))
        add_member(text, json_is_string(alias) ? " @" : " @output ", alias);
    mf_text_add(text, json_object_get(output, "requires_grad") ? " requires_grad" : "");
    add_member(text, " = ", json_object_get(output, "formula"));
    add_member(text, " = ", scalar ? json_array_get(values, 0) : values);
}

static void add_symbols(mf_text *text, const char *indent, const json_t *answer, bool backed) {
    const char *name;
    json_t *range;
    json_object_foreach(json_object_get(answer, "symbols"), name, range) {
        const json_t *traced = json_object_get(json_object_get(answer, "traced"), name);
        if ((traced != NULL) != backed)
            continue;
        const json_t *low = json_array_get(range, 0), *high = json_array_get(range, 1);
        mf_text_add(text, indent);
        mf_add_printable(text, name);
        mf_text_add(text, " in ");
        json_is_null(low) ? mf_text_add(text, "(-inf") : add_member(text, "[", low);
        json_is_null(high) ? mf_text_add(text, ", inf") : add_member(text, ", ", high);
        mf_text_add(text, json_is_null(high) ? ")" : "]");
        add_member(text, "  # traced with ", traced);
        mf_text_add_char(text, '\n');
    }
}

static void add_conditions(mf_text *text, const char *indent, const char *prefix,
                           const json_t *conditions) {
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        mf_text_add(text, indent);
        add_member(text, prefix, json_array_get(conditions, i));
        mf_text_add_char(text, '\n');
    }
}

void mf_guard_print(mf_text *text, const char *indent, const json_t *answer) {
    const char *name;
    json_t *input;
    json_object_foreach(json_object_get(answer, "inputs"), name, input) {
        mf_text_add(text, indent);
        mf_add_printable(text, name);
        mf_text_add(text, ": ");
        mf_output_print(text, input);
        add_member(text, "  # ", json_object_get(input, "layout"));
        mf_text_add_char(text, '\n');
    }
    add_symbols(text, indent, answer, true);
    add_conditions(text, indent, "", json_object_get(answer, "guards"));
}

void mf_answer_print(mf_text *text, const json_t *answer) {
    const char *name = mf_json_text(answer, "case", NULL), *indent = name ? "  " : "";
    const json_t *outputs = json_object_get(answer, "outputs");
    if (name) {
        mf_text_add(text, "case ");
        mf_add_printable(text, name);
        mf_text_add_char(text, '\n');
    }
    if (json_object_get(answer, "guards")) {
        mf_text_printf(text, "%sguard\n", indent);
        mf_guard_print(text, name ? "    " : "  ", answer);
        mf_text_printf(text, "%sshapes\n", indent);
        indent = name ? "    " : "  ";
    }
    if (!outputs) {
        add_member(text, indent, json_object_get(answer, "status"));
        add_member(text, " at line ", json_object_get(answer, "line"));
        add_member(text, ": ", json_object_get(answer, "message"));
        mf_text_add_char(text, '\n');
    } else if (json_array_size(outputs) == 0) {
        mf_text_printf(text, "%sno outputs\n", indent);
    }
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        mf_text_add(text, indent);
        mf_output_print(text, json_array_get(outputs, i));
        mf_text_add_char(text, '\n');
    }
    add_symbols(text, indent, answer, false);
    add_conditions(text, indent, "", json_object_get(answer, "bounds"));
    add_conditions(text, indent, "assert ", json_object_get(answer, "assertions"));
}
