// A whole backend, added through one registry entry and with no other change. It has no data and
// no kernels. It predicts that a call gives a new tensor like its first input, which is right for
// `neg`, and wrong for `abs` of a complex tensor.
#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/backend/registry.h"
#include "reports/hooks.h"

typedef struct {
    mf_backend backend;
    mf_arena arena;
} mock;

static bool supports(mf_backend *backend, const mf_op *op) {
    (void)backend;
    return strcmp(op->name, "aten.abs.default") == 0 || strcmp(op->name, "aten.neg.default") == 0;
}

static mf_answer answer_case(mock *self, const mf_case *c) {
    mf_arena *arena = &self->arena;
    mf_observed *inputs = MF_NEW_ARRAY(arena, mf_observed, c->input_count);
    for (int i = 0; i < c->input_count; i++)
        inputs[i] = mf_observe_input(arena, c, i);
    mf_answer answer = {MF_NEW_ARRAY(arena, mf_step, c->call_count), .inputs = inputs};
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        mf_step *step = &answer.steps[answer.step_count++];
        *step = (mf_step){MF_DATA_DEPENDENT, "the mock takes one call on a contiguous input"};
        if (call != c->calls || call->misfit || !supports(&self->backend, call->op) ||
            call->args[0].kind != MF_VALUE_REF ||
            !mf_input_has_default_strides(&c->inputs[call->args[0].ref.index]))
            break;
        mf_operand operand = {0, call->args[0].ref, &inputs[call->args[0].ref.index]};
        mf_observed output = *operand.before;
        output.offset = mf_int(0);
        output.storage = c->input_count + 1;
        *step = (mf_step){MF_OK,
                          NULL,
                          mf_arena_copy(arena, &output, sizeof output),
                          mf_arena_copy(arena, &operand, sizeof operand),
                          1,
                          1};
    }
    return answer;
}

static bool run(mf_backend *backend, const mf_case *const *cases, int count,
                const mf_run_options *options, mf_answer *answers, mf_error *error) {
    (void)error;
    mock *self = (mock *)backend;
    if (!options->keeps_answers)
        mf_arena_reset(&self->arena);
    for (int i = 0; i < count; i++)
        answers[i] = answer_case(self, cases[i]);
    return true;
}

static void close_mock(mf_backend *backend) {
    mf_arena_free(&((mock *)backend)->arena);
    free(backend);
}

static mf_backend *open_mock(const char *name, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    (void)options, (void)catalogue, (void)error;
    mock *self = mf_calloc(1, sizeof *self);
    self->backend = (mf_backend){.name = name,
                                 .version = "7.0",
                                 .dtypes = MF_SET_BUILTIN,
                                 .supports = supports,
                                 .run = run,
                                 .close = close_mock};
    return &self->backend;
}

static void add_conditions(mf_text *out, const mf_finding *finding) {
    mf_text_printf(out, "- The mock has no kernel of its own for %s.\n", finding->op);
}

__attribute__((constructor)) static void register_mock(void) {
    static const mf_report_hooks hooks = {.add_conditions = add_conditions};
    static const mf_backend_type type = {
        .name = "mock", .open = open_mock, .can = {.op_set = "mock"}, .reports = &hooks};
    mf_register_backend(&type);
}
