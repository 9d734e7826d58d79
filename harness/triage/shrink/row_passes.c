// Shrinks the rows of jagged tensors, whose offsets, lengths and values must change together.
#include "core/tensor/jagged.h"
#include "harness/triage/shrink/shrinker.h"

enum { VALUES, OFFSETS, LENGTHS, JAGGED_DIM };

// The input behind an argument of `jagged(...)`, or NULL.
static mf_input *jagged_argument(const mf_case *c, const mf_call *call, int argument) {
    if (call->misfit || strcmp(call->op->name, MF_JAGGED_OP) != 0)
        return NULL;
    const mf_value *value = &call->args[argument];
    return value->kind == MF_VALUE_REF && value->ref.is_input ? &c->inputs[value->ref.index] : NULL;
}

static bool is_stated_vector(const mf_input *input) {
    return input && input->rank == 1 && input->contents &&
           mf_dtypes[input->dtype].category == MF_INTEGER &&
           input->contents[0].category == MF_INTEGER;
}

static int64_t number_at(const mf_input *vector, int64_t i) {
    return mf_max(0, mf_scalar_to_int(vector->contents[i]));
}

// Keeps the first `count` numbers, and clamps number `i` to `most[i]`.
static void crop(mf_arena *arena, mf_input *vector, int64_t count, const int64_t *most) {
    mf_scalar *contents = MF_NEW_ARRAY(arena, mf_scalar, count + 1);
    for (int64_t i = 0; i < count; i++)
        contents[i] = mf_scalar_int(mf_min(number_at(vector, i), most[i]));
    mf_set_shape(vector, 1, &count);
    vector->contents = count > 0 ? contents : NULL;
}

// Fits the values and lengths that go with `offsets` to its new numbers.
static void fit_to_offsets(mf_arena *arena, mf_case *c, const mf_input *offsets) {
    int64_t rows = offsets->sizes[0] - 1, *row_lengths = MF_NEW_ARRAY(arena, int64_t, rows + 1);
    for (int64_t i = 0; i < rows; i++)
        row_lengths[i] = number_at(offsets, i + 1) - number_at(offsets, i);
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        if (jagged_argument(c, call, OFFSETS) != offsets)
            continue;
        mf_input *values = jagged_argument(c, call, VALUES),
                 *lengths = jagged_argument(c, call, LENGTHS);
        const mf_value *stated = &call->args[JAGGED_DIM];
        int64_t dim = stated->kind == MF_VALUE_INT ? stated->integer.value : 1;
        if (values && values != offsets && dim >= 1 && dim <= values->rank &&
            values->sizes[dim - 1] > number_at(offsets, rows))
            mf_resize_dim(arena, values, (int)dim - 1, number_at(offsets, rows));
        if (is_stated_vector(lengths) && lengths != offsets && lengths->sizes[0] >= rows)
            crop(arena, lengths, rows, row_lengths);
    }
}

// Keeps the first `rows` rows, each no longer than `longest`.
static bool try_fewer_rows(mf_shrinker *s, int call, int64_t rows, int64_t longest) {
    mf_case *draft = mf_draft(s);
    mf_input *offsets = jagged_argument(draft, &draft->calls[call], OFFSETS);
    int64_t old_rows = offsets->sizes[0] - 1, *ends = MF_NEW_ARRAY(&s->drafts, int64_t, rows + 1);
    for (int64_t i = 0; i < rows; i++)
        ends[i + 1] =
            ends[i] + mf_max(0, mf_min(longest, number_at(offsets, i + 1) - number_at(offsets, i)));
    crop(&s->drafts, offsets, rows + 1, ends);
    fit_to_offsets(&s->drafts, draft, offsets);
    // A dense operand with an entry for each row has one dim more than the values.
    const mf_input *values = jagged_argument(draft, &draft->calls[call], VALUES);
    for (mf_input *input = draft->inputs; values && input < draft->inputs + draft->input_count;
         input++) {
        if (input->rank == values->rank + 1 && input->sizes[0] == old_rows && rows < old_rows)
            mf_resize_dim(&s->drafts, input, 0, rows);
    }
    return mf_try_draft(s, draft);
}

static bool shrink_once(mf_shrinker *s, int call) {
    const mf_input *offsets = jagged_argument(s->best, &s->best->calls[call], OFFSETS);
    if (!is_stated_vector(offsets))
        return false;
    int64_t rows = offsets->sizes[0] - 1;
    for (int64_t longest = 1; longest <= 3; longest++) {
        if ((rows > 1 &&
             (try_fewer_rows(s, call, 1, longest) || try_fewer_rows(s, call, rows - 1, longest))) ||
            try_fewer_rows(s, call, rows, longest))
            return true;
    }
    return false;
}

void mf_shrink_rows(mf_shrinker *s) {
    for (int call = 0; call < s->best->call_count; call++) {
        while (call < s->best->call_count && shrink_once(s, call)) {
        }
    }
}
