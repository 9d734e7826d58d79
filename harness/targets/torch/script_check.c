// What a script observes of the blamed call, and how it judges that. The functions that it names
// are in python/metafuzz/portable.
#include "harness/check/schema_quirks.h"
#include "harness/targets/torch/python_source.h"
#include "harness/targets/torch/script.h"

static const char *take(mf_script *s, mf_text *text) {
    const char *copy = mf_arena_strdup(&s->arena, mf_text_string(text));
    mf_text_free(text);
    return copy;
}

static const char *argument(mf_script *s, int index) {
    mf_text text = {0};
    mf_python_value(&text, &s->call->args[index], s->on_meta);
    return take(s, &text);
}

static const char *output(mf_script *s) {
    const mf_schema *schema = &s->call->op->schema;
    bool has_list = schema->is_variadic;
    for (int i = 0; i < schema->return_count; i++)
        has_list |= schema->returns[i].type.is_list;
    if (has_list && schema->return_count > 1)
        return mf_arena_printf(&s->arena, "tree_leaves(y%d)[%d]", s->mismatch.call,
                               s->mismatch.output);
    return has_list || schema->return_count > 1
               ? mf_arena_printf(&s->arena, "y%d[%d]", s->mismatch.call, s->mismatch.output)
               : mf_arena_printf(&s->arena, "y%d", s->mismatch.call);
}

// The storages of the tensor arguments, by name. Unless `alias_sets` is 0, only of those that have
// one of the sets, or with `wanted` false, that have none.
static void add_storages(mf_script *s, mf_text *text, uint32_t alias_sets, bool wanted) {
    mf_text_add(text, "storages(**{");
    for (int i = 0, count = 0; i < s->call->arg_count; i++) {
        const mf_parameter *parameter = &s->call->op->schema.arguments[i];
        bool selected = !alias_sets || ((parameter->alias_sets & alias_sets) != 0) == wanted;
        if (parameter->type.base == MF_TYPE_TENSOR && selected &&
            s->call->args[i].kind != MF_VALUE_OMITTED)
            mf_text_printf(text, "%s\"%s\": %s", count++ ? ", " : "", parameter->name,
                           argument(s, i));
    }
    mf_text_add(text, "})");
}

static void remember_storages(mf_script *s) {
    mf_text_add(&s->before_call, "    before = ");
    add_storages(s, &s->before_call, 0, false);
    // In compiled code an argument may no longer share its storage with the earlier values that it
    // aliases, so those are listed too.
    if (s->side->runs_whole_programs && s->mismatch.call > 0) {
        mf_text_add(&s->before_call, " + storages(");
        for (int i = 0; i < s->c->input_count; i++)
            mf_text_printf(&s->before_call, "x%d=x%d, ", i, i);
        for (int i = 0; i < s->mismatch.call; i++)
            mf_text_printf(&s->before_call, "y%d=y%d%s", i, i,
                           i + 1 < s->mismatch.call ? ", " : ")");
    }
    mf_text_add_char(&s->before_call, '\n');
}

static void observe_alias(mf_script *s) {
    const mf_parameter *declared = &s->call->op->schema.returns[s->mismatch.slot];
    bool is_contract = s->mismatch.side != MF_SIDE_EITHER;
    bool is_missing = is_contract && declared->is_written;
    mf_text *text = &s->observation;
    mf_text_printf(text, "%ssharing(%s, ", is_missing ? "not " : "", output(s));
    if (is_contract) {
        add_storages(s, text, declared->alias_sets, is_missing);
    } else {
        remember_storages(s);
        mf_text_add(text, "before");
    }
    if (!is_missing && s->mismatch.output > 0)
        mf_text_printf(text, " + storages(earlier_output=tree_leaves(y%d)[:%d])", s->mismatch.call,
                       s->mismatch.output);
    mf_text_add(text, is_contract && !is_missing ? ") != []" : ")");
}

static void observe_write(mf_script *s) {
    const char *watched = argument(s, s->mismatch.slot);
    // A result cannot be looked at in the middle of a whole program, but the inputs under it can.
    if (s->side->runs_whole_programs && s->mismatch.call > 0) {
        mf_text names = {0};
        mf_python_input_names(&names, s->c);
        watched = take(s, &names);
    }
    mf_text_printf(&s->before_call, "    before = state([%s])\n", watched);
    mf_text_printf(&s->observation, "state([%s]) %s before", watched,
                   s->mismatch.kind == MF_KIND_UNWRITTEN ? "==" : "!=");
}

// The `observe` functions with a result return the name of a Python function to apply to both
// answers before they are compared, or NULL.
static const char *observe_values(mf_script *s, const char *value) {
    mf_text_printf(&s->observation, "elements_at(%s, %lld)", value, (long long)s->mismatch.element);
    s->exists =
        mf_arena_printf(&s->arena, "not are_close(fake, real, %.3g)", s->mismatch.tolerance);
    return NULL;
}

static const char *observe_argument(mf_script *s) {
    const char *value = argument(s, s->mismatch.slot);
    if (s->mismatch.kind == MF_KIND_VALUE)
        return observe_values(s, value);
    if (strstr(s->mismatch.detail, " after the call: sizes ")) {
        mf_text_printf(&s->observation, "[list(x.shape) for x in tree_leaves(%s)]", value);
        return NULL;
    }
    remember_storages(s);
    mf_text_printf(&s->observation, "[[*metadata(x), sharing(x, before)] for x in tensors_in(%s)]",
                   value);
    return s->mismatch.kind == MF_KIND_STRIDE_EXACT ? NULL : "significant";
}

static const json_t *stored_output(const mf_script *s, const json_t *answer) {
    return json_array_get(json_object_get(answer, "outputs"), (size_t)s->mismatch.output);
}

// No element depends on the stride of a dim of size 1.
static void observe_strides(mf_script *s, const char *tensor) {
    const json_t *sizes = json_object_get(stored_output(s, s->finding->real), "sizes");
    mf_text strides = {0};
    size_t count = 0;
    for (size_t d = 0; d < json_array_size(sizes); d++) {
        if (json_integer_value(json_array_get(sizes, d)) > 1)
            mf_text_printf(&strides, "%s%s.stride(%zu)", count++ ? ", " : "", tensor, d);
    }
    const char *listed = take(s, &strides);
    if (count == json_array_size(sizes))
        mf_text_printf(&s->observation, "list(%s.stride())", tensor);
    else
        mf_text_printf(&s->observation, "[%s]", listed);
}

static const char *observe_output(mf_script *s) {
    const json_t *real = stored_output(s, s->finding->real),
                 *fake = stored_output(s, s->finding->fake);
    const char *value = output(s), *tensor = value;
    if (json_object_get(real, "jagged"))
        tensor = mf_arena_printf(&s->arena, "dense(%s)", value);
    bool is_plain = json_object_get(real, "strides") && json_object_get(fake, "strides") &&
                    !json_object_get(real, "jagged") && !json_object_get(fake, "jagged");
    mf_text *text = &s->observation;
    switch (s->mismatch.kind) {
    case MF_KIND_VALUE:
        return observe_values(s, value);
    case MF_KIND_DTYPE:
        mf_text_printf(text, is_plain ? "%s.dtype" : "dtype_of(%s)", value);
        break;
    case MF_KIND_DEVICE:
        mf_text_printf(text, "str(%s.device)%s", value,
                       s->on_meta ? ".replace(\"meta\", \"cpu\")" : "");
        break;
    case MF_KIND_REQUIRES_GRAD:
        mf_text_printf(text, "%s.requires_grad", value);
        break;
    case MF_KIND_OFFSET:
        mf_text_printf(text, "%s.storage_offset()", tensor);
        break;
    case MF_KIND_STRIDE:
        observe_strides(s, tensor);
        break;
    case MF_KIND_STRIDE_EXACT:
        mf_text_printf(text, "[list(%s.stride()), %s.storage_offset()]", tensor, tensor);
        break;
    default:
        mf_text_printf(text, is_plain ? "list(%s.shape)" : "shape_of(%s)", value);
    }
    return NULL;
}

static const char *observe(mf_script *s) {
    if (s->form == MF_SCRIPT_RAISES || s->form == MF_SCRIPT_DIES || s->form == MF_SCRIPT_AUDITS)
        mf_text_printf(&s->observation, "y%d", s->mismatch.call);
    else if (s->mismatch.operand != MF_NONE && s->mismatch.side == MF_SIDE_EITHER)
        return observe_argument(s);
    else if (s->mismatch.operand != MF_NONE)
        observe_write(s);
    else if (s->mismatch.output == MF_NONE)
        mf_text_printf(&s->observation, "len(tree_leaves(y%d))", s->mismatch.call);
    else if (s->mismatch.kind == MF_KIND_ALIAS)
        observe_alias(s);
    else
        return observe_output(s);
    return NULL;
}

// The worker refuses some results that FakeTensor gives without raising, so the script must too.
static void check_fake_result(mf_script *s) {
    bool is_custom = mf_op_is_custom(s->call->op);
    s->checks_result = is_custom || strstr(s->mismatch.detail, "real tensor") ||
                       strstr(s->mismatch.detail, "data pointer");
    if (s->checks_result) {
        mf_text_add(&s->before_call, "    forget_earlier_symbols()\n");
        mf_text_printf(&s->after_call, "    check_result(y%d)\n", s->mismatch.call);
    }
    // A kernel of PyTorch's own may be fixed by saying that it needs data.
    if (!mf_op_is_custom(mf_blamed_call(s->c, &s->mismatch)->op))
        s->exists = "bool(fake) and not real and not isinstance(fake, DATA_DEPENDENT_TYPES)";
}

static void judge_refusals(mf_script *s) {
    mf_kind kind = s->mismatch.kind;
    s->exists = kind == MF_KIND_ALIAS             ? "\"must not also be an input\" in str(real)"
                : kind == MF_KIND_ACCEPTS_INVALID ? "bool(real) and not fake"
                : kind == MF_KIND_UNSUPPORTED     ? "bool(fake)"
                                                  : "bool(fake) and not real";
    if (kind == MF_KIND_REJECTS_VALID && !s->on_meta && !s->side->has_data)
        check_fake_result(s);
}

static void judge_answers(mf_script *s, const char *through) {
    mf_kind kind = s->mismatch.kind;
    const char *fake = "fake", *real = "real";
    if (s->has_symbols) {
        // Such an op was told its size, so a symbol in its place is wrong whatever it stands for.
        bool symbol_is_wrong =
            s->finding->mismatch.kind == MF_KIND_SHAPE && mf_states_its_size(s->call);
        fake = symbol_is_wrong ? "fake[\"answer\"]" : "predicted(fake, real)";
        real = "real[\"answer\"]";
    }
    if (kind == MF_KIND_BOUND)
        s->exists = "breaks_bounds(fake, real)";
    else if (kind == MF_KIND_SPECIALIZED)
        s->exists = "bool(fake[\"pinned\"])";
    else if (through)
        s->exists = mf_arena_printf(&s->arena, "%s(%s) != %s(%s)", through, fake, through, real);
    else if (s->has_symbols)
        s->exists = mf_arena_printf(&s->arena, "%s != %s", fake, real);
    if (s->has_symbols && s->finding->mismatch.kind == MF_KIND_GUARD)
        s->exists = mf_arena_printf(&s->arena, "bool(fake[\"passes guard\"]) and %s", s->exists);
}

static mf_script_form form_of(const mf_mismatch *m) {
    bool is_refused_alias =
        m->kind == MF_KIND_ALIAS && m->output == MF_NONE && m->operand == MF_NONE;
    if (mf_kind_is_death(m->kind))
        return MF_SCRIPT_DIES;
    if (mf_kind_is_audit(m->kind))
        return MF_SCRIPT_AUDITS;
    if (is_refused_alias || m->kind == MF_KIND_REJECTS_VALID ||
        m->kind == MF_KIND_ACCEPTS_INVALID || m->kind == MF_KIND_UNSUPPORTED)
        return MF_SCRIPT_RAISES;
    return m->side == MF_SIDE_EITHER ? MF_SCRIPT_COMPARES : MF_SCRIPT_CHECKS_SCHEMA;
}

void mf_script_set_check(mf_script *s) {
    s->form = form_of(&s->mismatch);
    const char *through = observe(s);
    if (s->form == MF_SCRIPT_RAISES)
        judge_refusals(s);
    else if (s->form == MF_SCRIPT_COMPARES)
        judge_answers(s, through);
    if (!s->has_symbols)
        return;
    // The fake side's symbols get their values from the sizes of every result on the real side.
    const char *answer = take(s, &s->observation);
    mf_text_printf(&s->observation, "{\"answer\": %s, \"sizes\": sizes_of(", answer);
    for (int i = 0; i <= s->mismatch.call; i++)
        mf_text_printf(&s->observation, "%sy%d", i ? ", " : "", i);
    mf_text_add(&s->observation, ")}");
}

const char *mf_script_audit(mf_script *s) {
    static const char *const functions[MF_KIND_COUNT] = {
        [MF_KIND_CRASH] = "first_fault",
        [MF_KIND_HANG] = "first_fault",
        [MF_KIND_UNINITIALISED] = "uninitialised_fault",
        [MF_KIND_LAYOUT_DEPENDENT] = "layout_fault",
        [MF_KIND_GRADIENT] = "gradient_fault",
        [MF_KIND_FUNCTIONALIZATION] = "functionalization_fault",
        [MF_KIND_UNREPEATABLE] = "repeat_fault",
    };
    return mf_arena_printf(&s->arena, "audit(%s, tolerance=%g)", functions[s->mismatch.kind],
                           s->origin->tolerance > 0 ? s->origin->tolerance : 1);
}
