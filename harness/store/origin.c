#include "harness/store/origin.h"

bool mf_same_backends(const mf_origin *a, const mf_origin *b) {
    return strcmp(a->fake, b->fake) == 0 && strcmp(a->real, b->real) == 0;
}

bool mf_same_conventions(const mf_origin *a, const mf_origin *b) {
    return strcmp(a->ignore ? a->ignore : "", b->ignore ? b->ignore : "") == 0 &&
           a->tolerance == b->tolerance;
}

json_t *mf_origin_to_json(const mf_origin *origin) {
    json_t *imports = json_array();
    for (int i = 0; i < origin->import_count; i++)
        json_array_append_new(imports, mf_json_string(origin->imports[i]));
    json_t *object = json_pack(
        "{so so so so so so so sb sb si so so ss}", "fake", mf_json_string(origin->fake),
        "fake_version", mf_json_string(origin->fake_version), "real", mf_json_string(origin->real),
        "real_version", mf_json_string(origin->real_version), "python",
        mf_json_string(origin->python), "device", mf_json_string(origin->device), "imports",
        imports, "symbolic", origin->symbolic, "strict", origin->strict, "timeout_ms",
        origin->timeout_ms, "location", mf_json_string(origin->location), "earlier",
        mf_json_string(origin->earlier), "fail_on",
        origin->fails_on_regression ? "regression" : "new");
    if (origin->ignore)
        json_object_set_new(object, "ignore", mf_json_string(origin->ignore));
    if (origin->tolerance > 0)
        json_object_set_new(object, "tolerance", json_real(origin->tolerance));
    return object;
}

bool mf_origin_from_json(mf_arena *arena, json_t *object, mf_origin *origin, mf_error *error) {
    const json_t *imports = json_object_get(object, "imports");
    const char **names = MF_NEW_ARRAY(arena, const char *, json_array_size(imports));
    *origin = (mf_origin){
        .fake = mf_json_copy_text(arena, object, "fake", NULL),
        .real = mf_json_copy_text(arena, object, "real", NULL),
        .fake_version = mf_json_copy_text(arena, object, "fake_version", ""),
        .real_version = mf_json_copy_text(arena, object, "real_version", ""),
        .python = mf_json_copy_text(arena, object, "python", NULL),
        .device = mf_json_copy_text(arena, object, "device", NULL),
        .location = mf_json_copy_text(arena, object, "location", NULL),
        .earlier = mf_json_copy_text(arena, object, "earlier", NULL),
        .ignore = mf_json_copy_text(arena, object, "ignore", NULL),
        .tolerance = json_number_value(json_object_get(object, "tolerance")),
        .fails_on_regression = strcmp(mf_json_text(object, "fail_on", ""), "regression") == 0,
        .imports = names,
        .timeout_ms = (int)mf_max(
            0, mf_min(json_integer_value(json_object_get(object, "timeout_ms")), INT32_MAX)),
        .symbolic = json_is_true(json_object_get(object, "symbolic")),
        .strict = json_is_true(json_object_get(object, "strict")),
    };
    for (size_t i = 0; i < json_array_size(imports); i++) {
        if (json_is_string(json_array_get(imports, i)))
            names[origin->import_count++] =
                mf_arena_strdup(arena, json_string_value(json_array_get(imports, i)));
    }
    if (origin->fake && origin->real)
        return true;
    *origin = (mf_origin){0};
    return mf_fail(error, "it does not name its two backends");
}
