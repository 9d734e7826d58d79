// Looks ops up, and runs their fake kernels on the caller's values.
#include <stdio.h>

#include "core/tensor/arguments.h"
#include "infer/tensors.h"

typedef struct mf_infer_op {
    metafuzz_infer_op abi; // first, so that the caller's pointer casts to this struct
    const mf_op *op;
} mf_infer_op;

typedef struct {
    metafuzz_infer *infer;
    mf_frame frame;
    MF_ARENA_LIST(mf_infer_tensor *) operands;
} pending_call;

static const mf_op *find_op(metafuzz_infer *infer, const char *name) {
    const char *colons = strstr(name, "::");
    char dotted[256];
    snprintf(dotted, sizeof dotted - sizeof ".default", "%.*s%s%s",
             (int)(colons ? colons - name : 0), name, colons ? "." : "",
             colons ? colons + 2 : name);
    const mf_op *op = mf_catalogue_find(&infer->catalogue, dotted);
    return op ? op : mf_catalogue_find(&infer->catalogue, strcat(dotted, ".default"));
}

static mf_infer_op *describe(metafuzz_infer *infer, const mf_op *op) {
    const mf_schema *schema = &op->schema;
    const char **names = MF_NEW_ARRAY(&infer->op_arena, const char *, schema->argument_count);
    for (int i = 0; i < schema->argument_count; i++)
        names[i] = schema->arguments[i].name;
    mf_infer_op *described = MF_NEW(&infer->op_arena, mf_infer_op);
    *described = (mf_infer_op){{op->name, schema->text, names, schema->argument_count}, op};
    return described;
}

static const metafuzz_infer_op *look_up(metafuzz_infer *infer, const char *name) {
    const mf_op *op = find_op(infer, name);
    if (op && mf_has_any_kernel(&infer->dispatcher, op)) {
        if (!infer->ops[op->index])
            infer->ops[op->index] = describe(infer, op);
        return &infer->ops[op->index]->abi;
    }
    const char *meant = op ? NULL : mf_catalogue_suggest(&infer->catalogue, name);
    if (op)
        mf_infer_fail(infer, METAFUZZ_UNSUPPORTED, "there is no kernel for %s", op->name);
    else if (meant)
        mf_infer_fail(infer, METAFUZZ_UNSUPPORTED, "there is no op '%s'. Did you mean '%s'?", name,
                      meant);
    else
        mf_infer_fail(infer, METAFUZZ_UNSUPPORTED, "there is no op '%s'", name);
    return NULL;
}

const metafuzz_infer_op *metafuzz_infer_find(metafuzz_infer *infer, const char *name) {
    MF_INFER_ENTER(infer, NULL);
    return look_up(infer, name ? name : "");
}

static mf_status import_tensor(pending_call *call, const char *name, const metafuzz_tensor *abi,
                               mf_value *value) {
    const char *fault;
    mf_infer_tensor *tensor = mf_infer_import(call->infer, abi, &fault);
    if (!tensor)
        return mf_refuse(&call->frame, MF_INVALID, "the tensor for '%s' %s", name, fault);
    *MF_ARENA_PUSH(call->frame.arena, &call->operands) = tensor;
    *value = tensor->value;
    value->fake->storage->id = call->infer->call_count;
    return MF_OK;
}

static mf_status import_item(pending_call *call, const char *name, const metafuzz_value *abi,
                             mf_value *value) {
    mf_frame *frame = &call->frame;
    if (abi->kind == METAFUZZ_TENSOR)
        return import_tensor(call, name, abi->tensor, value);
    bool is_unknown = abi->kind == METAFUZZ_UNKNOWN &&
                      (abi->integer == METAFUZZ_BOOL || abi->integer == METAFUZZ_FLOAT ||
                       abi->integer == METAFUZZ_COMPLEX);
    if (!mf_atom_from_abi(frame->arena, frame->shapes,
                          is_unknown ? &(metafuzz_value){(metafuzz_kind)abi->integer} : abi, value))
        return mf_refuse(frame, MF_INVALID, "argument '%s' is not a valid value of its kind", name);
    if (value->kind == MF_VALUE_INT && mf_size_is_invalid(value->integer))
        return mf_refuse(
            frame, MF_INVALID,
            "argument '%s' is METAFUZZ_NO_SIZE, or a size that this context did not make", name);
    value->unknown = is_unknown;
    return MF_OK;
}

static mf_status import_argument(pending_call *call, const mf_parameter *parameter,
                                 const metafuzz_value *abi, mf_value *value) {
    if (!abi || abi->kind == METAFUZZ_UNSET) {
        if (!mf_absent_value(parameter, value))
            return mf_refuse(&call->frame, MF_INVALID, "argument '%s' is missing", parameter->name);
    } else if (mf_abi_is_list(abi)) {
        *value = mf_value_list(call->frame.arena, abi->count);
        for (int i = 0; i < abi->count; i++)
            MF_TRY(import_item(call, parameter->name, &abi->items[i], &value->items[i]));
    } else {
        MF_TRY(import_item(call, parameter->name, abi, value));
    }
    return mf_bind_argument(&call->frame, parameter, value);
}

// A result that is one of the operands keeps that operand's descriptor. import_tensor marks each
// operand's storage with the number of this call, so that a result in a new storage needs no
// search, which would be quadratic for a foreach op.
static metafuzz_tensor *export_tensor(pending_call *call, const mf_value *value) {
    bool may_be_operand = value->fake->storage->id == call->infer->call_count;
    for (int i = 0; may_be_operand && i < call->operands.count; i++) {
        const mf_value *operand = &call->operands.items[i]->value;
        if (operand->fake == value->fake && operand->is_jagged == value->is_jagged &&
            operand->is_sparse == value->is_sparse &&
            (!mf_value_has_components(value) || operand->sparse == value->sparse))
            return &call->operands.items[i]->abi;
    }
    return mf_infer_export(call->infer, value);
}

static metafuzz_value export_value(pending_call *call, const mf_value *value) {
    if (value->kind == MF_VALUE_FAKE)
        return metafuzz_tensor_value(export_tensor(call, value));
    if (value->kind != MF_VALUE_LIST) {
        metafuzz_value atom = mf_atom_to_abi(call->frame.arena, value);
        return value->unknown ? (metafuzz_value){METAFUZZ_UNKNOWN, .integer = atom.kind} : atom;
    }
    metafuzz_value list = mf_abi_new_list(call->frame.arena, value->count);
    for (int i = 0; i < value->count; i++)
        list.items[i] = export_value(call, &value->items[i]);
    return list;
}

static mf_status run(pending_call *call, const metafuzz_value *args, int count, mf_value *result) {
    mf_frame *frame = &call->frame;
    const mf_schema *schema = &frame->op->schema;
    if (count < 0 || count > schema->argument_count || (count > 0 && !args))
        return mf_refuse(frame, MF_INVALID, "it takes up to %d arguments, and got %d%s",
                         schema->argument_count, count, args ? "" : " at NULL");
    mf_value *values = mf_arena_alloc(
        frame->arena, sizeof *values * (size_t)(schema->argument_count + schema->return_count));
    frame->args = values;
    frame->results = values + schema->argument_count;
    for (int i = 0; i < schema->argument_count; i++)
        MF_TRY(
            import_argument(call, &schema->arguments[i], i < count ? &args[i] : NULL, &values[i]));
    for (int i = 0; i < schema->return_count; i++)
        frame->results[i] = mf_value_none();
    MF_TRY(mf_dispatch(frame));
    *result = schema->return_count == 0   ? mf_value_none()
              : schema->return_count == 1 ? frame->results[0]
                                          : (mf_value){MF_VALUE_LIST, .items = frame->results,
                                                       .count = schema->return_count};
    return MF_OK;
}

static metafuzz_status public_status(mf_status status) {
    return status == MF_INVALID            ? METAFUZZ_INVALID
           : status == MF_INVALID_CONTENTS ? METAFUZZ_INVALID_CONTENTS
           : status == MF_DATA_DEPENDENT   ? METAFUZZ_DATA_DEPENDENT
           : status == MF_TOO_LARGE        ? METAFUZZ_TOO_LARGE
                                           : METAFUZZ_UNSUPPORTED;
}

static void make_call(metafuzz_infer *infer, const mf_op *op, const metafuzz_value *args, int count,
                      metafuzz_value *result) {
    mf_shape_env *shapes = mf_infer_shapes(infer);
    shapes->undecided = NULL;
    infer->call_count = infer->call_count % INT32_MAX + 1;
    pending_call call = {
        infer, {op, .arena = &infer->arena, .shapes = shapes, .dispatcher = &infer->dispatcher}};
    mf_value value = mf_value_none();
    mf_status status = run(&call, args, count, &value);
    if (shapes->undecided)
        status = mf_refuse(&call.frame, MF_DATA_DEPENDENT, "%s", shapes->undecided);
    for (int i = 0; op->form > MF_FORM_VIEW && i < call.operands.count; i++) {
        if (status == MF_OK)
            mf_infer_publish(call.operands.items[i]);
        else
            mf_infer_restore(infer, call.operands.items[i]);
    }
    *result = status == MF_OK ? export_value(&call, &value) : metafuzz_none_value();
    if (status != MF_OK)
        mf_infer_fail(infer, public_status(status), "%s: %s", op->name,
                      call.frame.message ? call.frame.message : "refused");
}

metafuzz_status metafuzz_infer_call(metafuzz_infer *infer, const metafuzz_infer_op *op,
                                    const metafuzz_value *args, int32_t count,
                                    metafuzz_value *result) {
    MF_INFER_ENTER(infer, (*result = metafuzz_none_value(), METAFUZZ_OUT_OF_MEMORY));
    const mf_op *own = op ? ((const mf_infer_op *)op)->op : NULL;
    if (own && own->catalogue == &infer->catalogue) {
        make_call(infer, own, args, count, result);
    } else {
        *result = metafuzz_none_value();
        mf_infer_fail(infer, METAFUZZ_INVALID, "the op is %s",
                      own ? "from another context" : "NULL");
    }
    return infer->status;
}
