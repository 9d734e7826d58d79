// PyTorch's operator schemas: "aten::add.out(Tensor self, Tensor other, *, Tensor(a!) out) -> ...".
#pragma once

#include "core/base/error.h"
#include "core/tensor/value.h"

typedef enum mf_base_type {
    MF_TYPE_TENSOR,
    MF_TYPE_INT, // also SymInt and DeviceIndex
    MF_TYPE_FLOAT,
    MF_TYPE_BOOL,
    MF_TYPE_COMPLEX,
    MF_TYPE_SCALAR,
    MF_TYPE_STRING,
    MF_TYPE_DTYPE,
    MF_TYPE_LAYOUT,
    MF_TYPE_MEMORY_FORMAT,
    MF_TYPE_DEVICE,
    MF_TYPE_GENERATOR, // a case can only pass None
    MF_TYPE_OTHER,     // what a case cannot express: Storage, Stream, classes, dicts, nested lists
} mf_base_type;

typedef struct mf_type {
    mf_base_type base;
    bool symbolic; // SymInt, SymFloat or SymBool
    bool optional; // None may stand for the whole value
    bool is_list;
    bool optional_items; // `Tensor?[]`
    int fixed_length;    // the 2 of `int[2]`, where one integer stands for two; else 0
} mf_type;

// An argument or a return.
typedef struct mf_parameter {
    const char *name; // "" for an unnamed return
    mf_type type;
    uint32_t alias_sets; // a bit per set named in the schema, on a tensor or on a list's items
    bool is_written;     // `Tensor(a!)`
    bool is_keyword_only;
    bool is_out;            // a written, keyword-only tensor or tensor list
    mf_value default_value; // already coerced; MF_VALUE_OMITTED when the argument is required
} mf_parameter;

typedef struct mf_schema {
    const char *text;
    const char *space, *name, *overload; // "aten", "add_", and "Tensor" or "default"
    mf_parameter *arguments, *returns;
    int argument_count, return_count;
    bool is_variadic; // has `...`
} mf_schema;

enum { MF_MAX_ARGUMENTS = 64 };

bool mf_schema_parse(mf_arena *arena, const char *text, mf_schema *schema, mf_error *error);
// The index of the argument called `name`, or -1.
int mf_schema_find(const mf_schema *schema, const char *name);
void mf_type_print(mf_text *text, const mf_type *type);

// Checks a value against `type`, and converts it in place to the one form that kernels
// expect: 2 to 2.0 for `float`, 2 to [2, 2] for `int[2]`, 6 to f32 for `ScalarType`, "cpu" to a
// device. A number fits `Tensor` and stays a number. A ref fits any type. Lists are copied before
// they are changed.
bool mf_value_coerce(mf_arena *arena, const mf_type *type, mf_value *value);
// Gives the value of an argument that a call leaves out: MF_VALUE_OMITTED if it has a default, or
// None if it is optional. Returns false if it is required.
bool mf_absent_value(const mf_parameter *parameter, mf_value *value);
