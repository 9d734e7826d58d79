#include "harness/triage/finding.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/case/text.h"
#include "harness/backend/answer_json.h"

static const char *hexadecimal(mf_arena *arena, uint64_t hash) {
    return mf_arena_printf(arena, "%012llx", (unsigned long long)(hash >> 16));
}

static uint64_t cause_hash(const mf_finding *finding) {
    const mf_cause *cause = &finding->cause;
    uint64_t hash = mf_hash_string(mf_hash_mix(0, (uint64_t)cause->line), cause->function);
    // An op's name stands for its eager kernel as well as for its meta kernel.
    return cause->file ? mf_hash_string(hash, cause->file)
                       : mf_hash_mix(hash, finding->mismatch.side == MF_SIDE_REAL);
}

// Groups the findings whose cause is not known. Ops that share code share its bugs, so all that
// resize out= go together, and so do all pointwise ops.
static uint64_t group_hash(const mf_op *op, const mf_finding *finding) {
    const mf_mismatch *mismatch = &finding->mismatch;
    uint64_t hash =
        mf_hash_string(mf_hash_mix(mismatch->side, mismatch->cached), mf_kind_name(mismatch->kind));
    if (mf_finding_is_regression(finding))
        hash = mf_hash_string(hash, "regression");
    if (mismatch->stage)
        hash = mf_hash_string(hash, mismatch->stage);
    if (mismatch->is_gradient)
        hash = mf_hash_string(hash, "gradient");
    if (!op || mismatch->kind == MF_KIND_UNSUPPORTED)
        return hash;
    hash = mf_hash_string(hash, op->schema.space);
    // PyTorch's C++ kernels that were written for plain sizes.
    if (mismatch->kind == MF_KIND_REJECTS_VALID && strstr(mismatch->detail, "with symbolic sizes"))
        return hash;
    if (mf_has_trait(finding->trigger, MF_TRAIT_RESIZED_OUT) && !mf_kind_is_death(mismatch->kind))
        return hash;
    hash = mf_hash_mix(hash, finding->trigger.traits & (MF_LAYOUT_TRAITS | MF_DTYPE_TRAITS));
    if ((op->tags & MF_TAG_POINTWISE) || strcmp(op->family, "pointwise") == 0)
        return mf_hash_string(hash, "pointwise:");
    return mf_hash_string(hash,
                          mf_starts_with(op->base, "_foreach_") ? "foreach:" : op->stems.group);
}

static const char *case_string(mf_arena *arena, const mf_case *c) {
    mf_case unnamed = *c;
    unnamed.name = NULL;
    // Ending on an annotated item spares the printer a line that goes back to the whole result.
    const mf_call *last = c->call_count > 0 ? &c->calls[c->call_count - 1] : NULL;
    const mf_expectation *item = last && last->expectation_count > 0
                                     ? &last->expectations[last->expectation_count - 1]
                                     : NULL;
    mf_ref pick = {.index = c->call_count - 1,
                   .item = item ? item->item : MF_WHOLE,
                   .subitem = item ? item->subitem : MF_WHOLE};
    if (pick.item != MF_WHOLE)
        unnamed.last_pick = &pick;
    mf_text text = {0};
    mf_case_print(&text, &unnamed);
    const char *string = mf_arena_strdup(arena, mf_text_string(&text));
    mf_text_free(&text);
    return string;
}

void mf_finding_set_trigger(mf_finding *finding, const mf_op *op, mf_trigger trigger) {
    mf_arena *arena = &finding->arena;
    finding->trigger = trigger;
    finding->trigger_text = mf_trigger_string(arena, op, trigger);
    // The evidence of a regression is its very case, and an old bug may have the same trigger.
    const char *name =
        mf_finding_is_regression(finding) ? finding->case_text : finding->trigger_text;
    finding->id = hexadecimal(arena, mf_hash_string(finding->key, name));
    finding->group =
        hexadecimal(arena, finding->cause.function ? cause_hash(finding) : group_hash(op, finding));
}

void mf_finding_set_cause(mf_finding *finding, mf_cause cause) {
    mf_arena *arena = &finding->arena;
    finding->cause =
        (mf_cause){mf_arena_strdup(arena, cause.function), mf_arena_strdup(arena, cause.file),
                   mf_arena_strdup(arena, cause.path), cause.line};
    if (cause.function)
        finding->group = hexadecimal(arena, cause_hash(finding));
}

// The schemas of the ops outside `aten`, which let the case be parsed without opening its backends.
static json_t *schemas_of(const mf_case *c) {
    json_t *schemas = NULL;
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        if (!call->op || mf_starts_with(call->op->name, "aten.") || mf_is_grad(call))
            continue;
        schemas = schemas ? schemas : json_object();
        json_object_set_new(schemas, call->op->name, mf_json_string(call->op->schema.text));
    }
    return schemas;
}

// The built-in pair is strict by default. Two of its notes still do not fail a user's run: an op
// that both sides lack, and an annotated stride that addresses no element, which is PyTorch's to
// choose.
static bool is_error(mf_judge_policy policy, const mf_verdict *verdict, const mf_mismatch *m) {
    bool is_gap =
        m->kind == MF_KIND_UNSUPPORTED && verdict->real->steps[m->call].status == MF_UNSUPPORTED;
    policy.strict &= !policy.is_strict_by_default || !(is_gap || m->expectation);
    return mf_is_error(&policy, m->kind, m->history) && !m->by_device;
}

mf_finding *mf_finding_new(const mf_judge *judge, const mf_verdict *verdict,
                           const mf_mismatch *mismatch, mf_trigger trigger) {
    mf_finding *finding = mf_calloc(1, sizeof *finding);
    mf_arena *arena = &finding->arena;
    const mf_case *minimal = verdict->c;
    const mf_call *call = mf_blamed_call(minimal, mismatch);
    finding->op = mf_arena_strdup(arena, mf_call_op_name(call));
    finding->mismatch = *mismatch;
    finding->mismatch.detail = mf_arena_strdup(arena, mismatch->detail);
    finding->mismatch.stage = mf_arena_strdup(arena, mismatch->stage);
    finding->mismatch.expectation = NULL;
    finding->is_annotation = mismatch->expectation != NULL;
    finding->is_error = is_error(judge->policy, verdict, mismatch);
    finding->is_symbolic = judge->policy.run.symbolic;
    finding->key = mf_mismatch_key(minimal, mismatch);
    finding->case_text = case_string(arena, minimal);
    finding->schemas = schemas_of(minimal);
    mf_finding_set_trigger(finding, call->op, trigger);
    finding->hits = 1;
    finding->is_shrunk = true;

    // Contents are kept only where they are the point: otherwise they may be uninitialised.
    bool values = mf_symptom_of(mismatch) == MF_KIND_VALUE || !judge->pair.fake->is_real;
    finding->real = mf_step_to_json(minimal, verdict->real, mismatch->call, values);
    finding->fake = verdict->fake ? mf_step_to_json(minimal, mf_blamed_answer(verdict, mismatch),
                                                    mismatch->call, values)
                                  : json_null();
    if (verdict->fake && judge->policy.run.symbolic && !judge->pair.fake->is_real)
        mf_add_guard_to_json(finding->fake, minimal, verdict->fake);
    return finding;
}

mf_finding *mf_finding_in(const mf_judge *judge, const mf_verdict *verdict, uint64_t key,
                          const mf_trigger *trigger) {
    const mf_mismatch *mismatch = mf_verdict_find(verdict, key);
    if (!mismatch)
        return NULL;
    return mf_finding_new(judge, verdict, mismatch,
                          trigger ? *trigger
                                  : mf_traits_of(verdict->c, verdict->real, mismatch->call));
}

mf_finding *mf_finding_fixed(const char *id, const char *op, mf_kind kind, const mf_case *c) {
    mf_finding *finding = mf_calloc(1, sizeof *finding);
    mf_arena *arena = &finding->arena;
    finding->id = finding->group = mf_arena_strdup(arena, id);
    finding->op = mf_arena_strdup(arena, op);
    finding->mismatch = (mf_mismatch){.kind = kind,
                                      .output = MF_NONE,
                                      .operand = MF_NONE,
                                      .slot = MF_NONE,
                                      .detail = "its case no longer shows it"};
    finding->trigger_text = "";
    finding->is_error = !mf_kind_is_note(kind);
    finding->status = MF_FINDING_FIXED;
    finding->is_shrunk = true;
    finding->case_text = case_string(arena, c);
    finding->fake = finding->real = json_null();
    mf_finding_set_source(finding, c->name, c->file, c->line);
    return finding;
}

mf_finding *mf_finding_clone(const mf_finding *original) {
    mf_finding *f = mf_calloc(1, sizeof *f);
    *f = *original;
    f->arena = (mf_arena){0};
    const char **strings[] = {&f->id,
                              &f->group,
                              &f->op,
                              &f->mismatch.detail,
                              &f->mismatch.stage,
                              &f->trigger_text,
                              &f->name,
                              &f->file,
                              &f->case_text,
                              &f->real_version,
                              &f->cause.function,
                              &f->cause.file,
                              &f->cause.path,
                              &f->unrealistic,
                              &f->library,
                              &f->last_output};
    for (int i = 0; i < MF_COUNT(strings); i++)
        *strings[i] = mf_arena_strdup(&f->arena, *strings[i]);
    json_incref(f->fake);
    json_incref(f->real);
    json_incref(f->schemas);
    json_incref(f->compiled);
    return f;
}

mf_finding *mf_finding_as_fixed(const mf_finding *stored) {
    mf_finding *finding = mf_finding_clone(stored);
    finding->status = MF_FINDING_FIXED;
    finding->hits = 0;
    finding->mismatch.history = MF_HISTORY_UNKNOWN;
    return finding;
}

void mf_finding_take_other_id(mf_finding *finding) {
    finding->id = hexadecimal(&finding->arena, mf_hash_string(finding->key, finding->id));
}

void mf_finding_set_source(mf_finding *finding, const char *name, const char *file, int line) {
    finding->name = mf_arena_strdup(&finding->arena, name);
    finding->file = mf_arena_strdup(&finding->arena, file);
    finding->line = line;
}

void mf_finding_free(mf_finding *finding) {
    if (!finding)
        return;
    json_decref(finding->fake);
    json_decref(finding->real);
    json_decref(finding->schemas);
    json_decref(finding->compiled);
    mf_arena_free(&finding->arena);
    free(finding);
}

void mf_finding_list_free(mf_finding_list *list) {
    for (int i = 0; i < list->count; i++)
        mf_finding_free(list->items[i]);
    free(list->items);
    *list = (mf_finding_list){0};
}

void mf_finding_list_absorb(mf_finding_list *list, mf_finding_list *more) {
    json_t *ids = json_object();
    for (int i = 0; i < list->count; i++)
        json_object_set_new(ids, list->items[i]->id, json_true());
    // Of findings with the same id the last is taken, since a stored finding says more than the
    // baseline's entry before it.
    while (more->count > 0) {
        mf_finding *finding = more->items[--more->count];
        if (json_object_get(ids, finding->id)) {
            mf_finding_free(finding);
        } else {
            json_object_set_new(ids, finding->id, json_true());
            *MF_PUSH(list) = finding;
        }
    }
    json_decref(ids);
    mf_finding_list_free(more);
}

static int worst_first(const void *left, const void *right) {
    const mf_finding *a = *(mf_finding *const *)left, *b = *(mf_finding *const *)right;
    const int order[] = {(int)a->status - (int)b->status,
                         b->is_error - a->is_error,
                         mf_finding_is_regression(b) - mf_finding_is_regression(a),
                         (int)a->mismatch.kind - (int)b->mismatch.kind,
                         strcmp(a->group, b->group),
                         strcmp(a->op, b->op),
                         strcmp(a->id, b->id),
                         strcmp(a->file ? a->file : "", b->file ? b->file : ""),
                         a->line - b->line};
    for (int i = 0; i < MF_COUNT(order); i++) {
        if (order[i] != 0)
            return order[i];
    }
    return 0;
}

void mf_finding_list_sort(mf_finding_list *list) {
    if (list->count > 0)
        qsort(list->items, (size_t)list->count, sizeof(mf_finding *), worst_first);
}

const char *mf_finding_status_name(mf_finding_status status) {
    return status == MF_FINDING_NEW ? "new" : status == MF_FINDING_KNOWN ? "known" : "fixed";
}

const char *mf_impact_name(mf_impact impact) {
    static const char *const names[MF_IMPACT_COUNT] = {
        [MF_IMPACT_WRONG_VALUES] = "wrong-values",   [MF_IMPACT_WRONG_METADATA] = "wrong-metadata",
        [MF_IMPACT_RUNTIME_ERROR] = "runtime-error", [MF_IMPACT_COMPILE_ERROR] = "compile-error",
        [MF_IMPACT_GRAPH_BREAK] = "graph-break",     [MF_IMPACT_NONE] = "none",
    };
    return names[impact];
}

// The next smaller subset of `set`, or `set` itself after the empty one.
static uint64_t next_subset(uint64_t subset, uint64_t set) {
    return (subset - 1) & set;
}

bool mf_id_fits(const char *id, uint64_t key, const mf_op *op, mf_trigger traits) {
    enum { MOST_TRIED = 1 << 14 };
    mf_arena arena = {0};
    mf_trigger part = traits;
    bool fits = false;
    for (int tried = 0; !fits && tried < MOST_TRIED; tried++) {
        fits =
            strcmp(id, hexadecimal(&arena,
                                   mf_hash_string(key, mf_trigger_string(&arena, op, part)))) == 0;
        if (!part.traits && !part.arguments)
            break;
        if (!part.arguments)
            part.traits = (uint32_t)next_subset(part.traits, traits.traits);
        part.arguments = next_subset(part.arguments, traits.arguments);
    }
    mf_arena_free(&arena);
    return fits;
}

// Ids name folders, so they must be nothing but digits.
bool mf_is_finding_id(const char *text) {
    return *text && strlen(text) <= 32 && text[strspn(text, "0123456789abcdef")] == '\0';
}
