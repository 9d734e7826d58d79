// The dispatcher of the fake kernels. It binds each overload to a row of an op table, and adapts
// the in-place and out= overloads to that row's one kernel.
#include "kernels/library.h"

#include "kernels/families.h"
#include "kernels/jagged/jagged.h"
#include "kernels/kernel.h"

// The role of a schema's argument is its index in the kernel's `args`, or one of these.
enum { IGNORED = -1, OUT = -2, LAYOUT = -3, DEVICE = -4, PIN_MEMORY = -5, UNKNOWN = -6 };

static const struct {
    const char *name;
    int role;
} common_arguments[] = {{"layout", LAYOUT},
                        {"device", DEVICE},
                        {"pin_memory", PIN_MEMORY},
                        {"non_blocking", IGNORED},
                        {"generator", IGNORED}};

// How the arguments of one overload reach the kernel of its row.
typedef struct binding {
    const mf_meta_op *row, *inner;
    int roles[MF_MAX_ARGUMENTS];
    int parameter_count;
    int out_count;
    int first_out; // out= tensors come last, in the order of the results
    // If set, the kernel runs as the functional op, and its results are copied to the out= tensors.
    bool copies_to_out;
} binding;

static int count_words(const char *words) {
    int count = 1;
    for (; *words; words++)
        count += *words == ' ';
    return count;
}

static int role_of(const mf_meta_op *row, const mf_parameter *argument) {
    if (argument->is_out)
        return argument->type.is_list ? UNKNOWN : OUT;
    int position = mf_meta_find_word(row->parameters, argument->name);
    if (position >= 0)
        return position;
    for (int i = 0; i < MF_COUNT(common_arguments); i++)
        if (strcmp(argument->name, common_arguments[i].name) == 0)
            return common_arguments[i].role;
    return UNKNOWN;
}

static const mf_meta_op *find_row(const char *name) {
    for (const mf_meta_op *const *table = mf_meta_tables; *table; table++)
        for (const mf_meta_op *row = *table; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    return NULL;
}

static bool bind_row(const mf_meta_op *row, const mf_schema *schema, binding *b) {
    *b = (binding){.row = row, .parameter_count = count_words(row->parameters)};
    for (int i = schema->argument_count - 1; i >= 0; i--) {
        b->roles[i] = role_of(row, &schema->arguments[i]);
        if (b->roles[i] == UNKNOWN)
            return false;
        if (b->roles[i] == OUT) {
            b->first_out = i;
            b->out_count++;
        }
    }
    b->copies_to_out =
        b->out_count > 1 ||
        (row->copied_out && mf_meta_find_word(row->copied_out, schema->overload) >= 0);
    b->inner = row->inner ? find_row(row->inner) : NULL;
    return true;
}

static const void *bind_in(const mf_meta_op *const *tables, const mf_op *op, mf_arena *arena) {
    binding b;
    for (const mf_meta_op *const *table = tables; *table; table++)
        for (const mf_meta_op *row = *table; row->name; row++)
            if (strcmp(row->name, op->base) == 0 && bind_row(row, &op->schema, &b))
                return mf_arena_copy(arena, &b, sizeof b);
    return NULL;
}

// Only ops that the catalogue puts in a family are bound, since another op can have the same base
// name and a different meaning.
static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    (void)library;
    return *op->family ? bind_in(mf_meta_tables, op, arena) : NULL;
}

static const void *bind_sparse(const mf_op *op, mf_arena *arena) {
    return bind_in(mf_meta_sparse_tables, op, arena);
}

static mf_status check_item(mf_meta_call *call, const mf_parameter *parameter,
                            const mf_value *value) {
    if (!mf_value_is_number(value) || parameter->type.base == MF_TYPE_SCALAR)
        return MF_OK;
    if (parameter->type.base == MF_TYPE_TENSOR) {
        if (!(call->op->flags & MF_META_TAKES_NUMBERS))
            return mf_meta_invalid(call, "%s must be a tensor, not a number", parameter->name);
        if (parameter->is_written)
            return mf_meta_unsupported(call, "writing to a number is not modelled");
        return MF_OK;
    }
    if (value->unknown)
        return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell the value of %s",
                         parameter->name);
    return MF_OK;
}

// Refuses the values that no kernel handles, and makes `int` arguments concrete.
static mf_status prepare_argument(mf_meta_call *call, const mf_parameter *parameter,
                                  mf_value *value) {
    MF_TRY(check_item(call, parameter, value));
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        MF_TRY(check_item(call, parameter, &value->items[i]));
    return mf_meta_pin_plain_integers(call, parameter, value);
}

static mf_status gather_arguments(const binding *b, mf_meta_call *call) {
    const mf_schema *schema = &call->frame->op->schema;
    for (int i = 0; i < b->parameter_count; i++)
        call->args[i] = mf_value_none();
    for (int i = 0; i < schema->argument_count; i++) {
        mf_value value = call->frame->args[i];
        if (value.kind != MF_VALUE_FAKE)
            MF_TRY(prepare_argument(call, &schema->arguments[i], &value));
        if (b->roles[i] >= 0)
            call->args[b->roles[i]] = value;
    }
    if (call->in_place)
        call->out = mf_meta_tensor(call, 0);
    else if (b->out_count && !b->copies_to_out)
        call->out = call->frame->args[b->first_out].fake;
    return MF_OK;
}

// Returns the device as a tensor reports it: with no index for cpu and meta, and with index 0 for
// an accelerator that was named without one.
static mf_device canonical_device(mf_device device) {
    bool indexed = device.type != MF_CPU && device.type != MF_META;
    return (mf_device){device.type, indexed, indexed ? device.index : 0};
}

// Handles the TensorOptions arguments: layout, device and pin_memory.
static mf_status apply_options(const binding *b, mf_meta_call *call) {
    bool pinned = false;
    for (int i = 0; i < call->frame->op->schema.argument_count; i++) {
        const mf_value *value = &call->frame->args[i];
        if (b->roles[i] >= OUT || mf_value_is_none(value))
            continue;
        if (b->roles[i] == LAYOUT && value->layout != MF_STRIDED)
            return mf_meta_unsupported(call, "layout %s is not modelled",
                                       mf_layout_names[value->layout]);
        if (b->roles[i] == DEVICE)
            call->device = canonical_device(value->device);
        pinned |= b->roles[i] == PIN_MEMORY && value->boolean;
    }
    if (pinned)
        return mf_meta_invalid(call, "pinned memory needs an accelerator");
    return MF_OK;
}

// Resizes `out` and copies the result to it, unless the kernel returned `out` itself. This models
// resize_out_helper and copy_arg, which ATen's generated out= overloads call.
static mf_status copy_to_out(mf_meta_call *call, mf_fake_tensor *out, mf_value *result) {
    if (result->kind != MF_VALUE_FAKE || result->fake == out)
        return MF_OK;
    MF_TRY(mf_meta_expect_dtype(call, "out", out, result->fake->dtype));
    MF_TRY(mf_meta_expect_device(call, "out", out, result->fake->device));
    mf_meta_resize(out, result->fake->sizes, result->fake->rank);
    MF_TRY(mf_meta_check_copy(call, out, result->fake));
    result->fake = out;
    return MF_OK;
}

// Moves the kernel's results into the out= tensors, or into `self` for an in-place overload.
static mf_status write_results(const binding *b, mf_meta_call *call) {
    for (int i = 0; i < b->out_count; i++)
        MF_TRY(copy_to_out(call, call->frame->args[b->first_out + i].fake, &call->results[i]));
    if (!call->in_place || !call->out || call->results[0].fake == call->out)
        return MF_OK;
    if (call->frame->op->tags & MF_TAG_INPLACE_VIEW)
        *call->out = *call->results[0].fake;
    else
        MF_TRY(mf_meta_check_copy(call, call->out, call->results[0].fake));
    return mf_meta_return(call, call->out);
}

// Drops the memoized symbols of every storage that the call wrote to.
static void mark_writes(const mf_frame *frame) {
    if (frame->op->form <= MF_FORM_VIEW || frame->op->tags & MF_TAG_INPLACE_VIEW)
        return;
    for (int i = 0; i < frame->op->schema.argument_count; i++) {
        const mf_value *value = &frame->args[i];
        if (!frame->op->schema.arguments[i].is_written)
            continue;
        if (value->kind == MF_VALUE_FAKE)
            mf_meta_mark_written(value->fake);
        for (int item = 0; value->kind == MF_VALUE_LIST && item < value->count; item++)
            if (value->items[item].kind == MF_VALUE_FAKE)
                mf_meta_mark_written(value->items[item].fake);
    }
}

static mf_status run(const binding *b, mf_meta_call *call) {
    MF_TRY(gather_arguments(b, call));
    MF_TRY(mf_meta_infer_device(call));
    MF_TRY(apply_options(b, call));
    MF_TRY(b->row->kernel(call));
    // Copying to `out` replaces the kernel's results, so they are checked first.
    if (b->out_count)
        MF_TRY(mf_meta_check_overflow(call));
    MF_TRY(write_results(b, call));
    MF_TRY(mf_meta_check_overflow(call));
    mark_writes(call->frame);
    return MF_OK;
}

// Whether the kernel refused the call or added a runtime assertion after noting a skip condition.
// Eager does not make that check for some data, so the outcome is data-dependent.
static bool depends_on_skip_condition(const mf_meta_call *call, mf_status status) {
    if (!call->skip_condition)
        return false;
    const mf_shape_env *shapes = call->frame->shapes;
    for (int i = call->facts_before_skip; i < shapes->fact_count; i++)
        if (shapes->facts[i].kind == MF_FACT_ASSERTION)
            return true;
    return status == MF_INVALID || status == MF_UNSUPPORTED;
}

static mf_status call_kernel(const void *kernel, mf_frame *frame) {
    const binding *b = kernel;
    mf_meta_call call; // not zeroed: most of `args` is never read
    call.frame = frame;
    call.op = b->row;
    call.inner = b->inner;
    call.arg_count = b->parameter_count;
    call.out = NULL;
    call.skip_condition = NULL;
    call.in_place = frame->op->form == MF_FORM_IN_PLACE;
    call.results = frame->results;
    mf_status status = run(b, &call);
    if (frame->shapes->undecided)
        return mf_refuse(frame, MF_DATA_DEPENDENT, "%s", frame->shapes->undecided);
    if (depends_on_skip_condition(&call, status))
        return mf_refuse(frame, MF_DATA_DEPENDENT, "only data can tell whether %s",
                         call.skip_condition);
    return status;
}

const mf_kernel_library mf_meta_library = {.name = "meta",
                                           .dtypes = MF_SET_BUILTIN,
                                           .bind = bind,
                                           .call = call_kernel,
                                           .call_jagged = mf_meta_call_jagged,
                                           .bind_sparse = bind_sparse};
