// Prints what libmetafuzz-infer answers to each case of a file, in the form of `eval --json`.
//
// usage: infer-replay FILE THREADS
//
// Each thread answers every case in a context of its own. The exit code is 1 if they disagree.
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/infer/through_infer.h"

typedef struct {
    infer_run run;
    json_t *outputs;
    const void **input_storages;
    const void *storages[1024]; // by output
} answer;

static json_t *size_json(metafuzz_infer *infer, int64_t size) {
    return metafuzz_is_symbolic(size) ? json_string(metafuzz_infer_formula(infer, size))
                                      : json_integer(size);
}

static json_t *sizes_json(metafuzz_infer *infer, const int64_t *sizes, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, size_json(infer, sizes[i]));
    return array;
}

static json_t *alias_json(answer *a, const metafuzz_tensor *tensor) {
    for (int i = 0; i < a->run.c->input_count; i++) {
        if (a->input_storages[i] == tensor->storage)
            return json_string(a->run.c->inputs[i].name);
    }
    size_t count = json_array_size(a->outputs);
    for (size_t i = 0; i < count; i++) {
        if (a->storages[i] == tensor->storage)
            return json_integer((json_int_t)i);
    }
    a->storages[count] = tensor->storage;
    return json_null();
}

static json_t *sparse_json(metafuzz_infer *infer, const metafuzz_details *details) {
    const metafuzz_tensor *indices = details->indices;
    json_t *sparse = json_pack(
        "{ss si si ss so}", "layout", details->layout, "sparse_dim", details->sparse_dims,
        "dense_dim", details->dense_dims, "index_dtype",
        mf_dtypes[(details->compressed_indices ? details->compressed_indices : indices)->dtype]
            .name,
        "nnz", size_json(infer, indices->rank ? indices->sizes[indices->rank - 1] : 0));
    if (!details->compressed_indices)
        json_object_set_new(sparse, "coalesced", json_boolean(details->is_coalesced));
    return json_pack("{so so so}", "sizes", sizes_json(infer, details->sizes, details->rank),
                     "sparse", sparse, "opaque", json_sprintf("torch.%s tensor", details->layout));
}

static json_t *tensor_json(answer *a, const metafuzz_tensor *tensor) {
    metafuzz_infer *infer = a->run.infer;
    const metafuzz_details *details = metafuzz_infer_details(infer, tensor);
    json_t *object =
        details->indices
            ? sparse_json(infer, details)
            : json_pack("{so so so so}", "sizes", sizes_json(infer, tensor->sizes, tensor->rank),
                        "strides", sizes_json(infer, tensor->strides, tensor->rank), "offset",
                        size_json(infer, tensor->offset), "alias", alias_json(a, tensor));
    json_object_set_new(object, "dtype", json_string(mf_dtypes[tensor->dtype].name));
    if (strncmp(details->device, "cpu", 3) != 0)
        json_object_set_new(object, "device", json_string(details->device));
    if (details->offsets) {
        const char *rows =
            metafuzz_infer_formula(infer, details->offsets->sizes[details->offsets->rank - 1]);
        int64_t batch = metafuzz_infer_parse(infer, mf_arena_printf(a->run.arena, "%s - 1", rows));
        json_object_set_new(object, "jagged",
                            json_pack("{so si}", "batch", size_json(infer, batch), "ragged_dim",
                                      details->ragged_dim));
    }
    return object;
}

static json_t *scalar_json(metafuzz_infer *infer, const metafuzz_value *value) {
    static const char *const names[METAFUZZ_UNKNOWN] = {[METAFUZZ_BOOL] = "bool",
                                                        [METAFUZZ_INT] = "int",
                                                        [METAFUZZ_FLOAT] = "float",
                                                        [METAFUZZ_COMPLEX] = "complex"};
    const char *name = names[value->kind == METAFUZZ_UNKNOWN ? value->integer : value->kind];
    if (!name)
        return json_pack("{ss}", "opaque", "not a tensor or a number");
    json_t *object = json_pack("{ss}", "scalar", name);
    if (value->kind == METAFUZZ_INT && metafuzz_is_symbolic(value->integer))
        json_object_set_new(object, "formula", size_json(infer, value->integer));
    else if (value->kind == METAFUZZ_INT || value->kind == METAFUZZ_BOOL)
        json_object_set_new(object, "values",
                            json_pack("[o]", value->kind == METAFUZZ_INT
                                                 ? json_integer(value->integer)
                                                 : json_boolean(value->integer)));
    return object;
}

static void add_outputs(answer *a, const metafuzz_value *value) {
    for (int i = 0; value->kind == METAFUZZ_LIST && i < value->count; i++)
        add_outputs(a, &value->items[i]);
    if (value->kind == METAFUZZ_TENSOR)
        json_array_append_new(a->outputs, tensor_json(a, value->tensor));
    else if (value->kind != METAFUZZ_LIST)
        json_array_append_new(a->outputs, value->kind == METAFUZZ_NONE
                                              ? json_null()
                                              : scalar_json(a->run.infer, value));
}

static void add_symbols(metafuzz_infer *infer, json_t *object) {
    json_t *symbols = json_object(), *conditions[] = {json_array(), json_array(), json_array()};
    const metafuzz_symbol *symbol;
    for (int i = 0; (symbol = metafuzz_infer_symbol(infer, i)); i++) {
        metafuzz_range range = symbol->range;
        json_object_set_new(
            symbols, symbol->name,
            json_pack("[oo]", range.low == INT64_MIN ? json_null() : json_integer(range.low),
                      range.high == INT64_MAX ? json_null() : json_integer(range.high)));
    }
    const metafuzz_condition *condition;
    for (int i = 0; (condition = metafuzz_infer_condition(infer, i)); i++)
        json_array_append_new(conditions[condition->kind], json_string(condition->text));
    json_object_set_new(object, "symbols", symbols);
    json_object_set_new(object, "guards", conditions[METAFUZZ_GUARD]);
    json_object_set_new(object, "bounds", conditions[METAFUZZ_BOUND]);
    json_object_set_new(object, "assertions", conditions[METAFUZZ_ASSERTION]);
}

static json_t *answer_case(metafuzz_infer *infer, mf_arena *arena, const mf_case *c) {
    answer a = {start_run(infer, arena, c)};
    metafuzz_status status = metafuzz_infer_status(infer);
    a.input_storages = MF_NEW_ARRAY(arena, const void *, c->input_count);
    for (int i = 0; status == METAFUZZ_OK && i < c->input_count; i++)
        a.input_storages[i] = a.run.inputs[i].tensor->storage;
    for (int call = 0; status == METAFUZZ_OK && call < c->call_count; call++)
        status = run_call(&a.run, call);
    if (status != METAFUZZ_OK) {
        const char *name = status == METAFUZZ_UNSUPPORTED      ? "unsupported"
                           : status == METAFUZZ_DATA_DEPENDENT ? "data-dependent"
                                                               : "error";
        return json_pack("{ss ss}", "status", name, "message", metafuzz_infer_message(infer));
    }
    mf_ref last = mf_case_last(c);
    a.outputs = json_array();
    if (last.is_input || c->calls[last.index].op->schema.return_count > 0)
        add_outputs(&a, value_named(&a.run, last));
    json_t *object = json_pack("{ss so}", "status", "ok", "outputs", a.outputs);
    add_symbols(infer, object);
    return object;
}

typedef struct {
    pthread_t thread;
    const mf_case_list *cases;
    mf_text printed;
} worker;

static void *answer_all(void *context) {
    worker *self = context;
    metafuzz_infer *infer = metafuzz_infer_new();
    mf_arena arena = {0};
    for (int i = 0; i < self->cases->count; i++) {
        json_t *object = answer_case(infer, &arena, self->cases->items[i]);
        char *line = json_dumps(object, 0);
        mf_text_printf(&self->printed, "%s\n", line);
        free(line);
        json_decref(object);
        metafuzz_infer_reset(infer);
        mf_arena_reset(&arena);
    }
    mf_arena_free(&arena);
    metafuzz_infer_free(infer);
    return NULL;
}

int main(int argc, char **argv) {
    static mf_arena arena;
    static worker workers[16];
    int count = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MF_COUNT(workers))
        return 2;
    mf_case_list cases = read_case_file(&arena, argv[1]);
    json_object_seed(1);
    for (int i = 0; i < count; i++) {
        workers[i].cases = &cases;
        pthread_create(&workers[i].thread, NULL, answer_all, &workers[i]);
    }
    bool agree = true;
    for (int i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        agree &= strcmp(workers[i].printed.data, workers[0].printed.data) == 0;
    }
    fputs(workers[0].printed.data, stdout);
    return !agree;
}
