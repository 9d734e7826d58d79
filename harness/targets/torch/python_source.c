#include "harness/targets/torch/python_source.h"

#include <math.h>

#include "core/base/printable.h"
#include "core/case/autograd.h"
#include "core/case/on_cpu.h"
#include "core/case/storages.h"
#include "core/case/text.h"
#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"

static bool is_keyword(const char *name, size_t length) {
    static const char *const keywords[] = {
        "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
        "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
        "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
        "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield",
    };
    for (int i = 0; i < MF_COUNT(keywords); i++)
        if (strlen(keywords[i]) == length && memcmp(keywords[i], name, length) == 0)
            return true;
    return false;
}

void mf_python_string(mf_text *text, const char *string) {
    mf_text_add_char(text, '"');
    for (int control; *string; string += control ? control : 1) {
        control = mf_control_length(string);
        if (control)
            mf_add_control_escape(text, string);
        else
            mf_text_printf(text, "%s%c", strchr("\"\\", *string) ? "\\" : "", *string);
    }
    mf_text_add_char(text, '"');
}

static void add_real(mf_text *text, double value) {
    mf_text_add(text, isfinite(value) ? "" : "float(\"");
    mf_scalar_print(text, mf_scalar_real(value));
    mf_text_add(text, isfinite(value) ? "" : "\")");
}

static void add_scalar(mf_text *text, mf_scalar scalar) {
    if (scalar.category == MF_COMPLEX) {
        mf_text_add(text, "complex(");
        add_real(text, scalar.real);
        mf_text_add(text, ", ");
        add_real(text, scalar.imaginary);
        mf_text_add_char(text, ')');
    } else if (scalar.category == MF_FLOATING) {
        add_real(text, scalar.real);
    } else {
        mf_scalar_print(text, scalar);
    }
}

static void add_ref(mf_text *text, mf_ref ref) {
    mf_text_printf(text, "%c%d", ref.is_input ? 'x' : 'y', ref.index);
    if (ref.item != MF_WHOLE)
        mf_text_printf(text, "[%d]", ref.item);
    if (ref.subitem != MF_WHOLE)
        mf_text_printf(text, "[%d]", ref.subitem);
}

static void add_device(mf_text *text, mf_device device) {
    mf_text_add(text, "torch.device(\"");
    mf_device_print(text, device);
    mf_text_add(text, "\")");
}

void mf_python_value(mf_text *text, const mf_value *value, bool on_meta) {
    if (mf_value_is_number(value)) {
        add_scalar(text, mf_value_to_scalar(value));
    } else if (value->kind == MF_VALUE_STRING) {
        mf_python_string(text, value->string);
    } else if (value->kind == MF_VALUE_REF) {
        add_ref(text, value->ref);
    } else if (value->kind == MF_VALUE_DEVICE && on_meta) {
        mf_text_add(text, "device");
    } else if (value->kind == MF_VALUE_DEVICE) {
        add_device(text, value->device);
    } else if (value->kind == MF_VALUE_LIST) {
        mf_text_add_char(text, '[');
        for (int i = 0; i < value->count; i++) {
            mf_text_add(text, i ? ", " : "");
            mf_python_value(text, &value->items[i], on_meta);
        }
        mf_text_add_char(text, ']');
    } else {
        mf_value_print(text, NULL, value);
    }
}

static void add_attribute_path(mf_text *text, const char *path, size_t length) {
    const char *dot = memrchr(path, '.', length), *name = dot ? dot + 1 : path;
    int name_length = (int)(path + length - name);
    bool reserved = is_keyword(name, (size_t)name_length);
    mf_text_add(text, reserved ? "getattr(" : "");
    if (dot)
        add_attribute_path(text, path, (size_t)(dot - path));
    else
        mf_text_add(text, "torch.ops");
    mf_text_printf(text, reserved ? ", \"%.*s\")" : ".%.*s", name_length, name);
}

static void add_op(mf_text *text, const mf_op *op) {
    const char *name = op->schema.name;
    if (strcmp(op->name, MF_JAGGED_OP) == 0)
        mf_text_add(text, "torch.nested.nested_tensor_from_jagged");
    else if (mf_op_declares_sparse(op))
        mf_text_printf(text, "sparse_%s", name);
    else if (strcmp(op->schema.space, "operator") != 0)
        add_attribute_path(text, op->name, strlen(op->name));
    else if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0)
        mf_text_printf(text, "torch.sym_%s", name);
    else
        mf_text_printf(text, "operator.%s", name);
}

// The argument that alone tells the op where to put its result, or -1.
static int factory_device(const mf_schema *schema) {
    for (int i = 0; i < schema->argument_count; i++)
        if (schema->arguments[i].type.base == MF_TYPE_TENSOR)
            return -1;
    int index = mf_schema_find(schema, "device");
    return index >= 0 && schema->arguments[index].is_keyword_only ? index : -1;
}

static void add_arguments(mf_text *text, const mf_call *call, bool on_meta, int written) {
    int device = on_meta ? factory_device(&call->op->schema) : -1;
    bool by_keyword = false;
    for (int i = 0; i < call->arg_count; i++) {
        const mf_parameter *parameter = &call->op->schema.arguments[i];
        const mf_value *value = i == device ? &(mf_value){MF_VALUE_DEVICE} : &call->args[i];
        by_keyword |= value->kind == MF_VALUE_OMITTED || parameter->is_keyword_only;
        if (value->kind == MF_VALUE_OMITTED)
            continue;
        bool reserved = by_keyword && is_keyword(parameter->name, strlen(parameter->name));
        mf_text_add(text, written++ ? ", " : "");
        if (by_keyword)
            mf_text_printf(text, reserved ? "**{\"%s\": " : "%s=", parameter->name);
        mf_python_value(text, value, on_meta);
        mf_text_add(text, reserved ? "}" : "");
    }
}

static void add_grad(mf_text *text, const mf_case *c, int index) {
    const mf_call *call = &c->calls[index];
    const mf_value *outputs = &call->args[MF_GRAD_OUTPUTS];
    mf_text_printf(text, "    y%d = torch.autograd.grad(", index);
    add_arguments(text, call, false, 0);
    if (call->args[MF_GRAD_TANGENTS].kind == MF_VALUE_OMITTED) {
        mf_text_add(text, ", [torch.ones_like(y) for y in tree_leaves(");
        mf_python_value(text, outputs, false);
        mf_text_add(text, ")]");
    }
    mf_text_add(text, index + 1 < c->call_count ? ", retain_graph=True)\n" : ")\n");
}

// Starts the statement that makes an op call, up to the `=`.
static void open_call(mf_text *text, const mf_case *c, int index) {
    mf_device device = {MF_CPU};
    if (c->has_autocast) {
        mf_case_accelerator(c, &device);
        mf_text_printf(text, "    with torch.autocast(\"%s\", torch.%s):\n    ",
                       mf_device_type_names[device.type], mf_dtypes[c->autocast].torch_name);
    }
    mf_text_printf(text, "    y%d = ", index);
}

void mf_python_call(mf_text *text, const mf_case *c, int index, bool on_meta) {
    const mf_call *call = &c->calls[index];
    if (mf_is_grad(call)) {
        add_grad(text, c, index);
        return;
    }
    open_call(text, c, index);
    add_op(text, call->op);
    mf_text_add_char(text, '(');
    add_arguments(text, call, on_meta, 0);
    mf_text_add(text, ")\n");
}

void mf_python_call_through(mf_text *text, const mf_case *c, int index, const char *function) {
    open_call(text, c, index);
    mf_text_printf(text, "%s(", function);
    add_op(text, c->calls[index].op);
    add_arguments(text, &c->calls[index], false, 1);
    mf_text_add(text, ")\n");
}

void mf_python_input_names(mf_text *text, const mf_case *c) {
    for (int i = 0; i < c->input_count; i++)
        mf_text_printf(text, "%sx%d", i ? ", " : "", i);
}

// How a storage is written: as elements of its owner's dtype, where that can hold it exactly.
static mf_dtype storage_dtype(const mf_case *c, int owner, int64_t nbytes) {
    mf_dtype dtype = c->inputs[owner].dtype;
    bool exact = nbytes % mf_dtypes[dtype].size == 0;
    for (int i = owner; i < c->input_count; i++)
        if (mf_storage_owner(c, i) == owner && c->inputs[i].contents)
            exact &= c->inputs[i].dtype == dtype && dtype != MF_U64;
    return exact ? dtype : MF_U8;
}

// A tensor with the storage's elements in one row.
static void add_storage(mf_text *text, mf_arena *arena, const mf_case *c, int owner,
                        int64_t nbytes) {
    enum { MOST_LISTED = 12 };
    mf_dtype dtype = storage_dtype(c, owner, nbytes);
    int64_t size = mf_dtypes[dtype].size, count = nbytes / size;
    if (count > MOST_LISTED && dtype == c->inputs[owner].dtype &&
        !mf_storage_has_contents(c, owner)) {
        mf_text_printf(text, "(torch.arange(%lld) %% %d + 1).to(torch.%s)", (long long)count,
                       MF_FILL_PERIOD, mf_dtypes[dtype].torch_name);
    } else {
        unsigned char *bytes = mf_arena_zalloc(arena, (size_t)nbytes);
        mf_storage_fill(c, owner, bytes, nbytes);
        mf_text_add(text, "torch.tensor([");
        for (int64_t i = 0; i < count; i++) {
            mf_text_add(text, i ? ", " : "");
            add_scalar(text, mf_load(dtype, bytes + i * size));
        }
        mf_text_printf(text, dtype == MF_F32 ? "])" : "], dtype=torch.%s)",
                       mf_dtypes[dtype].torch_name);
    }
    if (c->inputs[owner].device.type != MF_CPU) {
        mf_text_add(text, ".to(");
        add_device(text, c->inputs[owner].device);
        mf_text_add_char(text, ')');
    }
}

static void add_integers(mf_text *text, const int64_t *values, int count) {
    mf_text_add_char(text, '[');
    for (int i = 0; i < count; i++)
        mf_text_printf(text, "%s%lld", i ? ", " : "", (long long)values[i]);
    mf_text_add_char(text, ']');
}

static void add_sizes_and_strides(mf_text *text, const mf_input *input) {
    add_integers(text, input->sizes, input->rank);
    mf_text_add(text, ", ");
    add_integers(text, input->strides, input->rank);
}

static bool is_whole_row(const mf_input *input, int64_t nbytes) {
    return input->rank == 1 && input->strides[0] == 1 && input->offset == 0 &&
           input->sizes[0] * mf_dtypes[input->dtype].size == nbytes;
}

// The layout is set in place, so that no input is a view to autograd.
static void add_input(mf_text *text, mf_arena *arena, const mf_case *c, int index, int64_t nbytes) {
    const mf_input *input = &c->inputs[index];
    int owner = mf_storage_owner(c, index);
    if (owner == index) {
        add_storage(text, arena, c, index, nbytes);
        if (input->dtype == storage_dtype(c, index, nbytes)) {
            if (is_whole_row(input, nbytes))
                return;
            mf_text_add(text, ".as_strided_(");
            add_sizes_and_strides(text, input);
            mf_text_printf(text, input->offset ? ", %lld)" : ")", (long long)input->offset);
            return;
        }
        mf_text_printf(text, "\n    x%d = ", index);
    }
    mf_text_printf(text, "x%d.new_empty(0, dtype=torch.%s).set_(x%d.untyped_storage(), %lld, ",
                   owner, mf_dtypes[input->dtype].torch_name, owner, (long long)input->offset);
    add_sizes_and_strides(text, input);
    mf_text_add_char(text, ')');
}

void mf_python_inputs(mf_text *text, const mf_case *c) {
    mf_arena arena = {0};
    const int64_t *nbytes = mf_storage_sizes(&arena, c);
    for (int i = 0; i < c->input_count; i++) {
        mf_text_printf(text, "    x%d = ", i);
        add_input(text, &arena, c, i, nbytes[i]);
        mf_text_add(text, c->inputs[i].requires_grad ? ".requires_grad_()\n" : "\n");
    }
    mf_arena_free(&arena);
}
