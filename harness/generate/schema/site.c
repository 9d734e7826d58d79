// The changes to a call that mutations and repairs share.
#include "harness/generate/schema/site.h"

static void add_tensor(mf_value *value, int argument, void *context) {
    mf_site *site = context;
    if (value->ref.is_input && site->tensor_count < MF_MAX_SITE_TENSORS)
        site->tensors[site->tensor_count++] = (mf_site_tensor){value->ref.index, argument, value};
}

void mf_site_open(mf_site *site, const mf_maker *maker, mf_case *c, const mf_answer *known,
                  int call) {
    const mf_call *opened = &c->calls[call];
    site->maker = maker;
    site->rng = maker->rng;
    site->c = c;
    site->known = known;
    site->call = call;
    site->parameters = opened->misfit ? NULL : opened->op->schema.arguments;
    site->args = opened->args;
    site->arg_count = opened->misfit ? 0 : opened->arg_count;
    site->tensor_count = 0;
    mf_call_visit_refs(opened, add_tensor, site);
}

bool mf_site_is_written(const mf_site *site, int tensor) {
    return site->parameters && site->parameters[site->tensors[tensor].argument].is_written;
}

int mf_site_draw_argument(const mf_site *site,
                          bool (*suits)(const mf_parameter *parameter, const mf_value *value)) {
    int suitable[MF_MAX_ARGUMENTS], count = 0;
    for (int i = 0; i < site->arg_count; i++) {
        if (suits(&site->parameters[i], &site->args[i]))
            suitable[count++] = i;
    }
    return count ? suitable[mf_rng_below(site->rng, count)] : -1;
}

mf_value *mf_site_draw_item(mf_site *site, int argument) {
    if (argument < 0)
        return NULL;
    mf_value *value = &site->args[argument];
    if (value->kind == MF_VALUE_OMITTED)
        *value = mf_value_clone(site->maker->arena, &site->parameters[argument].default_value);
    if (value->kind != MF_VALUE_LIST)
        return value;
    return value->count ? &value->items[mf_rng_below(site->rng, value->count)] : NULL;
}

int64_t mf_site_draw_size(const mf_site *site) {
    if (site->tensor_count > 0) {
        const mf_input *input = mf_site_input(site, mf_site_draw_tensor(site));
        if (input->rank > 0)
            return input->sizes[mf_rng_below(site->rng, input->rank)];
    }
    return mf_draw_size(site->rng);
}

bool mf_site_reguess(mf_site *site, int argument) {
    mf_guesser guesser;
    mf_guesser_start(&guesser, site->maker, site->c, site->known, site->call);
    mf_value value = mf_guess_value(&guesser, &site->parameters[argument]);
    if (mf_value_equal(&value, &site->args[argument]))
        return false;
    site->args[argument] = value;
    return true;
}

bool mf_site_replace_dtype(mf_site *site, mf_dtype from, mf_dtype to) {
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        if (mf_site_input(site, i)->dtype == from)
            changed |= mf_edit_dtype(site->maker, site->c, site->tensors[i].input, to);
    }
    for (int i = 0; changed && i < site->arg_count; i++) {
        if (site->args[i].kind == MF_VALUE_DTYPE && site->args[i].dtype == from)
            site->args[i].dtype = to;
    }
    return changed;
}

// Integers below `from` may be indices into the resized dim, and so have to stay below `to`.
static void fit_indices(const mf_maker *maker, mf_input *input, int64_t from, int64_t to) {
    if (!input->contents || mf_dtypes[input->dtype].category != MF_INTEGER || to < 1)
        return;
    int64_t count = mf_input_numel(input), largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = mf_max(largest, input->contents[i].integer);
    if (largest >= to && largest < from)
        mf_draw_contents_between(maker, input, 0, to - 1);
}

typedef struct resizing {
    int64_t from, to;
    bool multiples; // whether 3 * `from` becomes 3 * `to`
} resizing;

static int64_t resized(const resizing *change, int64_t size) {
    if (size == change->from)
        return change->to;
    if (change->multiples && size > 0 && size <= INT32_MAX && size % change->from == 0)
        return size / change->from * change->to;
    return size;
}

static void resize_integers(mf_value *value, const resizing *change) {
    if (value->kind == MF_VALUE_INT)
        value->integer.value = resized(change, value->integer.value);
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        resize_integers(&value->items[i], change);
}

// Whether the call takes the same input in an earlier place.
static bool is_repeated(const mf_site *site, int tensor) {
    for (int i = 0; i < tensor; i++) {
        if (site->tensors[i].input == site->tensors[tensor].input)
            return true;
    }
    return false;
}

bool mf_site_replace_size(mf_site *site, int64_t from, int64_t to) {
    resizing change = {from, to, from > 1 && to <= INT32_MAX && mf_rng_percent(site->rng, 30)};
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        if (is_repeated(site, i))
            continue;
        mf_input *input = mf_site_input(site, i);
        mf_shape shape = mf_shape_of(input);
        for (int dim = 0; dim < shape.rank; dim++)
            shape.sizes[dim] = resized(&change, shape.sizes[dim]);
        changed |= mf_edit_shape(site->maker, input, &shape);
        fit_indices(site->maker, input, from, to);
    }
    // The smaller the size, the likelier it is that an equal integer has nothing to do with it.
    int percent = from > 2 ? 85 : from == 2 ? 50 : 15;
    for (int i = 0; i < site->arg_count; i++) {
        if (site->parameters[i].type.base == MF_TYPE_INT && !mf_names_dims(&site->parameters[i]) &&
            mf_rng_percent(site->rng, percent))
            resize_integers(&site->args[i], &change);
    }
    return changed;
}

// A change of rank: dims are added or removed at `place`, and added ones get these sizes.
typedef struct reranking {
    int rank, place;
    int64_t sizes[MF_MAX_RANK];
} reranking;

static reranking draw_reranking(mf_rng *rng, int from, int to) {
    reranking change = {.rank = to};
    if (mf_rng_percent(rng, 50))
        change.place = mf_rng_below(rng, (int)mf_min(from, to) + 1);
    for (int i = from; i < to; i++)
        change.sizes[i] = mf_rng_between(rng, 1, 3);
    return change;
}

static bool rerank(const mf_maker *maker, mf_input *input, const reranking *change) {
    mf_shape shape = mf_shape_of(input);
    while (shape.rank > change->rank)
        shape = mf_shape_without(shape, change->place);
    while (shape.rank < change->rank)
        shape = mf_shape_insert(shape, change->place, change->sizes[shape.rank]);
    return mf_edit_shape(maker, input, &shape);
}

bool mf_site_replace_rank(mf_site *site, int from, int to) {
    if (to < 0 || to > MF_MAX_RANK)
        return false;
    reranking change = draw_reranking(site->rng, from, to);
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        if (mf_site_input(site, i)->rank == from)
            changed |= rerank(site->maker, mf_site_input(site, i), &change);
    }
    return changed;
}

bool mf_site_set_size(mf_site *site, int tensor, int dim, int64_t size) {
    mf_input *input = mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(input);
    shape.sizes[dim] = size;
    return size >= 0 && mf_edit_shape(site->maker, input, &shape);
}

bool mf_site_resize_aligned(mf_site *site, int tensor, int dim, int64_t size) {
    int from_right = mf_site_input(site, tensor)->rank - dim;
    int64_t from = mf_site_input(site, tensor)->sizes[dim];
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        int own = mf_site_input(site, i)->rank - from_right;
        if (own >= 0 && mf_site_input(site, i)->sizes[own] == from)
            changed |= mf_site_set_size(site, i, own, size);
    }
    return changed;
}

bool mf_site_set_rank(mf_site *site, int tensor, int rank) {
    if (rank < 0 || rank > MF_MAX_RANK)
        return false;
    mf_input *input = mf_site_input(site, tensor);
    reranking change = draw_reranking(site->rng, input->rank, rank);
    return rerank(site->maker, input, &change);
}
