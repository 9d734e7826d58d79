// Runs one call of a case on a library: resolves its arguments, and observes what the kernel did.
#include "core/tensor/arguments.h"
#include "harness/backend/interpreter.h"

enum { LARGEST_COPIED_STORAGE = 1 << 16 };

// An operand as the kernel sees it, and the bytes that it had before the call.
typedef struct {
    mf_value tensor;
    const mf_storage *storage;
    const unsigned char *bytes; // NULL for a large storage, which has a checksum instead
    uint64_t checksum;          // 0 if the call is not watched for writes
    int64_t nbytes;
} saved_operand;

typedef struct {
    mf_interpreter *run;
    mf_step *step;
    mf_frame frame;
    saved_operand *saved_operands; // parallel to the step's operands
} pending_call;

static bool is_tensor(const mf_value *value) {
    return value->kind == MF_VALUE_TENSOR || value->kind == MF_VALUE_FAKE;
}

static const mf_value *pick(const mf_value *value, int item) {
    if (!value || item == MF_WHOLE)
        return value;
    return value->kind == MF_VALUE_LIST && item >= 0 && item < value->count ? &value->items[item]
                                                                            : NULL;
}

static mf_status resolve(pending_call *call, const mf_value *written, mf_value *value) {
    const mf_interpreter *run = call->run;
    if (written->kind == MF_VALUE_REF) {
        mf_ref ref = written->ref;
        const mf_value *named =
            pick(pick(ref.is_input ? &run->inputs[ref.index] : &run->results[ref.index], ref.item),
                 ref.subitem);
        if (!named)
            return mf_refuse(&call->frame, MF_INVALID,
                             "an argument picks item %d of a result that has no such item",
                             ref.item);
        *value = *named;
    } else if (written->kind == MF_VALUE_LIST) {
        *value = *written;
        value->items = mf_arena_alloc(run->scratch, sizeof *value * (size_t)written->count);
        for (int i = 0; i < written->count; i++)
            MF_TRY(resolve(call, &written->items[i], &value->items[i]));
    } else {
        *value = *written;
    }
    return MF_OK;
}

static mf_status resolve_arguments(pending_call *call, const mf_call *written) {
    mf_value *args = mf_arena_alloc(call->run->scratch, sizeof *args * (size_t)written->arg_count);
    call->frame.args = args;
    for (int i = 0; i < written->arg_count; i++) {
        MF_TRY(resolve(call, &written->args[i], &args[i]));
        MF_TRY(mf_bind_argument(&call->frame, &written->op->schema.arguments[i], &args[i]));
    }
    return MF_OK;
}

// A large storage is not watched during a view op. Such kernels do not touch contents, and a model
// takes views of all its weights, which would be slow to checksum.
static void save_bytes(const pending_call *call, mf_storage *storage, saved_operand *saved) {
    *saved = (saved_operand){saved->tensor, storage, .nbytes = storage->nbytes};
    if (storage->nbytes <= LARGEST_COPIED_STORAGE) {
        saved->bytes = mf_arena_copy(call->run->scratch, storage->data, (size_t)storage->nbytes);
    } else if (call->frame.op->form != MF_FORM_VIEW) {
        storage->checksum = storage->checksum ? storage->checksum : mf_storage_checksum(storage);
        saved->checksum = storage->checksum;
    }
}

static bool have_bytes_changed(const saved_operand *saved) {
    mf_storage *storage = saved->tensor.tensor->storage;
    if (storage->nbytes < saved->nbytes)
        return true;
    if (saved->bytes || saved->nbytes == 0)
        return saved->bytes && memcmp(storage->data, saved->bytes, (size_t)saved->nbytes) != 0;
    if (!saved->checksum)
        return false;
    uint64_t checksum = mf_storage_checksum(&(mf_storage){storage->data, saved->nbytes});
    storage->checksum = storage->nbytes == saved->nbytes ? checksum : 0;
    return checksum != saved->checksum;
}

// A kernel can reach only its operands, and the storages that it made after `older`.
static bool wrote_outside_storages(const pending_call *call, const mf_storage *older) {
    bool is_intact = true;
    for (const mf_storage *made = call->run->heap.newest; made != older; made = made->older)
        is_intact &= mf_storage_is_intact(made);
    for (int k = 0; k < call->step->operand_count; k++)
        is_intact &= mf_storage_is_intact(call->saved_operands[k].storage);
    return !is_intact;
}

static void save_operand(pending_call *call, int argument, mf_ref ref, const mf_value *tensor) {
    mf_interpreter *run = call->run;
    mf_observed *before = mf_arena_alloc(run->answers, sizeof *before);
    mf_observe(run, tensor, before);
    saved_operand *saved = &call->saved_operands[call->step->operand_count];
    saved->tensor = *tensor;
    if (tensor->kind == MF_VALUE_TENSOR)
        save_bytes(call, tensor->tensor->storage, saved);
    call->step->operands[call->step->operand_count++] = (mf_operand){argument, ref, before};
}

// How the case names item `i` of a list argument, which it may have written as a single ref.
static mf_ref ref_to_item(const mf_value *written, int i) {
    if (written->kind == MF_VALUE_LIST)
        return written->items[i].ref;
    mf_ref ref = written->ref;
    *(ref.item == MF_WHOLE ? &ref.item : &ref.subitem) = i;
    return ref;
}

static void save_operands(pending_call *call, const mf_call *written) {
    const mf_value *args = call->frame.args;
    size_t capacity = 0;
    for (int a = 0; a < written->arg_count; a++)
        capacity += args[a].kind == MF_VALUE_LIST ? (size_t)args[a].count : is_tensor(&args[a]);
    call->step->operands = mf_arena_alloc(call->run->answers, capacity * sizeof(mf_operand));
    call->saved_operands = mf_arena_alloc(call->run->scratch, capacity * sizeof(saved_operand));
    for (int a = 0; a < written->arg_count; a++) {
        if (is_tensor(&args[a]))
            save_operand(call, a, written->args[a].ref, &args[a]);
        for (int i = 0; args[a].kind == MF_VALUE_LIST && i < args[a].count; i++) {
            if (is_tensor(&args[a].items[i]))
                save_operand(call, a, ref_to_item(&written->args[a], i), &args[a].items[i]);
        }
    }
}

static bool has_invalid_size(const mf_observed *observed) {
    if (observed->kind == MF_OBSERVED_SCALAR)
        return observed->scalar.kind == MF_VALUE_INT &&
               mf_size_is_invalid(observed->scalar.integer);
    bool invalid = mf_size_is_invalid(observed->offset);
    for (int d = 0; d < observed->rank; d++)
        invalid |=
            mf_size_is_invalid(observed->sizes[d]) || mf_size_is_invalid(observed->strides[d]);
    return invalid;
}

static mf_status observe_result(pending_call *call, const mf_value *value, mf_observed *observed) {
    const char *defect = mf_tensor_defect(value);
    if (defect)
        return mf_refuse(&call->frame, MF_CRASH, "%s", defect);
    mf_observe(call->run, value, observed);
    if (!call->run->library->is_real && has_invalid_size(observed))
        return mf_refuse(&call->frame, MF_INVALID, "a size, stride or offset overflows 64 bits");
    if (call->run->options->values && value->kind == MF_VALUE_TENSOR)
        mf_capture_elements(call->run, value->tensor, observed);
    return MF_OK;
}

static size_t count_leaves(const mf_value *value) {
    size_t count = value->kind != MF_VALUE_LIST;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        count += count_leaves(&value->items[i]);
    return count;
}

static mf_status observe_outputs(pending_call *call, const mf_value *value, int item, int subitem) {
    if (value->kind != MF_VALUE_LIST) {
        mf_observed *output = &call->step->outputs[call->step->output_count++];
        MF_TRY(observe_result(call, value, output));
        output->item = item;
        output->subitem = subitem;
        return MF_OK;
    }
    for (int i = 0; i < value->count; i++)
        MF_TRY(observe_outputs(call, &value->items[i], item == MF_WHOLE ? i : item,
                               item == MF_WHOLE ? MF_WHOLE : i));
    return MF_OK;
}

static mf_status observe_effects(pending_call *call) {
    for (int k = 0; k < call->step->operand_count; k++) {
        mf_operand *operand = &call->step->operands[k];
        const saved_operand *saved = &call->saved_operands[k];
        if (call->frame.op->schema.arguments[operand->argument].is_written ||
            !mf_still_matches(&saved->tensor, operand->before)) {
            mf_observed *after = mf_arena_alloc(call->run->answers, sizeof *after);
            MF_TRY(observe_result(call, &saved->tensor, after));
            operand->after = after;
        }
        if (saved->tensor.kind == MF_VALUE_TENSOR)
            operand->bytes_changed = have_bytes_changed(saved);
    }
    return MF_OK;
}

static mf_status call_kernel(pending_call *call, mf_value *result) {
    mf_interpreter *run = call->run;
    int returns = call->frame.op->schema.return_count;
    static const mf_value none = {.kind = MF_VALUE_NONE};
    mf_value *results = mf_arena_alloc(run->scratch, sizeof *results * (size_t)returns);
    for (int i = 0; i < returns; i++)
        results[i] = none;
    call->frame.results = results;
    const mf_storage *older = run->heap.newest;
    mf_status status = mf_dispatch(&call->frame);
    if (run->shapes && run->shapes->undecided)
        return mf_refuse(&call->frame, MF_DATA_DEPENDENT, "%s", run->shapes->undecided);
    if (run->library->is_real && wrote_outside_storages(call, older))
        return mf_refuse(&call->frame, MF_CRASH, "the kernel wrote outside a storage");
    MF_TRY(status);
    if (returns == 1)
        *result = results[0];
    else
        *result = (mf_value){.kind = MF_VALUE_LIST, .items = results, .count = returns};
    call->step->outputs = mf_arena_alloc(run->answers, sizeof(mf_observed) * count_leaves(result));
    MF_TRY(observe_outputs(call, result, MF_WHOLE, MF_WHOLE));
    return observe_effects(call);
}

static mf_status make_call(pending_call *call, int index) {
    const mf_call *written = &call->run->c->calls[index];
    if (written->misfit)
        return mf_refuse(&call->frame, written->op ? MF_INVALID : MF_UNSUPPORTED, "%s",
                         written->misfit);
    MF_TRY(resolve_arguments(call, written));
    save_operands(call, written);
    return call_kernel(call, &call->run->results[index]);
}

bool mf_run_step(mf_interpreter *run, mf_answer *answer) {
    int index = answer->step_count++;
    mf_step *step = &answer->steps[index];
    *step = (mf_step){.status = MF_CRASH};
    if (run->shapes)
        run->shapes->call = index;
    pending_call call = {.run = run,
                         .step = step,
                         .frame = {.op = run->c->calls[index].op,
                                   .arena = run->scratch,
                                   .shapes = run->shapes,
                                   .heap = &run->heap,
                                   .rng = &run->rng,
                                   .dispatcher = run->dispatcher}};
    step->status = make_call(&call, index);
    if (step->status == MF_OK)
        return true;
    step->output_count = 0;
    step->message =
        mf_arena_strdup(run->answers, call.frame.message ? call.frame.message : "refused");
    return false;
}
