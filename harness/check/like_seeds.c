#include "harness/check/like_seeds.h"

// A call, and one call of a seed to hold it to.
typedef struct {
    const mf_case *c, *seed;
    const mf_call *own, *model;
} call_pair;

static const mf_input *input_of(const mf_case *c, const mf_value *value) {
    return value->kind == MF_VALUE_REF && value->ref.is_input ? &c->inputs[value->ref.index] : NULL;
}

// Returns -1 for an argument that is neither an input nor a dtype.
static int category_of(const mf_case *c, const mf_value *value) {
    const mf_input *input = input_of(c, value);
    return input                           ? (int)mf_dtypes[input->dtype].category
           : value->kind == MF_VALUE_DTYPE ? (int)mf_dtypes[value->dtype].category
                                           : -1;
}

// One argument's tensor in the call, and in the seed.
typedef struct {
    const mf_input *own, *model;
} tensor_pair;

static tensor_pair tensors_at(const call_pair *p, int argument) {
    return (tensor_pair){input_of(p->c, &p->own->args[argument]),
                         input_of(p->seed, &p->model->args[argument])};
}

// The size that stands for the seed's dim, counting from the left or the right; or -1.
static int64_t size_at(tensor_pair x, int dim, bool from_right) {
    dim += from_right ? x.own->rank - x.model->rank : 0;
    return dim >= 0 && dim < x.own->rank ? x.own->sizes[dim] : -1;
}

// Whether a size that two tensors share in the seed is 1 or missing in just one of them.
static bool broadcasts(tensor_pair a, tensor_pair b) {
    for (int i = 0; i < a.model->rank; i++) {
        for (int k = 0; k < b.model->rank; k++) {
            if (a.model->sizes[i] <= 1 || a.model->sizes[i] != b.model->sizes[k])
                continue;
            int64_t x = size_at(a, i, true), y = size_at(b, k, true);
            int64_t left_x = size_at(a, i, false), left_y = size_at(b, k, false);
            if ((x != y && mf_min(x, y) <= 1) ||
                (left_x != left_y && (left_x == 1 || left_y == 1) && mf_min(left_x, left_y) >= 0))
                return true;
        }
    }
    return b.own->rank > a.own->rank && b.model->rank <= a.model->rank;
}

// A dtype that a seed leaves out is that of a result, which is floating as a rule.
static bool has_other_category(const call_pair *p, int argument) {
    const mf_value *own = &p->own->args[argument];
    int category = category_of(p->c, own), wanted = category_of(p->seed, &p->model->args[argument]);
    wanted = wanted < 0 && own->kind == MF_VALUE_DTYPE ? MF_FLOATING : wanted;
    return category >= 0 && wanted >= 0 && category != wanted;
}

static const char *departure(mf_arena *arena, const call_pair *p) {
    const mf_parameter *parameters = p->own->op->schema.arguments;
    for (int i = 0; i < p->own->arg_count; i++) {
        const char *name = parameters[i].name;
        if (has_other_category(p, i))
            return mf_arena_printf(arena, "'%s' has another sort of dtype", name);
        const mf_value *own = &p->own->args[i], *model = &p->model->args[i];
        model = model->kind == MF_VALUE_OMITTED ? &parameters[i].default_value : model;
        if (own->kind == MF_VALUE_FLOAT && model->kind == MF_VALUE_FLOAT && model->real >= 0 &&
            !(own->real >= 0))
            return mf_arena_printf(arena, "'%s' is negative or NaN", name);
        tensor_pair b = tensors_at(p, i);
        if (!b.own || !b.model)
            continue;
        if (b.own->rank == 0 && b.model->rank > 0)
            return mf_arena_printf(arena, "'%s' has no dims", name);
        for (int k = 0; k < i; k++) {
            tensor_pair a = tensors_at(p, k);
            if (!a.own || !a.model)
                continue;
            if (mf_input_numel(b.own) == 0 && mf_input_numel(b.model) > 0 &&
                mf_input_numel(a.own) > 0)
                return mf_arena_printf(arena, "'%s' is empty and '%s' is not", name,
                                       parameters[k].name);
            if (broadcasts(a, b))
                return mf_arena_printf(arena, "'%s' and '%s' broadcast", parameters[k].name, name);
        }
    }
    return NULL;
}

// The elements that an argument has in every seed that passes it, or -1 if that varies.
static int64_t fixed_numel(const mf_op *op, int argument) {
    int64_t numel = 0;
    for (const mf_seeded_call *each = op->usage.seed_calls; each && numel >= 0; each = each->next) {
        const mf_input *input = input_of(each->seed, &each->seed->calls[each->call].args[argument]);
        int64_t own = input ? mf_input_numel(input) : numel;
        numel = numel == 0 || numel == own ? own : -1;
    }
    return numel;
}

// A tensor that keeps its size in seeds of several sizes is a table, such as a code book.
static const char *resized_table(mf_arena *arena, const mf_case *c, const mf_call *call) {
    enum { SMALLEST_TABLE = 16 };
    bool do_seeds_vary = false;
    const char *name = NULL;
    for (int i = 0; i < call->arg_count; i++) {
        int64_t numel = fixed_numel(call->op, i);
        const mf_input *input = input_of(c, &call->args[i]);
        do_seeds_vary |= numel < 0;
        if (numel >= SMALLEST_TABLE && input && mf_input_numel(input) != numel)
            name = call->op->schema.arguments[i].name;
    }
    return do_seeds_vary && name ? mf_arena_printf(arena, "'%s' has another size", name) : NULL;
}

const char *mf_departure_from_seeds(mf_arena *arena, const mf_case *c, const mf_call *call) {
    const char *reason = NULL;
    for (const mf_seeded_call *each = call->misfit ? NULL : call->op->usage.seed_calls; each;
         each = each->next) {
        reason =
            departure(arena, &(call_pair){c, each->seed, call, &each->seed->calls[each->call]});
        if (!reason)
            return resized_table(arena, c, call);
    }
    return reason;
}
