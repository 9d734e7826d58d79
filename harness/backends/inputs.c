// Builds a case's inputs as the real or fake tensors that a library takes.
#include "harness/backends/interpreter.h"
#include "harness/symbolic/generalise.h"

enum { FILL_PERIOD = 5 };

static int owner_of(const mf_case *c, int input) {
    return c->inputs[input].shares == MF_OWN_STORAGE ? input : c->inputs[input].shares;
}

// The bytes of each storage, by its owner.
static int64_t *storage_sizes(const mf_interpreter *run) {
    int64_t *nbytes = MF_NEW_ARRAY(run->scratch, int64_t, run->c->input_count);
    for (int i = 0; i < run->c->input_count; i++) {
        int owner = owner_of(run->c, i);
        nbytes[owner] = mf_max(nbytes[owner], mf_input_extent(&run->c->inputs[i]));
    }
    return nbytes;
}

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
        if (owner_of(run->c, i) == i)
            tensor->storage->nbytes = mf_generalised_nbytes(inputs, run->c->input_count, i);
    }
}

// Element i holds i % 5 + 1: one period is stored, then doubled until the storage is full.
static void fill_storage(const mf_storage *storage, mf_dtype dtype) {
    int64_t size = mf_dtypes[dtype].size, whole = storage->nbytes - storage->nbytes % size,
            filled = 0;
    for (int i = 0; i < FILL_PERIOD && filled < whole; i++, filled += size)
        mf_store(dtype, storage->data + filled, mf_scalar_int(i + 1));
    for (; filled < whole; filled *= 2)
        memcpy(storage->data + filled, storage->data, (size_t)mf_min(filled, whole - filled));
}

static void store_contents(const mf_tensor *tensor, const mf_input *input) {
    int64_t size = mf_dtypes[tensor->dtype].size, numel = mf_input_numel(input);
    mf_cursor cursor = {.position = tensor->offset};
    for (int64_t i = 0; i < numel; i++, mf_cursor_advance(&cursor, tensor))
        mf_store(tensor->dtype, tensor->storage->data + cursor.position * size, input->contents[i]);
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
        fill_storage(tensor->storage, input->dtype);
    }
    if (input->contents)
        store_contents(tensor, input);
    return tensor;
}

static bool fits_budget(const mf_interpreter *run, const int64_t *nbytes) {
    int64_t left = run->heap.budget;
    for (int i = 0; i < run->c->input_count && left >= 0; i++)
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
    for (int i = 0; i < c->input_count; i++) {
        *message = unsupported_input(run, &c->inputs[i]);
        if (*message)
            return MF_UNSUPPORTED;
    }
    const int64_t *nbytes = storage_sizes(run);
    if (run->library->is_real && !fits_budget(run, nbytes)) {
        *message = mf_arena_printf(run->answers,
                                   "the inputs are too large to allocate: a case may use %lld MiB",
                                   (long long)(run->heap.budget >> 20));
        return MF_TOO_LARGE;
    }
    run->inputs = mf_arena_alloc(run->scratch, sizeof *run->inputs * (size_t)c->input_count);
    for (int i = 0; i < c->input_count; i++) {
        run->inputs[i] = run->library->is_real ? mf_value_tensor(build_real(run, i, nbytes[i]))
                                               : mf_value_fake(build_fake(run, i, nbytes[i]));
    }
    if (run->options->symbolic && !run->library->is_real)
        make_symbolic(run);
    run->storage_count = c->input_count;
    return MF_OK;
}
