// Binds the fake side's symbols to the real side's sizes, and checks the ranges, bounds and
// assertions that the fake side recorded for them.
#include "harness/check/compare/comparison.h"

void mf_start_bindings(mf_comparison *cmp) {
    const mf_shape_env *shapes = cmp->fake ? cmp->fake->shapes : NULL;
    if (!shapes || shapes->symbol_count == 0)
        return;
    cmp->bindings = MF_NEW_ARRAY(cmp->arena, mf_binding, shapes->symbol_count);
    const mf_binding *given = cmp->verdict->backed;
    for (int i = 0; i < shapes->symbol_count; i++)
        cmp->bindings[i] = (mf_binding){given ? given[i].value : shapes->symbols[i].hint,
                                        shapes->symbols[i].backed};
}

bool mf_concrete_size(const mf_comparison *cmp, mf_size size, int64_t *value) {
    return mf_size_evaluate(size, cmp->bindings, value);
}

static bool may_be_equal(const mf_comparison *cmp, mf_size a, mf_size b) {
    int64_t left, right;
    return !mf_concrete_size(cmp, a, &left) || !mf_concrete_size(cmp, b, &right) || left == right;
}

bool mf_may_have_same_metadata(const mf_comparison *cmp, const mf_observed *a,
                               const mf_observed *b) {
    bool same = a->dtype == b->dtype && a->rank == b->rank && a->storage == b->storage &&
                mf_device_same(a->device, b->device) && may_be_equal(cmp, a->offset, b->offset);
    for (int d = 0; same && d < a->rank; d++)
        same = may_be_equal(cmp, a->sizes[d], b->sizes[d]) &&
               may_be_equal(cmp, a->strides[d], b->strides[d]);
    return same;
}

bool mf_has_unbacked_symbols(const mf_comparison *cmp) {
    for (int i = 0; cmp->bindings && i < cmp->fake->shapes->symbol_count; i++) {
        const mf_symbol *symbol = &cmp->fake->shapes->symbols[i];
        if (!symbol->backed && symbol->call <= cmp->call)
            return true;
    }
    return false;
}

static const char *range_end(mf_arena *arena, int64_t end) {
    return end == INT64_MIN   ? "-inf"
           : end == INT64_MAX ? "inf"
                              : mf_size_string(arena, mf_int(end));
}

static void bind(mf_comparison *cmp, int output, mf_size predicted, int64_t real) {
    int index = predicted.expr ? mf_size_symbol(predicted) : -1;
    if (index < 0 || cmp->fake->shapes->symbols[index].backed)
        return;
    const mf_symbol *symbol = &cmp->fake->shapes->symbols[index];
    mf_binding *binding = &cmp->bindings[index];
    mf_place place = mf_at_output(output, MF_SIDE_EITHER);
    if (symbol->call == cmp->call && mf_states_its_size(&cmp->c->calls[cmp->call]))
        mf_report(cmp, MF_KIND_SHAPE, place,
                  "size %s on %s, though an argument says that it is %lld", symbol->name,
                  mf_side_label(cmp, MF_SIDE_FAKE), (long long)real);
    else if (binding->bound && binding->value != real)
        mf_report(cmp, MF_KIND_BOUND, place, "%s stands for %lld, and here for %lld", symbol->name,
                  (long long)binding->value, (long long)real);
    else if (real < symbol->range.low || real > symbol->range.high)
        mf_report(cmp, MF_KIND_BOUND, place, "%s is %lld, outside its stated range [%s, %s]",
                  symbol->name, (long long)real, range_end(cmp->arena, symbol->range.low),
                  range_end(cmp->arena, symbol->range.high));
    *binding = (mf_binding){real, true};
}

static void bind_output(mf_comparison *cmp, int output, const mf_observed *fake,
                        const mf_observed *real) {
    if (fake->kind != real->kind || fake->rank != real->rank)
        return;
    if (real->kind == MF_OBSERVED_SCALAR && fake->scalar.kind == MF_VALUE_INT &&
        real->scalar.kind == MF_VALUE_INT)
        bind(cmp, output, fake->scalar.integer, real->scalar.integer.value);
    for (int d = 0; d < real->rank; d++)
        bind(cmp, output, fake->sizes[d], real->sizes[d].value);
    if (mf_is_sparse(fake) && mf_is_sparse(real))
        bind(cmp, output, fake->stored, real->stored.value);
}

static void check_facts(mf_comparison *cmp) {
    const mf_shape_env *shapes = cmp->fake->shapes;
    for (int i = 0; i < shapes->fact_count && cmp->verdict->mismatch_count == 0; i++) {
        const mf_fact *fact = &shapes->facts[i];
        bool holds = true;
        if (fact->kind == MF_FACT_GUARD || fact->call != cmp->call ||
            !mf_condition_evaluate(fact->condition, cmp->bindings, &holds) || holds)
            continue;
        mf_text condition = {0};
        mf_condition_print(&condition, fact->condition);
        bool has_output = mf_step_of(cmp, MF_SIDE_REAL)->output_count > 0;
        mf_report(cmp, MF_KIND_BOUND, mf_at_output(has_output ? 0 : MF_NONE, MF_SIDE_EITHER),
                  "the real sizes break the stated %s %s",
                  fact->kind == MF_FACT_BOUND ? "bound" : "assertion", mf_text_string(&condition));
        mf_text_free(&condition);
    }
}

bool mf_assertions_pass(const mf_comparison *cmp) {
    const mf_shape_env *shapes = cmp->fake->shapes;
    for (int i = 0; i < shapes->symbol_count; i++) {
        const mf_symbol *symbol = &shapes->symbols[i];
        // Only a side that refuses exactly records every assertion on its unbacked symbols.
        bool is_trusted = symbol->backed || cmp->pair->fake->can.refuses_exactly;
        if (symbol->call < cmp->call && !(is_trusted && cmp->bindings[i].bound))
            return false;
    }
    for (int i = 0; i < shapes->fact_count; i++) {
        const mf_fact *fact = &shapes->facts[i];
        bool holds;
        if (fact->kind == MF_FACT_ASSERTION && fact->call == cmp->call &&
            !(mf_condition_evaluate(fact->condition, cmp->bindings, &holds) && holds))
            return false;
    }
    return true;
}

void mf_bind_symbols(mf_comparison *cmp) {
    const mf_step *fake = mf_step_of(cmp, MF_SIDE_FAKE), *real = mf_step_of(cmp, MF_SIDE_REAL);
    if (!cmp->bindings || fake->output_count != real->output_count)
        return;
    for (int i = 0; i < real->output_count; i++)
        bind_output(cmp, i, &fake->outputs[i], &real->outputs[i]);
    check_facts(cmp);
}
