// Passes that remove dims and make sizes smaller. Sizes are tied to each other and to integer
// arguments, so most passes change several at once.
#include "harness/triage/shrink/shrinker.h"

static bool names_a_dim(const mf_number *number) {
    return strstr(number->argument, "dim") != NULL;
}

// Every size in [low, high] becomes `size`; with `in_arguments`, so does every such integer.
static bool try_resized(mf_shrinker *s, int64_t low, int64_t high, int64_t size,
                        bool in_arguments) {
    mf_case *draft = mf_draft(s);
    for (mf_input *input = draft->inputs; input && input < draft->inputs + draft->input_count;
         input++) {
        for (int d = 0; d < input->rank; d++) {
            if (input->sizes[d] >= low && input->sizes[d] <= high)
                mf_resize_dim(&s->drafts, input, d, size);
        }
    }
    mf_numbers numbers = mf_numbers_of(&s->drafts, draft);
    for (int i = 0; in_arguments && i < numbers.count; i++) {
        mf_value *value = numbers.items[i].value;
        if (value->kind == MF_VALUE_INT && value->integer.value >= low &&
            value->integer.value <= high && !names_a_dim(&numbers.items[i]))
            *value = mf_value_int(size);
    }
    return mf_try_draft(s, draft);
}

static bool try_resized_either_way(mf_shrinker *s, int64_t low, int64_t high, int64_t size) {
    return try_resized(s, low, high, size, true) || try_resized(s, low, high, size, false);
}

// Takes the dim out of lists that have an item per dim, and out of dim numbers.
static void drop_from_arguments(mf_case *draft, int rank, int dim) {
    mf_call *call = mf_last_subject(draft);
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        mf_value *arg = &call->args[a];
        bool holds_dims = strstr(call->op->schema.arguments[a].name, "dim") != NULL,
             is_list = arg->kind == MF_VALUE_LIST;
        mf_value *items = is_list ? arg->items : arg;
        int count = is_list ? arg->count : 1, kept = 0;
        for (int i = 0; i < count; i++) {
            mf_value item = items[i];
            bool is_int = item.kind == MF_VALUE_INT,
                 is_dropped = is_int && !holds_dims && count == rank && i == dim;
            if (is_int && holds_dims) {
                int64_t named =
                    item.integer.value < 0 ? item.integer.value + rank : item.integer.value;
                is_dropped = named == dim;
                item = mf_value_int(named >= dim && named > 0 ? named - 1 : named);
            }
            if (!is_dropped || !is_list)
                items[kept++] = item;
        }
        if (is_list)
            arg->count = kept;
    }
}

// Which dims of the other inputs are dropped too: those at the same position from the right, as in
// broadcasting; those with the same index and size; or none.
typedef enum { FROM_THE_RIGHT, FROM_THE_LEFT, ALONE, ALIGNMENT_COUNT } alignment;

static bool try_without_dim(mf_shrinker *s, int index, int dim, alignment aligned,
                            bool in_arguments) {
    mf_case *draft = mf_draft(s);
    mf_input chosen = draft->inputs[index];
    for (int i = 0; i < draft->input_count; i++) {
        mf_input *input = &draft->inputs[i];
        int own = aligned == FROM_THE_RIGHT ? dim - chosen.rank + input->rank : dim;
        bool takes_part = aligned == ALONE
                              ? i == index
                              : aligned == FROM_THE_RIGHT ||
                                    (own < input->rank && input->sizes[own] == chosen.sizes[dim]);
        if (takes_part && own >= 0 &&
            (input->rank > 1 || mf_has_trait(s->traits, MF_TRAIT_ZERO_DIM)))
            mf_drop_dim(&s->drafts, input, own);
    }
    if (in_arguments)
        drop_from_arguments(draft, chosen.rank, dim);
    return mf_try_draft(s, draft);
}

static bool drop_dim(mf_shrinker *s, int index, int dim) {
    for (int aligned = 0; aligned < ALIGNMENT_COUNT; aligned++) {
        if (try_without_dim(s, index, dim, (alignment)aligned, true) ||
            try_without_dim(s, index, dim, (alignment)aligned, false))
            return true;
    }
    return false;
}

// One size shrinks along with one integer: by the same factor, as in a view, or the same amount, as
// in a split.
static bool shrink_with_an_argument(mf_shrinker *s, int index, int dim, int64_t size) {
    int64_t old = s->best->inputs[index].sizes[dim];
    for (int attempt = 0; s->probes_left > 0; attempt++) {
        mf_case *draft = mf_draft(s);
        mf_numbers numbers = mf_numbers_of(&s->drafts, draft);
        if (attempt / 2 >= numbers.count)
            break;
        mf_value *value = numbers.items[attempt / 2].value;
        int64_t scaled, was = value->kind == MF_VALUE_INT ? value->integer.value : 0;
        bool by_factor = attempt % 2 == 0;
        if (was <= 0 || names_a_dim(&numbers.items[attempt / 2]) ||
            (by_factor ? __builtin_mul_overflow(was, size, &scaled) || scaled % old != 0
                       : was < old - size))
            continue;
        *value = mf_value_int(by_factor ? scaled / old : was - (old - size));
        mf_resize_dim(&s->drafts, &draft->inputs[index], dim, size);
        if (mf_try_draft(s, draft))
            return true;
    }
    return false;
}

// The dim shrinks in every input that has the same size at the same place from the right, or in one
// alone.
static bool try_smaller_dim(mf_shrinker *s, int index, int dim, int64_t size, bool alone) {
    mf_case *draft = mf_draft(s);
    const mf_input *chosen = &s->best->inputs[index];
    for (int i = 0; i < draft->input_count; i++) {
        int own = dim - chosen->rank + draft->inputs[i].rank;
        if ((i == index || !alone) && own >= 0 && draft->inputs[i].sizes[own] == chosen->sizes[dim])
            mf_resize_dim(&s->drafts, &draft->inputs[i], own, size);
    }
    return mf_try_draft(s, draft);
}

static bool try_size(mf_shrinker *s, int index, int dim, int64_t size) {
    int64_t old = s->best->inputs[index].sizes[dim];
    return size >= 1 && size < old &&
           (try_resized_either_way(s, old, old, size) ||
            try_smaller_dim(s, index, dim, size, false) ||
            try_smaller_dim(s, index, dim, size, true) ||
            (old > 3 && shrink_with_an_argument(s, index, dim, size)));
}

// Finds the smallest size that is still interesting. `low` is a size that is known to be too small.
static void bisect_size(mf_shrinker *s, int index, int dim, int64_t low) {
    while (s->probes_left > 0 && index < s->best->input_count &&
           dim < s->best->inputs[index].rank && s->best->inputs[index].sizes[dim] > low + 1) {
        int64_t middle = low + (s->best->inputs[index].sizes[dim] - low) / 2;
        low = try_size(s, index, dim, middle) ? low : middle;
    }
}

static bool shrink_dim(mf_shrinker *s, int index, int dim) {
    enum { SMALLEST_BISECTED = 16 };
    int64_t old = s->best->inputs[index].sizes[dim];
    const int64_t sizes[] = {1, 2, 3, old / 2};
    for (int i = 0; i < MF_COUNT(sizes); i++) {
        if (try_size(s, index, dim, sizes[i]))
            return true;
    }
    if (!try_size(s, index, dim, old - 1))
        return false;
    if (old >= SMALLEST_BISECTED)
        bisect_size(s, index, dim, old / 2);
    return true;
}

static void repeat_on_each_dim(mf_shrinker *s, bool (*pass)(mf_shrinker *s, int index, int dim)) {
    for (int i = 0; i < s->best->input_count; i++) {
        for (int d = 0;
             s->probes_left > 0 && i < s->best->input_count && d < s->best->inputs[i].rank;)
            d += !pass(s, i, d);
    }
}

void mf_shrink_sizes(mf_shrinker *s) {
    if (!try_resized_either_way(s, 3, INT64_MAX, 2))
        try_resized_either_way(s, 4, INT64_MAX, 3);
    repeat_on_each_dim(s, drop_dim);
    repeat_on_each_dim(s, shrink_dim);
}
