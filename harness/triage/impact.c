#include "harness/triage/impact.h"

#include "core/case/text.h"
#include "harness/generate/call_templates.h"

// A worker appends this to the message of an error that compiled code raised.
static const char at_run_time[] = " (at run time)";

// These kinds are ignored once a consumer is added, so that the comparison reaches its results.
static const uint32_t layout_kinds =
    1U << MF_KIND_STRIDE | 1U << MF_KIND_OFFSET | 1U << MF_KIND_ALIAS;

typedef struct {
    mf_judge judge;
    mf_arena arena;
    mf_impact impact;
    mf_finding *compiled;
} measurement;

static mf_impact impact_of(const mf_mismatch *m) {
    mf_kind kind = mf_symptom_of(m);
    if (m->side == MF_SIDE_REAL || m->expectation)
        return MF_IMPACT_UNKNOWN;
    if (kind == MF_KIND_VALUE || (kind == MF_KIND_MUTATION && m->side == MF_SIDE_FAKE))
        return MF_IMPACT_WRONG_VALUES;
    if (mf_kind_is_wrong_metadata(kind))
        return MF_IMPACT_WRONG_METADATA;
    if (kind == MF_KIND_CRASH || mf_ends_with(m->detail, at_run_time))
        return MF_IMPACT_RUNTIME_ERROR;
    return !mf_kind_is_note(kind) || kind == MF_KIND_UNSUPPORTED ? MF_IMPACT_COMPILE_ERROR
                                                                 : MF_IMPACT_UNKNOWN;
}

static bool is_worse(mf_impact impact, mf_impact than) {
    return impact != MF_IMPACT_UNKNOWN && (than == MF_IMPACT_UNKNOWN || impact < than);
}

static bool compile(measurement *m, const mf_case *c, mf_verdict *verdict, mf_error *error) {
    if (!mf_judge_cases(&m->judge, &m->arena, &c, 1, verdict, error))
        return false;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (!is_worse(impact_of(&verdict->mismatches[i]), m->impact))
            continue;
        m->impact = impact_of(&verdict->mismatches[i]);
        mf_finding_free(m->compiled);
        m->compiled = mf_finding_new(&m->judge, verdict, &verdict->mismatches[i], (mf_trigger){0});
    }
    if (m->impact != MF_IMPACT_UNKNOWN)
        return true;
    if (verdict->skip == MF_SKIP_GRAPH_BREAK || verdict->skip == MF_SKIP_DATA_DEPENDENT)
        m->impact = MF_IMPACT_GRAPH_BREAK;
    else if (mf_as_judged(verdict)->valid > 0 && !verdict->skip)
        m->impact = MF_IMPACT_NONE;
    return true;
}

static mf_value append(mf_arena *arena, mf_case *c, mf_call_template template, mf_value tensor) {
    return mf_append_template(arena, c, mf_catalogue_find(c->calls[0].op->catalogue, template.op),
                              &template, tensor);
}

// Lists the dims from the largest stride down, and returns whether the tensor is contiguous in
// that order.
static bool order_by_strides(const mf_observed *tensor, mf_value *order) {
    for (int d = 0; d < tensor->rank; d++) {
        int place = d;
        for (; place > 0 &&
               tensor->strides[order[place - 1].integer.value].value < tensor->strides[d].value;
             place--)
            order[place] = order[place - 1];
        order[place] = mf_value_int(d);
    }
    int64_t expected = 1;
    for (int place = tensor->rank - 1; place >= 0; place--) {
        int64_t d = order[place].integer.value;
        if (tensor->sizes[d].value != 1 && tensor->strides[d].value != expected)
            return false;
        expected *= tensor->sizes[d].value;
    }
    return true;
}

// Appends a view that only eager's layout allows, and then a loop that the compiler generates.
static void append_read(mf_arena *arena, mf_case *c, mf_value value, const mf_observed *tensor) {
    mf_value order = mf_value_list(arena, tensor->rank), flat = mf_value_list(arena, 1);
    flat.items[0] = mf_value_int(-1);
    if (order_by_strides(tensor, order.items) && tensor->rank > 1) {
        value = append(arena, c, (mf_call_template){"aten.permute.default"}, value);
        c->calls[c->call_count - 1].args[1] = order;
        value = append(arena, c, (mf_call_template){"aten.view.default"}, value);
        c->calls[c->call_count - 1].args[1] = flat;
    }
    append(arena, c, (mf_call_template){"aten.add.Tensor"}, value);
    c->calls[c->call_count - 1].args[1] = value;
}

// Appends a write that reaches the operands only if they share the result's storage.
static void append_write(mf_arena *arena, mf_case *c, mf_value value, const mf_step *step) {
    enum { MOST_READ = 3 };
    append(arena, c, (mf_call_template){"aten.fill_.Scalar", 1, {7}}, value);
    for (int k = 0; k < mf_min(step->operand_count, MOST_READ); k++) {
        if (step->operands[k].before->kind == MF_OBSERVED_TENSOR)
            append(arena, c, (mf_call_template){"aten.clone.default"},
                   (mf_value){.kind = MF_VALUE_REF, .ref = step->operands[k].ref});
    }
}

// The case, with calls that rely on what eager gave for the value in question. NULL if there is no
// such tensor. Calls after `grad` would not be compiled.
static mf_case *with_consumer(mf_arena *arena, const mf_case *c, const mf_answer *real,
                              const mf_mismatch *m) {
    if (m->call != c->call_count - 1 || !mf_answer_is_ok(real, c) || mf_is_grad(&c->calls[m->call]))
        return NULL;
    const mf_step *step = &real->steps[m->call];
    bool is_output = m->output != MF_NONE && m->output < step->output_count;
    if (!is_output && (m->operand == MF_NONE || m->operand >= step->operand_count))
        return NULL;
    const mf_observed *tensor =
        is_output ? &step->outputs[m->output] : mf_operand_now(&step->operands[m->operand]);
    if (tensor->kind != MF_OBSERVED_TENSOR || mf_has_components(tensor))
        return NULL;
    mf_value value = {.kind = MF_VALUE_REF,
                      .ref = is_output ? (mf_ref){false, m->call, tensor->item, tensor->subitem}
                                       : step->operands[m->operand].ref};
    mf_case *longer = mf_case_clone(arena, c);
    longer->last_pick = NULL;
    if (m->kind == MF_KIND_ALIAS)
        append_write(arena, longer, value, step);
    else
        append_read(arena, longer, value, tensor);
    return longer;
}

static bool measure(measurement *m, const mf_case *c, const mf_mismatch *mismatch,
                    mf_error *error) {
    mf_verdict verdict;
    if (!compile(m, c, &verdict, error))
        return false;
    // Nothing that follows can make a program worse that fails already, or is not compiled.
    if (m->impact != MF_IMPACT_NONE && m->impact != MF_IMPACT_WRONG_METADATA)
        return true;
    const mf_case *longer = with_consumer(&m->arena, c, mf_as_judged(&verdict)->real, mismatch);
    mf_conventions *conventions = &m->judge.pair.fake->can.conventions, usual = *conventions;
    conventions->ignored_kinds |= layout_kinds;
    bool ok = !longer || compile(m, longer, &verdict, error);
    *conventions = usual;
    return ok;
}

bool mf_measure_impact(const mf_judge *compiler, const mf_catalogue *catalogue,
                       const mf_finding *finding, mf_impact *impact, mf_finding **compiled,
                       mf_error *error) {
    measurement m = {{compiler->pair, compiler->policy}};
    m.judge.policy.run.symbolic = finding->is_symbolic;
    m.judge.policy.redraws = mf_redraws_for(finding->mismatch.kind);
    m.judge.policy.names_no_stage = true;
    mf_case *c = mf_case_parse(&m.arena, catalogue, finding->case_text, strlen(finding->case_text));
    for (int i = 0; c && i < c->call_count; i++)
        c->calls[i].expectation_count = 0;
    bool ok = !c || measure(&m, c, &finding->mismatch, error);
    *impact = m.impact;
    *compiled = m.compiled;
    mf_arena_free(&m.arena);
    return ok;
}
