// Makes symbolic sizes, and lets the caller read and evaluate them.
#include "core/base/characters.h"
#include "infer/context.h"

_Static_assert((int)METAFUZZ_ASSERTION == MF_FACT_ASSERTION && (int)METAFUZZ_LE == MF_LE,
               "conditions are converted by a cast");

int metafuzz_is_symbolic(int64_t size) {
    return mf_is_placeholder(size) && size != METAFUZZ_NO_SIZE;
}

static bool is_identifier(const char *name) {
    const char *at = name;
    while (mf_is_name_part(*at))
        at++;
    return mf_is_name_start(*name) && !*at;
}

static bool may_declare(metafuzz_infer *infer, const char *name, int64_t low, int64_t high) {
    if (name && !is_identifier(name))
        return mf_infer_fail(infer, METAFUZZ_INVALID, "'%s' is not an identifier", name);
    if (name && mf_find_symbol(mf_infer_shapes(infer), name, strlen(name)) >= 0)
        return mf_infer_fail(infer, METAFUZZ_INVALID, "there is already a symbol '%s'", name);
    if (mf_is_placeholder(low) || mf_is_placeholder(high) || low >= high)
        return mf_infer_fail(infer, METAFUZZ_INVALID,
                             "a symbol's range needs plain integers, with low < high");
    return true;
}

static int64_t export_symbol(metafuzz_infer *infer, mf_size symbol) {
    if (mf_size_is_invalid(symbol))
        mf_infer_fail(infer, METAFUZZ_TOO_LARGE, "there are too many symbols");
    return mf_size_to_abi(symbol);
}

int64_t metafuzz_infer_backed(metafuzz_infer *infer, const char *name, int64_t hint, int64_t low,
                              int64_t high) {
    MF_INFER_ENTER(infer, METAFUZZ_NO_SIZE);
    if (!may_declare(infer, name, low, high))
        return METAFUZZ_NO_SIZE;
    if (hint < low || hint > high) {
        mf_infer_fail(infer, METAFUZZ_INVALID, "the hint %lld is outside the symbol's range",
                      (long long)hint);
        return METAFUZZ_NO_SIZE;
    }
    return export_symbol(infer,
                         mf_new_backed(mf_infer_shapes(infer), name, hint, (mf_range){low, high}));
}

int64_t metafuzz_infer_unbacked(metafuzz_infer *infer, const char *name, int64_t low,
                                int64_t high) {
    MF_INFER_ENTER(infer, METAFUZZ_NO_SIZE);
    if (!may_declare(infer, name, low, high))
        return METAFUZZ_NO_SIZE;
    return export_symbol(infer,
                         mf_new_unbacked(mf_infer_shapes(infer), name, mf_int(low), mf_int(high)));
}

int64_t metafuzz_infer_parse(metafuzz_infer *infer, const char *formula) {
    MF_INFER_ENTER(infer, METAFUZZ_NO_SIZE);
    mf_size size;
    if (formula && mf_size_parse(mf_infer_shapes(infer), formula, &size))
        return mf_size_to_abi(size);
    mf_infer_fail(infer, METAFUZZ_INVALID,
                  "'%s' is not an integer formula over this context's symbols",
                  formula ? formula : "");
    return METAFUZZ_NO_SIZE;
}

const char *metafuzz_infer_formula(metafuzz_infer *infer, int64_t size) {
    MF_INFER_ENTER(infer, NULL);
    mf_size own;
    return mf_infer_read_size(infer, size, &own) ? mf_size_string(&infer->arena, own) : NULL;
}

metafuzz_status metafuzz_infer_range(metafuzz_infer *infer, int64_t size, metafuzz_range *range) {
    MF_INFER_ENTER(infer, METAFUZZ_OUT_OF_MEMORY);
    mf_size own;
    if (mf_infer_read_size(infer, size, &own)) {
        mf_range known = mf_size_range(own);
        *range = (metafuzz_range){known.low, known.high};
    }
    return infer->status;
}

const metafuzz_symbol *metafuzz_infer_symbol(metafuzz_infer *infer, int32_t index) {
    MF_INFER_ENTER(infer, NULL);
    if (index < 0 || index >= mf_infer_shapes(infer)->symbol_count)
        return NULL;
    const mf_symbol *own = &infer->shapes->symbols[index];
    metafuzz_symbol symbol = {own->name,
                              mf_size_to_abi(own->size),
                              own->backed,
                              own->hint,
                              {own->range.low, own->range.high}};
    return mf_arena_copy(&infer->arena, &symbol, sizeof symbol);
}

const metafuzz_condition *metafuzz_infer_condition(metafuzz_infer *infer, int32_t index) {
    MF_INFER_ENTER(infer, NULL);
    if (index < 0 || index >= mf_infer_shapes(infer)->fact_count)
        return NULL;
    const mf_fact *fact = &infer->shapes->facts[index];
    metafuzz_condition condition = {
        (metafuzz_condition_kind)fact->kind, mf_condition_string(&infer->arena, fact->condition),
        mf_size_to_abi(fact->condition.left), (metafuzz_relation)fact->condition.relation,
        mf_size_to_abi(fact->condition.right)};
    return mf_arena_copy(&infer->arena, &condition, sizeof condition);
}

// Returns one binding for each symbol that exists so far.
static mf_binding *bindings_of(metafuzz_infer *infer) {
    while (infer->bindings.count < mf_infer_shapes(infer)->symbol_count)
        *MF_ARENA_PUSH(&infer->arena, &infer->bindings) = (mf_binding){0};
    return infer->bindings.items;
}

// The first symbol of the size that has no value, or NULL.
static const mf_symbol *unbound_in(const metafuzz_infer *infer, mf_size size) {
    for (int i = 0; i < infer->bindings.count; i++) {
        if (!infer->bindings.items[i].bound && mf_size_mentions(size, i))
            return &infer->shapes->symbols[i];
    }
    return NULL;
}

metafuzz_status metafuzz_infer_bind(metafuzz_infer *infer, int64_t symbol, int64_t value) {
    MF_INFER_ENTER(infer, METAFUZZ_OUT_OF_MEMORY);
    mf_size own;
    if (!mf_infer_read_size(infer, symbol, &own))
        return infer->status;
    if (mf_size_symbol(own) < 0)
        mf_infer_fail(infer, METAFUZZ_INVALID, "%s is not a symbol",
                      mf_size_string(&infer->arena, own));
    else
        bindings_of(infer)[mf_size_symbol(own)] = (mf_binding){value, true};
    return infer->status;
}

static bool check_bindings(metafuzz_infer *infer) {
    const mf_binding *bindings = bindings_of(infer);
    const mf_shape_env *shapes = infer->shapes;
    for (int i = 0; i < shapes->symbol_count; i++) {
        mf_range range = shapes->symbols[i].range;
        if (bindings[i].bound && (bindings[i].value < range.low || bindings[i].value > range.high))
            return mf_infer_fail(infer, METAFUZZ_INVALID, "%s = %lld is outside its range",
                                 shapes->symbols[i].name, (long long)bindings[i].value);
    }
    for (int i = 0; i < shapes->fact_count; i++) {
        mf_condition condition = shapes->facts[i].condition;
        bool holds;
        if (!mf_condition_evaluate(condition, bindings, &holds))
            holds = unbound_in(infer, condition.left) || unbound_in(infer, condition.right);
        if (!holds)
            return mf_infer_fail(infer, METAFUZZ_INVALID, "%s does not hold",
                                 mf_condition_string(&infer->arena, condition));
    }
    return true;
}

metafuzz_status metafuzz_infer_check(metafuzz_infer *infer) {
    MF_INFER_ENTER(infer, METAFUZZ_OUT_OF_MEMORY);
    check_bindings(infer);
    return infer->status;
}

metafuzz_status metafuzz_infer_evaluate(metafuzz_infer *infer, int64_t size, int64_t *value) {
    MF_INFER_ENTER(infer, METAFUZZ_OUT_OF_MEMORY);
    mf_size own;
    if (!mf_infer_read_size(infer, size, &own) || mf_size_evaluate(own, bindings_of(infer), value))
        return infer->status;
    const mf_symbol *unbound = unbound_in(infer, own);
    if (unbound)
        mf_infer_fail(infer, METAFUZZ_DATA_DEPENDENT, "%s has no value", unbound->name);
    else
        mf_infer_fail(infer, METAFUZZ_INVALID, "%s overflows or divides by zero",
                      mf_size_string(&infer->arena, own));
    return infer->status;
}
