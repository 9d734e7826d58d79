// Chooses the sections of harness/targets/torch/reproducer.py.in that a finding needs, and fills
// them in.
#include "harness/targets/torch/reproducer.h"

#include <stdlib.h>

#include "core/base/printable.h"
#include "core/case/device.h"
#include "core/case/text.h"
#include "core/tensor/jagged.h"
#include "harness/targets/torch/python_source.h"
#include "harness/targets/torch/script.h"

extern const unsigned char mf_reproducer_template[];

// The first compile on a machine can take minutes.
enum { DEFAULT_TIMEOUT_MS = 60000, WHOLE_PROGRAM_TIMEOUT_MS = 600000 };

static const mf_script_side *side_for(const char *backend) {
    static const mf_script_side sides[] =
        {
            {"torch-fake", "torch-fake", "on_fake", "fake (cold)"},
            {"torch-meta", "torch-meta", "on_meta", "meta"},
            {"torch-decomp", "torch-decomp", "on_decomposed", "decomposed"},
            {"torch-aot", "compiled", "on_compiled", "compiled", true,
             "backend=\"aot_eager_decomp_partition\", "},
            {"torch-inductor", "compiled", "on_compiled", "compiled", true, ""},
        },
                                file = {NULL, "file", "on_backend", "backend", true},
                                other = {.function = "", .label = ""};
    for (int i = 0; i < MF_COUNT(sides); i++) {
        if (strcmp(backend, sides[i].backend) == 0)
            return &sides[i];
    }
    return mf_ends_with(backend, ".py") ? &file : &other;
}

// The calls up to the first `grad` are a function of their own, which the side runs as a whole.
static void set_whole_calls(mf_script *s, mf_text *text) {
    int count = 0;
    mf_text results = {0};
    for (; count < s->c->call_count && !mf_is_grad(&s->c->calls[count]); count++) {
        if (s->side->backend)
            mf_python_call(text, s->c, count, false);
        else
            mf_python_indirect_call(text, s->c, count);
        mf_text_printf(&results, "%sy%d", count ? ", " : "", count);
    }
    mf_template_take(&s->template, "body", text);
    // What names a result must wait for the run.
    bool is_early = s->mismatch->call == 0 || s->mismatch->side != MF_SIDE_EITHER;
    mf_text_printf(text, "%s    [%s] = function(", is_early ? mf_text_string(&s->before_call) : "",
                   mf_text_string(&results));
    mf_python_input_names(text, s->c);
    mf_text_printf(text, ")\n%s", is_early ? "" : mf_text_string(&s->before_call));
    mf_template_take(&s->template, "results", &results);
    for (int i = count; i <= s->mismatch->call; i++)
        mf_python_call(text, s->c, i, false);
    mf_text_free(&results);
}

static void set_calls(mf_script *s, mf_text *text) {
    for (const mf_call *call = s->c->calls; call < s->c->calls + s->c->call_count; call++) {
        mf_template_enable(&s->template, "operators",
                           strcmp(call->op->schema.space, "operator") == 0);
        mf_template_enable(&s->template, "jagged", mf_op_needs_jagged(call->op));
        mf_template_enable(&s->template, "leaves", mf_is_grad(call));
    }
    if (s->side->runs_whole_programs)
        set_whole_calls(s, text);
    for (int i = 0; !s->side->runs_whole_programs && i <= s->mismatch->call; i++) {
        if (i == s->mismatch->call)
            mf_text_add(text, mf_text_string(&s->before_call));
        mf_python_call(text, s->c, i, s->on_meta);
    }
    mf_text_add(text, mf_text_string(&s->after_call));
    mf_template_take(&s->template, "calls", text);
}

static void set_program(mf_script *s, mf_text *text) {
    mf_template_enable(&s->template, "inputs", s->c->input_count > 0);
    mf_case on_eager = *s->c;
    if (s->c->rerun_inputs) {
        mf_script_enable(s, "rerun");
        on_eager.inputs = s->c->rerun_inputs;
        mf_python_inputs(text, s->c);
        mf_template_take(&s->template, "traced", text);
    }
    mf_python_inputs(text, &on_eager);
    mf_template_take(&s->template, "inputs", text);
    mf_python_input_names(text, s->c);
    mf_template_set(&s->template, "names", mf_text_string(text));
    mf_template_set(&s->template, "leading",
                    text->length ? mf_arena_printf(&s->template.arena, "%s,", text->data) : "");
    if (s->on_meta)
        mf_text_printf(text, "%sdevice=torch.device(\"cpu\")", text->length ? ", " : "");
    mf_template_take(&s->template, "parameters", text);
    set_calls(s, text);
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

static void set_side(mf_script *s, const mf_origin *origin, mf_text *text) {
    const mf_script_side *side = s->side;
    if (!side->feature)
        return;
    mf_script_enable(s, "has-side");
    mf_script_enable(s, side->feature);
    mf_template_enable(&s->template, "whole", side->runs_whole_programs);
    mf_template_set(&s->template, "function", side->function);
    mf_template_set(&s->template, "label", side->label);
    if (side->compile_arguments)
        mf_text_printf(text, "%sfullgraph=True%s", side->compile_arguments,
                       s->finding->is_symbolic ? ", dynamic=True" : "");
    mf_template_take(&s->template, "options", text);
    if (side->backend)
        return;
    char *resolved = realpath(origin->fake, NULL);
    mf_python_string(text, resolved ? resolved : origin->fake);
    mf_template_take(&s->template, "file", text);
    mf_script_enable(s, "leaves");
    free(resolved);
}

static void set_context(mf_script *s, const mf_origin *origin, mf_text *text) {
    mf_template *template = &s->template;
    mf_template_set(template, "kind", mf_kind_name(s->finding->mismatch.kind));
    mf_template_set(template, "field", mf_kind_name(s->mismatch->kind));
    mf_template_set(template, "op", mf_blamed_call(s->c, s->mismatch)->op->name);
    mf_add_printable(text, origin->real_version);
    mf_template_take(template, "version", text);
    mf_add_printable(text, s->mismatch->detail);
    mf_template_take(template, "detail", text);
    bool is_hang = s->mismatch->kind == MF_KIND_HANG && origin->timeout_ms > 0;
    mf_text_printf(text, "%g",
                   (s->side->runs_whole_programs ? WHOLE_PROGRAM_TIMEOUT_MS
                    : is_hang                    ? origin->timeout_ms
                                                 : DEFAULT_TIMEOUT_MS) /
                       1000.0);
    mf_template_take(template, "seconds", text);
    for (int i = 0; i < origin->import_count; i++)
        add_import(text, &template->arena, origin->imports[i]);
    mf_template_take(template, "imports", text);
    mf_template_enable(template, "imports", origin->import_count > 0);
    mf_template_enable(template, "cached", s->mismatch->cached);
    set_side(s, origin, text);
    mf_template_enable(template, "symbolic", is_traced(s->finding, origin));
    mf_template_enable(template, "guard", s->finding->mismatch.kind == MF_KIND_GUARD);
}

static bool pytorch_can_show(const mf_finding *finding, const mf_origin *origin) {
    bool has_fake = side_for(origin->fake)->feature != NULL;
    return strcmp(origin->real, "torch-eager") == 0 && !finding->is_annotation &&
           (has_fake || finding->mismatch.side == MF_SIDE_REAL);
}

// The finding may come from a file, or from a PyTorch with other schemas.
static bool fits_case(const mf_mismatch *mismatch, const mf_case *c) {
    if (!c || mismatch->call < 0 || mismatch->call >= c->call_count)
        return false;
    for (int i = 0; i < c->call_count; i++)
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
    mf_script s = {.finding = finding,
                   .mismatch = &shown,
                   .side = side_for(origin->fake),
                   .on_meta = strcmp(origin->fake, "torch-meta") == 0};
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
        mf_script_set_check(&s);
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
