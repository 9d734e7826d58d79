// Reads sizes and conditions in Python's syntax, and in SymPy's as PyTorch prints it.
// Intermediate values are fractions, so that `ceiling(s0/2)` has a meaning. The result must be an
// integer.
#include "core/base/characters.h"
#include "core/tensor/expr/expr.h"

enum { MAX_NESTING = 200, MAX_EXPONENT = 64 };

typedef struct parser {
    mf_shape_env *env;
    const char *at;
    int nesting;
    bool failed;
} parser;

typedef struct fraction {
    mf_size numerator, denominator;
} fraction;

static fraction whole(mf_size size) {
    return (fraction){size, mf_int(1)};
}

static fraction fail(parser *p) {
    p->failed = true;
    p->at = "";
    return whole(mf_invalid_size());
}

static mf_size negated(mf_size size) {
    return mf_size_sub(mf_int(0), size);
}

static mf_size round_down(fraction f) {
    return mf_size_same(f.denominator, mf_int(1)) ? f.numerator
                                                  : mf_size_div(f.numerator, f.denominator);
}

static mf_size round_up(fraction f) {
    if (mf_known(mf_gt(f.denominator, mf_int(0))))
        return mf_size_div(mf_size_add(f.numerator, mf_size_sub(f.denominator, mf_int(1))),
                           f.denominator);
    return negated(mf_size_div(negated(f.numerator), f.denominator));
}

static mf_size round_to_zero(fraction f) {
    mf_size if_positive = mf_size_max(round_down(f), mf_int(0));
    return mf_size_add(if_positive, mf_size_min(round_up(f), mf_int(0)));
}

// Returns the invalid size unless the fraction is certainly an integer.
static mf_size exactly(fraction f) {
    if (!mf_size_same(f.denominator, mf_int(1)) &&
        !mf_size_same(mf_size_mod(f.numerator, f.denominator), mf_int(0)))
        return mf_invalid_size();
    return round_down(f);
}

static mf_size magnitude(fraction f) {
    mf_size size = exactly(f);
    return mf_size_max(size, negated(size));
}

static fraction multiply(fraction a, fraction b) {
    mf_size numerator = mf_size_mul(a.numerator, b.numerator);
    return (fraction){numerator, mf_size_mul(a.denominator, b.denominator)};
}

static fraction divide(fraction a, fraction b) {
    return multiply(a, (fraction){b.denominator, b.numerator});
}

static fraction add(mf_operator operation, fraction a, fraction b) {
    mf_size left = mf_size_mul(a.numerator, b.denominator);
    mf_size sum = mf_size_apply(operation, left, mf_size_mul(b.numerator, a.denominator));
    return (fraction){sum, mf_size_mul(a.denominator, b.denominator)};
}

static fraction on_integers(mf_operator operation, fraction a, fraction b) {
    mf_size left = exactly(a);
    return whole(mf_size_apply(operation, left, exactly(b)));
}

static fraction floor_divide(fraction a, fraction b) {
    return on_integers(MF_FLOOR_DIV, a, b);
}

static fraction ceiling_divide(fraction a, fraction b) {
    return whole(round_up(divide(a, b)));
}

static fraction modulo(fraction a, fraction b) {
    return on_integers(MF_MOD, a, b);
}

static fraction minimum(fraction a, fraction b) {
    return on_integers(MF_MIN, a, b);
}

static fraction maximum(fraction a, fraction b) {
    return on_integers(MF_MAX, a, b);
}

static fraction power(fraction base, fraction exponent) {
    mf_size count = exactly(exponent);
    if (count.expr || count.value < 0 || count.value > MAX_EXPONENT)
        return whole(mf_invalid_size());
    fraction result = whole(mf_int(1));
    for (int64_t i = 0; i < count.value; i++)
        result = multiply(result, base);
    return result;
}

// A function takes one argument, or folds two or more.
static const struct function {
    const char *name;
    mf_size (*unary)(fraction);
    fraction (*fold)(fraction, fraction);
} functions[] = {
    {"min", .fold = minimum},
    {"Min", .fold = minimum},
    {"max", .fold = maximum},
    {"Max", .fold = maximum},
    {"Mod", .fold = modulo},
    {"PythonMod", .fold = modulo},
    {"FloorDiv", .fold = floor_divide},
    {"CleanDiv", .fold = floor_divide},
    {"CeilDiv", .fold = ceiling_divide},
    {"IntTrueDiv", .fold = divide},
    {"FloatTrueDiv", .fold = divide},
    {"PowByNatural", .fold = power},
    {"floor", round_down},
    {"FloorToInt", round_down},
    {"ceiling", round_up},
    {"CeilToInt", round_up},
    {"TruncToInt", round_to_zero},
    {"ToFloat", exactly},
    {"Identity", exactly},
    {"abs", magnitude},
    {"Abs", magnitude},
};

static bool accept(parser *p, const char *token) {
    while (*p->at == ' ')
        p->at++;
    if (!mf_starts_with(p->at, token))
        return false;
    p->at += strlen(token);
    return true;
}

static void expect(parser *p, const char *token) {
    if (!accept(p, token))
        fail(p);
}

static fraction parse_sum(parser *p);
static fraction parse_unary(parser *p);

// Reads "12", or "2.50" as a fraction. PyTorch computes with floats, so only a decimal that a float
// holds exactly has a value here.
static fraction parse_number(parser *p) {
    mf_size number = mf_int(0), fives = mf_int(1), twos = mf_int(1);
    for (bool decimal = false; mf_is_digit(*p->at) || *p->at == '.'; p->at++) {
        if (*p->at == '.') {
            if (decimal)
                return fail(p);
            decimal = true;
            continue;
        }
        number = mf_size_add(mf_size_mul(number, mf_int(10)), mf_int(*p->at - '0'));
        fives = mf_size_mul(fives, mf_int(decimal ? 5 : 1));
        twos = mf_size_mul(twos, mf_int(decimal ? 2 : 1));
    }
    fraction f = {exactly((fraction){number, fives}), twos};
    while (mf_known(mf_gt(f.denominator, mf_int(1))) &&
           mf_known(mf_eq(mf_size_mod(f.numerator, mf_int(2)), mf_int(0))))
        f = (fraction){mf_size_div(f.numerator, mf_int(2)), mf_size_div(f.denominator, mf_int(2))};
    return f;
}

static fraction parse_arguments(parser *p, const struct function *function) {
    fraction result = parse_sum(p);
    if (function->unary) {
        result = whole(function->unary(result));
    } else {
        expect(p, ",");
        do
            result = function->fold(result, parse_sum(p));
        while (accept(p, ","));
    }
    expect(p, ")");
    return result;
}

static fraction parse_name(parser *p) {
    const char *name = p->at;
    while (mf_is_name_part(*p->at))
        p->at++;
    size_t length = (size_t)(p->at - name);
    if (!accept(p, "(")) {
        int symbol = mf_find_symbol(p->env, name, length);
        return symbol < 0 ? fail(p) : whole(p->env->symbols[symbol].size);
    }
    for (int i = 0; i < MF_COUNT(functions); i++)
        if (strlen(functions[i].name) == length && mf_starts_with(name, functions[i].name))
            return parse_arguments(p, &functions[i]);
    return fail(p);
}

static fraction parse_power(parser *p) {
    fraction base;
    if (accept(p, "(")) {
        base = parse_sum(p);
        expect(p, ")");
    } else {
        base = mf_is_digit(*p->at) ? parse_number(p) : parse_name(p);
    }
    return accept(p, "**") ? power(base, parse_unary(p)) : base;
}

static fraction parse_unary(parser *p) {
    if (++p->nesting > MAX_NESTING)
        return fail(p);
    fraction result = accept(p, "-") ? multiply(whole(mf_int(-1)), parse_unary(p)) : parse_power(p);
    p->nesting--;
    return result;
}

static fraction parse_product(parser *p) {
    for (fraction result = parse_unary(p);;) {
        fraction (*operation)(fraction, fraction) = accept(p, "*")    ? multiply
                                                    : accept(p, "//") ? floor_divide
                                                    : accept(p, "/")  ? divide
                                                    : accept(p, "%")  ? modulo
                                                                      : NULL;
        if (!operation)
            return result;
        result = operation(result, parse_unary(p));
    }
}

static fraction parse_sum(parser *p) {
    for (fraction result = parse_product(p);;) {
        bool plus = accept(p, "+");
        if (!plus && !accept(p, "-"))
            return result;
        result = add(plus ? MF_ADD : MF_SUB, result, parse_product(p));
    }
}

static mf_size parse_size(parser *p) {
    mf_size size = exactly(parse_sum(p));
    if (mf_size_is_invalid(size))
        fail(p);
    return size;
}

// Arithmetic on too large a formula marks the run as data-dependent. Parsing must not, so this
// restores `undecided`.
static bool finish(parser *p, const char *undecided) {
    p->env->undecided = undecided;
    return accept(p, "") && !*p->at && !p->failed;
}

bool mf_size_parse(mf_shape_env *env, const char *formula, mf_size *size) {
    parser p = {.env = env, .at = formula};
    const char *undecided = env->undecided;
    *size = parse_size(&p);
    return finish(&p, undecided);
}

static const struct relation {
    const char *call, *sign;
    mf_condition (*make)(mf_size, mf_size);
} relations[] = {
    {"Eq(", "==", mf_eq}, {"Ne(", "!=", mf_ne}, {"Le(", "<=", mf_le},
    {"Ge(", ">=", mf_ge}, {"Lt(", "<", mf_lt},  {"Gt(", ">", mf_gt},
};

static const struct relation *accept_relation(parser *p, bool as_call) {
    for (int i = 0; i < MF_COUNT(relations); i++)
        if (accept(p, as_call ? relations[i].call : relations[i].sign))
            return &relations[i];
    return NULL;
}

bool mf_condition_parse(mf_shape_env *env, const char *formula, mf_condition *condition) {
    parser p = {.env = env, .at = formula};
    const char *undecided = env->undecided;
    const struct relation *call = accept_relation(&p, true), *relation = call;
    mf_size left = parse_size(&p);
    if (call)
        expect(&p, ",");
    else
        relation = accept_relation(&p, false);
    if (relation)
        *condition = relation->make(left, parse_size(&p));
    if (call)
        expect(&p, ")");
    return finish(&p, undecided) && relation;
}
