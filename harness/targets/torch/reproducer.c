// Chooses the sections of harness/targets/torch/reproducer.py.in that a finding needs, and fills
// them in.
#include "harness/targets/torch/reproducer.h"

#include <stdlib.h>

#include "core/base/printable.h"
#include "core/case/device.h"
#include "core/case/text.h"
#include "core/tensor/jagged.h"
#include "harness/check/schema_quirks.h"
#include "harness/targets/torch/python_source.h"
#include "reports/template.h"

extern const unsigned char mf_reproducer_template[];

enum { DEFAULT_TIMEOUT_MS = 60000 };

typedef struct script {
    const mf_finding *finding;
    const mf_mismatch *mismatch; // with a `guard` finding's symptom as its kind
    const mf_case *c;
    const mf_call *call; // the blamed one
    bool on_meta;
    mf_template template;
    mf_text before_call, after_call; // statements
    mf_text observation;             // an expression, which gives a dict
} script;

static void enable(script *s, const char *feature) {
    mf_template_enable(&s->template, feature, true);
}

static void add_argument(const script *s, mf_text *text, int index) {
    mf_python_value(text, &s->call->args[index], s->on_meta);
}

static void add_output(script *s, mf_text *text) {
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
static void add_storages(script *s, mf_text *text, uint32_t alias_sets, bool wanted) {
    enable(s, "storages");
    enable(s, "leaves");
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

static void remember_storages(script *s) {
    mf_text_add(&s->before_call, "    before = ");
    add_storages(s, &s->before_call, 0, false);
    mf_text_add_char(&s->before_call, '\n');
}

static void add_earlier_outputs(const script *s, mf_text *text) {
    if (s->mismatch->output > 0)
        mf_text_printf(text, " + storages(earlier_output=tree_leaves(y%d)[:%d])", s->mismatch->call,
                       s->mismatch->output);
}

static const char *observe_alias(script *s) {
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

static const char *observe_write(script *s) {
    enable(s, "describes");
    enable(s, "leaves");
    mf_text_add(&s->before_call, "    before = state(");
    add_argument(s, &s->before_call, s->mismatch->slot);
    mf_text_add(&s->before_call, ")\n");
    mf_text_add(&s->observation, "{\"changed\": state(");
    add_argument(s, &s->observation, s->mismatch->slot);
    mf_text_add(&s->observation, ") != before}");
    enable(s, "states");
    return s->mismatch->kind == MF_KIND_UNWRITTEN ? "unwritten" : "undeclared-write";
}

static const char *observe_argument(script *s) {
    enable(s, "describes");
    remember_storages(s);
    mf_text_add(&s->observation, "{\"after the call\": "
                                 "[describe(t) | sharing(t, before) for t in tree_leaves(");
    add_argument(s, &s->observation, s->mismatch->slot);
    mf_text_add(&s->observation, ") if t is not None]}");
    return s->mismatch->kind == MF_KIND_STRIDE_EXACT ? "argument-exact" : "argument";
}

static const char *observe_outputs(script *s) {
    mf_kind kind = s->mismatch->kind;
    enable(s, "describes");
    if (s->mismatch->output != MF_NONE) {
        mf_text_add(&s->observation, "describe(");
        add_output(s, &s->observation);
        mf_text_add_char(&s->observation, ')');
        return mf_kind_name(kind);
    }
    enable(s, "leaves");
    mf_text_printf(&s->observation, "{\"outputs\": list(map(describe, tree_leaves(y%d)))}",
                   s->mismatch->call);
    return kind == MF_KIND_SHAPE   ? "count"
           : kind == MF_KIND_ALIAS ? "refused-alias"
                                   : mf_kind_name(kind);
}

// Writes what the program returns, and gives the section that judges it.
static const char *observe(script *s) {
    if (s->mismatch->operand != MF_NONE)
        return s->mismatch->side == MF_SIDE_EITHER ? observe_argument(s) : observe_write(s);
    bool is_alias = s->mismatch->kind == MF_KIND_ALIAS && s->mismatch->output != MF_NONE;
    return is_alias ? observe_alias(s) : observe_outputs(s);
}

// The fake side's symbols get their values from the sizes of every result on the real side.
static void observe_all_sizes(script *s) {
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
static void check_fake_result(script *s) {
    enable(s, "checks-result");
    enable(s, "leaves");
    mf_text_printf(&s->after_call, "    check_result(y%d)\n", s->mismatch->call);
    const char *space = s->call->op->schema.space;
    if (strcmp(space, "aten") != 0 && strcmp(space, "prims") != 0) {
        enable(s, "custom-kernel");
        mf_text_add(&s->before_call, "    forget_earlier_symbols()\n");
    }
}

static void set_check(script *s) {
    mf_kind kind = s->mismatch->kind;
    if (kind == MF_KIND_REJECTS_VALID && !s->on_meta)
        check_fake_result(s);
    enable(s, observe(s));
    bool compares = s->mismatch->side == MF_SIDE_EITHER &&
                    (mf_kind_is_wrong_metadata(kind) || kind == MF_KIND_STRIDE_EXACT);
    mf_template_enable(&s->template, "compares", compares);
    if (json_object_get(s->finding->fake, "symbols")) {
        enable(s, "symbols");
        enable(s, "describes");
        enable(s, "leaves");
        if (compares)
            observe_all_sizes(s);
    }
    mf_template_take(&s->template, "observation", &s->observation);
    mf_template_set(&s->template, "side", s->mismatch->side == MF_SIDE_FAKE ? "fake" : "real");
    const char *on_fake = s->on_meta ? "on_meta" : "on_fake";
    mf_template_set(&s->template, "asked",
                    s->mismatch->side == MF_SIDE_FAKE ? on_fake : "on_eager");
    mf_template_set(&s->template, "device",
                    s->on_meta ? "str(value.device).replace(\"meta\", \"cpu\")"
                               : "str(value.device)");
}

static void set_program(script *s, mf_text *text) {
    mf_template_enable(&s->template, "inputs", s->c->input_count > 0);
    mf_case on_eager = *s->c;
    if (s->c->rerun_inputs) {
        enable(s, "rerun");
        on_eager.inputs = s->c->rerun_inputs;
        mf_python_inputs(text, s->c);
        mf_template_take(&s->template, "traced", text);
    }
    mf_python_inputs(text, &on_eager);
    mf_template_take(&s->template, "inputs", text);
    mf_python_input_names(text, s->c);
    mf_template_set(&s->template, "names", mf_text_string(text));
    if (s->on_meta)
        mf_text_printf(text, "%sdevice=torch.device(\"cpu\")", text->length ? ", " : "");
    mf_template_take(&s->template, "parameters", text);
    for (int i = 0; i <= s->mismatch->call; i++) {
        bool is_operator = strcmp(s->c->calls[i].op->schema.space, "operator") == 0;
        mf_template_enable(&s->template, "operators", is_operator);
        mf_template_enable(&s->template, "jagged", mf_op_needs_jagged(s->c->calls[i].op));
        if (i == s->mismatch->call)
            mf_text_add(text, mf_text_string(&s->before_call));
        mf_python_call(text, s->c, i, s->on_meta);
    }
    mf_text_add(text, mf_text_string(&s->after_call));
    mf_template_take(&s->template, "calls", text);
}

static void add_string_call(mf_text *text, const char *opening, const char *argument) {
    mf_text_add(text, opening);
    mf_python_string(text, argument);
    mf_text_add(text, ")\n");
}

static bool is_library(const char *name) {
    const char *suffix = strstr(name, ".so.");
    return mf_ends_with(name, ".so") || (suffix && !suffix[3 + strspn(suffix + 3, ".0123456789")]);
}

// Paths are made absolute, so that the script runs from any folder.
static void add_import(mf_text *text, mf_arena *arena, const char *name) {
    bool is_script = mf_ends_with(name, ".py");
    char *resolved = realpath(is_script || is_library(name) ? name : ".", NULL);
    char *path = mf_arena_strdup(arena, resolved ? resolved : name), *slash = strrchr(path, '/');
    free(resolved);
    if (is_library(name)) {
        add_string_call(text, "torch.ops.load_library(", path);
        return;
    }
    if (is_script) {
        const char *file = slash ? slash + 1 : path;
        name = mf_arena_strndup(arena, file, strcspn(file, "."));
        *(slash ? slash : path) = '\0';
    }
    add_string_call(text, is_script ? "sys.path.insert(0, " : "sys.path.append(", path);
    add_string_call(text, "importlib.import_module(", name);
}

static bool is_traced(const mf_finding *finding, const mf_origin *origin) {
    return mf_finding_has_trace(finding) && strcmp(origin->fake, "torch-fake") == 0;
}

static void set_context(script *s, const mf_origin *origin, mf_text *text) {
    mf_template *template = &s->template;
    mf_template_set(template, "kind", mf_kind_name(s->finding->mismatch.kind));
    mf_template_set(template, "field", mf_kind_name(s->mismatch->kind));
    mf_template_set(template, "op", s->call->op->name);
    mf_add_printable(text, origin->real_version);
    mf_template_take(template, "version", text);
    mf_add_printable(text, s->mismatch->detail);
    mf_template_take(template, "detail", text);
    bool is_hang = s->mismatch->kind == MF_KIND_HANG && origin->timeout_ms > 0;
    mf_text_printf(text, "%g", (is_hang ? origin->timeout_ms : DEFAULT_TIMEOUT_MS) / 1000.0);
    mf_template_take(template, "seconds", text);
    for (int i = 0; i < origin->import_count; i++)
        add_import(text, &template->arena, origin->imports[i]);
    mf_template_take(template, "imports", text);
    mf_template_enable(template, "imports", origin->import_count > 0);
    mf_template_enable(template, "cached", s->mismatch->cached);
    mf_template_enable(template, "torch-meta", s->on_meta);
    mf_template_enable(template, "torch-fake", strcmp(origin->fake, "torch-fake") == 0);
    mf_template_enable(template, "symbolic", is_traced(s->finding, origin));
    mf_template_enable(template, "guard", s->finding->mismatch.kind == MF_KIND_GUARD);
}

static bool pytorch_can_show(const mf_finding *finding, const mf_origin *origin) {
    bool has_fake =
        strcmp(origin->fake, "torch-fake") == 0 || strcmp(origin->fake, "torch-meta") == 0;
    return strcmp(origin->real, "torch-eager") == 0 && !finding->is_annotation &&
           (has_fake || finding->mismatch.side == MF_SIDE_REAL);
}

// The finding may come from a file, or from a PyTorch with other schemas.
static bool fits_case(const mf_mismatch *mismatch, const mf_case *c) {
    if (!c || mismatch->call < 0 || mismatch->call >= c->call_count)
        return false;
    for (int i = 0; i <= mismatch->call; i++)
        if (c->calls[i].misfit)
            return false;
    const mf_schema *schema = &c->calls[mismatch->call].op->schema;
    if (mismatch->operand != MF_NONE)
        return mismatch->slot >= 0 && mismatch->slot < schema->argument_count;
    return mismatch->output == MF_NONE || mismatch->kind != MF_KIND_ALIAS ||
           (mismatch->slot >= 0 && mismatch->slot < schema->return_count);
}

bool mf_torch_write_reproducer(mf_text *out, const mf_catalogue *catalogue,
                               const mf_finding *finding, const mf_origin *origin) {
    mf_mismatch shown = finding->mismatch;
    shown.kind = mf_symptom_of(&shown);
    script s = {
        .finding = finding, .mismatch = &shown, .on_meta = strcmp(origin->fake, "torch-meta") == 0};
    mf_case *c =
        mf_case_parse(&s.template.arena, catalogue, finding->case_text, strlen(finding->case_text));
    mf_device device;
    if (c && origin->device && mf_device_parse(origin->device, &device))
        mf_case_move_to(c, device);
    s.c = c;
    bool can = pytorch_can_show(finding, origin) && fits_case(s.mismatch, s.c);
    if (can) {
        mf_text text = {0};
        s.call = &s.c->calls[s.mismatch->call];
        set_context(&s, origin, &text);
        set_check(&s);
        set_program(&s, &text);
        mf_template_expand(&s.template, (const char *)mf_reproducer_template, out);
        mf_text_free(&text);
    }
    mf_text_free(&s.before_call);
    mf_text_free(&s.after_call);
    mf_text_free(&s.observation);
    mf_template_free(&s.template);
    return can;
}
