// Plans the buffers of a small classifier in one block of memory, for each batch size on the
// command line. It traces the model with a symbolic batch size, and again only when a guard fails.
#include <inttypes.h>
#include <metafuzz/infer.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BUFFERS = 32, ALIGNMENT = 64 };

// A storage, which is live from the step that makes it to the last one that uses it.
typedef struct {
    const char *name;
    const struct metafuzz_storage *storage;
    int64_t size; // in bytes; may be symbolic
    int first_step, last_step;
    int64_t start, end; // in the current plan
} buffer;

static metafuzz_infer *infer;
static buffer buffers[MOST_BUFFERS];
static int buffer_count, step_count;

static void check(void) {
    if (metafuzz_infer_status(infer) != METAFUZZ_OK) {
        fprintf(stderr, "plan: %s\n", metafuzz_infer_message(infer));
        exit(1);
    }
}

static metafuzz_value tensor(int32_t rank, const int64_t *sizes) {
    metafuzz_tensor *made = metafuzz_infer_tensor(infer, METAFUZZ_F32, rank, sizes, NULL, NULL);
    check();
    return metafuzz_tensor_value(made);
}

// Infers one call. A result in the storage of an argument is a view or was written in place, and
// needs no buffer.
static metafuzz_value step(const char *name, int32_t count, const metafuzz_value *args) {
    const metafuzz_infer_op *op = metafuzz_infer_find(infer, name);
    check();
    metafuzz_value result;
    metafuzz_infer_call(infer, op, args, count, &result);
    check();
    int is_new = 1;
    for (int32_t i = 0; i < count; i++) {
        const struct metafuzz_storage *used = args[i].tensor ? args[i].tensor->storage : NULL;
        is_new &= used != result.tensor->storage;
        for (int b = 0; b < buffer_count; b++) {
            if (buffers[b].storage == used)
                buffers[b].last_step = step_count;
        }
    }
    if (is_new) {
        const metafuzz_details *details = metafuzz_infer_details(infer, result.tensor);
        check();
        buffers[buffer_count++] = (buffer){
            op->name, result.tensor->storage, details->storage_bytes, step_count, step_count, 0, 0};
    }
    step_count++;
    return result;
}

static void run_model(int64_t batch) {
    metafuzz_value zero = metafuzz_int_value(0), one = metafuzz_int_value(1),
                   two = metafuzz_int_value(2), none = metafuzz_none_value();
    metafuzz_value zeros = metafuzz_list_value(&zero, 1), ones = metafuzz_list_value(&one, 1);
    metafuzz_value no = metafuzz_bool_value(0),
                   flat[] = {metafuzz_int_value(batch), metafuzz_int_value(-1)};

    metafuzz_value x = tensor(4, (int64_t[]){batch, 3, 32, 32});
    for (int64_t in = 3, out = 16; out <= 32; in = out, out *= 2) {
        metafuzz_value weight = tensor(4, (int64_t[]){out, in, 3, 3});
        x = step("aten.convolution", 9,
                 (metafuzz_value[]){x, weight, none, ones, ones, ones, no, zeros, one});
        x = step("aten.relu_", 1, &x);
        x = step("aten.avg_pool2d", 2, (metafuzz_value[]){x, two});
    }
    x = step("aten.view", 2, (metafuzz_value[]){x, metafuzz_list_value(flat, 2)});
    x = step("aten.mm", 2, (metafuzz_value[]){x, tensor(2, (int64_t[]){x.tensor->sizes[1], 10})});
    step("aten._softmax", 3, (metafuzz_value[]){x, one, no});
}

// Returns the symbol for the batch size.
static int64_t trace(int64_t hint) {
    metafuzz_infer_reset(infer);
    buffer_count = step_count = 0;
    int64_t batch = metafuzz_infer_backed(infer, "batch", hint, 1, 1024);
    check();
    run_model(batch);
    printf("traced with batch = %" PRId64 "\n", hint);
    for (const buffer *b = buffers; b < buffers + buffer_count; b++)
        printf("  %-26s %s bytes, steps %d to %d\n", b->name,
               metafuzz_infer_formula(infer, b->size), b->first_step, b->last_step);
    const metafuzz_condition *guard;
    for (int32_t i = 0; (guard = metafuzz_infer_condition(infer, i)); i++)
        printf("  guard: %s\n", guard->text);
    return batch;
}

// Puts each buffer at the lowest address that no earlier, still live buffer holds.
static void plan(void) {
    int64_t needed = 0, separate = 0;
    for (buffer *b = buffers; b < buffers + buffer_count; b++) {
        int64_t size;
        metafuzz_infer_evaluate(infer, b->size, &size);
        check();
        size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        b->start = 0;
        for (int i = 0; buffers + i < b; i++) {
            const buffer *other = &buffers[i];
            if (other->last_step >= b->first_step && other->start < b->start + size &&
                b->start < other->end) {
                b->start = other->end;
                i = -1;
            }
        }
        b->end = b->start + size;
        needed = b->end > needed ? b->end : needed;
        separate += size;
        printf("  %-26s at %" PRId64 "\n", b->name, b->start);
    }
    printf("  %" PRId64 " bytes, where separate buffers take %" PRId64 "\n", needed, separate);
}

int main(int argc, char **argv) {
    infer = metafuzz_infer_new();
    if (!infer)
        return 1;
    int64_t batch = METAFUZZ_NO_SIZE;
    for (int i = 1; i < argc; i++) {
        int64_t value = strtoll(argv[i], NULL, 10);
        while (metafuzz_infer_bind(infer, batch, value) != METAFUZZ_OK ||
               metafuzz_infer_check(infer) != METAFUZZ_OK)
            batch = trace(value);
        printf("plan for batch = %" PRId64 "\n", value);
        plan();
    }
    metafuzz_infer_free(infer);
    return 0;
}
