// Chooses the call to mutate, and the passes to apply to it.
#include "harness/generate/schema/site.h"

enum { MAX_TRIES = 24 };

typedef enum pass_set { GENTLE_PASSES, CALL_PASSES, ALL_PASSES } pass_set;

static int weight_of(const mf_pass *pass, pass_set allowed) {
    return allowed != GENTLE_PASSES || pass->is_gentle ? pass->weight : 0;
}

static int total_weight(const mf_pass *passes, pass_set allowed) {
    int total = 0;
    for (; passes && passes->name; passes++)
        total += weight_of(passes, allowed);
    return total;
}

// Draws passes by weight until one applies. Returns the list that it came from, or NULL.
static const mf_pass *apply_one(mf_site *site, pass_set allowed) {
    bool has_words = site->parameters && site->c->calls[site->call].op->usage.word_count > 0;
    const mf_pass *lists[] = {
        site->tensor_count ? mf_tensor_passes : NULL, site->arg_count ? mf_argument_passes : NULL,
        allowed == ALL_PASSES ? mf_program_passes : NULL, has_words ? mf_dictionary_passes : NULL};
    int weights[MF_COUNT(lists)], total = 0;
    for (int i = 0; i < MF_COUNT(lists); i++)
        total += weights[i] = total_weight(lists[i], allowed);
    for (int tries = 0; total > 0 && tries < MAX_TRIES; tries++) {
        int drawn = mf_rng_below(site->rng, total), list = 0;
        while (drawn >= weights[list])
            drawn -= weights[list++];
        const mf_pass *pass = lists[list];
        while (drawn >= weight_of(pass, allowed))
            drawn -= weight_of(pass++, allowed);
        if (pass->apply(site))
            return lists[list];
    }
    return NULL;
}

void mf_break_call(const mf_maker *maker, mf_case *c, const mf_answer *known, int call) {
    mf_site site;
    mf_site_open(&site, maker, c, known, call);
    apply_one(&site, CALL_PASSES);
}

// Draws a small size in place of a large one. It is even if that was even, since kernels may need
// sizes to be multiples of a small power of two.
static int64_t scaled_size(mf_rng *rng, int64_t size) {
    int64_t divisor = size & -size;
    return divisor == 1 ? 3 + 2 * mf_rng_below(rng, 3) : mf_min(divisor, 2 << mf_rng_below(rng, 4));
}

// The largest size of a tensor that is too large to mutate freely, or 0.
static int64_t excessive_size(const mf_site *site) {
    int64_t largest = 0;
    for (int i = 0; i < site->tensor_count; i++) {
        mf_shape shape = mf_shape_of(mf_site_input(site, i));
        for (int dim = 0; mf_shape_volume(&shape) > MF_MAX_GROWN_ELEMENTS && dim < shape.rank;
             dim++)
            largest = mf_max(largest, shape.sizes[dim]);
    }
    return largest;
}

// Shrinks the tensors of a large call, such as one from a real model. The same bugs show at a
// fraction of the size, and of the cost.
static bool scale_down(const mf_maker *maker, mf_case *c, int call) {
    mf_site site;
    mf_site_open(&site, maker, c, NULL, call);
    int steps = 0;
    for (int64_t size; steps < MF_MAX_RANK && (size = excessive_size(&site)) > 0; steps++)
        mf_site_replace_size(&site, size, scaled_size(maker->rng, size));
    return steps > 0;
}

// The call that the real side refused with a message, or -1.
static int refused_call(const mf_answer *known) {
    if (!known || known->step_count == 0)
        return -1;
    const mf_step *last = &known->steps[known->step_count - 1];
    bool refused = last->status == MF_INVALID || last->status == MF_INVALID_CONTENTS;
    return refused && last->message ? known->step_count - 1 : -1;
}

static int draw_call(mf_rng *rng, const mf_case *c) {
    bool anywhere = c->call_count > MF_MAX_GENERATED_CALLS || mf_rng_percent(rng, 30);
    return anywhere ? mf_rng_below(rng, c->call_count) : c->call_count - 1;
}

static void apply_passes(const mf_maker *maker, mf_case *c, const mf_answer *known, int call) {
    static const int8_t pass_counts[] = {1, 1, 1, 1, 1, 2, 2, 2, 3, 4};
    for (int left = (int)MF_RNG_PICK(maker->rng, pass_counts); left > 0; left--) {
        mf_site site;
        mf_site_open(&site, maker, c, known, call);
        if (apply_one(&site, c->call_count > 1 ? ALL_PASSES : CALL_PASSES) == mf_program_passes) {
            known = NULL; // the calls may have moved
            call = (int)mf_min(call, c->call_count - 1);
        }
    }
}

static bool repair(const mf_maker *maker, mf_case *c, const mf_answer *known, int call) {
    mf_site site;
    mf_site_open(&site, maker, c, known, call);
    return mf_rng_percent(maker->rng, 85) && mf_repair(&site, known->steps[call].message);
}

void mf_mutate(const mf_maker *maker, mf_case *c, const mf_answer *known) {
    if (c->call_count == 0)
        return;
    mf_begin_edits(c);
    int refused = refused_call(known);
    int call = refused >= 0 ? refused : draw_call(maker->rng, c);
    bool is_done = refused >= 0 ? repair(maker, c, known, call)
                                : c->call_count == 1 && scale_down(maker, c, call);
    if (!is_done)
        apply_passes(maker, c, known, call);
    mf_finish_edits(c);
}

// Returns false if the case has no call.
static bool begin_editing_last_call(mf_site *site, const mf_maker *maker, mf_case *c) {
    if (c->call_count == 0)
        return false;
    mf_begin_edits(c);
    mf_site_open(site, maker, c, NULL, c->call_count - 1);
    return true;
}

void mf_mutate_gently(const mf_maker *maker, mf_case *c) {
    mf_site site;
    if (!begin_editing_last_call(&site, maker, c))
        return;
    if (!scale_down(maker, c, site.call))
        apply_one(&site, GENTLE_PASSES);
    mf_finish_edits(c);
}

// Most steps keep the size a multiple of the power of two that divides it, or of half of that.
static bool step_size(mf_site *site) {
    int tensor = mf_site_draw_tensor(site);
    mf_shape shape = mf_shape_of(mf_site_input(site, tensor));
    if (shape.rank == 0)
        return false;
    int dim = mf_rng_below(site->rng, shape.rank);
    int64_t size = mf_min(shape.sizes[dim], INT32_MAX), block = size & -size;
    int64_t choices[] = {2 * size,         size + block, size + block / 2, size - block / 2,
                         size - block / 4, size + 1,     size - 1};
    int64_t other = mf_max(1, MF_RNG_PICK(site->rng, choices));
    return mf_rng_percent(site->rng, 50) ? mf_site_resize_aligned(site, tensor, dim, other)
                                         : mf_site_replace_size(site, size, other);
}

void mf_mutate_nearby(const mf_maker *maker, mf_case *c) {
    mf_site site;
    if (!begin_editing_last_call(&site, maker, c))
        return;
    if (site.tensor_count == 0 || mf_rng_percent(maker->rng, 75) || !step_size(&site))
        apply_one(&site, mf_rng_percent(maker->rng, 50) ? GENTLE_PASSES : CALL_PASSES);
    mf_finish_edits(c);
}

void mf_make_empty_or_zero_dim(const mf_maker *maker, mf_case *c) {
    mf_site site;
    if (!begin_editing_last_call(&site, maker, c))
        return;
    if (site.tensor_count > 0 && mf_rng_percent(maker->rng, 20)) {
        int tensor = mf_site_draw_tensor(&site);
        mf_site_replace_rank(&site, mf_site_input(&site, tensor)->rank, 0);
    } else {
        mf_site_replace_size(&site, mf_site_draw_size(&site), 0);
    }
    mf_finish_edits(c);
}

void mf_mutate_batch_dim(const mf_maker *maker, mf_case *c) {
    mf_site site;
    if (!begin_editing_last_call(&site, maker, c))
        return;
    int rank = site.tensor_count > 0 ? mf_site_input(&site, 0)->rank : 0;
    bool adds = mf_rng_percent(maker->rng, 25);
    int64_t size = mf_rng_between(maker->rng, 1, 3);
    for (int i = 0; rank > 0 && rank < MF_MAX_RANK && i < c->input_count; i++) {
        mf_shape shape = mf_shape_of(&c->inputs[i]);
        if (shape.rank != rank)
            continue;
        shape = adds ? mf_shape_insert(shape, 0, size) : mf_shape_without(shape, 0);
        mf_edit_shape(maker, &c->inputs[i], &shape);
    }
    mf_finish_edits(c);
}
