// Picks new values for the symbols of a trace, and builds the inputs that they describe.
#include "harness/check/symbolic/redraw.h"

#include "harness/check/symbolic/contents.h"
#include "harness/check/symbolic/solve.h"

// A redrawn input may have SMALL_EXTENT elements, or about MAX_GROWTH times as many as the traced
// one.
enum { SMALL_EXTENT = 2048, MAX_GROWTH = 9 };
enum { TRIES_PER_CONDITION = 3, MAX_FAILED_TRIES = 4 };

typedef struct redraw_state {
    mf_arena *arena;
    const mf_trace *trace;
    mf_rng rng;
    const mf_binding *hints;
    mf_binding *values;
    bool *is_size;            // per symbol
    mf_condition *conditions; // the guards
    mf_input *candidate;
    mf_redraw_list list;
} redraw_state;

static uint64_t hash_case(const mf_case *c) {
    uint64_t hash = 0;
    for (int i = 0; i < c->call_count; i++)
        hash = mf_hash_string(hash, mf_call_op_name(&c->calls[i]));
    for (const mf_input *input = c->inputs; input < c->inputs + c->input_count; input++) {
        hash = mf_hash_mix(hash, input->dtype);
        for (int dim = 0; dim < input->rank; dim++)
            hash = mf_hash_mix(hash + (uint64_t)input->sizes[dim], (uint64_t)input->strides[dim]);
    }
    return hash;
}

static void set_value(redraw_state *d, int symbol, mf_size value) {
    mf_range range = d->trace->shapes->symbols[symbol].range;
    if (mf_size_is_int(value))
        d->values[symbol].value = mf_max(range.low, mf_min(value.value, range.high));
}

static void vary(redraw_state *d, int symbol) {
    static const int64_t thresholds[] = {8, 9, 12, 16, 17, 33, 65};
    mf_size hint = mf_int(d->hints[symbol].value);
    int kind = mf_rng_below(&d->rng, 20);
    if (kind < 9)
        set_value(d, symbol, mf_int(mf_rng_between(&d->rng, 2, 7)));
    else if (kind < 16)
        set_value(d, symbol, mf_size_add(hint, mf_int(kind < 12 ? -1 : kind < 15 ? 1 : 2)));
    else if (kind < 18)
        set_value(d, symbol, mf_size_mul(hint, mf_int(2)));
    else
        set_value(d, symbol, mf_int(MF_RNG_PICK(&d->rng, thresholds)));
}

static mf_size span_of(const mf_observed *input, int dim, const mf_binding *values) {
    int64_t size = 0, stride = 0;
    mf_size_evaluate(input->sizes[dim], values, &size);
    mf_size_evaluate(input->strides[dim], values, &stride);
    return mf_size_mul(mf_int(size), mf_int(stride));
}

// Updates a stride that has its own symbol. It keeps its distance from the largest size times
// stride of the dims inside it.
static void adjust_free_stride(redraw_state *d, const mf_observed *input, int symbol) {
    int64_t stride = d->hints[symbol].value, widest = 1;
    for (int dim = 0; dim < input->rank; dim++) {
        mf_size span = span_of(input, dim, d->hints);
        if (mf_size_is_int(span) && span.value > widest && span.value <= stride &&
            !mf_size_mentions(input->strides[dim], symbol)) {
            widest = span.value;
            set_value(d, symbol,
                      mf_size_add(span_of(input, dim, d->values), mf_int(stride - widest)));
        }
    }
}

// Keeps each layout as it was for the new sizes: dense if it was dense, and in the same order.
static void adjust_free_strides(redraw_state *d) {
    for (int i = 0; i < d->trace->c->input_count; i++) {
        const mf_observed *input = &d->trace->inputs[i];
        for (int round = 1; round < input->rank; round++) {
            for (int dim = 0; dim < input->rank; dim++) {
                int symbol = mf_size_symbol(input->strides[dim]);
                if (symbol >= 0 && !d->is_size[symbol])
                    adjust_free_stride(d, input, symbol);
            }
        }
    }
}

static void vary_some(redraw_state *d, bool sizes, int percent) {
    for (int symbol = 0; symbol < d->trace->shapes->symbol_count; symbol++)
        if (d->hints[symbol].bound && d->is_size[symbol] == sizes &&
            mf_rng_percent(&d->rng, percent))
            vary(d, symbol);
}

static void start_from_hints(redraw_state *d) {
    memcpy(d->values, d->hints, (size_t)d->trace->shapes->symbol_count * sizeof *d->values);
}

static bool is_small_enough(const mf_input *input, const mf_input *traced) {
    int64_t numel = mf_input_numel(input), extent = mf_input_extent(input);
    int64_t small = (int64_t)SMALL_EXTENT * mf_dtypes[input->dtype].size;
    return numel >= 0 && extent >= 0 &&
           (numel <= SMALL_EXTENT || numel / MAX_GROWTH <= mf_input_numel(traced)) &&
           (extent <= small || extent / MAX_GROWTH <= mf_input_extent(traced));
}

static bool evaluate_field(const redraw_state *d, mf_size formula, int64_t *value) {
    return mf_size_evaluate(formula, d->values, value) && *value >= 0;
}

static bool build_candidate(redraw_state *d) {
    for (int i = 0; i < d->trace->c->input_count; i++) {
        const mf_observed *pattern = &d->trace->inputs[i];
        mf_input *input = &d->candidate[i];
        for (int dim = 0; dim < input->rank; dim++)
            if (!evaluate_field(d, pattern->sizes[dim], &input->sizes[dim]) ||
                !evaluate_field(d, pattern->strides[dim], &input->strides[dim]))
                return false;
        if (!evaluate_field(d, pattern->offset, &input->offset) ||
            !is_small_enough(input, &d->trace->c->inputs[i]))
            return false;
    }
    return true;
}

static bool same_metadata(const mf_input *a, const mf_input *b, int count) {
    for (int i = 0; i < count; i++) {
        size_t bytes = (size_t)a[i].rank * sizeof(int64_t);
        if (a[i].offset != b[i].offset || memcmp(a[i].sizes, b[i].sizes, bytes) != 0 ||
            memcmp(a[i].strides, b[i].strides, bytes) != 0)
            return false;
    }
    return true;
}

// Adds the inputs that the values describe, unless they are too large or not new.
static bool add_candidate(redraw_state *d, int pin) {
    const mf_case *c = d->trace->c;
    if (!build_candidate(d) || same_metadata(d->candidate, c->inputs, c->input_count))
        return false;
    for (int i = 0; i < d->list.count; i++)
        if (same_metadata(d->candidate, d->list.items[i].inputs, c->input_count))
            return false;
    mf_input *inputs =
        mf_arena_copy(d->arena, d->candidate, (size_t)c->input_count * sizeof *inputs);
    mf_refit_contents(d->arena, c, inputs);
    d->list.items = mf_arena_grow(d->arena, d->list.items, d->list.count, &d->list.capacity,
                                  sizeof *d->list.items);
    d->list.items[d->list.count++] = (mf_redraw){inputs, pin};
    return true;
}

static bool changes_a_size(const redraw_state *d) {
    for (int symbol = 0; symbol < d->trace->shapes->symbol_count; symbol++)
        if (d->is_size[symbol] && d->values[symbol].value != d->hints[symbol].value)
            return true;
    return false;
}

static void draw_passing(redraw_state *d, int wanted) {
    bool only_layout_changed = false; // one such input is enough
    for (int failed_tries = 0;
         d->list.count < wanted && failed_tries < MAX_FAILED_TRIES + wanted / 4;) {
        start_from_hints(d);
        vary_some(d, true, 65);
        adjust_free_strides(d);
        vary_some(d, false, 20);
        bool kept =
            mf_solve(d->trace->shapes, d->conditions, d->trace->guard_count, &d->rng, d->values) &&
            (changes_a_size(d) || !only_layout_changed) && add_candidate(d, -1);
        only_layout_changed |= kept && !changes_a_size(d);
        failed_tries = kept ? 0 : failed_tries + 1;
    }
}

static bool is_traced_size(const redraw_state *d, mf_size size) {
    for (int symbol = 0; symbol < d->trace->shapes->symbol_count; symbol++)
        if (d->is_size[symbol] && mf_size_same(size, mf_int(d->hints[symbol].value)))
            return true;
    return false;
}

// Draws other values for a pinned size. They are multiples of it, so that divisibility checks still
// pass. A value that equals another traced size is skipped, because the two would share a symbol in
// a new trace.
static void draw_unpinned(redraw_state *d, int guard, int symbol) {
    static const int primes[] = {2, 3, 5, 7};
    for (int i = 0, added = 0; i < MF_COUNT(primes) && added < MF_REDRAWS_PER_PIN; i++) {
        mf_size multiple = mf_size_mul(mf_int(d->hints[symbol].value), mf_int(primes[i]));
        if (is_traced_size(d, multiple))
            continue;
        start_from_hints(d);
        set_value(d, symbol, multiple);
        adjust_free_strides(d);
        added += add_candidate(d, guard);
    }
}

// Draws inputs that fail one guard and pass the earlier ones, so that the kernel reaches that
// condition and takes the other branch.
static void draw_failing(redraw_state *d, int guard) {
    mf_condition condition = d->conditions[guard];
    d->conditions[guard] = mf_condition_negate(condition);
    for (int tries = 0; tries < TRIES_PER_CONDITION; tries++) {
        start_from_hints(d);
        vary_some(d, true, 30 * tries);
        adjust_free_strides(d);
        if (mf_solve(d->trace->shapes, d->conditions, guard + 1, &d->rng, d->values) &&
            add_candidate(d, -1))
            break;
    }
    d->conditions[guard] = condition;
}

static int64_t sum_of_sizes(const mf_redraw *redraw, int input_count) {
    int64_t total = 0;
    for (const mf_input *input = redraw->inputs; input < redraw->inputs + input_count; input++)
        for (int dim = 0; dim < input->rank; dim++)
            total += mf_min(input->sizes[dim], INT32_MAX);
    return total;
}

static void sort_smallest_first(mf_redraw_list *list, int input_count) {
    for (int i = 1; i < list->count; i++) {
        mf_redraw moved = list->items[i];
        int at = i;
        for (; at > 0 &&
               sum_of_sizes(&list->items[at - 1], input_count) > sum_of_sizes(&moved, input_count);
             at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = moved;
    }
}

mf_redraw_list mf_redraw_inputs(mf_arena *arena, const mf_trace *trace, int passing, int failing) {
    const mf_case *c = trace->c;
    redraw_state d = {
        .arena = arena,
        .trace = trace,
        .rng = mf_rng_seeded(hash_case(c), 0),
        .hints = mf_trace_hints(arena, trace),
        .values = mf_trace_hints(arena, trace),
        .is_size = MF_NEW_ARRAY(arena, bool, trace->shapes->symbol_count),
        .conditions = MF_NEW_ARRAY(arena, mf_condition, trace->guard_count),
        .candidate = mf_arena_copy(arena, c->inputs, (size_t)c->input_count * sizeof *c->inputs),
    };
    for (int symbol = 0; symbol < trace->shapes->symbol_count; symbol++)
        d.is_size[symbol] = mf_trace_find_size(trace, symbol).input >= 0;
    for (int i = 0; i < trace->guard_count; i++)
        d.conditions[i] = trace->guards[i].condition;

    draw_passing(&d, passing);
    sort_smallest_first(&d.list, c->input_count);
    for (int i = 0; i < trace->guard_count; i++) {
        if (mf_rng_below(&d.rng, trace->guard_count - i) >= failing)
            continue;
        failing--;
        int pinned = mf_guard_pinned_size(trace, &trace->guards[i]);
        if (pinned >= 0)
            draw_unpinned(&d, i, pinned);
        else
            draw_failing(&d, i);
    }
    return d.list;
}
