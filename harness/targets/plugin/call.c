// Calls a plugin's kernel, and validates everything that it returns.
#include "harness/targets/plugin/aborts.h"

static metafuzz_status refuse(metafuzz_call *call, metafuzz_status status, const char *format, ...)
    MF_PRINTF(3);

static metafuzz_status refuse(metafuzz_call *call, metafuzz_status status, const char *format,
                              ...) {
    mf_plugin_frame *self = (mf_plugin_frame *)call;
    va_list arguments;
    va_start(arguments, format);
    if (self->failure == MF_OK)
        self->frame->message = mf_arena_vprintf(self->frame->arena, format, arguments);
    va_end(arguments);
    self->refusal = status;
    return status;
}

static metafuzz_value new_list(metafuzz_call *call, int32_t count) {
    return mf_abi_new_list(((mf_plugin_frame *)call)->frame->arena, count);
}

// PyTorch lets a number stand for a tensor in a few `aten` ops, and in no others.
static mf_status refuse_number(const mf_plugin_frame *self, const mf_parameter *parameter) {
    if (strcmp(self->op->schema.space, "aten") == 0)
        return mf_refuse(self->frame, MF_UNSUPPORTED,
                         "'%s' is a number, and the op lacks the tag takes_numbers",
                         parameter->name);
    return mf_refuse(self->frame, MF_INVALID, "argument '%s' must be a tensor", parameter->name);
}

static mf_status argument_to_abi(mf_plugin_frame *self, const mf_parameter *parameter,
                                 const mf_value *value, metafuzz_value *abi) {
    if (value->kind == MF_VALUE_TENSOR || value->kind == MF_VALUE_FAKE) {
        *abi = metafuzz_tensor_value(NULL);
        return mf_plugin_tensor_to_abi(self, value, &abi->tensor);
    }
    if (value->kind == MF_VALUE_LIST) {
        *abi = mf_abi_new_list(self->frame->arena, value->count);
        for (int i = 0; i < value->count; i++)
            MF_TRY(argument_to_abi(self, parameter, &value->items[i], &abi->items[i]));
        return MF_OK;
    }
    if (parameter->type.base == MF_TYPE_TENSOR && mf_value_is_number(value) &&
        !self->op->takes_numbers)
        return refuse_number(self, parameter);
    if (value->unknown)
        return mf_refuse(self->frame, MF_DATA_DEPENDENT, "only data can tell '%s'",
                         parameter->name);
    mf_value plain = *value;
    if (value->kind == MF_VALUE_INT) {
        plain.integer = mf_int(0);
        MF_TRY(mf_plugin_pin(self, value->integer, &plain.integer.value));
    }
    *abi = mf_atom_to_abi(self->frame->arena, &plain);
    return MF_OK;
}

static bool item_from_abi(const mf_plugin_frame *self, const metafuzz_value *abi, mf_value *value) {
    if (abi->kind == METAFUZZ_TENSOR)
        return mf_plugin_tensor_from_abi(self, abi->tensor, value);
    return mf_atom_from_abi(self->frame->arena, self->frame->shapes, abi, value);
}

static bool value_from_abi(const mf_plugin_frame *self, const metafuzz_value *abi,
                           mf_value *value) {
    if (!mf_abi_is_list(abi))
        return item_from_abi(self, abi, value);
    *value = mf_value_list(self->frame->arena, abi->count);
    for (int i = 0; i < abi->count; i++) {
        if (!item_from_abi(self, &abi->items[i], &value->items[i]))
            return false;
    }
    return true;
}

static mf_status status_of(const mf_plugin_frame *self, metafuzz_status status) {
    static const mf_status statuses[] = {
        [METAFUZZ_OK] = MF_OK,
        [METAFUZZ_INVALID] = MF_INVALID,
        [METAFUZZ_INVALID_CONTENTS] = MF_INVALID_CONTENTS,
        [METAFUZZ_UNSUPPORTED] = MF_UNSUPPORTED,
        [METAFUZZ_DATA_DEPENDENT] = MF_DATA_DEPENDENT,
        [METAFUZZ_TOO_LARGE] = MF_TOO_LARGE,
        [METAFUZZ_OUT_OF_MEMORY] = MF_TOO_LARGE,
    };
    if (self->failure != MF_OK)
        return self->failure;
    if ((unsigned)status >= MF_COUNT(statuses))
        return mf_refuse(self->frame, MF_CRASH, "the kernel returned %d, which is no status",
                         (int)status);
    return statuses[status];
}

static metafuzz_status run_kernel(mf_plugin_frame *self) {
    if (!self->op->aborts_refuse)
        return self->op->kernel(&self->call);
    metafuzz_status status;
    const char *message;
    if (mf_run_catching_aborts(self, &status, &message))
        return status;
    if (self->refusal != METAFUZZ_OK)
        return self->refusal;
    return refuse(&self->call, METAFUZZ_INVALID, "%s", *message ? message : "the kernel aborted");
}

mf_status mf_plugin_call(const mf_plugin_op *op, mf_frame *frame) {
    const mf_schema *schema = &op->schema;
    if (!op->kernel && schema->return_count > 0)
        return mf_refuse(frame, MF_UNSUPPORTED, "%s has no fake kernel", frame->op->name);
    metafuzz_value *args = mf_abi_new_list(frame->arena, schema->argument_count).items;
    metafuzz_value *results = mf_abi_new_list(frame->arena, schema->return_count).items;
    mf_plugin_frame self = {.call = {.args = args,
                                     .results = results,
                                     .context = op->declared->context,
                                     .refuse = refuse,
                                     .new_tensor = mf_plugin_new_tensor,
                                     .resize = mf_plugin_resize,
                                     .new_view = mf_plugin_new_view,
                                     .new_list = new_list,
                                     .unknown_size = mf_plugin_unknown_size},
                            .frame = frame,
                            .op = op};
    for (int i = 0; i < schema->argument_count; i++)
        MF_TRY(argument_to_abi(&self, &schema->arguments[i], &frame->args[i], &args[i]));
    if (op->kernel)
        MF_TRY(status_of(&self, run_kernel(&self)));
    MF_TRY(mf_plugin_apply_edits(&self));
    for (int i = 0; i < schema->return_count; i++) {
        if (!value_from_abi(&self, &results[i], &frame->results[i]))
            return mf_refuse(frame, MF_CRASH,
                             "the kernel left result %d unset, or set it to something that is no "
                             "value or is not one of metafuzz's tensors",
                             i);
    }
    return MF_OK;
}
