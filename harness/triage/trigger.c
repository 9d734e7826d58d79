#include "harness/triage/trigger.h"

#include "core/case/autograd.h"

static const char *const trait_names[MF_TRAIT_COUNT] = {
    [MF_TRAIT_CHAINED] = "earlier calls",
    [MF_TRAIT_SHARED] = "shared storage",
    [MF_TRAIT_RESIZED_OUT] = "resized out",
    [MF_TRAIT_STRIDES] = "unusual strides",
    [MF_TRAIT_OFFSET] = "storage offset",
    [MF_TRAIT_EMPTY] = "empty",
    [MF_TRAIT_ZERO_DIM] = "0-dim",
    [MF_TRAIT_BROADCAST] = "broadcast",
    [MF_TRAIT_BOOL] = "bool",
    [MF_TRAIT_INTEGER] = "integer",
    [MF_TRAIT_LOW_PRECISION] = "low precision",
    [MF_TRAIT_DOUBLE] = "f64",
    [MF_TRAIT_COMPLEX] = "complex",
    [MF_TRAIT_OVERLAP] = "overlap",
    [MF_TRAIT_NARROW_INTEGER] = "narrow integer",
    [MF_TRAIT_MIXED_DTYPES] = "mixed dtypes",
    [MF_TRAIT_NEGATIVE] = "negative number",
    [MF_TRAIT_EMPTY_LIST] = "empty list",
    [MF_TRAIT_FLOAT_SCALAR] = "float scalar",
    [MF_TRAIT_BOOL_SCALAR] = "bool scalar",
    [MF_TRAIT_COMPLEX_SCALAR] = "complex scalar",
    [MF_TRAIT_SIZE_ONE] = "size 1",
    [MF_TRAIT_AUTOCAST] = "autocast",
    [MF_TRAIT_REQUIRES_GRAD] = "requires grad",
    [MF_TRAIT_GRADIENT] = "gradient",
    [MF_TRAIT_TANGENT] = "given tangent",
    [MF_TRAIT_SPARSE_COO] = "sparse COO",
    [MF_TRAIT_SPARSE_COMPRESSED] = "sparse compressed",
};

bool mf_dtype_trait(mf_dtype dtype, mf_trait *trait) {
    static const mf_trait by_category[] = {[MF_BOOLEAN] = MF_TRAIT_BOOL,
                                           [MF_INTEGER] = MF_TRAIT_INTEGER,
                                           [MF_FLOATING] = MF_TRAIT_LOW_PRECISION,
                                           [MF_COMPLEX] = MF_TRAIT_COMPLEX};
    *trait = dtype == MF_F64 ? MF_TRAIT_DOUBLE : by_category[mf_dtypes[dtype].category];
    return dtype != MF_F32;
}

static bool names_dims(const mf_parameter *parameter) {
    return strstr(parameter->name, "dim") || strstr(parameter->name, "axis");
}

// A required SymInt has no plain value because it is a size. Nor has a dim, which depends on the
// operands' ranks.
bool mf_plain_value(const mf_parameter *parameter, mf_value *value) {
    const mf_type *type = &parameter->type;
    if (mf_absent_value(parameter, value))
        return true;
    *value = type->base == MF_TYPE_BOOL ? mf_value_bool(false) : mf_value_int(0);
    bool is_mode = type->base == MF_TYPE_INT && !type->symbolic && !names_dims(parameter);
    return !type->is_list && (type->base == MF_TYPE_BOOL || is_mode);
}

static uint64_t given_arguments(const mf_call *call) {
    uint64_t given = 0;
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        const mf_parameter *parameter = &call->op->schema.arguments[a];
        mf_value plain;
        if (mf_plain_value(parameter, &plain) && !mf_value_equal(&call->args[a], &plain) &&
            !mf_value_equal(&call->args[a], &parameter->default_value))
            given |= (uint64_t)1 << a;
    }
    return given;
}

static uint32_t traits_of_value(const mf_parameter *parameter, const mf_value *value) {
    static const uint32_t by_type[] = {[MF_VALUE_BOOL] = 1U << MF_TRAIT_BOOL_SCALAR,
                                       [MF_VALUE_FLOAT] = 1U << MF_TRAIT_FLOAT_SCALAR,
                                       [MF_VALUE_COMPLEX] = 1U << MF_TRAIT_COMPLEX_SCALAR};
    uint32_t traits = 0;
    if (value->kind == MF_VALUE_LIST) {
        for (int i = 0; i < value->count; i++)
            traits |= traits_of_value(parameter, &value->items[i]);
        return value->count > 0 ? traits : 1U << MF_TRAIT_EMPTY_LIST;
    }
    if (!mf_value_is_number(value))
        return 0;
    bool is_negative = (value->kind == MF_VALUE_INT && value->integer.value < 0) ||
                       (value->kind == MF_VALUE_FLOAT && value->real < 0);
    if (is_negative && !names_dims(parameter))
        traits |= 1U << MF_TRAIT_NEGATIVE;
    return traits | (mf_takes_scalars(parameter) ? by_type[value->kind] : 0);
}

static uint32_t traits_of_arguments(const mf_call *call) {
    uint32_t traits = 0;
    for (int a = 0; !call->misfit && a < call->arg_count; a++) {
        const mf_parameter *parameter = &call->op->schema.arguments[a];
        if (!mf_value_equal(&call->args[a], &parameter->default_value))
            traits |= traits_of_value(parameter, &call->args[a]);
    }
    return traits;
}

// Whether it has fewer places in its storage than it has elements.
static bool overlaps(const mf_input *tensor) {
    double places = 1, elements = 1;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->sizes[d] > 1 && tensor->strides[d] == 0)
            return mf_input_numel(tensor) != 0;
        places += (double)(tensor->sizes[d] - 1) * (double)tensor->strides[d];
        elements *= (double)tensor->sizes[d];
    }
    return elements > 0 && places < elements;
}

typedef struct {
    const mf_case *c;
    const mf_answer *real;
    int call;
    uint32_t traits;
    struct {
        mf_observed tensor;
        bool is_out;
    } seen[16];
    int seen_count;
    mf_arena arena;
} trait_collector;

static void add_trait_if(trait_collector *s, mf_trait trait, bool present) {
    s->traits |= (uint32_t)present << trait;
}

// Whether the call resizes this out= tensor. Its old sizes and strides are then discarded, so they
// do not count as traits.
static bool is_resized(const trait_collector *s, int argument, const mf_observed *before) {
    const mf_step *step = s->call < s->real->step_count ? &s->real->steps[s->call] : NULL;
    for (int k = 0; step && k < step->operand_count; k++) {
        const mf_observed *after = step->operands[k].after;
        if (step->operands[k].argument != argument || !after ||
            step->operands[k].before->storage != before->storage)
            continue;
        bool same = after->rank == before->rank;
        for (int d = 0; same && d < after->rank; d++)
            same = after->sizes[d].value == before->sizes[d].value;
        return !same;
    }
    return false;
}

static void collect_from_tensor(trait_collector *s, int argument, const mf_observed *observed) {
    const mf_call *call = &s->c->calls[s->call];
    bool is_out = !call->misfit && call->op->schema.arguments[argument].is_out;
    bool resized = is_out && is_resized(s, argument, observed);
    mf_input tensor = mf_observed_to_input(observed);
    mf_trait by_dtype;
    if (mf_dtype_trait(tensor.dtype, &by_dtype))
        add_trait_if(s, by_dtype, true);
    add_trait_if(s, MF_TRAIT_RESIZED_OUT, resized);
    bool is_coo = observed->sparse.layout == MF_SPARSE_COO;
    add_trait_if(s, is_coo ? MF_TRAIT_SPARSE_COO : MF_TRAIT_SPARSE_COMPRESSED,
                 mf_is_sparse(observed));
    add_trait_if(s, MF_TRAIT_STRIDES, !resized && !mf_input_has_default_strides(&tensor));
    add_trait_if(s, MF_TRAIT_REQUIRES_GRAD, tensor.requires_grad);
    add_trait_if(s, MF_TRAIT_OFFSET, tensor.offset != 0);
    add_trait_if(s, MF_TRAIT_EMPTY, !is_out && mf_input_numel(&tensor) == 0);
    add_trait_if(s, MF_TRAIT_ZERO_DIM, !is_out && tensor.rank == 0);
    add_trait_if(s, MF_TRAIT_OVERLAP, !resized && overlaps(&tensor));
    mf_category category = mf_dtypes[tensor.dtype].category;
    add_trait_if(s, MF_TRAIT_NARROW_INTEGER, category == MF_INTEGER && tensor.dtype != MF_I64);
    for (int d = 0; d < tensor.rank; d++)
        add_trait_if(s, MF_TRAIT_SIZE_ONE, !is_out && tensor.sizes[d] == 1);
    for (int i = 0; i < s->seen_count; i++) {
        mf_dtype other = s->seen[i].tensor.dtype;
        add_trait_if(s, MF_TRAIT_MIXED_DTYPES,
                     other != tensor.dtype && mf_dtypes[other].category == category);
        add_trait_if(s, MF_TRAIT_SHARED, s->seen[i].tensor.storage == observed->storage);
        add_trait_if(s, MF_TRAIT_BROADCAST,
                     !is_out && !s->seen[i].is_out &&
                         mf_observed_broadcast(&s->seen[i].tensor, observed));
    }
    if (s->seen_count < MF_COUNT(s->seen)) {
        s->seen[s->seen_count].tensor = *observed;
        s->seen[s->seen_count++].is_out = is_out;
    }
}

static void collect_from_ref(mf_value *value, int argument, void *context) {
    trait_collector *s = context;
    const mf_observed *seen = mf_answer_lookup(s->real, value->ref, s->call);
    mf_observed declared;
    if (!seen && value->ref.is_input) { // the real side died before it described anything
        declared = mf_observe_input(&s->arena, s->c, value->ref.index);
        seen = &declared;
    }
    if (seen && seen->kind == MF_OBSERVED_TENSOR)
        collect_from_tensor(s, argument, seen);
}

mf_trigger mf_traits_of(const mf_case *c, const mf_answer *real, int call) {
    int forward = mf_subject_of(c, call);
    if (forward != call) {
        mf_trigger traits = mf_traits_of(c, real, forward);
        bool has_tangents = c->calls[call].args[MF_GRAD_TANGENTS].kind > MF_VALUE_NONE;
        traits.traits &= ~(1U << MF_TRAIT_REQUIRES_GRAD);
        traits.traits |= 1U << MF_TRAIT_GRADIENT | (uint32_t)has_tangents << MF_TRAIT_TANGENT;
        return traits;
    }
    trait_collector s = {.c = c, .real = real, .call = call};
    add_trait_if(&s, MF_TRAIT_AUTOCAST, c->has_autocast);
    add_trait_if(&s, MF_TRAIT_CHAINED, call > 0);
    mf_call_visit_refs(&c->calls[call], collect_from_ref, &s);
    mf_arena_free(&s.arena);
    return (mf_trigger){s.traits | traits_of_arguments(&c->calls[call]),
                        given_arguments(&c->calls[call])};
}

const char *mf_trigger_string(mf_arena *arena, const mf_op *op, mf_trigger trigger) {
    mf_text text = {0};
    for (int t = 0; t < MF_TRAIT_COUNT; t++) {
        if (mf_has_trait(trigger, (mf_trait)t))
            mf_text_printf(&text, "%s%s", text.length ? ", " : "", trait_names[t]);
    }
    for (int a = 0; op && a < op->schema.argument_count; a++) {
        if ((trigger.arguments >> a) & 1U)
            mf_text_printf(&text, "%s%s=", text.length ? ", " : "", op->schema.arguments[a].name);
    }
    const char *string = mf_arena_strdup(arena, mf_text_string(&text));
    mf_text_free(&text);
    return string;
}

static bool add_named(const char *name, size_t length, const mf_op *op, mf_trigger *trigger) {
    for (int t = 0; t < MF_TRAIT_COUNT; t++) {
        if (strlen(trait_names[t]) == length && strncmp(name, trait_names[t], length) == 0) {
            trigger->traits |= 1U << t;
            return true;
        }
    }
    for (int a = 0; op && a < op->schema.argument_count; a++) {
        const char *argument = op->schema.arguments[a].name;
        if (strlen(argument) + 1 == length && mf_starts_with(name, argument) &&
            name[length - 1] == '=') {
            trigger->arguments |= (uint64_t)1 << a;
            return true;
        }
    }
    return false;
}

bool mf_trigger_parse(const char *text, const mf_op *op, mf_trigger *trigger) {
    *trigger = (mf_trigger){0};
    for (size_t length; *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ",");
        if (!add_named(text, length, op, trigger))
            return false;
    }
    return true;
}
