// Mutations of how the calls of a case use each other's results.
#include "harness/generate/schema/site.h"

static bool drop_call(mf_site *site) {
    int call = mf_rng_below(site->rng, site->c->call_count);
    if (site->c->call_count < 2 || mf_case_uses_result(site->c, call))
        return false;
    mf_case_remove_call(site->c, call);
    return true;
}

typedef struct detaching {
    mf_site *site;
    int detached, left;
} detaching;

static void detach_result(mf_value *value, int argument, void *context) {
    (void)argument;
    detaching *state = context;
    mf_site *site = state->site;
    mf_input tensor;
    if (value->ref.is_input)
        return;
    if (!mf_describe_ref(site->maker, site->c, site->known, value->ref, site->call, &tensor)) {
        state->left++;
        return;
    }
    tensor.shares = MF_OWN_STORAGE;
    *value = mf_value_input(mf_case_add_input(site->maker->arena, site->c, &tensor));
    state->detached++;
}

// Replaces the results that the call takes by inputs like them, which other passes can change.
static detaching detach(mf_site *site) {
    detaching state = {.site = site};
    mf_call_visit_refs(&site->c->calls[site->call], detach_result, &state);
    return state;
}

static bool detach_results(mf_site *site) {
    return detach(site).detached > 0;
}

// Keeps only this call of a longer program, such as a model's graph.
static bool isolate_call(mf_site *site) {
    mf_case *c = site->c;
    if (c->call_count < 2)
        return false;
    detaching state = detach(site);
    if (state.left > 0)
        return state.detached > 0;
    c->calls[0] = c->calls[site->call];
    c->call_count = 1;
    return true;
}

// Passes an earlier result in place of an input.
static bool chain_result(mf_site *site) {
    if (!site->known || site->call == 0 || site->tensor_count == 0 || !site->parameters ||
        site->c->calls[site->call].op->tags & MF_TAG_NEEDS_CONTIGUOUS)
        return false;
    int call = mf_rng_below(site->rng, site->call);
    if (call >= site->known->step_count || site->known->steps[call].output_count == 0)
        return false;
    const mf_step *step = &site->known->steps[call];
    const mf_observed *output = &step->outputs[mf_rng_below(site->rng, step->output_count)];
    if (!mf_can_be_input(site->maker, output))
        return false;
    site->tensors[mf_site_draw_tensor(site)].value->ref =
        (mf_ref){false, call, output->item, output->subitem};
    return true;
}

const mf_pass mf_program_passes[] = {
    {"drop a call", 6, drop_call},
    {"detach results", 6, detach_results},
    {"isolate a call", 6, isolate_call},
    {"chain a result", 4, chain_result},
    {0},
};
