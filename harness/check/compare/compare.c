// Walks the two answers call by call, and stops at the first call on which they diverge.
#include "harness/check/compare/comparison.h"
#include "harness/check/difference.h"

static int slot_of(const mf_comparison *cmp, mf_place place) {
    const mf_step *step = mf_step_of(cmp, place.side);
    if (place.operand != MF_NONE)
        return step->operands[place.operand].argument;
    if (place.output != MF_NONE)
        return mf_return_of(cmp->c->calls[cmp->call].op, &step->outputs[place.output]);
    return MF_NONE;
}

static void add_mismatch(mf_comparison *cmp, mf_mismatch mismatch) {
    mf_verdict *verdict = cmp->verdict;
    verdict->mismatches = mf_arena_grow(cmp->arena, verdict->mismatches, verdict->mismatch_count,
                                        &cmp->mismatch_capacity, sizeof mismatch);
    verdict->mismatches[verdict->mismatch_count++] = mismatch;
}

// Whether the difference is expected because one side models a single build of PyTorch, and the
// other side is PyTorch, whose builds differ on this point.
static bool depends_on_build(const mf_comparison *cmp, mf_kind kind, mf_place place) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    bool fake_is_model = cmp->pair->fake->can.models_one_build;
    const mf_backend *other = fake_is_model ? cmp->pair->real : cmp->pair->fake;
    if (!(fake_is_model || cmp->pair->real->can.models_one_build) || !other->can.varies_by_build ||
        place.side != MF_SIDE_EITHER || place.operand != MF_NONE || call->misfit ||
        !call->op->family[0])
        return false;
    const mf_step *model = mf_step_of(cmp, fake_is_model ? MF_SIDE_FAKE : MF_SIDE_REAL);
    const mf_step *own = mf_step_of(cmp, fake_is_model ? MF_SIDE_REAL : MF_SIDE_FAKE);
    return other->can.varies_by_build(
        &(mf_difference){call, kind, place.output, own, model->status == MF_OK ? model : own});
}

mf_mismatch *mf_report(mf_comparison *cmp, mf_kind kind, mf_place place, const char *format, ...) {
    mf_verdict *verdict = cmp->verdict;
    if (mf_is_by_convention(cmp, kind, place)) {
        // Later calls would get different operands. A side that runs whole programs must give them
        // the real side's results even so.
        cmp->stop_after_call |= !cmp->pair->fake->can.runs_whole_programs;
        return NULL;
    }
    mf_device_effect effect = mf_effect_of_device(cmp, kind, place);
    bool is_allowed = effect == MF_DEVICE_EXPLAINS || depends_on_build(cmp, kind, place);
    // The sides' results differ from here on, so later calls cannot be compared.
    if (is_allowed || effect == MF_DEVICE_MAY_EXPLAIN)
        cmp->stop_after_call |= !place.expectation;
    if (is_allowed)
        return NULL;
    mf_mismatch mismatch = {.kind = kind,
                            .side = place.side,
                            .call = cmp->call,
                            .output = place.output,
                            .operand = place.operand,
                            .slot = slot_of(cmp, place),
                            .is_gradient = mf_is_grad(&cmp->c->calls[cmp->call]),
                            .expectation = place.expectation};
    // One fault often shows in every item of a list, or against both the other side and the schema.
    for (int i = 0; i < verdict->mismatch_count; i++) {
        const mf_mismatch *earlier = &verdict->mismatches[i];
        if (earlier->kind == kind && earlier->slot == mismatch.slot)
            return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    mismatch.detail = mf_arena_vprintf(cmp->arena, format, arguments);
    va_end(arguments);
    if (effect == MF_DEVICE_IRRELEVANT) {
        add_mismatch(cmp, mismatch);
        return &verdict->mismatches[verdict->mismatch_count - 1];
    }
    mismatch.by_device = true;
    mismatch.detail = mf_arena_printf(cmp->arena, "%s; this may differ by device", mismatch.detail);
    cmp->device_note = mismatch;
    return &cmp->device_note;
}

const char *mf_sizes_string(mf_arena *arena, const mf_size *sizes, int count) {
    mf_text text = {0};
    for (int i = 0; i < count; i++) {
        mf_text_add(&text, i ? ", " : "");
        mf_size_print(&text, sizes[i]);
    }
    const char *string = mf_arena_printf(arena, "[%s]", mf_text_string(&text));
    mf_text_free(&text);
    return string;
}

static bool report_death(mf_comparison *cmp, mf_side side) {
    const mf_step *step = mf_step_of(cmp, side);
    if (step->status != MF_CRASH && step->status != MF_HANG)
        return false;
    mf_report(cmp, step->status == MF_CRASH ? MF_KIND_CRASH : MF_KIND_HANG, mf_whole_call(side),
              "%s: %s", mf_backend_of(cmp, side)->name,
              step->message ? step->message : mf_status_name(step->status));
    return true;
}

// A call that the real side refuses needs no fake kernel. A kernel that both sides lack is
// reported, or a case that nobody ran would pass.
static void report_unsupported(mf_comparison *cmp) {
    const mf_op *op = cmp->c->calls[cmp->call].op;
    mf_status real = mf_step_of(cmp, MF_SIDE_REAL)->status;
    if (real == MF_OK ||
        (real == MF_UNSUPPORTED && (!op || !cmp->pair->fake->supports(cmp->pair->fake, op))))
        mf_report(cmp, MF_KIND_UNSUPPORTED, mf_whole_call(MF_SIDE_EITHER), "%s",
                  mf_step_of(cmp, MF_SIDE_FAKE)->message);
}

typedef struct {
    const mf_answer *fake;
    bool found;
} unknown_search;

static void find_unknown_number(mf_value *value, int argument, void *context) {
    (void)argument;
    unknown_search *search = context;
    const mf_observed *seen =
        value->ref.is_input ? NULL : mf_answer_lookup(search->fake, value->ref, value->ref.index);
    search->found |= seen && seen->kind == MF_OBSERVED_SCALAR && seen->scalar.unknown;
}

// Whether an argument is a float or a bool that was read from a tensor.
static bool takes_unknown_number(const mf_comparison *cmp) {
    unknown_search search = {cmp->fake, false};
    mf_call_visit_refs(&cmp->c->calls[cmp->call], find_unknown_number, &search);
    return search.found;
}

static bool has_data_dependent_values(const mf_comparison *cmp) {
    return mf_has_unbacked_symbols(cmp) || takes_unknown_number(cmp);
}

// Whether the fake side had enough information to refuse the call as the real side did.
static bool is_refusal_predictable(const mf_comparison *cmp, mf_status refusal) {
    // Rewritten code, such as a compiled kernel, need not check indices or divisors.
    if (cmp->pair->fake->is_real)
        return refusal == MF_INVALID || !cmp->pair->fake->can.rewrites_calls;
    bool is_exact = cmp->pair->real->can.refuses_exactly;
    bool has_no_contents = is_exact && mf_step_of(cmp, MF_SIDE_REAL)->operand_count == 0;
    // A fake side sees neither the contents of tensors nor the numbers that were read from them.
    if ((refusal != MF_INVALID && !has_no_contents) || takes_unknown_number(cmp))
        return false;
    // Guards and assertions do not state that a formula fits in 64 bits, so a trace cannot predict
    // an overflow on other sizes.
    bool overflows = is_exact && strstr(mf_step_of(cmp, MF_SIDE_REAL)->message, "overflow");
    if (!mf_has_unbacked_symbols(cmp))
        return !(overflows && cmp->verdict->backed);
    // The refusal may be for the value of an unbacked symbol. The fake side is at fault only if it
    // should have recorded a runtime assertion that this value fails.
    return is_exact && !overflows && mf_assertions_pass(cmp);
}

// A fake side that answers "too large" or "data-dependent" is normally not reported, so a kernel
// that did so wrongly would go untested. If both sides refuse exactly, that answer is wrong for a
// valid call that has no data-dependent value, and no jagged or sparse operand.
static bool gave_up_needlessly(const mf_comparison *cmp) {
    mf_status status = mf_step_of(cmp, MF_SIDE_FAKE)->status;
    if (!mf_pair_refuses_exactly(cmp->pair) || mf_step_of(cmp, MF_SIDE_REAL)->status != MF_OK)
        return false;
    return (status == MF_TOO_LARGE || status == MF_DATA_DEPENDENT) &&
           !has_data_dependent_values(cmp) && !mf_takes_components(mf_step_of(cmp, MF_SIDE_REAL));
}

static void compare_refusals(mf_comparison *cmp, const mf_step *fake, const mf_step *real) {
    const mf_call *call = &cmp->c->calls[cmp->call];
    bool by_contents = fake->status == MF_INVALID_CONTENTS || real->status == MF_INVALID_CONTENTS;
    // With tainted operands, or writes through overlap, the sides see different contents. And
    // whether a matrix counts as singular is a matter of rounding.
    if (by_contents && (mf_reads_taint(cmp) || strcmp(call->op->family, "lapack") == 0))
        return;
    const mf_step *accepted = real->status == MF_OK ? real : fake->status == MF_OK ? fake : NULL;
    if (by_contents && accepted && mf_writes_through_overlap(call->op, accepted))
        return;
    mf_place annotation = mf_whole_call(MF_SIDE_FAKE);
    annotation.expectation = call->expectation_count > 0 ? call->expectations : NULL;
    if (real->status == MF_OK) {
        // The real side ran with every tensor on the CPU, so it cannot show that the call's devices
        // are compatible. Only an annotated result can.
        bool annotation_shows_valid = annotation.expectation && mf_was_moved_to_cpu(cmp);
        mf_report(cmp, MF_KIND_REJECTS_VALID,
                  annotation_shows_valid ? annotation : mf_whole_call(MF_SIDE_EITHER),
                  "only %s raises: %s", mf_side_label(cmp, MF_SIDE_FAKE), fake->message);
    } else if (fake->status == MF_OK) {
        if (is_refusal_predictable(cmp, real->status))
            mf_report(cmp, MF_KIND_ACCEPTS_INVALID, mf_whole_call(MF_SIDE_EITHER),
                      "only %s raises: %s", mf_side_label(cmp, MF_SIDE_REAL), real->message);
    } else if (annotation.expectation && fake->status != MF_INVALID_CONTENTS) {
        // An annotation shows that the call is valid, though not that it is for our contents.
        mf_report(cmp, MF_KIND_REJECTS_VALID, annotation,
                  "line %d is annotated with a result, but both sides raise: %s",
                  annotation.expectation->line, fake->message);
    }
}

static void skip_call(mf_comparison *cmp, mf_skip reason, const char *message) {
    cmp->verdict->skip = reason;
    cmp->verdict->skip_message = message ? message : "";
}

// Records the reason if a side's status leaves nothing to compare.
static void skip_for_status(mf_comparison *cmp, mf_side side) {
    static const mf_skip reasons[MF_HANG + 1] = {
        [MF_TOO_LARGE] = MF_SKIP_TOO_LARGE,
        [MF_UNSUPPORTED] = MF_SKIP_NO_FAKE_KERNEL,
        [MF_DATA_DEPENDENT] = MF_SKIP_DATA_DEPENDENT,
        [MF_NO_DECOMPOSITION] = MF_SKIP_NO_DECOMPOSITION,
        [MF_GRAPH_BREAK] = MF_SKIP_GRAPH_BREAK,
        [MF_OWN_FAILURE] = MF_SKIP_OWN_FAILURE,
        [MF_CRASH] = MF_SKIP_DEATH,
        [MF_HANG] = MF_SKIP_DEATH,
    };
    const mf_step *step = mf_step_of(cmp, side);
    bool lacks_real_kernel = side == MF_SIDE_REAL && step->status == MF_UNSUPPORTED;
    if (reasons[step->status] && !cmp->verdict->skip)
        skip_call(cmp, lacks_real_kernel ? MF_SKIP_NO_REAL_KERNEL : reasons[step->status],
                  step->message);
}

// Whether neither side gave anything that sizes and strides describe.
static bool has_only_opaque_outputs(const mf_step *fake, const mf_step *real) {
    bool has_only_opaque = real->output_count > 0 && fake->output_count == real->output_count;
    for (int i = 0; has_only_opaque && i < real->output_count; i++)
        has_only_opaque = fake->outputs[i].kind == MF_OBSERVED_OPAQUE &&
                          real->outputs[i].kind == MF_OBSERVED_OPAQUE;
    return has_only_opaque;
}

static bool sizes_depend_on_data(const mf_comparison *cmp) {
    const mf_shape_env *shapes = cmp->fake->shapes;
    bool made_symbol = shapes && shapes->symbol_count > 0 &&
                       shapes->symbols[shapes->symbol_count - 1].call >= cmp->call;
    const mf_op *op = cmp->c->calls[cmp->call].op;
    // PyTorch's tags miss composite ops such as nonzero_numpy, so the op's family counts too.
    return made_symbol || (op->tags & (MF_TAG_DYNAMIC_SHAPE | MF_TAG_DATA_DEPENDENT)) ||
           strcmp(op->family, "dynamic") == 0;
}

static void compare_accepted(mf_comparison *cmp) {
    bool has_later_calls = cmp->call + 1 < cmp->c->call_count;
    if (mf_reads_taint(cmp) && sizes_depend_on_data(cmp)) {
        skip_call(cmp, MF_SKIP_ARBITRARY,
                  "its sizes depend on contents that neither side is bound to reproduce");
        return;
    }
    const mf_step *real = mf_step_of(cmp, MF_SIDE_REAL);
    if (has_only_opaque_outputs(mf_step_of(cmp, MF_SIDE_FAKE), real))
        skip_call(
            cmp, MF_SKIP_OPAQUE,
            mf_arena_printf(cmp->arena, "its result is opaque: %s", real->outputs[0].description));
    if (has_later_calls || cmp->pair->fake->is_real)
        mf_spread_taint(cmp);
    mf_bind_symbols(cmp);
    // A fake side that asserts `u0 == 2` also replaces u0 with 2 in its operands. If the real size
    // differs, the failed assertion is already reported, and must not be reported again as a
    // mutation.
    bool symbols_hold = cmp->verdict->mismatch_count == 0;
    mf_compare_fields(cmp);
    mf_check_contract(cmp, MF_SIDE_REAL);
    if (symbols_hold)
        mf_check_contract(cmp, MF_SIDE_FAKE);
}

// Returns whether both sides gave an answer that can be compared.
static bool compare_call(mf_comparison *cmp) {
    const mf_step *real = mf_step_of(cmp, MF_SIDE_REAL);
    // The user has said that the op is not meant for such a call.
    if (real->is_outside_contract) {
        skip_call(cmp, MF_SKIP_OUTSIDE_CONTRACT, real->message);
        return false;
    }
    skip_for_status(cmp, MF_SIDE_REAL);
    if (report_death(cmp, MF_SIDE_REAL) || mf_report_refused_alias(cmp))
        return false;
    if (!cmp->fake) {
        const mf_step *last = &cmp->real->steps[cmp->real->step_count - 1];
        if (!cmp->verdict->skip)
            skip_call(cmp, last->status == MF_INVALID_CONTENTS ? MF_SKIP_CONTENTS : MF_SKIP_REFUSED,
                      last->message);
        return false;
    }
    skip_for_status(cmp, MF_SIDE_FAKE);
    if (report_death(cmp, MF_SIDE_FAKE))
        return false;
    const mf_step *fake = mf_step_of(cmp, MF_SIDE_FAKE);
    if (fake->status == MF_UNSUPPORTED)
        report_unsupported(cmp);
    if (gave_up_needlessly(cmp))
        mf_report(cmp, MF_KIND_REJECTS_VALID, mf_whole_call(MF_SIDE_EITHER), "only %s gives up: %s",
                  cmp->pair->fake->name, fake->message);
    if (fake->status != MF_OK && real->status == MF_OK)
        mf_check_contract(cmp, MF_SIDE_REAL);
    if (cmp->verdict->skip)
        return false;
    if (fake->status == MF_OK && real->status == MF_OK) {
        compare_accepted(cmp);
        return !cmp->verdict->skip;
    }
    compare_refusals(cmp, fake, real);
    // Only one side refused, and the other could not have known.
    if (cmp->verdict->mismatch_count == 0 && (fake->status == MF_OK || real->status == MF_OK))
        skip_call(cmp, MF_SKIP_CONTENTS, real->status == MF_OK ? fake->message : real->message);
    return true;
}

// A side is checked against the annotations even after the other side has stopped.
static void check_annotations(mf_comparison *cmp, mf_side side) {
    const mf_answer *answer = mf_answer_of(cmp, side);
    if (answer && cmp->call < answer->step_count && answer->steps[cmp->call].status == MF_OK)
        mf_check_annotations(cmp, side);
}

// If the sides differ, one of them contradicts the annotation too, which adds nothing. But a
// graph's replay goes on from the annotation, so there a note must not hide that it is wrong.
static bool wants_annotations(const mf_comparison *cmp) {
    for (int i = 0; i < cmp->verdict->mismatch_count; i++) {
        if (!cmp->c->is_graph || !mf_kind_is_note(cmp->verdict->mismatches[i].kind))
            return false;
    }
    return cmp->c->calls[cmp->call].expectation_count > 0;
}

static void compare_answers(mf_comparison *cmp) {
    mf_verdict *verdict = cmp->verdict;
    bool is_comparable = true;
    mf_start_bindings(cmp);
    for (; cmp->call < cmp->c->call_count && verdict->mismatch_count == 0; cmp->call++) {
        if (is_comparable) {
            bool compared = compare_call(cmp),
                 accepted = mf_step_of(cmp, MF_SIDE_REAL)->status == MF_OK;
            verdict->calls++;
            verdict->compared += compared;
            verdict->valid += compared && accepted;
            is_comparable = compared && accepted && !cmp->stop_after_call &&
                            mf_step_of(cmp, MF_SIDE_FAKE)->status == MF_OK;
        }
        if (wants_annotations(cmp)) {
            check_annotations(cmp, MF_SIDE_REAL);
            check_annotations(cmp, MF_SIDE_FAKE);
        }
        // The rest of a graph gets a run of its own: see graph/walk.h.
        if (cmp->c->is_graph && (!is_comparable || cmp->device_note.detail))
            break;
    }
    // The note waits until here, so that it does not keep later annotations from being checked.
    if (verdict->mismatch_count == 0 && cmp->device_note.detail)
        add_mismatch(cmp, cmp->device_note);
}

// Adds what only the cached answer gets wrong.
static void compare_cached(mf_comparison *uncached) {
    mf_verdict cached_verdict = {0}, *verdict = uncached->verdict;
    mf_comparison cmp = {.pair = uncached->pair,
                         .arena = uncached->arena,
                         .c = uncached->c,
                         .fake = uncached->fake->cached,
                         .real = uncached->real,
                         .verdict = &cached_verdict};
    compare_answers(&cmp);
    for (int i = 0; i < cached_verdict.mismatch_count; i++) {
        mf_mismatch mismatch = cached_verdict.mismatches[i];
        if (mf_verdict_find(verdict, mf_mismatch_key(uncached->c, &mismatch)))
            continue;
        mismatch.cached = true;
        add_mismatch(uncached, mismatch);
    }
}

void mf_compare(const mf_pair *pair, mf_arena *arena, mf_verdict *verdict) {
    mf_comparison cmp = {.pair = pair,
                         .arena = arena,
                         .c = verdict->c,
                         .fake = verdict->fake,
                         .real = verdict->real,
                         .verdict = verdict};
    compare_answers(&cmp);
    if (verdict->fake && verdict->fake->cached)
        compare_cached(&cmp);
}
