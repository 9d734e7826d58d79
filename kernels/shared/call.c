// Helpers that any kernel may need: error messages, list results and the device of the results.
#include "kernels/shared/call.h"

enum { MAX_LIST_ITEMS = 1 << 16 };

int mf_meta_find_word(const char *words, const char *word) {
    size_t wanted = strlen(word);
    for (int position = 0; *words;) {
        size_t length = strcspn(words, " |");
        if (length == wanted && strncmp(words, word, length) == 0)
            return position;
        position += words[length] == ' ';
        words += length + (words[length] != '\0');
    }
    return -1;
}

mf_status mf_meta_invalid(mf_meta_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->frame->message = mf_arena_vprintf(call->frame->arena, format, arguments);
    va_end(arguments);
    return MF_INVALID;
}

mf_status mf_meta_unsupported(mf_meta_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->frame->message = mf_arena_vprintf(call->frame->arena, format, arguments);
    va_end(arguments);
    return MF_UNSUPPORTED;
}

const char *mf_meta_size_text(mf_meta_call *call, mf_size size) {
    return mf_size_string(call->frame->arena, size);
}

mf_status mf_meta_refuse_overflow(mf_meta_call *call, const char *what) {
    const mf_shape_env *shapes = call->frame->shapes;
    for (int i = 0; i < shapes->symbol_count; i++)
        if (!shapes->symbols[i].backed)
            return mf_refuse(call->frame, MF_DATA_DEPENDENT,
                             "only data can tell whether %s overflow", what);
    return mf_meta_invalid(call, "%s overflow", what);
}

mf_status mf_meta_pin_plain_integers(mf_meta_call *call, const mf_parameter *parameter,
                                     mf_value *value) {
    if (parameter->type.base != MF_TYPE_INT || parameter->type.symbolic)
        return MF_OK;
    bool is_list = value->kind == MF_VALUE_LIST;
    if (is_list && value->count)
        value->items = mf_arena_copy(call->frame->arena, value->items,
                                     (size_t)value->count * sizeof(mf_value));
    for (int i = 0; i < (is_list ? value->count : 1); i++) {
        mf_value *item = is_list ? &value->items[i] : value;
        int64_t pinned;
        if (item->kind != MF_VALUE_INT || !item->integer.expr)
            continue;
        if (!mf_size_pin(item->integer, &pinned))
            return mf_meta_invalid(call, "%s overflows", parameter->name);
        item->integer = mf_int(pinned);
    }
    return MF_OK;
}

mf_status mf_meta_return_list(mf_meta_call *call, mf_size count, mf_value **items) {
    int64_t length;
    if (!mf_size_pin(count, &length))
        return mf_meta_invalid(call, "the number of results overflows");
    if (length > MAX_LIST_ITEMS)
        return mf_refuse(call->frame, MF_TOO_LARGE, "%s results are more than the limit of %d",
                         mf_meta_size_text(call, count), MAX_LIST_ITEMS);
    call->results[0] = mf_value_list(call->frame->arena, (int)length);
    *items = call->results[0].items;
    return MF_OK;
}

mf_status mf_meta_check_output_mask(mf_meta_call *call, int index) {
    int flags = call->args[index].count, results = call->frame->op->schema.return_count;
    if (flags != results)
        return mf_meta_invalid(call, "output_mask has %d flags, not %d", flags, results);
    return MF_OK;
}

mf_status mf_meta_expect_device(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                                mf_device device) {
    if (!mf_device_same(tensor->device, device))
        return mf_meta_invalid(call, "%s is on %s, not %s", name,
                               mf_device_string(call->frame->arena, tensor->device),
                               mf_device_string(call->frame->arena, device));
    return MF_OK;
}

// A 0-dim CPU tensor mixes with any device, as in FakeTensor._find_common_device.
static mf_status merge_device(mf_meta_call *call, const mf_value *value, bool *has_device) {
    if (value->kind != MF_VALUE_FAKE || (value->fake->rank == 0 && !value->fake->device.type))
        return MF_OK;
    if (*has_device)
        return mf_meta_expect_device(call, "an operand", value->fake, call->device);
    call->device = value->fake->device;
    *has_device = true;
    return MF_OK;
}

mf_status mf_meta_infer_device(mf_meta_call *call) {
    bool has_device = call->out, of_self = call->op->flags & MF_META_DEVICE_OF_SELF;
    const mf_fake_tensor *source = call->out ? call->out : of_self ? mf_meta_tensor(call, 0) : NULL;
    call->device = source ? source->device : (mf_device){0};
    if (of_self)
        return MF_OK;
    for (const mf_value *arg = call->args; arg < call->args + call->arg_count; arg++) {
        MF_TRY(merge_device(call, arg, &has_device));
        for (int i = 0; arg->kind == MF_VALUE_LIST && i < arg->count; i++)
            MF_TRY(merge_device(call, &arg->items[i], &has_device));
    }
    return MF_OK;
}
