// Builds a case's inputs as the real or fake tensors that a library takes.
#include "core/case/autograd.h"
#include "core/case/storages.h"
#include "harness/backend/generalise.h"
#include "harness/backend/interpreter.h"

static mf_fake_tensor *build_fake(mf_interpreter *run, int index, int64_t nbytes) {
    const mf_input *input = &run->c->inputs[index];
    mf_fake_tensor *tensor = mf_arena_alloc(run->scratch, sizeof *tensor);
    tensor->dtype = input->dtype;
    tensor->device = input->device;
    tensor->rank = input->rank;
    tensor->offset = mf_int(input->offset);
    for (int d = 0; d < input->rank; d++) {
        tensor->sizes[d] = mf_int(input->sizes[d]);
        tensor->strides[d] = mf_int(input->strides[d]);
    }
    if (input->shares != MF_OWN_STORAGE) {
        tensor->storage = run->inputs[input->shares].fake->storage;
    } else {
        tensor->storage = MF_NEW(run->scratch, mf_fake_storage);
        tensor->storage->nbytes = mf_int(nbytes);
        tensor->storage->id = index + 1;
    }
    return tensor;
}

static void make_symbolic(mf_interpreter *run) {
    const mf_observed *inputs = mf_generalise_inputs(run->shapes, run->c);
    for (int i = 0; i < run->c->input_count; i++) {
        mf_fake_tensor *tensor = run->inputs[i].fake;
        memcpy(tensor->sizes, inputs[i].sizes, (size_t)tensor->rank * sizeof(mf_size));
        memcpy(tensor->strides, inputs[i].strides, (size_t)tensor->rank * sizeof(mf_size));
        tensor->offset = inputs[i].offset;
        if (mf_storage_owner(run->c, i) == i)
            tensor->storage->nbytes = mf_generalised_nbytes(inputs, run->c->input_count, i);
    }
}

static mf_tensor *build_real(mf_interpreter *run, int index, int64_t nbytes) {
    const mf_input *input = &run->c->inputs[index];
    mf_tensor *tensor = mf_arena_alloc(run->scratch, sizeof *tensor);
    tensor->dtype = input->dtype;
    tensor->device = input->device;
    tensor->rank = input->rank;
    tensor->offset = input->offset;
    memcpy(tensor->sizes, input->sizes, sizeof tensor->sizes);
    memcpy(tensor->strides, input->strides, sizeof tensor->strides);
    if (input->shares != MF_OWN_STORAGE) {
        tensor->storage = run->inputs[input->shares].tensor->storage;
    } else {
        tensor->storage = mf_storage_new(&run->heap, nbytes);
        tensor->storage->id = index + 1;
        mf_storage_fill(run->c, index, tensor->storage->data, nbytes);
    }
    return tensor;
}

static bool fits_budget(const mf_interpreter *run, const int64_t *nbytes) {
    int64_t left = run->heap.budget;
    for (int i = run->input_count; i < run->c->input_count && left >= 0; i++)
        left -= nbytes[i];
    return left >= 0;
}

static const char *unsupported_input(const mf_interpreter *run, const mf_input *input) {
    if (!mf_dtype_in(input->dtype, run->library->dtypes))
        return mf_arena_printf(run->answers, "%s does not take %s tensors", run->library->name,
                               mf_dtypes[input->dtype].name);
    if (run->library->is_real && input->device.type != MF_CPU)
        return mf_arena_printf(run->answers, "%s takes only CPU tensors", run->library->name);
    return NULL;
}

mf_status mf_build_inputs(mf_interpreter *run, const char **message) {
    const mf_case *c = run->c;
    if (mf_uses_autograd_or_autocast(c)) {
        *message = mf_arena_printf(run->answers, "%s has no %s", run->library->name,
                                   c->has_autocast ? "autocast" : "autograd");
        return MF_UNSUPPORTED;
    }
    for (int i = run->input_count; i < c->input_count; i++) {
        *message = unsupported_input(run, &c->inputs[i]);
        if (*message)
            return MF_UNSUPPORTED;
    }
    const int64_t *nbytes = mf_storage_sizes(run->scratch, c);
    if (run->library->is_real && !fits_budget(run, nbytes)) {
        *message = mf_arena_printf(run->answers,
                                   "the inputs are too large to allocate: a case may use %lld MiB",
                                   (long long)(run->heap.budget >> 20));
        return MF_TOO_LARGE;
    }
    run->inputs = mf_arena_extend(run->scratch, run->inputs, run->input_count, c->input_count,
                                  sizeof *run->inputs);
    for (int i = run->input_count; i < c->input_count; i++) {
        mf_value *input = memset(&run->inputs[i], 0, sizeof *input);
        input->kind = run->library->is_real ? MF_VALUE_TENSOR : MF_VALUE_FAKE;
        if (run->library->is_real)
            input->tensor = build_real(run, i, nbytes[i]);
        else
            input->fake = build_fake(run, i, nbytes[i]);
    }
    if (run->options->symbolic && !run->library->is_real)
        make_symbolic(run);
    run->input_count = c->input_count;
    return MF_OK;
}
