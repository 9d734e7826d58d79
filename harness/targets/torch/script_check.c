// What a reproducer observes of the blamed call, and how it judges that.
#include "harness/check/schema_quirks.h"
#include "harness/targets/torch/python_source.h"
#include "harness/targets/torch/script.h"

static void add_argument(const mf_script *s, mf_text *text, int index) {
    mf_python_value(text, &s->call->args[index], s->on_meta);
}

static void add_output(mf_script *s, mf_text *text) {
    const mf_schema *schema = &s->call->op->schema;
    bool has_list = schema->is_variadic;
    for (int i = 0; i < schema->return_count; i++)
        has_list |= schema->returns[i].type.is_list;
    mf_template_enable(&s->template, "leaves", has_list);
    mf_text_printf(text, has_list ? "tree_leaves(y%d)" : "y%d", s->mismatch->call);
    if (has_list || schema->return_count > 1)
        mf_text_printf(text, "[%d]", s->mismatch->output);
}

// The storages of the tensor arguments, by name. Unless `alias_sets` is 0, only of those that have
// one of the sets, or with `wanted` false, that have none.
static void add_storages(mf_script *s, mf_text *text, uint32_t alias_sets, bool wanted) {
    mf_script_enable(s, "storages");
    mf_script_enable(s, "leaves");
    mf_text_add(text, "storages(**{");
    for (int i = 0, count = 0; i < s->call->arg_count; i++) {
        const mf_parameter *parameter = &s->call->op->schema.arguments[i];
        bool selected = !alias_sets || ((parameter->alias_sets & alias_sets) != 0) == wanted;
        if (parameter->type.base != MF_TYPE_TENSOR || !selected ||
            s->call->args[i].kind == MF_VALUE_OMITTED)
            continue;
        mf_text_printf(text, "%s\"%s\": ", count++ ? ", " : "", parameter->name);
        add_argument(s, text, i);
    }
    mf_text_add(text, "})");
}

static void remember_storages(mf_script *s) {
    mf_text_add(&s->before_call, "    before = ");
    add_storages(s, &s->before_call, 0, false);
    // Compiled code may part an argument from the earlier values that share its storage.
    if (s->side->runs_whole_programs && s->mismatch->call > 0) {
        mf_text_add(&s->before_call, " + storages(");
        for (int i = 0; i < s->c->input_count; i++)
            mf_text_printf(&s->before_call, "x%d=x%d, ", i, i);
        for (int i = 0; i < s->mismatch->call; i++)
            mf_text_printf(&s->before_call, "y%d=y%d%s", i, i,
                           i + 1 < s->mismatch->call ? ", " : ")");
    }
    mf_text_add_char(&s->before_call, '\n');
}

static void add_earlier_outputs(const mf_script *s, mf_text *text) {
    if (s->mismatch->output > 0)
        mf_text_printf(text, " + storages(earlier_output=tree_leaves(y%d)[:%d])", s->mismatch->call,
                       s->mismatch->output);
}

static const char *observe_alias(mf_script *s) {
    const mf_parameter *declared = &s->call->op->schema.returns[s->mismatch->slot];
    bool is_contract = s->mismatch->side != MF_SIDE_EITHER;
    bool is_missing = is_contract && declared->is_written;
    mf_text *text = &s->observation;
    mf_text_add(text, "sharing(");
    add_output(s, text);
    mf_text_add(text, is_contract ? ", " : ", before");
    if (is_contract)
        add_storages(s, text, declared->alias_sets, is_missing);
    else
        remember_storages(s);
    if (!is_missing)
        add_earlier_outputs(s, text);
    mf_text_add_char(text, ')');
    return is_missing ? "missing-alias" : is_contract ? "undeclared-alias" : "alias";
}

static const char *observe_write(mf_script *s) {
    mf_script_enable(s, "describes");
    mf_script_enable(s, "leaves");
    mf_text watched = {0};
    add_argument(s, &watched, s->mismatch->slot);
    // A result cannot be looked at in the middle of a whole program, but the inputs under it can.
    if (s->side->runs_whole_programs && s->mismatch->call > 0) {
        mf_text_clear(&watched);
        mf_python_input_names(&watched, s->c);
    }
    mf_text_printf(&s->before_call, "    before = state([%s])\n", mf_text_string(&watched));
    mf_text_printf(&s->observation, "{\"changed\": state([%s]) != before}",
                   mf_text_string(&watched));
    mf_text_free(&watched);
    mf_script_enable(s, "states");
    return s->mismatch->kind == MF_KIND_UNWRITTEN ? "unwritten" : "undeclared-write";
}

static const char *observe_argument(mf_script *s) {
    mf_script_enable(s, "describes");
    remember_storages(s);
    mf_text_add(&s->observation, "{\"after the call\": "
                                 "[describe(t) | sharing(t, before) for t in tree_leaves(");
    add_argument(s, &s->observation, s->mismatch->slot);
    mf_text_add(&s->observation, ") if t is not None]}");
    return s->mismatch->kind == MF_KIND_STRIDE_EXACT ? "argument-exact"
           : s->mismatch->kind == MF_KIND_VALUE      ? "argument-value"
                                                     : "argument";
}

static const char *observe_outputs(mf_script *s) {
    mf_kind kind = s->mismatch->kind;
    mf_script_enable(s, "describes");
    if (s->mismatch->output != MF_NONE) {
        mf_text_add(&s->observation, "describe(");
        add_output(s, &s->observation);
        mf_text_add_char(&s->observation, ')');
        return mf_kind_name(kind);
    }
    mf_script_enable(s, "leaves");
    mf_text_printf(&s->observation, "{\"outputs\": list(map(describe, tree_leaves(y%d)))}",
                   s->mismatch->call);
    return kind == MF_KIND_SHAPE   ? "count"
           : kind == MF_KIND_ALIAS ? "refused-alias"
                                   : mf_kind_name(kind);
}

// Writes what the program returns, and gives the section that judges it.
static const char *observe(mf_script *s) {
    if (s->mismatch->operand != MF_NONE)
        return s->mismatch->side == MF_SIDE_EITHER ? observe_argument(s) : observe_write(s);
    bool is_alias = s->mismatch->kind == MF_KIND_ALIAS && s->mismatch->output != MF_NONE;
    return is_alias ? observe_alias(s) : observe_outputs(s);
}

// The fake side's symbols get their values from the sizes of every result on the real side.
static void observe_all_sizes(mf_script *s) {
    mf_kind kind = s->mismatch->kind;
    bool symbol_is_wrong =
        kind == MF_KIND_BOUND ||
        (kind == MF_KIND_SHAPE && s->finding->mismatch.kind == kind && mf_states_its_size(s->call));
    mf_template_enable(&s->template, "substitutes", !symbol_is_wrong);
    mf_text_add(&s->observation, " | {\"all sizes\": all_sizes(");
    for (int i = 0; i <= s->mismatch->call; i++)
        mf_text_printf(&s->observation, "%sy%d", i ? ", " : "", i);
    mf_text_add(&s->observation, ")}");
}

// The worker refuses some results that FakeTensor gives without raising, so the script must too.
static void check_fake_result(mf_script *s) {
    mf_script_enable(s, "checks-result");
    mf_script_enable(s, "leaves");
    mf_text_printf(&s->after_call, "    check_result(y%d)\n", s->mismatch->call);
    const char *space = s->call->op->schema.space;
    if (strcmp(space, "aten") != 0 && strcmp(space, "prims") != 0) {
        mf_script_enable(s, "custom-kernel");
        mf_text_add(&s->before_call, "    forget_earlier_symbols()\n");
    }
}

void mf_script_set_check(mf_script *s) {
    mf_kind kind = s->mismatch->kind;
    bool has_data = s->side->feature && !s->on_meta && strcmp(s->side->feature, "torch-fake") != 0;
    if (kind == MF_KIND_REJECTS_VALID && !s->on_meta && !has_data)
        check_fake_result(s);
    mf_script_enable(s, observe(s));
    bool compares =
        s->mismatch->side == MF_SIDE_EITHER &&
        (mf_kind_is_wrong_metadata(kind) || kind == MF_KIND_STRIDE_EXACT || kind == MF_KIND_VALUE);
    mf_template_enable(&s->template, "has-data", has_data);
    mf_template_enable(&s->template, "leaves", kind == MF_KIND_VALUE);
    mf_template_set(&s->template, "element",
                    mf_arena_printf(&s->template.arena, "%lld", (long long)s->mismatch->element));
    mf_template_set(&s->template, "tolerance",
                    mf_arena_printf(&s->template.arena, "%.3g", s->mismatch->tolerance));
    mf_template_enable(&s->template, "compares", compares);
    if (json_object_get(s->finding->fake, "symbols")) {
        mf_script_enable(s, "symbols");
        mf_script_enable(s, "describes");
        mf_script_enable(s, "leaves");
        if (compares)
            observe_all_sizes(s);
    }
    mf_template_take(&s->template, "observation", &s->observation);
    mf_template_set(&s->template, "side", s->mismatch->side == MF_SIDE_FAKE ? "fake" : "real");
    mf_template_set(&s->template, "asked",
                    s->mismatch->side == MF_SIDE_FAKE ? s->side->function : "on_eager");
    mf_template_set(&s->template, "device",
                    s->on_meta ? "str(value.device).replace(\"meta\", \"cpu\")"
                               : "str(value.device)");
}
