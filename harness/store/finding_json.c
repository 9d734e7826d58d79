#include "harness/store/finding_json.h"

#include <stdlib.h>

#include "core/base/memory.h"

static json_t *index_or_null(int index) {
    return index == MF_NONE ? json_null() : json_integer(index);
}

// JSON numbers lose bits past 2^53.
static json_t *bits_to_json(uint64_t bits) {
    return json_sprintf("%llx", (unsigned long long)bits);
}

json_t *mf_cause_to_json(const mf_cause *cause) {
    if (!cause->function)
        return json_null();
    return json_pack("{so so so}", "file", mf_json_string(cause->file), "line",
                     cause->file ? json_integer(cause->line) : json_null(), "function",
                     mf_json_string(cause->function));
}

void mf_add_impact_to_json(json_t *object, const mf_finding *f) {
    json_object_set_new(object, "impact", mf_json_string(mf_impact_name(f->impact)));
    json_object_set(object, "compiled", f->compiled ? f->compiled : json_null());
}

static void add_diagnosis(json_t *object, const mf_finding *f) {
    json_object_set_new(object, "cause", mf_cause_to_json(&f->cause));
    if (f->cause.path)
        json_object_set_new(object, "cause_path", mf_json_string(f->cause.path));
    json_object_set_new(object, "realistic",
                        f->realism ? json_boolean(f->realism == MF_REALISTIC) : json_null());
    json_object_set_new(object, "unrealistic", mf_json_string(f->unrealistic));
    if (f->realism == MF_UNREALISTIC_OP)
        json_object_set_new(json_object_get(object, "fingerprint"), "never_realistic", json_true());
    mf_add_impact_to_json(object, f);
    if (mf_kind_is_death(f->mismatch.kind)) {
        json_object_set_new(object, "library", mf_json_string(f->library));
        json_object_set_new(object, "last_output", mf_json_string(f->last_output));
    }
    if (f->schemas)
        json_object_set(object, "schemas", f->schemas);
}

json_t *mf_finding_to_json(const mf_finding *f) {
    const mf_mismatch *m = &f->mismatch;
    json_t *fingerprint =
        json_pack("{so si so so}", "key", bits_to_json(f->key), "traits", (int)f->trigger.traits,
                  "arguments", bits_to_json(f->trigger.arguments), "slot", index_or_null(m->slot));
    json_t *object = json_pack(
        "{ss ss so ss ss ss so so so so ss? sb sb sb si so so so so sI sO sO so}", "id", f->id,
        "group", f->group, "op", mf_json_string(f->op), "kind", mf_kind_name(m->kind), "level",
        f->is_error ? "error" : "note", "status", mf_finding_status_name(f->status), "name",
        mf_json_string(f->name), "case", mf_json_string(f->case_text), "detail",
        mf_json_string(m->detail), "trigger", mf_json_string(f->trigger_text), "side",
        mf_side_name(m->side), "cached", m->cached, "annotation", f->is_annotation, "symbolic",
        f->is_symbolic, "call", m->call, "output", index_or_null(m->output), "operand",
        index_or_null(m->operand), "file", mf_json_string(f->file), "line",
        f->file ? json_integer(f->line) : json_null(), "hits", (json_int_t)f->hits, "fake", f->fake,
        "real", f->real, "fingerprint", fingerprint);
    json_object_set_new(object, "regression",
                        m->history == MF_HISTORY_UNKNOWN
                            ? json_null()
                            : json_boolean(mf_is_regression(m->history)));
    if (mf_is_regression(m->history))
        json_object_set_new(object, "evidence",
                            json_string(m->history == MF_HISTORY_PASSED ? "build" : "record"));
    if (!f->has_coarse_trigger)
        json_object_set_new(object, "shrunk", json_boolean(f->is_shrunk));
    json_object_set_new(object, "stage", mf_json_string(m->stage));
    json_object_set_new(object, "gradient", json_boolean(m->is_gradient));
    if (mf_symptom_of(m) == MF_KIND_VALUE) {
        json_object_set_new(object, "element", json_integer(m->element));
        json_object_set_new(object, "tolerance", json_real(m->tolerance));
    }
    if (m->is_outside_contract)
        json_object_set_new(object, "outside_contract", json_true());
    if (mf_kind_has_symptom(m->kind))
        json_object_set_new(object, "symptom", json_string(mf_kind_name(m->symptom)));
    add_diagnosis(object, f);
    return object;
}

static int read_index(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value)
               ? (int)mf_max(MF_NONE, mf_min(json_integer_value(value), INT32_MAX))
               : MF_NONE;
}

static uint64_t read_bits(const json_t *object, const char *key) {
    return strtoull(mf_json_text(object, key, "0"), NULL, 16);
}

static bool member_is(const json_t *object, const char *key, const char *text) {
    return strcmp(mf_json_text(object, key, ""), text) == 0;
}

static mf_history read_history(const json_t *object) {
    const json_t *regression = json_object_get(object, "regression");
    if (json_is_true(regression))
        return member_is(object, "evidence", "build") ? MF_HISTORY_PASSED : MF_HISTORY_RECORDED;
    return json_is_false(regression) ? MF_HISTORY_FAILED : MF_HISTORY_UNKNOWN;
}

static json_t *incref_object(const json_t *object, const char *key) {
    json_t *member = json_object_get(object, key);
    return json_is_object(member) ? json_incref(member) : NULL;
}

void mf_read_impact(const json_t *object, mf_finding *f) {
    for (int impact = MF_IMPACT_UNKNOWN + 1; impact < MF_IMPACT_COUNT; impact++) {
        if (member_is(object, "impact", mf_impact_name((mf_impact)impact)))
            f->impact = (mf_impact)impact;
    }
    json_decref(f->compiled);
    f->compiled = incref_object(object, "compiled");
}

static void read_diagnosis(const json_t *object, mf_finding *f) {
    mf_arena *arena = &f->arena;
    const json_t *cause = json_object_get(object, "cause"),
                 *realistic = json_object_get(object, "realistic");
    f->cause = (mf_cause){mf_json_copy_text(arena, cause, "function", NULL),
                          mf_json_copy_text(arena, cause, "file", NULL),
                          mf_json_copy_text(arena, object, "cause_path", NULL),
                          (int)mf_max(0, read_index(cause, "line"))};
    if (json_is_false(realistic)) {
        f->realism = json_object_get(json_object_get(object, "fingerprint"), "never_realistic")
                         ? MF_UNREALISTIC_OP
                         : MF_UNREALISTIC_CALL;
        f->unrealistic = mf_json_copy_text(arena, object, "unrealistic", "");
    } else if (json_is_true(realistic)) {
        f->realism = MF_REALISTIC;
    }
    mf_read_impact(object, f);
    f->library = mf_json_copy_text(arena, object, "library", NULL);
    f->last_output = mf_json_copy_text(arena, object, "last_output", NULL);
    f->schemas = incref_object(object, "schemas");
}

mf_finding *mf_finding_from_json(json_t *object, mf_error *error) {
    const char *id, *group, *op, *kind_name, *case_text;
    json_t *fake, *real, *fingerprint;
    json_error_t cause;
    mf_kind kind;
    if (json_unpack_ex(object, &cause, 0, "{ss ss ss ss ss so so so}", "id", &id, "group", &group,
                       "op", &op, "kind", &kind_name, "case", &case_text, "fake", &fake, "real",
                       &real, "fingerprint", &fingerprint) != 0) {
        mf_fail(error, "not a finding: %s", cause.text);
        return NULL;
    }
    if (!mf_kind_from_name(kind_name, &kind) || !mf_is_finding_id(id) || !mf_is_finding_id(group)) {
        mf_fail(error, "not a finding: its kind, id or group is not one that metafuzz writes");
        return NULL;
    }
    mf_finding *f = mf_calloc(1, sizeof *f);
    mf_arena *arena = &f->arena;
    f->id = mf_arena_strdup(arena, id);
    f->group = mf_arena_strdup(arena, group);
    f->op = mf_arena_strdup(arena, op);
    f->case_text = mf_arena_strdup(arena, case_text);
    f->mismatch = (mf_mismatch){
        .kind = kind,
        .side = member_is(object, "side", "fake")   ? MF_SIDE_FAKE
                : member_is(object, "side", "real") ? MF_SIDE_REAL
                                                    : MF_SIDE_EITHER,
        .call = (int)mf_max(0, read_index(object, "call")),
        .output = read_index(object, "output"),
        .operand = read_index(object, "operand"),
        .slot = read_index(fingerprint, "slot"),
        .cached = json_is_true(json_object_get(object, "cached")),
        .is_gradient = json_is_true(json_object_get(object, "gradient")),
        .is_outside_contract = json_is_true(json_object_get(object, "outside_contract")),
        .history = read_history(object),
        .stage = mf_json_copy_text(arena, object, "stage", NULL),
        .element = json_integer_value(json_object_get(object, "element")),
        .tolerance = json_number_value(json_object_get(object, "tolerance")),
        .detail = mf_json_copy_text(arena, object, "detail", ""),
    };
    mf_kind_from_name(mf_json_text(object, "symptom", ""), &f->mismatch.symptom);
    f->key = read_bits(fingerprint, "key");
    f->trigger = (mf_trigger){(uint32_t)mf_max(0, read_index(fingerprint, "traits")),
                              read_bits(fingerprint, "arguments")};
    f->trigger_text = mf_json_copy_text(arena, object, "trigger", "");
    f->is_error = !member_is(object, "level", "note");
    f->has_coarse_trigger = !json_object_get(object, "shrunk");
    f->is_shrunk = !json_is_false(json_object_get(object, "shrunk"));
    f->is_annotation = json_is_true(json_object_get(object, "annotation"));
    f->is_symbolic = json_is_true(json_object_get(object, "symbolic"));
    f->status = member_is(object, "status", "known")   ? MF_FINDING_KNOWN
                : member_is(object, "status", "fixed") ? MF_FINDING_FIXED
                                                       : MF_FINDING_NEW;
    f->hits = json_integer_value(json_object_get(object, "hits"));
    f->fake = json_incref(fake);
    f->real = json_incref(real);
    read_diagnosis(object, f);
    mf_finding_set_source(f, mf_json_text(object, "name", NULL), mf_json_text(object, "file", NULL),
                          (int)mf_max(0, read_index(object, "line")));
    return f;
}
