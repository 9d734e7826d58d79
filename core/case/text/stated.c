// Records the annotations of results, and looks up those of results and inputs.
#include <stdlib.h>

#include "core/case/text/parser.h"

typedef struct {
    int call, item, subitem;
} result_key;

void mf_parser_expect(mf_parser *p, mf_ref ref, const mf_expectation *expectation) {
    mf_arena *arena = p->scanner.arena;
    mf_call *call = &p->pending.c.calls[ref.index];
    result_key key = {ref.index, ref.item, ref.subitem};
    int count = call->expectation_count++;
    if (count > 0)
        mf_hash_table_set(arena, &p->pending.expectations, mf_arena_copy(arena, &key, sizeof key),
                          sizeof key, count);
    if ((count & (count - 1)) == 0) // the array doubles at each power of two
        call->expectations = mf_arena_extend(arena, call->expectations, count,
                                             count ? 2 * count : 1, sizeof *expectation);
    call->expectations[count] = *expectation;
}

void mf_parser_annotate_size(mf_parser *p, int call, const mf_annotation *annotation,
                             bool is_input) {
    *MF_ARENA_PUSH(p->scanner.arena, &p->pending.sizes) = (mf_size_annotation){
        call, annotation->formula, annotation->excerpt, annotation->where, is_input};
}

static int compare_inputs(const void *index, const void *declaration) {
    return *(const int *)index - ((const mf_symbolic_input *)declaration)->input;
}

static mf_expectation stated_input(const mf_pending_case *pending, int index) {
    size_t count = (size_t)pending->symbolic_inputs.count;
    const mf_symbolic_input *symbolic = count ? bsearch(&index, pending->symbolic_inputs.items,
                                                        count, sizeof *symbolic, compare_inputs)
                                              : NULL;
    return symbolic ? symbolic->annotation.tensor : mf_input_annotation(&pending->c.inputs[index]);
}

bool mf_stated_tensor(const mf_pending_case *pending, const mf_value *value,
                      mf_expectation *tensor) {
    if (value->kind != MF_VALUE_REF)
        return false;
    mf_ref ref = value->ref;
    if (ref.is_input) {
        *tensor = stated_input(pending, ref.index);
        return true;
    }
    const mf_call *call = &pending->c.calls[ref.index];
    if (call->expectation_count == 0)
        return false;
    result_key key = {ref.index, ref.item, ref.subitem};
    *tensor =
        call->expectations[mf_max(mf_hash_table_find(&pending->expectations, &key, sizeof key), 0)];
    return tensor->item == ref.item && tensor->subitem == ref.subitem;
}
