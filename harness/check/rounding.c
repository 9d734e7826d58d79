#include "harness/check/rounding.h"

#include <math.h>

#include "core/case/storages.h"

enum { NUDGE_ULPS = 2, MOST_NUDGED_BYTES = 1 << 22 };
// With this salt, malloc fills new memory with 0x47, which is a large number in every dtype.
enum { SALT = 0xb8 };

typedef struct {
    bool is_for_all;
    int direction;
    double epsilon; // of the coarsest dtype in the case
    uint64_t count; // of the numbers so far, which decides the way that each one moves
} nudge;

// Sums and products of such numbers are exact, or nearly always, in every dtype.
static bool is_exact(double value) {
    return fabs(value) <= 64 && value * 8 == floor(value * 8);
}

static double nudged(nudge *n, double value, double epsilon) {
    int way = mf_hash_mix(0, n->count++) >> 63 ? n->direction : -n->direction;
    return n->is_for_all || !is_exact(value) ? value * (1 + way * NUDGE_ULPS * epsilon) : value;
}

static void nudge_input(mf_arena *arena, nudge *n, const unsigned char *storage, mf_input *input) {
    const mf_dtype_traits *traits = &mf_dtypes[input->dtype];
    int64_t numel = mf_input_numel(input);
    mf_scalar *contents = MF_NEW_ARRAY(arena, mf_scalar, numel);
    for (int64_t i = 0; i < numel; i++) {
        int64_t place = input->offset, rest = i;
        for (int d = input->rank - 1; d >= 0; rest /= input->sizes[d--])
            place += rest % input->sizes[d] * input->strides[d];
        contents[i] = mf_load(input->dtype, storage + place * traits->size);
        contents[i].real = nudged(n, contents[i].real, traits->epsilon);
        contents[i].imaginary = nudged(n, contents[i].imaginary, traits->epsilon);
    }
    input->contents = contents;
}

static void nudge_argument(nudge *n, mf_value *value) {
    if (value->kind == MF_VALUE_FLOAT && !is_exact(value->real))
        value->real = nudged(n, value->real, n->epsilon);
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        nudge_argument(n, &value->items[i]);
}

static const mf_case *nudged_case(mf_arena *arena, const mf_case *source, nudge n) {
    mf_case *c = mf_case_clone(arena, source);
    const int64_t *nbytes = mf_storage_sizes(arena, source);
    bool has_floats = false;
    for (int i = 0; i < c->input_count; i++) {
        const mf_dtype_traits *traits = &mf_dtypes[c->inputs[i].dtype];
        int owner = mf_storage_owner(source, i);
        if (traits->category < MF_FLOATING ||
            mf_max(nbytes[owner], mf_input_numel(&c->inputs[i])) > MOST_NUDGED_BYTES)
            continue;
        unsigned char *storage = mf_arena_zalloc(arena, (size_t)nbytes[owner]);
        mf_storage_fill(source, owner, storage, nbytes[owner]);
        nudge_input(arena, &n, storage, &c->inputs[i]);
        n.epsilon = fmax(n.epsilon, traits->epsilon);
        has_floats = true;
    }
    n.epsilon = has_floats ? n.epsilon : mf_dtypes[MF_F32].epsilon;
    for (mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        for (int a = 0; a < call->arg_count; a++)
            nudge_argument(&n, &call->args[a]);
    }
    return c;
}

static mf_dtype widest(mf_dtype dtype, bool integers) {
    mf_category category = mf_dtypes[dtype].category;
    if (integers)
        return category == MF_INTEGER ? MF_F64 : dtype;
    return category == MF_FLOATING ? MF_F64 : category == MF_COMPLEX ? MF_C128 : dtype;
}

static const mf_case *widened_case(mf_arena *arena, const mf_case *source, bool integers) {
    mf_case *c = mf_case_clone(arena, source);
    c->has_autocast = false;
    for (int k = 0; k < c->input_count; k++) {
        mf_input *input = &c->inputs[k];
        int64_t numel = input->contents ? mf_input_numel(input) : 0;
        mf_scalar *contents = numel > 0 ? MF_NEW_ARRAY(arena, mf_scalar, numel) : NULL;
        for (int64_t i = 0; i < numel; i++)
            contents[i] = mf_convert(input->dtype, input->contents[i]);
        input->contents = contents;
        input->dtype = widest(input->dtype, integers);
    }
    for (mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        for (mf_value *arg = call->args; arg < call->args + call->arg_count; arg++) {
            if (arg->kind == MF_VALUE_DTYPE && !integers)
                arg->dtype = widest(arg->dtype, false);
        }
    }
    return c;
}

bool mf_discount_rounding(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                          mf_error *error) {
    // A kernel that was written for the op is held to the real side's values as they are.
    if (!judge->pair.fake->can.rewrites_calls)
        return true;
    int count = 0;
    if (mf_verdict_has_kind(verdict, MF_KIND_VALUE))
        count = MF_VARIATION_COUNT;
    else if (mf_verdict_has_kind(verdict, MF_KIND_REJECTS_VALID) ||
             mf_verdict_has_kind(verdict, MF_KIND_CRASH))
        count = MF_VARY_MEMORY + 1;
    if (count == 0 || !verdict->fake || verdict->mismatches[0].side == MF_SIDE_REAL)
        return true;
    const mf_case *c = verdict->c, *cases[MF_VARIATION_COUNT] = {c, widened_case(arena, c, true),
                                                                 widened_case(arena, c, false)};
    for (int i = MF_NUDGE_INEXACT; i < count; i++)
        cases[i] = nudged_case(arena, c, (nudge){i >= MF_NUDGE_ALL, i % 2 ? -1 : 1});
    mf_answer *answers = MF_NEW_ARRAY(arena, mf_answer, MF_VARIATION_COUNT);
    mf_run_options options = judge->policy.run;
    options.values = options.keeps_answers = true;
    options.symbolic = options.may_grow = options.has_grown = false;
    options.salt = SALT;
    if (!judge->pair.real->run(judge->pair.real, cases, count, &options, answers, error))
        return false;
    *verdict =
        (mf_verdict){.c = c, .real = verdict->real, .fake = verdict->fake, .variations = answers};
    mf_compare(&judge->pair, arena, verdict);
    return true;
}
