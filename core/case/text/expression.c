// Reads expressions: literals, names, items, calls, and the arithmetic that graphs do on sizes.
#include <limits.h>

#include "core/base/suggest.h"
#include "core/case/text/parser.h"

const mf_value *mf_parser_lookup(const mf_parser *p, mf_span name) {
    int index = mf_hash_table_find(&p->pending.names, name.start, (size_t)name.length);
    return index < 0 ? NULL : &p->pending.values.items[index];
}

void mf_parser_bind(mf_parser *p, mf_span name, mf_value value) {
    mf_arena *arena = p->scanner.arena;
    mf_pending_case *pending = &p->pending;
    mf_hash_table_set(arena, &pending->names, name.start, (size_t)name.length,
                      pending->values.count);
    *MF_ARENA_PUSH(arena, &pending->values) = value;
}

static const char *suggest_name(mf_parser *p, mf_span name) {
    mf_arena *arena = p->scanner.arena;
    mf_suggestion suggestion = {.typed = mf_span_string(arena, name)};
    static const char *const literals[] = {"None", "True", "False", "inf", "nan"};
    for (size_t i = 0; i < p->pending.names.capacity; i++) {
        const mf_hash_entry *entry = &p->pending.names.slots[i];
        if (entry->key)
            mf_suggestion_offer(&suggestion, mf_arena_strndup(arena, entry->key, entry->length));
    }
    for (int i = 0; i < MF_COUNT(literals); i++)
        mf_suggestion_offer(&suggestion, literals[i]);
    return suggestion.best;
}

static bool read_torch_constant(mf_scanner *s, mf_span path, mf_value *value) {
    const char *name = mf_span_string(s->arena, path) + strlen("torch.");
    if (mf_value_from_torch_name(name, value))
        return true;
    mf_suggestion suggestion = {.typed = name};
    mf_dtype dtype;
    for (int i = 0; i < MF_DTYPE_COUNT; i++)
        mf_suggestion_offer(&suggestion, mf_dtypes[i].torch_name);
    for (int i = 0; i < MF_MEMORY_FORMAT_COUNT; i++)
        mf_suggestion_offer(&suggestion, mf_memory_format_names[i]);
    for (int i = 0; i < MF_LAYOUT_COUNT; i++)
        mf_suggestion_offer(&suggestion, mf_layout_names[i]);
    const char *best =
        mf_dtype_from_name(name, &dtype) ? mf_dtypes[dtype].torch_name : suggestion.best;
    return mf_scan_fail(
        s, path.start, "`%.*s` is not a dtype, a layout or a memory format%s", MF_QUOTED(path),
        mf_scan_did_you_mean(s, best ? mf_arena_printf(s->arena, "torch.%s", best) : NULL));
}

static bool read_name(mf_parser *p, mf_span name, mf_value *value) {
    mf_scanner *s = &p->scanner;
    const mf_value *bound = mf_parser_lookup(p, name);
    if (bound) {
        *value = *bound;
        if (bound->kind == MF_VALUE_OMITTED)
            p->unknown_name = name;
        return bound->kind != MF_VALUE_OMITTED ||
               mf_scan_fail(s, name.start,
                            "`%.*s` has no annotation such as `f32[3, 4]`; `print_readable()` "
                            "gives one to every tensor",
                            MF_QUOTED(name));
    }
    if (mf_named_literal(name, value))
        return true;
    if (p->in_graph && mf_starts_with(name.start, "torch.ops.")) { // passed to a higher-order op
        *value = mf_value_string(mf_span_string(s->arena, name));
        return true;
    }
    if (mf_starts_with(name.start, "torch.") && name.length > (int)strlen("torch."))
        return read_torch_constant(s, name, value);
    p->unknown_name = name;
    return mf_scan_fail(s, name.start, "`%.*s` is not defined%s", MF_QUOTED(name),
                        mf_scan_did_you_mean(s, p->in_graph ? NULL : suggest_name(p, name)));
}

// The items of a list, a tuple or a call's arguments.
typedef struct {
    mf_parser *parser;
    MF_ARENA_LIST(mf_value) values;
    MF_ARENA_LIST(const char *) keywords;
    bool has_comma;
} item_list;

static bool read_item(void *context) {
    item_list *list = context;
    mf_scanner *s = &list->parser->scanner;
    mf_value value;
    if (!mf_parse_expression(list->parser, &value))
        return false;
    *MF_ARENA_PUSH(s->arena, &list->values) = value;
    list->has_comma |= mf_scan_peek(s) == ',';
    return true;
}

static bool read_argument(void *context) {
    item_list *list = context;
    mf_scanner *s = &list->parser->scanner;
    mf_span name = mf_scan_keyword(s);
    const char *keyword = name.length > 0 ? mf_span_string(s->arena, name) : NULL;
    if (!keyword && list->keywords.count > 0 && list->keywords.items[list->keywords.count - 1])
        return mf_scan_fail(s, name.start, "a positional argument cannot follow a keyword one");
    *MF_ARENA_PUSH(s->arena, &list->keywords) = keyword;
    return read_item(list);
}

// Reads a list, a tuple, or an expression in brackets.
static bool read_brackets(mf_parser *p, mf_value *value) {
    bool is_round = *p->scanner.at == '(';
    item_list list = {p};
    if (!mf_scan_items(&p->scanner, read_item, &list))
        return false;
    if (is_round && list.values.count == 1 && !list.has_comma)
        *value = list.values.items[0];
    else
        *value = (mf_value){
            .kind = MF_VALUE_LIST, .items = list.values.items, .count = list.values.count};
    return true;
}

static bool pick_item(mf_parser *p, const char *where, mf_value *value, const mf_value *index) {
    mf_scanner *s = &p->scanner;
    if (p->in_graph && value->kind == MF_VALUE_LIST && index->kind == MF_VALUE_INT &&
        index->integer.value >= 0 && index->integer.value < value->count) {
        *value = value->items[index->integer.value];
        return true;
    }
    if (value->kind != MF_VALUE_REF || value->ref.is_input || value->ref.subitem != MF_WHOLE)
        return mf_scan_fail(s, where, "only a call's tuple or list has items to pick");
    if (index->kind != MF_VALUE_INT || index->integer.value < 0 || index->integer.value > INT_MAX)
        return mf_scan_fail(s, where, "an item's index is a plain number, counted from 0");
    *(value->ref.item == MF_WHOLE ? &value->ref.item : &value->ref.subitem) =
        (int)index->integer.value;
    return true;
}

// Evaluates `device(type='cuda', index=0)` or `device('cuda:0')`.
static bool make_device(mf_scanner *s, const char *where, const mf_arguments *arguments,
                        mf_value *value) {
    const char *name = "";
    if (arguments->count >= 1 && arguments->count <= 2 &&
        arguments->values[0].kind == MF_VALUE_STRING)
        name = arguments->values[0].string;
    if (arguments->count == 2)
        name = arguments->values[1].kind != MF_VALUE_INT
                   ? ""
                   : mf_arena_printf(s->arena, "%s:%lld", name,
                                     (long long)arguments->values[1].integer.value);
    *value = (mf_value){.kind = MF_VALUE_DEVICE};
    return mf_device_parse(name, &value->device) ||
           mf_scan_fail(s, where,
                        "expected a device such as `device(type='cuda', index=0)`, of type cpu, "
                        "cuda, meta, mps or xpu");
}

// Evaluates `float('inf')`, `float('-inf')` or `float('nan')`.
static bool make_float(mf_scanner *s, const char *where, const mf_arguments *arguments,
                       mf_value *value) {
    const char *text = arguments->count == 1 && arguments->values[0].kind == MF_VALUE_STRING
                           ? arguments->values[0].string
                           : "";
    bool is_negative = *text == '-';
    mf_span name = {text + is_negative, (int)strlen(text + is_negative)};
    if (!mf_named_literal(name, value) || value->kind != MF_VALUE_FLOAT)
        return mf_scan_fail(s, where, "`float` takes only 'inf', '-inf' or 'nan'");
    value->real = is_negative ? -value->real : value->real;
    return true;
}

// Evaluates `complex(0.0, 1.0)`.
static bool make_complex(mf_scanner *s, const char *where, const mf_arguments *arguments,
                         mf_value *value) {
    const mf_value *parts = arguments->values;
    if (arguments->count != 2 || !mf_value_is_number(&parts[0]) || !mf_value_is_number(&parts[1]))
        return mf_scan_fail(s, where, "`complex` takes two numbers");
    *value = mf_value_complex(mf_scalar_to_real(mf_value_to_scalar(&parts[0])),
                              mf_scalar_to_real(mf_value_to_scalar(&parts[1])));
    return true;
}

static bool add_unary(mf_parser *p, const char *where, const char *name, mf_value *value) {
    mf_arguments operand = {mf_arena_copy(p->scanner.arena, value, sizeof *value),
                            MF_NEW(p->scanner.arena, const char *), 1};
    return mf_parser_add_operator(p, where, name, &operand, value);
}

static bool add_binary(mf_parser *p, const char *where, const char *name, mf_value *left,
                       mf_value right) {
    mf_arena *arena = p->scanner.arena;
    mf_value values[] = {*left, right};
    mf_arguments operands = {mf_arena_copy(arena, values, sizeof values),
                             MF_NEW_ARRAY(arena, const char *, 2), 2};
    return mf_parser_add_operator(p, where, name, &operands, left);
}

// Turns `torch.sym_sum([a, b, c])` into a chain of additions.
static bool add_sum(mf_parser *p, const char *where, const mf_arguments *arguments, mf_value *sum) {
    bool is_list = arguments->count == 1 && arguments->values[0].kind == MF_VALUE_LIST;
    const mf_value *terms = is_list ? arguments->values[0].items : arguments->values;
    int count = is_list ? arguments->values[0].count : arguments->count;
    *sum = mf_value_int(0);
    for (int i = 0; i < count; i++) {
        if (!add_binary(p, where, "add", sum, terms[i]))
            return false;
    }
    return true;
}

// For a Python function on numbers, such as `torch.sym_max`, returns the NAME of the
// `operator.NAME` that stands for it. Otherwise returns NULL.
static const char *operator_name(const mf_parser *p, mf_span path) {
    mf_arena *arena = p->scanner.arena;
    static const char *const prefixes[] = {"operator.", "_operator.", "_operator_", "math.",
                                           "math_",     "torch.sym_", "torch._sym_"};
    if (mf_span_is(path, "min") || mf_span_is(path, "max") ||
        (p->in_graph && (mf_span_is(path, "abs") || mf_span_is(path, "round"))))
        return mf_span_string(arena, path);
    for (int i = 0; i < MF_COUNT(prefixes); i++) {
        if (*path.start != *prefixes[i] || !mf_starts_with(path.start, prefixes[i]))
            continue;
        const char *name = mf_span_string(arena, path);
        if (strlen(name) > strlen(prefixes[i]) && !strpbrk(name + strlen(prefixes[i]), ".:"))
            return name + strlen(prefixes[i]);
    }
    return NULL;
}

static const char round_method[] = ".__round__";

// Returns the `x` of `x.__round__`, or an empty span.
static mf_span rounded_name(mf_span path) {
    int length = path.length - (int)strlen(round_method);
    bool is_round = length > 0 && mf_starts_with(path.start + length, round_method);
    return (mf_span){path.start, is_round ? length : 0};
}

static bool read_call(mf_parser *p, mf_span path, mf_value *value) {
    mf_scanner *s = &p->scanner;
    if (!p->in_graph && mf_starts_with(path.start, "torch.ops.higher_order."))
        return mf_scan_fail(s, path.start, "only a printed graph can call a higher-order op");
    item_list list = {p};
    if (!mf_scan_items(s, read_argument, &list))
        return false;
    mf_arguments arguments = {list.values.items, list.keywords.items, list.values.count};
    if (mf_span_is(path, "device") || mf_span_is(path, "torch.device"))
        return make_device(s, path.start, &arguments, value);
    if (mf_span_is(path, "float"))
        return make_float(s, path.start, &arguments, value);
    if (mf_span_is(path, "complex"))
        return make_complex(s, path.start, &arguments, value);
    if (p->in_graph && arguments.count == 0 && rounded_name(path).length > 0)
        return read_name(p, rounded_name(path), value) && add_unary(p, path.start, "round", value);
    const char *name = operator_name(p, path);
    if (!name)
        return p->in_graph ? p->hooks->add_graph_call(p, path, &arguments, value)
                           : mf_parser_add_call(p, path, &arguments, value);
    if (strcmp(name, "sum") == 0)
        return add_sum(p, path.start, &arguments, value);
    if (strcmp(name, "getitem") != 0 || arguments.count != 2)
        return mf_parser_add_operator(p, path.start, name, &arguments, value);
    *value = arguments.values[0];
    return pick_item(p, path.start, value, &arguments.values[1]);
}

static bool read_atom(mf_parser *p, mf_value *value) {
    mf_scanner *s = &p->scanner;
    if (mf_scan_at_number(s))
        return mf_scan_number(s, value);
    if (*s->at == '"' || *s->at == '\'')
        return mf_scan_string(s, value);
    if (*s->at == '(' || *s->at == '[')
        return read_brackets(p, value);
    mf_span path = mf_scan_path(s);
    if (path.length == 0)
        return mf_scan_expected(s, "a value");
    return mf_scan_peek(s) == '(' ? read_call(p, path, value) : read_name(p, path, value);
}

static bool read_items_of(mf_parser *p, mf_value *value) {
    mf_scanner *s = &p->scanner;
    while (mf_scan_peek(s) == '[') {
        const char *where = s->at;
        mf_value indices, none = mf_value_none();
        if (!read_brackets(p, &indices) ||
            !pick_item(p, where, value, indices.count == 1 ? indices.items : &none))
            return false;
    }
    return true;
}

static bool negate(mf_parser *p, const char *where, mf_value *value) {
    if (value->kind == MF_VALUE_FLOAT) {
        value->real = -value->real;
    } else if (value->kind == MF_VALUE_COMPLEX) {
        *value = mf_value_complex(0 - value->real, -value->imaginary);
    } else if (value->kind == MF_VALUE_INT && value->integer.value != INT64_MIN) {
        value->integer.value = -value->integer.value;
    } else {
        return add_unary(p, where, "neg", value);
    }
    return true;
}

static bool read_operand(mf_parser *p, mf_value *value) {
    mf_scanner *s = &p->scanner;
    bool is_negated = !mf_scan_accept(s, '+') && !mf_scan_at_number(s) && mf_scan_accept(s, '-');
    bool is_literal = mf_scan_peek(s) == '[' || *s->at == '(';
    const char *where = s->at;
    if (!read_atom(p, value) || !read_items_of(p, value))
        return false;
    if (p->in_graph && value->kind == MF_VALUE_LIST && !is_literal && s->depth > 0)
        return mf_scan_fail(s, where, "a tuple of results cannot be an argument");
    return !is_negated || negate(p, where, value);
}

typedef struct {
    const char *symbol, *name;
    int precedence;
} binary_operator;

// The first match wins, so `**` must come before `*`.
static const binary_operator binary_operators[] = {
    {"**", "pow", 7},    {"//", "floordiv", 6}, {"*", "mul", 6}, {"/", "truediv", 6},
    {"%", "mod", 6},     {"+", "add", 5},       {"-", "sub", 5}, {"<<", "lshift", 4},
    {">>", "rshift", 4}, {"&", "and_", 3},      {"|", "or_", 2}, {"==", "eq", 1},
    {"!=", "ne", 1},     {"<=", "le", 1},       {">=", "ge", 1}, {"<", "lt", 1},
    {">", "gt", 1},
};

static const binary_operator *peek_operator(mf_scanner *s) {
    char c = mf_scan_peek(s);
    if (c == ',' || c == ')' || c == ']' || c == '\n')
        return NULL;
    for (int i = 0; i < MF_COUNT(binary_operators); i++) {
        if (c == *binary_operators[i].symbol && mf_starts_with(s->at, binary_operators[i].symbol))
            return &binary_operators[i];
    }
    return NULL;
}

// `1+2j` is one literal. Adding its parts would lose the sign of a zero.
static bool join_complex(char symbol, mf_value *left, const mf_value *right) {
    if ((symbol != '+' && symbol != '-') || right->kind != MF_VALUE_COMPLEX || right->real != 0 ||
        (left->kind != MF_VALUE_INT && left->kind != MF_VALUE_FLOAT))
        return false;
    *left = mf_value_complex(mf_scalar_to_real(mf_value_to_scalar(left)),
                             symbol == '+' ? right->imaginary : -right->imaginary);
    return true;
}

// Reads operators that bind more tightly than `precedence`.
static bool read_operation(mf_parser *p, int precedence, mf_value *value) {
    mf_scanner *s = &p->scanner;
    if (!read_operand(p, value))
        return false;
    for (const binary_operator *op; (op = peek_operator(s)) && op->precedence > precedence;) {
        const char *where = s->at;
        s->at += strlen(op->symbol);
        mf_value right;
        if (!read_operation(p, op->precedence, &right))
            return false;
        if (join_complex(*op->symbol, value, &right))
            continue;
        if (!add_binary(p, where, op->name, value, right))
            return false;
    }
    return true;
}

bool mf_parse_expression(mf_parser *p, mf_value *value) {
    return read_operation(p, 0, value);
}
