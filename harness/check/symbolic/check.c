// Reruns a traced case on other inputs. For those that pass the guard, the traced formulas must
// give the real side's metadata. Those that fail it are traced again, as torch.compile would
// recompile.
#include "harness/check/symbolic/check.h"

#include "harness/check/symbolic/redraw.h"

// How many inputs to draw that pass the guard, and that fail it. A fake side that refuses exactly
// is also retraced on inputs that the real side refuses. For other fake sides most of the budget
// goes to inputs that pass the guard, because those need no further trace.
static const struct budget {
    int passing, failing;
    bool traces_refused; // a fresh trace of inputs that the real side refuses can give only a note
} exact_side_budget = {8, 2, true}, default_budget = {24, 1, false};

enum { PASSING_WHILE_SHRINKING = 64 };

typedef struct rerun {
    const mf_case *c; // the traced calls, on the other inputs
    const mf_answer *real;
    int pin;          // as in mf_redraw
    mf_verdict fresh; // of a new trace on these inputs; its `fake` is NULL until that is made
} rerun;

typedef struct check {
    const mf_judge *judge;
    const struct budget *budget;
    mf_arena *arena;
    mf_error *error;
    mf_verdict traced, *result;
    mf_trace trace;
    rerun *reruns;
    int count;
} check;

// Returns the calls that both sides accepted, without their annotations, which hold only for the
// traced sizes.
static mf_case *accepted_calls(mf_arena *arena, const mf_verdict *verdict) {
    mf_case *c = mf_arena_copy(arena, verdict->c, sizeof *c);
    c->call_count = c->call_capacity = verdict->valid;
    c->calls = mf_arena_copy(arena, c->calls, (size_t)c->call_count * sizeof *c->calls);
    for (int i = 0; i < c->call_count; i++)
        c->calls[i].expectation_count = 0;
    c->last_pick = NULL;
    c->rerun_inputs = NULL;
    return c;
}

static void add_rerun(check *k, mf_redraw redraw) {
    mf_case *c = mf_arena_copy(k->arena, k->trace.c, sizeof *c);
    c->inputs = redraw.inputs;
    c->input_capacity = c->input_count;
    k->reruns[k->count++] = (rerun){.c = c, .pin = redraw.pin};
}

static void plan_reruns(check *k) {
    // While a `guard` finding shrinks, further draws give it smaller inputs to choose from.
    mf_redraw_list drawn =
        k->judge->policy.redraws == MF_REDRAW_PASSING
            ? mf_redraw_inputs(k->arena, &k->trace, PASSING_WHILE_SHRINKING, 0)
            : mf_redraw_inputs(k->arena, &k->trace, k->budget->passing, k->budget->failing);
    k->reruns = MF_NEW_ARRAY(k->arena, rerun, drawn.count + 1);
    if (k->traced.c->rerun_inputs)
        add_rerun(k, (mf_redraw){k->traced.c->rerun_inputs, MF_NONE});
    for (int i = 0; i < drawn.count; i++)
        add_rerun(k, drawn.items[i]);
}

static mf_run_options rerun_options(const check *k, bool symbolic) {
    mf_run_options options = k->judge->policy.run;
    options.values = false;
    options.symbolic = symbolic;
    options.keeps_answers = true;
    return options;
}

static bool ask_real(check *k) {
    const mf_case **cases = MF_NEW_ARRAY(k->arena, const mf_case *, k->count);
    mf_answer *answers = MF_NEW_ARRAY(k->arena, mf_answer, k->count);
    for (int i = 0; i < k->count; i++) {
        cases[i] = k->reruns[i].c;
        k->reruns[i].real = &answers[i];
    }
    mf_run_options options = rerun_options(k, false);
    return k->count == 0 || k->judge->pair.real->run(k->judge->pair.real, cases, k->count, &options,
                                                     answers, k->error);
}

static bool ask_fake(check *k, const rerun *r, bool symbolic, mf_verdict *verdict) {
    mf_answer *answer = MF_NEW(k->arena, mf_answer);
    mf_run_options options = rerun_options(k, symbolic);
    if (!k->judge->pair.fake->run(k->judge->pair.fake, &r->c, 1, &options, answer, k->error))
        return false;
    *verdict = (mf_verdict){.c = r->c, .real = r->real, .fake = answer};
    mf_compare(&k->judge->pair, k->arena, verdict);
    return true;
}

static const mf_mismatch *worst_of(const mf_verdict *verdict) {
    const mf_mismatch *worst = NULL;
    for (int i = 0; i < verdict->mismatch_count; i++)
        if (!worst || verdict->mismatches[i].kind < worst->kind)
            worst = &verdict->mismatches[i];
    return worst;
}

// The mismatch that would make compiled code go wrong, or NULL. A lesser note counts only with
// --strict, since it would cost a new trace.
static const mf_mismatch *fault_in(const check *k, const mf_verdict *verdict) {
    const mf_mismatch *worst = worst_of(verdict);
    return worst && (worst->kind <= MF_KIND_ACCEPTS_INVALID || k->judge->policy.strict) ? worst
                                                                                        : NULL;
}

static void keep_if_worse(check *k, const mf_verdict *found) {
    const mf_mismatch *candidate = worst_of(found), *kept = worst_of(k->result);
    if (!candidate || (kept && kept->kind <= candidate->kind))
        return;
    k->result->c = found->c;
    k->result->original = mf_arena_copy(k->arena, &k->traced, sizeof k->traced);
    k->result->real = found->real;
    k->result->fake = found->fake;
    k->result->mismatches = found->mismatches;
    k->result->mismatch_count = found->mismatch_count;
}

// Reports a mismatch of the original trace, with the real side's answer for the rerun's inputs.
static void report(check *k, const rerun *r, mf_mismatch mismatch) {
    mf_case *both = mf_arena_copy(k->arena, k->trace.c, sizeof *both);
    both->rerun_inputs = r->c->inputs;
    keep_if_worse(k, &(mf_verdict){
                         .c = both,
                         .real = r->real,
                         .fake = k->traced.fake,
                         .mismatches = mf_arena_copy(k->arena, &mismatch, sizeof mismatch),
                         .mismatch_count = 1,
                     });
}

static const char *describe_guard_fault(const check *k, const mf_verdict *reused_trace,
                                        const mf_mismatch *fault) {
    mf_text text = {0};
    const mf_shape_env *shapes = k->trace.shapes;
    for (int i = 0; i < shapes->symbol_count; i++)
        if (reused_trace->backed[i].bound)
            mf_text_printf(&text, "%s%s=%lld", text.length ? ", " : "", shapes->symbols[i].name,
                           (long long)reused_trace->backed[i].value);
    const char *detail = mf_arena_printf(k->arena, "the guard passes with %s, but %s",
                                         mf_text_string(&text), fault->detail);
    mf_text_free(&text);
    return detail;
}

// Decides whether the guard is to blame for a mismatch on inputs that pass it. It is if the fake
// side gets those inputs right in a new trace, or with concrete sizes. Otherwise the new trace's
// mismatch is reported. For a missed refusal only the new trace counts, since no guard can replace
// a missing validity check.
static bool diagnose(check *k, rerun *r, const mf_verdict *reused_trace) {
    mf_mismatch fault = *fault_in(k, reused_trace);
    if (!ask_fake(k, r, true, &r->fresh))
        return false;
    mf_verdict recheck = r->fresh;
    if (fault_in(k, &r->fresh) && fault.kind != MF_KIND_ACCEPTS_INVALID &&
        !ask_fake(k, r, false, &recheck))
        return false;
    if (fault_in(k, &recheck) || recheck.compared <= fault.call) {
        keep_if_worse(k, &r->fresh);
        return true;
    }
    fault.detail = describe_guard_fault(k, reused_trace, &fault);
    fault.symptom = fault.kind;
    fault.kind = MF_KIND_GUARD;
    report(k, r, fault);
    return true;
}

static bool retrace(check *k, rerun *r) {
    if (r->real->steps[0].status == MF_INVALID && !k->budget->traces_refused)
        return true;
    if (!ask_fake(k, r, true, &r->fresh))
        return false;
    keep_if_worse(k, &r->fresh);
    return true;
}

static bool check_reruns(check *k) {
    mf_binding *bindings = mf_trace_hints(k->arena, &k->trace);
    bool diagnosed[2] = {false, false}; // one wrong answer and one missed refusal are enough
    for (rerun *r = k->reruns; r < k->reruns + k->count; r++) {
        if (!mf_guard_passes(&k->trace, r->c->inputs, bindings)) {
            k->result->guard_misses++;
            if (!retrace(k, r))
                return false;
            continue;
        }
        k->result->guard_hits++;
        mf_verdict reused_trace = {
            .c = r->c, .real = r->real, .fake = k->traced.fake, .backed = bindings};
        mf_compare(&k->judge->pair, k->arena, &reused_trace);
        const mf_mismatch *fault = fault_in(k, &reused_trace);
        if (!fault || diagnosed[fault->kind == MF_KIND_ACCEPTS_INVALID])
            continue;
        diagnosed[fault->kind == MF_KIND_ACCEPTS_INVALID] = true;
        if (!diagnose(k, r, &reused_trace))
            return false;
    }
    return true;
}

static bool same_ranks(const mf_step *a, const mf_step *b) {
    bool same = a->output_count == b->output_count;
    for (int i = 0; same && i < a->output_count; i++)
        same = a->outputs[i].rank == b->outputs[i].rank;
    return same;
}

// Whether the call accepts the varied size, gives outputs of the same number and ranks, and
// specializes on that size again. A kernel that only branches on one value does not.
static bool pins_again(const check *k, const rerun *varied, int call, mf_dim pinned_dim) {
    mf_trace fresh;
    if (!varied->fresh.fake || varied->fresh.valid <= call ||
        !same_ranks(&varied->real->steps[call], &k->traced.real->steps[call]) ||
        !mf_trace_init(k->arena, varied->c, varied->fresh.fake, &fresh))
        return false;
    int symbol = mf_size_symbol(fresh.inputs[pinned_dim.input].sizes[pinned_dim.dim]);
    for (int i = 0; i < fresh.guard_count && symbol >= 0; i++)
        if (fresh.guards[i].call == call &&
            mf_guard_pinned_size(&fresh, &fresh.guards[i]) == symbol)
            return true;
    return false;
}

// Whether the value is an earlier result, or a list that holds one.
static bool has_result(const mf_value *value) {
    bool found = value->kind == MF_VALUE_REF;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        found |= has_result(&value->items[i]);
    return found;
}

// Whether the kernel may compute on its Scalars in doubles, because the call is given a floating
// number or tensor, or a huge integer.
static bool may_compute_in_doubles(const check *k, int index) {
    const mf_call *call = &k->trace.c->calls[index];
    bool found = false;
    for (const mf_value *arg = call->args; arg < call->args + call->arg_count; arg++) {
        const mf_observed *seen =
            arg->kind == MF_VALUE_REF ? mf_answer_lookup(k->traced.real, arg->ref, index) : NULL;
        const mf_value *value = seen && seen->kind == MF_OBSERVED_SCALAR ? &seen->scalar : arg;
        if (seen && seen->kind == MF_OBSERVED_TENSOR)
            found |= mf_dtypes[seen->dtype].category >= MF_FLOATING;
        else if (value->kind == MF_VALUE_INT)
            found |= value->integer.value < INT32_MIN || value->integer.value > INT32_MAX;
        else
            found |= value->kind == MF_VALUE_FLOAT || value->kind == MF_VALUE_COMPLEX;
    }
    return found;
}

// Whether an earlier result is passed for an argument that cannot stay symbolic: a `dim`, or one
// whose type is a plain `int`. A Scalar can hold a SymInt, as the end of `arange` does. But a side
// whose formulas are of integers alone must pin it to compute in doubles.
static bool must_specialize_argument(const check *k, int index) {
    const mf_call *call = &k->trace.c->calls[index];
    for (int i = 0; i < call->arg_count; i++) {
        const mf_parameter *parameter = &call->op->schema.arguments[i];
        if (parameter->type.base == MF_TYPE_TENSOR || !has_result(&call->args[i]))
            continue;
        if (parameter->type.base == MF_TYPE_SCALAR
                ? k->judge->pair.fake->can.has_bounded_formulas && may_compute_in_doubles(k, index)
                : !parameter->type.symbolic || strcmp(parameter->name, "dim") == 0)
            return true;
    }
    return false;
}

static bool is_huge(const mf_value *value) {
    bool huge = value->kind == MF_VALUE_INT && value->integer.value > INT32_MAX;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        huge |= is_huge(&value->items[i]);
    return huge;
}

// A fake side may pin the sizes of a formula whose coefficients would overflow.
static bool may_overflow(const check *k) {
    const mf_case *c = k->trace.c;
    for (int call = 0; k->judge->pair.fake->can.has_bounded_formulas && call < c->call_count;
         call++)
        for (int i = 0; i < c->calls[call].arg_count; i++)
            if (is_huge(&c->calls[call].args[i]))
                return true;
    return false;
}

// Reports `specialized` if a guard pins a size to one value although the call works for others.
static void check_pin(check *k, const rerun *varied) {
    const mf_fact *guard = &k->trace.guards[varied->pin];
    if (must_specialize_argument(k, guard->call) || may_overflow(k))
        return;
    mf_dim pinned_dim = mf_trace_find_size(&k->trace, mf_guard_pinned_size(&k->trace, guard));
    for (int i = 0; i < MF_REDRAWS_PER_PIN; i++)
        if (varied[i].pin != varied->pin || !pins_again(k, &varied[i], guard->call, pinned_dim))
            return;
    const char *detail = mf_arena_printf(
        k->arena, "%s guards on %s, but %s takes %lld as well", k->judge->pair.fake->name,
        mf_condition_string(k->arena, guard->condition), k->judge->pair.real->name,
        (long long)varied->c->inputs[pinned_dim.input].sizes[pinned_dim.dim]);
    report(k, varied,
           (mf_mismatch){.kind = MF_KIND_SPECIALIZED,
                         .call = guard->call,
                         .output = MF_NONE,
                         .operand = MF_NONE,
                         .slot = MF_NONE,
                         .detail = detail});
}

bool mf_check_other_inputs(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                           mf_error *error) {
    if (judge->policy.redraws == MF_REDRAW_NONE || verdict->mismatch_count > 0 ||
        verdict->valid == 0)
        return true;
    check k = {.judge = judge,
               .budget =
                   judge->pair.fake->can.refuses_exactly ? &exact_side_budget : &default_budget,
               .arena = arena,
               .error = error,
               .traced = *verdict,
               .result = verdict};
    if (!mf_trace_init(arena, accepted_calls(arena, verdict), verdict->fake, &k.trace))
        return true;
    plan_reruns(&k);
    if (!ask_real(&k) || !check_reruns(&k))
        return false;
    for (int i = 0; i + MF_REDRAWS_PER_PIN <= k.count; i++)
        if (k.reruns[i].pin != MF_NONE)
            check_pin(&k, &k.reruns[i]);
    return true;
}
