// Passes that remove a trait, by making inputs unshared, contiguous, non-empty or f32. The traits
// that they cannot remove form the trigger.
#include "harness/triage/shrink/shrinker.h"

enum { EVERY_INPUT = -1 };

// Edits one input of a draft; `variant` picks among the edit's forms.
typedef void input_edit(mf_shrinker *s, mf_case *draft, int input, int variant);

static mf_case *edited(mf_shrinker *s, input_edit *edit, int input, int variant) {
    mf_case *draft = mf_draft(s);
    for (int i = 0; i < s->best->input_count; i++) {
        if (input == EVERY_INPUT || input == i)
            edit(s, draft, i, variant);
    }
    return draft;
}

static void try_all_then_each(mf_shrinker *s, input_edit *edit, int variant) {
    if (mf_try_draft(s, edited(s, edit, EVERY_INPUT, variant)))
        return;
    for (int i = 0; i < s->best->input_count && s->probes_left > 0; i++)
        mf_try_draft(s, edited(s, edit, i, variant));
}

typedef struct {
    mf_arena *arena;
    mf_case *c;
    int input, uses;
} input_uses;

static void copy_on_second_use(mf_value *value, int argument, void *context) {
    (void)argument;
    input_uses *found = context;
    if (!value->ref.is_input || value->ref.index != found->input || found->uses++ == 0)
        return;
    mf_input copy = found->c->inputs[found->input];
    copy.name = NULL;
    *value = mf_value_input(mf_case_add_input(found->arena, found->c, &copy));
}

static void unshare(mf_shrinker *s, mf_case *draft, int input, int variant) {
    (void)variant;
    mf_case_unshare_input(draft, input);
    mf_call_visit_refs(mf_last_subject(draft), copy_on_second_use,
                       &(input_uses){&s->drafts, draft, input, 0});
}

static const mf_operand *out_operand(const mf_shrinker *s, int input) {
    const mf_call *call = &s->best->calls[s->best->call_count - 1];
    const mf_step *step = &s->real->steps[s->real->step_count - 1];
    for (int k = 0; s->real->step_count == s->best->call_count && k < step->operand_count; k++) {
        const mf_operand *operand = &step->operands[k];
        if (operand->ref.is_input && operand->ref.index == input &&
            call->op->schema.arguments[operand->argument].is_out)
            return operand;
    }
    return NULL;
}

static void presize_out(mf_shrinker *s, mf_case *draft, int input, int variant) {
    (void)variant;
    const mf_operand *out = out_operand(s, input);
    if (out) {
        mf_input resized = mf_observed_to_input(mf_operand_now(out));
        mf_set_shape(&draft->inputs[input], resized.rank, resized.sizes);
    }
}

// An empty out= tensor is the usual way to ask for a resize, and is still resized when the other
// sizes shrink.
static void empty_out(mf_shrinker *s, mf_case *draft, int input, int variant) {
    (void)variant;
    if (out_operand(s, input))
        mf_set_shape(&draft->inputs[input], 1, &(int64_t){0});
}

static void simplify_strides(mf_shrinker *s, mf_case *draft, int index, int keep_order) {
    (void)s;
    mf_input *input = &draft->inputs[index];
    const mf_scalar *contents = input->contents;
    if (keep_order)
        mf_pack_strides(input);
    else
        mf_set_shape(input, input->rank, input->sizes);
    input->contents = contents;
}

static void lower_offset(mf_shrinker *s, mf_case *draft, int input, int offset) {
    (void)s;
    draft->inputs[input].offset = mf_min(draft->inputs[input].offset, offset);
}

static bool keeps_its_shape(const mf_shrinker *s, int input) {
    return mf_has_trait(s->traits, MF_TRAIT_RESIZED_OUT) && out_operand(s, input);
}

static void fill_empty_dims(mf_shrinker *s, mf_case *draft, int index, int size) {
    mf_input *input = &draft->inputs[index];
    for (int d = 0; d < input->rank && !keeps_its_shape(s, index); d++) {
        if (input->sizes[d] == 0)
            mf_resize_dim(&s->drafts, input, d, size);
    }
}

// The shape that the inputs broadcast to, if they do.
static mf_input common_shape(const mf_shrinker *s) {
    mf_input common = {0};
    for (int i = 0; i < s->best->input_count; i++)
        common.rank = (int)mf_max(common.rank, out_operand(s, i) ? 0 : s->best->inputs[i].rank);
    for (int d = 0; d < common.rank; d++) {
        common.sizes[d] = 1;
        for (int i = 0; i < s->best->input_count; i++) {
            const mf_input *input = &s->best->inputs[i];
            int own = d - common.rank + input->rank;
            if (own >= 0 && common.sizes[d] == 1 && !out_operand(s, i))
                common.sizes[d] = input->sizes[own];
        }
    }
    return common;
}

static void add_dims(mf_shrinker *s, mf_case *draft, int index, int size) {
    mf_input *input = &draft->inputs[index], common = common_shape(s);
    if (input->rank > 0 || keeps_its_shape(s, index))
        return;
    const mf_scalar *contents = input->contents;
    mf_set_shape(input, common.rank ? common.rank : 1,
                 common.rank ? common.sizes : &(int64_t){size});
    input->contents = mf_input_numel(input) == 1 ? contents : NULL;
}

static void expand(mf_shrinker *s, mf_case *draft, int index, int variant) {
    (void)variant;
    mf_input *input = &draft->inputs[index], common = common_shape(s);
    if (input->rank == 0 || out_operand(s, index))
        return;
    if (input->rank < common.rank)
        mf_set_shape(input, common.rank, common.sizes);
    for (int d = 0; d < common.rank; d++) {
        if (input->sizes[d] == 1)
            mf_resize_dim(&s->drafts, input, d, common.sizes[d]);
    }
}

static void convert(mf_arena *arena, mf_input *input, mf_dtype dtype) {
    int64_t numel = input->contents ? mf_input_numel(input) : 0;
    mf_scalar *contents = numel > 0 ? MF_NEW_ARRAY(arena, mf_scalar, numel) : NULL;
    for (int64_t i = 0; i < numel; i++)
        contents[i] = mf_convert(dtype, input->contents[i]);
    input->contents = contents;
    input->dtype = dtype;
    input->requires_grad &= mf_dtypes[dtype].category >= MF_FLOATING;
}

mf_case *mf_draft_retyped(mf_shrinker *s, mf_dtype_set from, mf_dtype to) {
    mf_case *draft = mf_draft(s);
    for (int i = 0; i < draft->input_count; i++) {
        if (mf_dtype_in(draft->inputs[i].dtype, from))
            convert(&s->drafts, &draft->inputs[i], to);
    }
    for (mf_call *call = draft->calls; call < draft->calls + draft->call_count; call++) {
        for (mf_value *arg = call->args; arg < call->args + call->arg_count; arg++) {
            if (arg->kind == MF_VALUE_DTYPE && mf_dtype_in(arg->dtype, from))
                arg->dtype = to;
        }
    }
    return draft;
}

static void simplify_dtypes(mf_shrinker *s) {
    static const mf_dtype simplest_first[] = {MF_F32, MF_F64, MF_I64, MF_F16, MF_B8, MF_C64};
    mf_try_draft(s, mf_draft_retyped(s, ~0U, MF_F32));
    for (int i = 0; i < s->best->input_count && s->probes_left > 0; i++) {
        mf_dtype dtype = s->best->inputs[i].dtype;
        for (int k = 0; k < MF_COUNT(simplest_first) && simplest_first[k] != dtype; k++) {
            if (mf_try_draft(s, mf_draft_retyped(s, MF_DTYPE_BIT(dtype), simplest_first[k])))
                break;
            mf_case *draft = mf_draft(s);
            convert(&s->drafts, &draft->inputs[i], simplest_first[k]);
            if (k == 0 && mf_try_draft(s, draft))
                break;
        }
    }
}

static void fill_empty_arguments(mf_shrinker *s) {
    mf_case *draft = edited(s, fill_empty_dims, EVERY_INPUT, 2);
    mf_numbers numbers = mf_numbers_of(&s->drafts, draft);
    for (int i = 0; i < numbers.count; i++) {
        mf_value *value = numbers.items[i].value;
        bool is_size =
            strstr(numbers.items[i].argument, "size") || strstr(numbers.items[i].argument, "shape");
        if (is_size && value->kind == MF_VALUE_INT && value->integer.value == 0)
            *value = mf_value_int(2);
    }
    mf_try_draft(s, draft);
}

void mf_shrink_traits(mf_shrinker *s) {
    static const struct {
        mf_trait trait;
        input_edit *edit;
        int variant;
    } passes[] = {
        {MF_TRAIT_SHARED, unshare, 0},
        {MF_TRAIT_OFFSET, lower_offset, 0},
        {MF_TRAIT_STRIDES, simplify_strides, false},
        {MF_TRAIT_RESIZED_OUT, presize_out, 0},
        {MF_TRAIT_RESIZED_OUT, empty_out, 0},
        {MF_TRAIT_EMPTY, fill_empty_dims, 2},
        {MF_TRAIT_EMPTY, fill_empty_dims, 1},
        {MF_TRAIT_ZERO_DIM, add_dims, 2},
        {MF_TRAIT_ZERO_DIM, add_dims, 1},
        {MF_TRAIT_BROADCAST, expand, 0},
        {MF_TRAIT_STRIDES, simplify_strides, true},
        {MF_TRAIT_OFFSET, lower_offset, 1},
    };
    simplify_dtypes(s);
    for (int i = 0; i < MF_COUNT(passes); i++) {
        // In a chain, the inputs of earlier calls have traits of their own.
        if (mf_has_trait(s->traits, passes[i].trait) || s->best->call_count > 1)
            try_all_then_each(s, passes[i].edit, passes[i].variant);
    }
    if (mf_has_trait(s->traits, MF_TRAIT_EMPTY))
        fill_empty_arguments(s);
}

mf_case *mf_draft_unbroadcast(mf_shrinker *s) {
    return edited(s, expand, EVERY_INPUT, 0);
}
