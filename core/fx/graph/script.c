// Reads the inputs of `fx_graph_runnable.py` and of the minifier's scripts, without running them.
// An input that is not understood is left without a shape.
#include "core/fx/graph/reader.h"

// The call of a factory function, such as `rand_strided`, that makes one tensor or storage.
typedef struct {
    mf_parser *parser;
    mf_annotation annotation;
    bool has_sizes, has_dtype;
    int position;   // of the next argument
    mf_value data;  // of `tensor([...])`
    mf_span buffer; // of `reader.tensor(buf0, ...)`
} factory_call;

static factory_call new_factory_call(mf_parser *p) {
    return (factory_call){p, {p->scanner.excerpt, p->scanner.at, .tensor.dtype = MF_F32}};
}

static bool read_sizes(factory_call *call) {
    mf_expectation *tensor = &call->annotation.tensor;
    int count;
    if (!call->has_sizes)
        return call->has_sizes = mf_scan_sizes(&call->parser->scanner, &call->annotation,
                                               tensor->sizes, &tensor->rank);
    tensor->has_strides = true;
    return mf_scan_sizes(&call->parser->scanner, &call->annotation, tensor->strides, &count) &&
           count == tensor->rank;
}

static bool read_dtype_or_device(factory_call *call) {
    mf_expectation *tensor = &call->annotation.tensor;
    mf_value value;
    if (!mf_parse_expression(call->parser, &value))
        return false;
    call->has_dtype |= value.kind == MF_VALUE_DTYPE;
    if (value.kind == MF_VALUE_DTYPE)
        tensor->dtype = value.dtype;
    if (value.kind == MF_VALUE_DEVICE)
        tensor->device = value.device;
    return value.kind != MF_VALUE_STRING || mf_device_parse(value.string, &tensor->device);
}

// The factories differ in their arguments, but each gives sizes before strides, and every other
// argument that matters shows its meaning in its keyword or its type.
static bool read_argument(void *context) {
    factory_call *call = context;
    mf_scanner *s = &call->parser->scanner;
    mf_span keyword = mf_scan_keyword(s);
    bool is_positional = keyword.length == 0;
    char next = mf_scan_peek(s);
    if (call->position++ == 0 && is_positional && mf_starts_with(s->at, "buf")) {
        call->buffer = mf_scan_name(s);
        return true;
    }
    if (mf_span_is(keyword, "storage_offset"))
        return mf_scan_size(s, &call->annotation, &call->annotation.tensor.offset);
    if (mf_scan_accept_text(s, "torch.Size("))
        return read_sizes(call) && mf_scan_accept(s, ')');
    if ((is_positional || mf_span_is(keyword, "size")) && (next == '(' || next == '['))
        return read_sizes(call);
    if (mf_span_is(keyword, "dtype") || mf_span_is(keyword, "device") ||
        (is_positional && call->has_sizes))
        return read_dtype_or_device(call);
    return mf_scan_skip_code(s, true);
}

static bool read_arguments(factory_call *call, mf_item_reader *read_item) {
    mf_scanner *s = &call->parser->scanner;
    return mf_scan_peek(s) == '(' && mf_scan_items(s, read_item, call);
}

// Declares the input under `name`, and returns it; NULL if no such tensor can exist.
static mf_input *declare(factory_call *call, mf_span name) {
    mf_parser *p = call->parser;
    const char *at = p->scanner.at;
    p->scanner.at = p->scanner.end;
    bool ok = call->has_sizes && mf_check_name(&p->scanner, name) &&
              mf_parser_declare(p, name, &call->annotation);
    p->scanner.at = at;
    return ok ? &p->pending.c.inputs[p->pending.c.input_count - 1] : NULL;
}

typedef struct {
    mf_device device;
    int owner; // the first input in it
} storage;

typedef struct {
    mf_parser *parser;
    const mf_graph_parameters *parameters;
    int next; // the parameter that the next input is for
    mf_hash_table storage_names;
    MF_ARENA_LIST(storage) storages;
    MF_ARENA_LIST(int64_t) hints; // the sizes among the inputs, if they name no symbol
    int hints_used;
} script;

// Returns an empty span if the script makes more inputs than the graph has.
static mf_span next_parameter(script *s) {
    if (s->next == s->parameters->count)
        return (mf_span){"", 0};
    const mf_graph_parameter *parameter = &s->parameters->items[s->next++];
    return parameter->is_annotated ? (mf_span){"", 0} : parameter->name;
}

// Gives a value to a formula that is one symbol, unless it has one. Returns whether it did.
static bool set_symbol(mf_parser *p, const char *formula, int64_t value) {
    mf_span symbol = mf_scan_name(&(mf_scanner){.at = formula});
    if (symbol.length == 0 || symbol.start[symbol.length] || mf_parser_lookup(p, symbol))
        return false;
    mf_parser_bind(p, symbol, mf_value_int(value));
    return true;
}

// Older scripts use symbols without defining them. Their values are among the inputs, in the order
// in which the tensors first use them.
static void define_symbols(script *s, const mf_expectation *tensor) {
    for (int d = 0; d < tensor->rank && s->hints_used < s->hints.count; d++) {
        const char *formula = tensor->sizes[d].formula;
        s->hints_used += formula && set_symbol(s->parser, formula, s->hints.items[s->hints_used]);
    }
}

static void read_tensor(script *s) {
    factory_call call = new_factory_call(s->parser);
    mf_span name = next_parameter(s);
    if (!read_arguments(&call, read_argument))
        return;
    int found = call.buffer.length > 0 ? mf_hash_table_find(&s->storage_names, call.buffer.start,
                                                            (size_t)call.buffer.length)
                                       : -1;
    storage *shared = found < 0 ? NULL : &s->storages.items[found];
    if (shared)
        call.annotation.tensor.device = shared->device;
    define_symbols(s, &call.annotation.tensor);
    mf_input *input = declare(&call, name);
    if (input && shared)
        input->shares = shared->owner;
    if (input && shared && shared->owner == MF_OWN_STORAGE)
        shared->owner = s->parser->pending.c.input_count - 1;
}

static void read_storage(script *s, mf_span name) {
    mf_arena *arena = s->parser->scanner.arena;
    factory_call call = new_factory_call(s->parser);
    const char *device = strstr(s->parser->scanner.at, "device=");
    if (device) {
        s->parser->scanner.at = device + strlen("device=");
        read_dtype_or_device(&call);
    }
    mf_hash_table_set(arena, &s->storage_names, name.start, (size_t)name.length, s->storages.count);
    *MF_ARENA_PUSH(arena, &s->storages) = (storage){call.annotation.tensor.device, MF_OWN_STORAGE};
}

// Reads what follows the bracket in `reader.symint(4)`, `(s0)` or `(4, expr='s0')`.
static void read_size(script *s) {
    mf_parser *p = s->parser;
    mf_annotation annotation = {p->scanner.excerpt, p->scanner.at};
    mf_span name = next_parameter(s);
    mf_stated size = {0};
    mf_value formula = mf_value_none();
    bool is_negative = mf_scan_accept(&p->scanner, '-');
    if (!mf_check_name(&p->scanner, name) || !mf_scan_size(&p->scanner, &annotation, &size))
        return;
    if (mf_scan_accept_text(&p->scanner, ", expr="))
        mf_parse_expression(p, &formula);
    annotation.formula = formula.kind == MF_VALUE_STRING ? formula.string : size.formula;
    if (annotation.formula && !size.formula)
        set_symbol(p, annotation.formula, size.value);
    if (annotation.formula && !is_negative) {
        mf_parser_declare(p, name, &annotation);
        return;
    }
    *MF_ARENA_PUSH(p->scanner.arena, &s->hints) = size.value;
    mf_parser_bind(p, name, mf_value_int(is_negative ? -size.value : size.value));
}

// Reads an item of `args = [((2, 3), (3, 1), torch.float32, 'cpu'), ...]`.
static bool read_listed_tensor(void *context) {
    script *s = context;
    mf_scanner *scanner = &s->parser->scanner, start = *scanner;
    if (*scanner->at != '(')
        return false;
    read_tensor(s);
    *scanner = start;
    return mf_scan_skip_code(scanner, true);
}

static void read_input_statement(script *s) {
    mf_scanner *scanner = &s->parser->scanner;
    mf_span path = mf_scan_path(scanner);
    if (mf_scan_accept_equals(scanner)) {
        if (mf_scan_peek(scanner) == '[')
            mf_scan_items(scanner, read_listed_tensor, s);
        else
            read_storage(s, path);
    } else if (mf_span_is(path, "reader.tensor") || mf_scan_accept_text(scanner, "(rand_strided")) {
        read_tensor(s);
    } else if (mf_span_is(path, "reader.symint") || mf_span_is(path, "args.append")) {
        mf_scan_accept(scanner, '(');
        read_size(s);
    } else {
        mf_span name = next_parameter(s);
        if (mf_span_is(path, "reader.const") && name.length > 0)
            mf_parser_bind(s->parser, name, mf_value_none());
    }
}

void mf_read_script_arguments(mf_parser *p, const mf_printed_graph *graph,
                              const mf_graph_parameters *parameters) {
    script s = {p, parameters};
    for (int i = 0; i < graph->arguments.count; i++) {
        mf_scan_open(&p->scanner, &graph->arguments.items[i]);
        read_input_statement(&s);
    }
}

typedef MF_ARENA_LIST(mf_scalar) scalar_list;

// Lists the numbers of nested lists, and returns false if there is anything else in them.
static bool flatten(mf_arena *arena, const mf_value *value, scalar_list *numbers) {
    if (mf_value_is_number(value))
        *MF_ARENA_PUSH(arena, numbers) = mf_value_to_scalar(value);
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++) {
        if (!flatten(arena, &value->items[i], numbers))
            return false;
    }
    return value->kind == MF_VALUE_LIST || mf_value_is_number(value);
}

// Reads an argument of `tensor([[1., 2.]], dtype=torch.float16)`, which is how small buffers are
// printed.
static bool read_literal_argument(void *context) {
    factory_call *call = context;
    if (call->position > 0)
        return read_argument(call);
    call->position++;
    return mf_parse_expression(call->parser, &call->data);
}

static void infer_layout(factory_call *call, const scalar_list *numbers) {
    static const mf_dtype defaults[] = {
        [MF_BOOLEAN] = MF_B8, [MF_INTEGER] = MF_I64, [MF_FLOATING] = MF_F32, [MF_COMPLEX] = MF_C64};
    mf_expectation *tensor = &call->annotation.tensor;
    if (!call->has_dtype && numbers->count > 0)
        tensor->dtype = defaults[numbers->items[0].category];
    const mf_value *list = call->has_sizes ? NULL : &call->data;
    while (list && list->kind == MF_VALUE_LIST && tensor->rank < MF_MAX_RANK) {
        tensor->sizes[tensor->rank++].value = list->count;
        list = list->count > 0 ? list->items : NULL;
    }
    call->has_sizes = true;
}

// Reads the `.cuda()` or `.to("cuda:0")` that may follow a buffer.
static void read_move(factory_call *call) {
    mf_scanner *s = &call->parser->scanner;
    if (mf_scan_accept_text(s, ".cuda("))
        mf_device_parse("cuda:0", &call->annotation.tensor.device);
    else if (mf_scan_accept_text(s, ".to("))
        read_dtype_or_device(call);
}

static void read_attribute_value(mf_parser *p, mf_span name) {
    mf_scanner *s = &p->scanner;
    mf_scan_accept_text(s, "torch.nn.Parameter(");
    mf_span function = mf_scan_path(s);
    factory_call call = new_factory_call(p);
    scalar_list numbers = {0};
    bool is_literal = mf_span_is(function, "tensor") || mf_span_is(function, "torch.tensor");
    bool is_random =
        mf_starts_with(function.start, "torch.rand") || mf_span_is(function, "FakeTensor");
    if (is_literal ? !read_arguments(&call, read_literal_argument) ||
                         !flatten(s->arena, &call.data, &numbers)
                   : !is_random || !read_arguments(&call, read_argument))
        return;
    if (is_literal)
        infer_layout(&call, &numbers);
    read_move(&call);
    mf_input *input = declare(&call, name);
    if (!input)
        return;
    if (numbers.count > 0 && numbers.count == mf_input_numel(input) &&
        !call.annotation.has_formulas)
        input->contents = numbers.items;
    const char *attribute = mf_arena_printf(s->arena, "self.%.*s", name.length, name.start);
    mf_parser_bind(p, (mf_span){attribute, (int)strlen(attribute)},
                   mf_value_input(p->pending.c.input_count - 1));
}

void mf_read_script_attributes(mf_parser *p, const mf_printed_graph *graph) {
    mf_scanner *s = &p->scanner;
    for (int i = 0; i < graph->attributes.count; i++) {
        mf_scan_open(s, &graph->attributes.items[i]);
        bool is_buffer = mf_scan_accept_text(s, "self.register_buffer('");
        mf_scan_accept_text(s, "self.");
        mf_span name = mf_scan_name(s);
        if (is_buffer ? mf_scan_accept_text(s, "',") : mf_scan_accept_equals(s))
            read_attribute_value(p, name);
    }
}
