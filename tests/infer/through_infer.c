#include "tests/infer/through_infer.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/abi/values.h"
#include "core/base/files.h"
#include "core/fx/read.h"

mf_case_list read_case_file(mf_arena *arena, const char *path) {
    mf_text text = {.arena = arena};
    mf_case_list cases = {0};
    mf_error error;
    if (!mf_read_file(path, &text, &error) ||
        !mf_cases_parse(arena, mf_catalogue_new(), mf_text_string(&text), text.length,
                        &(mf_parse_options){path}, &cases, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
    return cases;
}

static metafuzz_tensor *make_input(const infer_run *run, const mf_input *x) {
    metafuzz_dtype dtype = (metafuzz_dtype)x->dtype;
    metafuzz_tensor *base =
        x->shares != MF_OWN_STORAGE
            ? run->inputs[x->shares].tensor
            : metafuzz_infer_tensor(run->infer, dtype, x->rank, x->sizes, x->strides,
                                    mf_device_string(run->arena, x->device));
    if (!base || (x->shares == MF_OWN_STORAGE && x->offset == 0))
        return base;
    return metafuzz_infer_view(run->infer, base, dtype, x->rank, x->sizes, x->strides, x->offset);
}

infer_run start_run(metafuzz_infer *infer, mf_arena *arena, const mf_case *c) {
    infer_run run = {infer, arena, c, MF_NEW_ARRAY(arena, metafuzz_value, c->input_count),
                     MF_NEW_ARRAY(arena, metafuzz_value, c->call_count)};
    for (int i = 0; i < c->input_count && (i == 0 || run.inputs[i - 1].tensor); i++)
        run.inputs[i] = metafuzz_tensor_value(make_input(&run, &c->inputs[i]));
    return run;
}

static const metafuzz_value *pick(const metafuzz_value *value, int item) {
    if (!value || item == MF_WHOLE)
        return value;
    return value->kind == METAFUZZ_LIST && item >= 0 && item < value->count ? &value->items[item]
                                                                            : NULL;
}

const metafuzz_value *value_named(const infer_run *run, mf_ref ref) {
    return pick(pick(&(ref.is_input ? run->inputs : run->results)[ref.index], ref.item),
                ref.subitem);
}

static metafuzz_value convert(const infer_run *run, const mf_value *value) {
    if (value->kind == MF_VALUE_OMITTED)
        return (metafuzz_value){METAFUZZ_UNSET};
    if (value->kind == MF_VALUE_REF) {
        const metafuzz_value *named = value_named(run, value->ref);
        return named ? *named : metafuzz_tensor_value(NULL);
    }
    if (value->kind != MF_VALUE_LIST)
        return mf_atom_to_abi(run->arena, value);
    metafuzz_value list = mf_abi_new_list(run->arena, value->count);
    for (int i = 0; i < value->count; i++)
        list.items[i] = convert(run, &value->items[i]);
    return list;
}

metafuzz_value *arguments_of(const infer_run *run, int call) {
    const mf_call *written = &run->c->calls[call];
    return convert(run,
                   &(mf_value){MF_VALUE_LIST, .items = written->args, .count = written->arg_count})
        .items;
}

metafuzz_status run_call(infer_run *run, int call) {
    const mf_call *written = &run->c->calls[call];
    const metafuzz_infer_op *op = metafuzz_infer_find(run->infer, mf_call_op_name(written));
    if (!op)
        return metafuzz_infer_status(run->infer);
    return metafuzz_infer_call(run->infer, op, arguments_of(run, call), written->arg_count,
                               &run->results[call]);
}
