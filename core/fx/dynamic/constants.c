// Python's functions on numbers, such as `/`, `math.ceil` and `torch.sym_ite`, are not ops. Where
// their operands are known, their values take their place.
#include <math.h>

#include "core/fx/dynamic/dynamic.h"

enum { MOST_OPERANDS = 3 };

// Integers up to this size are exact in a double, in which everything here is computed.
static const double largest_integer = 0x1p53;

typedef enum { LIKE_OPERANDS, GIVES_INT, GIVES_FLOAT, GIVES_BOOL } result_type;

static double identity(double x) {
    return x;
}
static double negative(double x) {
    return -x;
}
static double is_zero(double x) {
    return x == 0;
}
static double sum(double a, double b) {
    return a + b;
}
static double difference(double a, double b) {
    return a - b;
}
static double product(double a, double b) {
    return a * b;
}
static double quotient(double a, double b) {
    return b == 0 ? a * INFINITY : a / b;
}
static double floor_quotient(double a, double b) {
    return floor(quotient(a, b));
}
static double modulo(double a, double b) {
    return a - b * floor_quotient(a, b);
}
static double shift_left(double a, double b) {
    return a * exp2(b);
}
static double shift_right(double a, double b) {
    return floor(a * exp2(-b));
}

static const struct function {
    const char *name;
    result_type type;
    double (*unary)(double);
    double (*binary)(double, double);
} functions[] = {
    {"float", GIVES_FLOAT, identity},
    {"sqrt", GIVES_FLOAT, sqrt},
    {"log2", GIVES_FLOAT, log2},
    {"log", GIVES_FLOAT, log},
    {"int", GIVES_INT, trunc},
    {"trunc", GIVES_INT, trunc},
    {"floor", GIVES_INT, floor},
    {"ceil", GIVES_INT, ceil},
    {"round", GIVES_INT, nearbyint},
    {"not", GIVES_BOOL, is_zero},
    {"not_", GIVES_BOOL, is_zero},
    {"abs", LIKE_OPERANDS, fabs},
    {"neg", LIKE_OPERANDS, negative},
    {"truediv", GIVES_FLOAT, .binary = quotient},
    {"pow", LIKE_OPERANDS, .binary = pow},
    {"add", LIKE_OPERANDS, .binary = sum},
    {"sub", LIKE_OPERANDS, .binary = difference},
    {"mul", LIKE_OPERANDS, .binary = product},
    {"floordiv", LIKE_OPERANDS, .binary = floor_quotient},
    {"mod", LIKE_OPERANDS, .binary = modulo},
    {"min", LIKE_OPERANDS, .binary = fmin},
    {"max", LIKE_OPERANDS, .binary = fmax},
    {"lshift", GIVES_INT, .binary = shift_left},
    {"rshift", GIVES_INT, .binary = shift_right},
};

static bool make_number(result_type type, double x, mf_value *result) {
    if (type == GIVES_INT && !(fabs(x) < largest_integer && x == floor(x)))
        return false;
    *result = type == GIVES_INT    ? mf_value_int((int64_t)x)
              : type == GIVES_BOOL ? mf_value_bool(x != 0)
                                   : mf_value_float(x);
    return true;
}

static bool apply(const struct function *f, const mf_value *operands, int count, mf_value *result) {
    double x[MOST_OPERANDS] = {0};
    bool has_float = false;
    if (count != (f->unary ? 1 : 2))
        return false;
    for (int i = 0; i < count; i++) {
        x[i] = mf_scalar_to_real(mf_value_to_scalar(&operands[i]));
        has_float |= operands[i].kind == MF_VALUE_FLOAT;
        if (operands[i].kind == MF_VALUE_INT && fabs(x[i]) >= largest_integer &&
            f->type != GIVES_FLOAT)
            return false;
    }
    return make_number(f->type != LIKE_OPERANDS ? f->type
                       : has_float              ? GIVES_FLOAT
                                                : GIVES_INT,
                       f->unary ? f->unary(x[0]) : f->binary(x[0], x[1]), result);
}

static bool compute_logic(mf_span name, const mf_value *operands, int count, mf_value *result) {
    if (count < 2)
        return false;
    bool first = mf_scalar_to_bool(mf_value_to_scalar(&operands[0]));
    bool are_bools =
        count == 2 && operands[0].kind == MF_VALUE_BOOL && operands[1].kind == MF_VALUE_BOOL;
    if (count == 3 && mf_span_is(name, "ite"))
        *result = operands[first ? 1 : 2];
    else if (are_bools && mf_span_is(name, "and_"))
        *result = operands[first ? 1 : 0];
    else if (are_bools && mf_span_is(name, "or_"))
        *result = operands[first ? 0 : 1];
    else
        return false;
    return true;
}

// Computes a call of `operator.NAME.default`. `known` has the values of the earlier calls.
static bool compute(const mf_call *call, const mf_value *known, mf_value *result) {
    mf_value operands[MOST_OPERANDS];
    int count = call->arg_count;
    if (count == 2 && mf_value_is_none(&call->args[1]))
        count--; // as in `round(x, None)`
    for (int i = 0; i < count; i++) {
        const mf_value *arg = &call->args[i];
        if (arg->kind == MF_VALUE_REF && !arg->ref.is_input)
            arg = &known[arg->ref.index];
        if (i == MOST_OPERANDS || !mf_value_is_number(arg) || arg->kind == MF_VALUE_COMPLEX)
            return false;
        operands[i] = *arg;
    }
    const char *start = mf_call_op_name(call) + strlen("operator.");
    mf_span name = {start, (int)strcspn(start, ".")};
    for (int i = 0; i < MF_COUNT(functions); i++) {
        if (mf_span_is(name, functions[i].name))
            return apply(&functions[i], operands, count, result);
    }
    return compute_logic(name, operands, count, result);
}

// A graph without annotations still has the sizes of its inputs.
static void read_input_size(const mf_case *c, const mf_call *call, mf_value *result) {
    const mf_value *args = call->args;
    if (call->misfit || !call->op || strcmp(call->op->name, "aten.sym_size.int") != 0 ||
        args[0].kind != MF_VALUE_REF || !args[0].ref.is_input || args[1].kind != MF_VALUE_INT)
        return;
    const mf_input *input = &c->inputs[args[0].ref.index];
    if (args[1].integer.value >= 0 && args[1].integer.value < input->rank)
        *result = mf_value_int(input->sizes[args[1].integer.value]);
}

// Stores the call's value in `known[index]`, if it can be computed. Returns whether that constant
// replaces the call, as it does for a placeholder and for a Python function that is not an op.
static bool becomes_constant(const mf_dynamic_graph *graph, int index, mf_value *known) {
    const mf_call *call = &graph->pending->c.calls[index];
    const char *name = mf_call_op_name(call), *formula = graph->formulas[index];
    bool is_function = name && mf_starts_with(name, "operator.");
    if ((is_function && compute(call, known, &known[index])) ||
        (formula && mf_evaluate_formula(graph, formula, &known[index])))
        return !call->op && (is_function || !name);
    read_input_size(&graph->pending->c, call, &known[index]);
    return false;
}

// `context` holds, for each call, the constant that replaces it or a ref to its new index.
static void redirect(mf_value *value, int argument, void *context) {
    (void)argument;
    if (value->ref.is_input)
        return;
    const mf_value *replacement = (const mf_value *)context + value->ref.index;
    if (replacement->kind == MF_VALUE_REF)
        value->ref.index = replacement->ref.index;
    else
        *value = *replacement;
}

void mf_remove_constant_calls(const mf_dynamic_graph *graph) {
    mf_pending_case *pending = graph->pending;
    mf_case *c = &pending->c;
    mf_value *known = MF_NEW_ARRAY(graph->arena, mf_value, c->call_count);
    mf_value *replacements = MF_NEW_ARRAY(graph->arena, mf_value, c->call_count);
    int kept = 0;
    for (int i = 0; i < c->call_count; i++) {
        if (becomes_constant(graph, i, known)) {
            replacements[i] = known[i];
            continue;
        }
        mf_call_visit_refs(&c->calls[i], redirect, replacements);
        replacements[i] = mf_value_result(kept, MF_WHOLE);
        c->calls[kept++] = c->calls[i];
    }
    c->call_count = kept;
    mf_value last = {.kind = MF_VALUE_REF, .ref = pending->last};
    redirect(&last, 0, replacements);
    pending->last = last.kind == MF_VALUE_REF ? last.ref : mf_case_last(c);
}
