#include "harness/check/graph/known.h"

#include "core/case/storages.h"
#include "harness/check/stated_sizes.h"

mf_known_values mf_known_values_new(mf_arena *arena, const mf_case *graph) {
    mf_known_values known = {graph, arena, MF_NEW_ARRAY(arena, mf_known_value, graph->input_count),
                             MF_NEW_ARRAY(arena, mf_known_results, graph->call_count),
                             graph->input_count};
    for (int i = 0; i < graph->input_count; i++)
        known.inputs[i] = (mf_known_value){MF_WHOLE, MF_WHOLE, true, .tensor = graph->inputs[i],
                                           .storage = mf_storage_owner(graph, i) + 1};
    return known;
}

static mf_known_value *find_item(const mf_known_results *results, int item, int subitem) {
    for (int i = 0; i < results->count; i++) {
        // An item of a flat list is at its own place, so the search starts there.
        mf_known_value *value = &results->items[(i + mf_max(item, 0)) % results->count];
        if (value->item == item && value->subitem == subitem)
            return value;
    }
    return NULL;
}

mf_known_value *mf_find_known(const mf_known_values *known, mf_ref ref) {
    return ref.is_input ? &known->inputs[ref.index]
                        : find_item(&known->results[ref.index], ref.item, ref.subitem);
}

bool mf_set_known_layout(mf_known_value *value, const mf_observed *tensor) {
    if (tensor->kind != MF_OBSERVED_TENSOR || mf_has_components(tensor))
        return false;
    mf_input input = mf_observed_to_input(tensor);
    bool is_concrete = mf_size_pin(tensor->offset, &input.offset);
    for (int d = 0; d < tensor->rank; d++)
        is_concrete = is_concrete && mf_size_pin(tensor->sizes[d], &input.sizes[d]) &&
                      mf_size_pin(tensor->strides[d], &input.strides[d]);
    if (!is_concrete || mf_input_fault(&input))
        return false;
    input.name = value->tensor.name;
    input.requires_grad = false;
    value->tensor = input;
    value->is_tensor = true;
    return true;
}

typedef struct {
    const mf_known_values *known;
    bool found;
} dependence;

static void find_dependence(mf_value *value, int argument, void *context) {
    (void)argument;
    dependence *search = context;
    search->found |=
        !value->ref.is_input && search->known->results[value->ref.index].depends_on_data;
}

bool mf_call_depends_on_data(const mf_known_values *known, int call) {
    dependence search = {known, known->results[call].reads_a_size};
    mf_call_visit_refs(&known->graph->calls[call], find_dependence, &search);
    return search.found;
}

static bool is_plain_constant(const mf_observed *output) {
    const mf_value *number = &output->scalar;
    return output->kind == MF_OBSERVED_ABSENT ||
           (output->kind == MF_OBSERVED_SCALAR && !number->unknown &&
            (number->kind != MF_VALUE_INT || mf_size_is_int(number->integer)));
}

static void learn_outputs(mf_known_results *results, const mf_step *step, const int *storages) {
    results->is_complete = true;
    for (int i = 0; i < step->output_count; i++) {
        const mf_observed *output = &step->outputs[i];
        mf_known_value value = {output->item, output->subitem,
                                .constant = output->kind == MF_OBSERVED_SCALAR ? output->scalar
                                                                               : mf_value_none(),
                                .storage = storages[i]};
        if (is_plain_constant(output) || mf_set_known_layout(&value, output))
            results->items[results->count++] = value;
        else
            results->is_complete = false;
    }
}

static bool stated_values(mf_shape_env *names, const mf_stated *stated, int count,
                          int64_t *values) {
    for (int i = 0; i < count; i++) {
        if (!mf_stated_value(names, stated[i], &values[i]))
            return false;
    }
    return true;
}

// The tensor that an annotation describes. What it leaves out is taken from `seen`, if that fits.
static bool stated_tensor(mf_shape_env *names, const mf_expectation *expected, const mf_input *seen,
                          mf_input *tensor) {
    int64_t sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
    size_t bytes = sizeof *sizes * (size_t)expected->rank;
    if (!stated_values(names, expected->sizes, expected->rank, sizes))
        return false;
    bool fits = seen && seen->rank == expected->rank && seen->dtype == expected->dtype &&
                memcmp(seen->sizes, sizes, bytes) == 0;
    *tensor = fits ? *seen : mf_input_contiguous(expected->dtype, expected->rank, sizes);
    if (expected->has_strides && stated_values(names, expected->strides, expected->rank, strides))
        memcpy(tensor->strides, strides, bytes);
    return !mf_input_fault(tensor);
}

static const mf_observed *output_for(const mf_step *step, const mf_expectation *expected) {
    for (int i = 0; step && i < step->output_count; i++) {
        const mf_observed *output = &step->outputs[i];
        if (output->item == expected->item && output->subitem == expected->subitem)
            return output;
    }
    return NULL;
}

static void learn_annotation(mf_known_values *known, mf_known_results *results,
                             const mf_expectation *expected, const mf_step *step) {
    const mf_observed *output = output_for(step, expected);
    mf_known_value *value = find_item(results, expected->item, expected->subitem);
    const mf_input *seen = value && value->is_tensor ? &value->tensor : NULL;
    // An annotation does not say that a tensor is sparse or jagged, so it cannot stand for one.
    if (output && !value && (output->kind != MF_OBSERVED_TENSOR || mf_has_components(output)))
        return;
    mf_bind_size_names(known->arena, &known->names, expected, seen ? output : NULL);
    mf_input tensor;
    if (!stated_tensor(known->names, expected, seen, &tensor))
        return;
    bool is_as_seen = seen && mf_input_equal(seen, &tensor);
    value = value ? value : &results->items[results->count++];
    tensor.name = expected->name;
    tensor.device = expected->has_device ? expected->device : tensor.device;
    *value = (mf_known_value){expected->item, expected->subitem, true, .tensor = tensor,
                              .storage = is_as_seen ? value->storage : ++known->storage_count};
}

void mf_learn_results(mf_known_values *known, int call, const mf_step *step, const int *storages) {
    const mf_call *made = &known->graph->calls[call];
    mf_known_results *results = &known->results[call];
    results->items = MF_NEW_ARRAY(known->arena, mf_known_value,
                                  (step ? step->output_count : 0) + made->expectation_count);
    if (step)
        learn_outputs(results, step, storages);
    for (int i = 0; i < made->expectation_count; i++)
        learn_annotation(known, results, &made->expectations[i], step);
    mf_known_value *whole = find_item(results, MF_WHOLE, MF_WHOLE);
    if (whole)
        whole->tensor.name = made->name;
    results->depends_on_data = made->expectation_count > 0 ? mf_states_a_formula(made)
                                                           : mf_call_depends_on_data(known, call);
}
