// Prints cases.
#include "core/base/hash_table.h"
#include "core/case/short_names.h"
#include "core/case/text/annotation.h"

// Generated and edited cases have missing or repeated names, so the printer makes up unique ones
// where it must.
typedef struct {
    mf_text *text;
    const mf_case *c;
    bool has_names;      // whether `taken` has been filled
    mf_hash_table taken; // each name of an input or a call, with the first that has it
    mf_arena arena;
} printer;

// The name of statements that nothing refers to.
static const char unused_name[] = "_";

// The holder of a name is an input or a call. Inputs are numbered first, then calls.
static const char *own_name(const mf_case *c, int holder) {
    return holder < c->input_count ? c->inputs[holder].name
                                   : c->calls[holder - c->input_count].name;
}

static int holder_of(printer *p, const char *name, size_t length) {
    int holders = p->has_names ? 0 : p->c->input_count + p->c->call_count;
    for (int i = holders - 1; i >= 0; i--) {
        const char *own = own_name(p->c, i);
        if (own && strcmp(own, unused_name) != 0)
            mf_hash_table_set(&p->arena, &p->taken, own, strlen(own), i);
    }
    p->has_names = true;
    return mf_hash_table_find(&p->taken, name, length);
}

static void print_name(printer *p, bool is_input, int index) {
    int holder = is_input ? index : p->c->input_count + index;
    const char *own = own_name(p->c, holder);
    if (own && holder_of(p, own, strlen(own)) == holder) {
        mf_text_add(p->text, own);
        return;
    }
    size_t start = p->text->length;
    mf_text_add_char(p->text, is_input ? 'x' : 'y');
    if (is_input || p->c->call_count > 1)
        mf_text_add_int(p->text, index);
    while (holder_of(p, p->text->data + start, p->text->length - start) >= 0)
        mf_text_add_char(p->text, '_');
}

static void print_index(mf_text *text, int index) {
    if (index == MF_WHOLE)
        return;
    mf_text_add_char(text, '[');
    mf_text_add_int(text, index);
    mf_text_add_char(text, ']');
}

static void print_ref(printer *p, mf_ref ref) {
    print_name(p, ref.is_input, ref.index);
    print_index(p->text, ref.item);
    print_index(p->text, ref.subitem);
}

static void separate(mf_text *text, int64_t index) {
    if (index > 0)
        mf_text_add_bytes(text, ", ", 2);
}

static void print_torch_name(mf_text *text, const char *name) {
    mf_text_add(text, "torch.");
    mf_text_add(text, name);
}

static void print_device(mf_text *text, mf_device device) {
    mf_text_add(text, "device(type=");
    mf_string_print(text, mf_device_type_names[device.type]);
    if (device.has_index)
        mf_text_printf(text, ", index=%d", device.index);
    mf_text_add_char(text, ')');
}

static void print_value(printer *p, const mf_value *value) {
    mf_text *text = p->text;
    switch (value->kind) {
    case MF_VALUE_OMITTED:
    case MF_VALUE_NONE:
        mf_text_add(text, "None");
        break;
    case MF_VALUE_BOOL:
    case MF_VALUE_INT:
    case MF_VALUE_FLOAT:
    case MF_VALUE_COMPLEX:
        mf_scalar_print(text, mf_value_to_scalar(value));
        break;
    case MF_VALUE_STRING:
        mf_string_print(text, value->string);
        break;
    case MF_VALUE_DTYPE:
        print_torch_name(text, mf_dtypes[value->dtype].torch_name);
        break;
    case MF_VALUE_LAYOUT:
        print_torch_name(text, mf_layout_names[value->layout]);
        break;
    case MF_VALUE_MEMORY_FORMAT:
        print_torch_name(text, mf_memory_format_names[value->memory_format]);
        break;
    case MF_VALUE_DEVICE:
        print_device(text, value->device);
        break;
    case MF_VALUE_LIST:
        mf_text_add_char(text, '[');
        for (int i = 0; i < value->count; i++) {
            separate(text, i);
            print_value(p, &value->items[i]);
        }
        mf_text_add_char(text, ']');
        break;
    case MF_VALUE_REF:
        print_ref(p, value->ref);
        break;
    case MF_VALUE_TENSOR:
    case MF_VALUE_FAKE:
        mf_text_add(text, "<tensor>");
        break;
    }
}

static void print_stated_list(mf_text *text, const mf_stated *items, int count) {
    mf_text_add_char(text, '[');
    for (int i = 0; i < count; i++) {
        separate(text, i);
        if (items[i].formula)
            mf_text_add(text, items[i].formula);
        else
            mf_text_add_int(text, items[i].value);
    }
    mf_text_add_char(text, ']');
}

void mf_expectation_print(mf_text *text, const mf_expectation *expectation) {
    mf_text_add(text, mf_dtypes[expectation->dtype].name);
    print_stated_list(text, expectation->sizes, expectation->rank);
    if (expectation->has_strides)
        print_stated_list(text, expectation->strides, expectation->rank);
    if (expectation->has_offset && expectation->offset.formula) {
        mf_text_printf(text, "+(%s)", expectation->offset.formula);
    } else if (expectation->has_offset) {
        mf_text_add_char(text, '+');
        mf_text_add_int(text, expectation->offset.value);
    }
    if (expectation->has_offset && expectation->has_device)
        mf_text_add_char(text, ' ');
    if (expectation->has_device)
        mf_device_print(text, expectation->device);
}

static void print_layout(mf_text *text, const mf_input *input) {
    mf_expectation layout = mf_input_annotation(input);
    layout.has_strides = !mf_input_has_default_strides(input);
    layout.has_offset = input->offset != 0;
    layout.has_device = input->device.type != MF_CPU || input->device.index;
    mf_expectation_print(text, &layout);
}

static void print_input(printer *p, const mf_input *inputs, int index) {
    const mf_input *input = &inputs[index];
    print_name(p, true, index);
    mf_text_add(p->text, ": ");
    print_layout(p->text, input);
    if (input->shares != MF_OWN_STORAGE) {
        mf_text_add(p->text, " @");
        print_name(p, true, input->shares);
    }
    if (input->requires_grad)
        mf_text_add(p->text, " requires_grad");
    int64_t count = input->contents ? mf_input_numel(input) : 0;
    for (int64_t i = 0; i < count; i++) {
        mf_text_add(p->text, i == 0 ? " = [" : ", ");
        mf_scalar_print(p->text, input->contents[i]);
    }
    mf_text_add(p->text, count > 0 ? "]\n" : "\n");
}

static void print_arguments(printer *p, const mf_call *call) {
    bool by_keyword = false;
    for (int i = 0, printed = 0; i < call->arg_count; i++) {
        const char *keyword = call->misfit ? call->keywords[i] : call->op->schema.arguments[i].name;
        bool is_omitted = call->args[i].kind == MF_VALUE_OMITTED;
        by_keyword = call->misfit ? keyword != NULL
                                  : by_keyword || is_omitted ||
                                        call->op->schema.arguments[i].is_keyword_only;
        if (is_omitted)
            continue;
        separate(p->text, printed++);
        if (by_keyword) {
            mf_text_add(p->text, keyword);
            mf_text_add_char(p->text, '=');
        }
        print_value(p, &call->args[i]);
    }
}

static void print_annotation(mf_text *text, const mf_expectation *expectation) {
    mf_text_add(text, ": ");
    mf_expectation_print(text, expectation);
}

// Whether the printer could give this name to an input or a call that has none.
static bool looks_generated(const char *name) {
    return (*name == 'x' || *name == 'y') && name[1 + strspn(name + 1, "0123456789_")] == '\0';
}

static void print_pick(printer *p, mf_ref ref, const mf_expectation *expectation) {
    const char *name = expectation ? expectation->name : NULL;
    bool is_free = name && !looks_generated(name) && holder_of(p, name, strlen(name)) < 0;
    mf_text_add(p->text, is_free ? name : unused_name);
    if (expectation)
        print_annotation(p->text, expectation);
    mf_text_add(p->text, " = ");
    print_ref(p, ref);
    mf_text_add_char(p->text, '\n');
}

// Prints the call and its annotated items, and returns the value of the last statement printed.
static mf_ref print_call(printer *p, int index) {
    const mf_call *call = &p->c->calls[index];
    mf_ref ref = mf_value_result(index, MF_WHOLE).ref;
    bool is_annotated = call->expectation_count > 0 && call->expectations[0].item == MF_WHOLE;
    print_ref(p, ref);
    if (is_annotated)
        print_annotation(p->text, &call->expectations[0]);
    mf_text_add(p->text, " = ");
    mf_text_add(p->text, mf_short_op_name(mf_call_op_name(call)));
    mf_text_add_char(p->text, '(');
    print_arguments(p, call);
    mf_text_add(p->text, ")\n");
    for (int i = is_annotated; i < call->expectation_count; i++) {
        ref.item = call->expectations[i].item;
        ref.subitem = call->expectations[i].subitem;
        print_pick(p, ref, &call->expectations[i]);
    }
    return ref;
}

// Prints the inputs that differ. If none does, the last is printed, so that the second run is not
// lost.
static void print_reruns(printer *p) {
    const mf_case *c = p->c;
    bool any = false;
    for (int i = 0; i < c->input_count; i++) {
        bool must_print = !any && i == c->input_count - 1;
        if (mf_input_equal(&c->inputs[i], &c->rerun_inputs[i]) && !must_print)
            continue;
        mf_text_add(p->text, "rerun ");
        print_input(p, c->rerun_inputs, i);
        any = true;
    }
}

// Replaces the characters of a name that would end the line, start a comment, or make `case` read
// as a variable.
static void print_heading(mf_text *text, const char *name) {
    mf_text_add(text, "case ");
    for (const char *c = name; *c; c++) {
        bool is_unsafe = (unsigned char)*c < ' ' || (c == name && strchr("=:,\\", *c)) ||
                         (*c == '#' && (c == name || c[-1] == ' '));
        mf_text_add_bytes(text, is_unsafe ? "_" : c, 1);
    }
    mf_text_add_char(text, '\n');
}

void mf_case_print(mf_text *text, const mf_case *c) {
    printer p = {text, c};
    if (c->name)
        print_heading(text, c->name);
    if (c->has_autocast)
        mf_text_printf(text, "autocast(torch.%s)\n", mf_dtypes[c->autocast].torch_name);
    for (int i = 0; i < c->input_count; i++)
        print_input(&p, c->inputs, i);
    mf_ref last = mf_value_input(c->input_count - 1).ref;
    for (int i = 0; i < c->call_count; i++)
        last = print_call(&p, i);
    if (!mf_ref_equal(last, mf_case_last(c)))
        print_pick(&p, mf_case_last(c), NULL);
    if (c->rerun_inputs)
        print_reruns(&p);
    mf_arena_free(&p.arena);
}

void mf_ref_print(mf_text *text, const mf_case *c, mf_ref ref) {
    mf_value_print(text, c, &(mf_value){.kind = MF_VALUE_REF, .ref = ref});
}

void mf_value_print(mf_text *text, const mf_case *c, const mf_value *value) {
    printer p = {text, c};
    print_value(&p, value);
    mf_arena_free(&p.arena);
}
