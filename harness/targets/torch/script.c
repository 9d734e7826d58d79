#include "harness/targets/torch/script.h"

#include <stdlib.h>

#include "core/case/device.h"
#include "core/case/text.h"
#include "harness/check/audits.h"
#include "harness/targets/torch/python_source.h"

// The first compile on a machine can take minutes.
enum { DEFAULT_TIMEOUT_MS = 60000, WHOLE_PROGRAM_TIMEOUT_MS = 600000 };

static const mf_script_side sides[] = {
    {"torch-fake", "fake (cold)"},
    {"torch-meta", "meta"},
    {"torch-decomp", "decomposed", true},
    {"torch-aot", "compiled", true, true, "backend=\"aot_eager_decomp_partition\", "},
    {"torch-inductor", "compiled", true, true, ""},
};

static const mf_script_side *side_for(const char *backend) {
    static const mf_script_side file = {NULL, "backend", true, true}, other = {0};
    for (int i = 0; i < MF_COUNT(sides); i++) {
        if (strcmp(backend, sides[i].backend) == 0)
            return &sides[i];
    }
    return mf_ends_with(backend, ".py") ? &file : &other;
}

static void define_inputs(mf_script *s, const char *name, const mf_case *c, const char *names) {
    mf_text_printf(&s->definitions, "def %s():\n", name);
    bool is_random = false;
    for (int i = 0; i < c->call_count; i++)
        is_random |= (c->calls[i].op->tags & MF_TAG_RANDOM) != 0;
    mf_text_add(&s->definitions, is_random ? "    torch.manual_seed(0)\n" : "");
    mf_python_inputs(&s->definitions, c);
    mf_text_printf(&s->definitions, "    return [%s]\n\n", names);
}

// The calls up to the first `grad` are a function of their own, which the side runs as a whole.
static void define_whole_program(mf_script *s, const char *names) {
    mf_text *text = &s->definitions, results = {0};
    const char *comma = *names ? ", " : "", *before = mf_text_string(&s->before_call);
    int count = 0;
    mf_text_printf(text, "def calls(%s%s%s):\n", names, s->side->backend ? "" : comma,
                   s->side->backend ? "" : "*, call=directly");
    for (; count < s->c->call_count && !mf_is_grad(&s->c->calls[count]); count++) {
        if (s->side->backend)
            mf_python_call(text, s->c, count, false);
        else
            mf_python_call_through(text, s->c, count, "call");
        mf_text_printf(&results, "%sy%d", count ? ", " : "", count);
    }
    // For a later call, the `before` statements name earlier results, so they follow the run.
    bool is_early = s->mismatch.call == 0 || s->mismatch.side != MF_SIDE_EITHER;
    mf_text_printf(text,
                   "    return [%s]\n\ndef program(function%s%s):\n%s    [%s] = function(%s)\n%s",
                   mf_text_string(&results), comma, names, is_early ? before : "",
                   mf_text_string(&results), names, is_early ? "" : before);
    for (int i = count; i <= s->mismatch.call; i++)
        mf_python_call(text, s->c, i, false);
    mf_text_free(&results);
}

static void define_program(mf_script *s, const char *names) {
    mf_text *text = &s->definitions;
    mf_text_printf(text, "def program(%s%s%s):\n", names, s->on_meta && *names ? ", " : "",
                   s->on_meta ? "device=torch.device(\"cpu\")" : "");
    for (int i = 0; i <= s->mismatch.call; i++) {
        if (i == s->mismatch.call)
            mf_text_add(text, mf_text_string(&s->before_call));
        if (i == s->mismatch.call &&
            (s->form == MF_SCRIPT_AUDITS || mf_is_death_in_audit(&s->mismatch)))
            mf_python_call_through(text, s->c, i, mf_script_audit(s));
        else
            mf_python_call(text, s->c, i, s->on_meta);
    }
}

static void set_definitions(mf_script *s) {
    mf_text names = {0};
    mf_python_input_names(&names, s->c);
    mf_case on_eager = *s->c;
    if (s->c->rerun_inputs) {
        on_eager.inputs = s->c->rerun_inputs;
        define_inputs(s, "traced_inputs", s->c, mf_text_string(&names));
    }
    define_inputs(s, "inputs", &on_eager, mf_text_string(&names));
    (s->side->runs_whole_programs ? define_whole_program : define_program)(s,
                                                                           mf_text_string(&names));
    mf_text_printf(&s->definitions, "%s    return %s\n", mf_text_string(&s->after_call),
                   mf_text_string(&s->observation));
    mf_text_free(&names);
}

// Paths are made absolute, so that the script runs from any folder.
static char *absolute(mf_arena *arena, const char *path) {
    char *resolved = realpath(path, NULL),
         *copy = mf_arena_strdup(arena, resolved ? resolved : path);
    free(resolved);
    return copy;
}

static const char *run_on_file(mf_script *s) {
    mf_text path = {0};
    mf_python_string(&path, absolute(&s->arena, s->origin->fake));
    const char *run = mf_arena_printf(
        &s->arena, "program(through_file(%s, calls, inputs()), *inputs())", path.data);
    mf_text_free(&path);
    return run;
}

static const char *run_compiled(mf_script *s) {
    const char *compiled = mf_arena_printf(&s->arena, "torch.compile(calls, %sfullgraph=True%s)",
                                           s->side->compile_arguments,
                                           s->finding->is_symbolic ? ", dynamic=True" : "");
    return s->c->rerun_inputs
               ? mf_arena_printf(&s->arena, "after_tracing(program, %s, traced_inputs(), inputs())",
                                 compiled)
               : mf_arena_printf(&s->arena, "program(%s, *inputs())", compiled);
}

static const char *run_side_under_test(mf_script *s) {
    if (s->side->runs_whole_programs)
        return s->side->backend ? run_compiled(s) : run_on_file(s);
    if (s->side->has_data)
        return "on_decomposed(program, inputs())";
    if (s->on_meta)
        return "on_meta(program, inputs)";
    if (mf_finding_has_trace(s->finding))
        return s->c->rerun_inputs ? "on_symbols(program, inputs(), traced=traced_inputs())"
                                  : "on_symbols(program, inputs(), traced=inputs())";
    return s->has_symbols     ? "on_symbols(program, inputs())"
           : s->checks_result ? "on_fake(program, inputs(), new_mode(ShapeEnv()))"
                              : "on_fake(program, inputs())";
}

const char *mf_script_death_check(mf_script *s) {
    bool is_hang = s->mismatch.kind == MF_KIND_HANG;
    int timeout_ms = s->side->runs_whole_programs           ? WHOLE_PROGRAM_TIMEOUT_MS
                     : is_hang && s->origin->timeout_ms > 0 ? s->origin->timeout_ms
                                                            : DEFAULT_TIMEOUT_MS;
    return mf_arena_printf(
        &s->arena, "%s(\"%s\", lambda: %s, seconds=%g)%s", is_hang ? "death" : "crashes",
        s->mismatch.side == MF_SIDE_FAKE ? s->side->label : "eager", mf_script_side_at_fault(s),
        timeout_ms / 1000.0, is_hang ? " == \"hangs\"" : "");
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

static void add_import(mf_text *text, mf_arena *arena, const char *name) {
    bool is_script = mf_ends_with(name, ".py");
    char *path = absolute(arena, is_script || is_library(name) ? name : "."),
         *slash = strrchr(path, '/');
    if (is_library(name)) {
        add_string_call(text, "torch.ops.load_library(", path);
        return;
    }
    if (!is_script) {
        add_string_call(text, "sys.path.append(", path);
        add_string_call(text, "importlib.import_module(", name);
        return;
    }
    const char *file = slash ? slash + 1 : path,
               *stem = mf_arena_strndup(arena, file, strlen(file) - strlen(".py"));
    add_string_call(text, "sys.path.insert(0, ",
                    mf_arena_strndup(arena, path, slash ? (size_t)(slash - path) : 0));
    // An import would take a dot in the file's name for that of a package.
    if (strchr(stem, '.'))
        add_string_call(text, "runpy.run_path(", path);
    else
        add_string_call(text, "importlib.import_module(", stem);
}

void mf_script_add_user_imports(mf_text *text, const mf_origin *origin) {
    mf_arena arena = {0};
    mf_text_add(text, origin->import_count > 0 ? "\n" : "");
    for (int i = 0; i < origin->import_count; i++)
        add_import(text, &arena, origin->imports[i]);
    mf_arena_free(&arena);
}

static bool pytorch_can_show(const mf_finding *finding, const mf_origin *origin) {
    bool has_fake = side_for(origin->fake)->label != NULL;
    return strcmp(origin->real, "torch-eager") == 0 && !finding->is_annotation &&
           mf_symptom_of(&finding->mismatch) != MF_KIND_REFERENCE &&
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

bool mf_script_prepare(mf_script *s, const mf_catalogue *catalogue, const mf_finding *finding,
                       const mf_origin *origin) {
    *s = (mf_script){finding, origin, finding->mismatch, .side = side_for(origin->fake),
                     .on_meta = strcmp(origin->fake, "torch-meta") == 0};
    s->mismatch.kind = mf_symptom_of(&s->mismatch);
    mf_case *c =
        mf_case_parse(&s->arena, catalogue, finding->case_text, strlen(finding->case_text));
    if (!pytorch_can_show(finding, origin) || !fits_case(&s->mismatch, c))
        return false;
    mf_device device;
    if (origin->device && mf_device_parse(origin->device, &device))
        mf_case_move_to(c, device);
    s->c = c;
    s->call = &c->calls[s->mismatch.call];
    s->has_symbols = s->mismatch.side != MF_SIDE_REAL && !s->side->has_data &&
                     (json_object_get(finding->fake, "symbols") || mf_finding_has_trace(finding));
    mf_script_set_check(s);
    set_definitions(s);
    s->real = s->side->runs_whole_programs ? "program(calls, *inputs())" : "program(*inputs())";
    s->fake = s->side->label ? run_side_under_test(s) : NULL;
    return true;
}

void mf_script_free(mf_script *s) {
    mf_text_free(&s->before_call);
    mf_text_free(&s->after_call);
    mf_text_free(&s->observation);
    mf_text_free(&s->definitions);
    mf_arena_free(&s->arena);
}
