// A site is the call that a mutation or a repair works on, with a list of its input tensors. This
// file also has the changes that mutations and repairs share.
#pragma once

#include "harness/generate/schema/guess.h"

// Further tensors of a call are left alone.
enum { MF_MAX_SITE_TENSORS = 32 };

// One use of an input by the call.
typedef struct mf_site_tensor {
    int input;
    int argument;
    mf_value *value; // where the call names it
} mf_site_tensor;

typedef struct mf_site {
    const mf_maker *maker;
    mf_rng *rng;
    mf_case *c;
    const mf_answer *known; // may be NULL, and may end before the call
    int call;
    const mf_parameter *parameters;
    mf_value *args;
    int arg_count; // 0 if the call does not bind to a schema; only its inputs may change then
    mf_site_tensor tensors[MF_MAX_SITE_TENSORS];
    int tensor_count;
} mf_site;

// A pass is one kind of mutation. `apply` returns false if it found nothing to change.
typedef struct mf_pass {
    const char *name;
    int weight;
    bool (*apply)(mf_site *site);
    bool is_gentle; // whether a valid call mostly stays valid
} mf_pass;

// Each list ends with a pass that has no name.
extern const mf_pass mf_tensor_passes[], mf_argument_passes[], mf_program_passes[],
    mf_dictionary_passes[];

void mf_site_open(mf_site *site, const mf_maker *maker, mf_case *c, const mf_answer *known,
                  int call);
// Applies one pass that changes the call, and no other call.
void mf_break_call(const mf_maker *maker, mf_case *c, const mf_answer *known, int call);
// Changes a refused call as its error message suggests. Returns false if it found no change to
// make.
bool mf_repair(mf_site *site, const char *message);

static inline mf_input *mf_site_input(const mf_site *site, int tensor) {
    return &site->c->inputs[site->tensors[tensor].input];
}

// The index of a random tensor. The site must have one.
static inline int mf_site_draw_tensor(const mf_site *site) {
    return mf_rng_below(site->rng, site->tensor_count);
}

bool mf_site_is_written(const mf_site *site, int tensor);
// A random argument that `suits` accepts, or -1.
int mf_site_draw_argument(const mf_site *site,
                          bool (*suits)(const mf_parameter *parameter, const mf_value *value));
// The argument, or a random item if it is a list, with its default written out. NULL for an empty
// list, or if `argument` is -1.
mf_value *mf_site_draw_item(mf_site *site, int argument);
// A size of a random tensor, or a small one if that has no dims.
int64_t mf_site_draw_size(const mf_site *site);

// Guesses an argument anew, to fit the others.
bool mf_site_reguess(mf_site *site, int argument);
// Gives the dtype `to` to every tensor of dtype `from`.
bool mf_site_replace_dtype(mf_site *site, mf_dtype from, mf_dtype to);
// Replaces the size `from` by `to` in every tensor. Integer arguments and indices that seem to
// depend on that size mostly change with it.
bool mf_site_replace_size(mf_site *site, int64_t from, int64_t to);
// Adds or removes the same dims in every tensor of rank `from`.
bool mf_site_replace_rank(mf_site *site, int from, int to);
// Changes one dim, and the dims of other tensors that broadcasting aligns with it. Unlike
// mf_site_replace_size, this separates sizes that are equal only by chance.
bool mf_site_resize_aligned(mf_site *site, int tensor, int dim, int64_t size);
// These two change a single tensor.
bool mf_site_set_size(mf_site *site, int tensor, int dim, int64_t size);
bool mf_site_set_rank(mf_site *site, int tensor, int rank);
