#include "harness/backend/registry.h"

#include "core/base/files.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"

static struct {
    const mf_backend_type **items;
    int count, capacity;
} types;

void mf_register_backend(const mf_backend_type *type) {
    for (int i = 0; i < types.count; i++) {
        if (types.items[i] == type)
            return;
    }
    *MF_PUSH(&types) = type;
}

const mf_backend_type *mf_registered_backend(int index) {
    return index < types.count ? types.items[index] : NULL;
}

const mf_backend_type *mf_backend_type_of(const char *name) {
    static const mf_backend_type blank;
    for (int i = 0; i < types.count; i++) {
        const mf_backend_type *type = types.items[i];
        if (type->has_name ? type->has_name(name) : strcmp(name, type->name) == 0)
            return type;
    }
    return &blank;
}

static void explain_unknown_name(const char *name, mf_error *error) {
    mf_suggestion suggestion = {.typed = name};
    mf_text choices = {0};
    for (int i = 0; i < types.count; i++) {
        if (!types.items[i]->has_name)
            mf_suggestion_offer(&suggestion, types.items[i]->name);
        mf_text_printf(&choices, "%s%s",
                       i == 0                ? ""
                       : i + 1 < types.count ? ", "
                                             : ", or ",
                       types.items[i]->name);
    }
    if (suggestion.best)
        mf_fail(error, "there is no backend '%s'. Did you mean '%s'?", name, suggestion.best);
    else
        mf_fail(error, "there is no backend '%s'. Choose %s.", name, mf_text_string(&choices));
    mf_text_free(&choices);
}

mf_backend *mf_backend_open(const char *name, const mf_backend_options *options,
                            mf_catalogue *catalogue, bool *bad_name, mf_error *error) {
    const mf_backend_type *type = mf_backend_type_of(name);
    *bad_name = !type->open || (type->is_named_by_path && !mf_file_exists(name));
    if (!type->open) {
        explain_unknown_name(name, error);
        return NULL;
    }
    mf_backend *previous = NULL;
    if (type->previous_stage &&
        !(previous = mf_backend_open(type->previous_stage, options, catalogue, bad_name, error)))
        return NULL;
    mf_backend *backend = type->open(name, options, catalogue, error);
    if (backend) {
        backend->can = type->can;
        backend->previous_stage = previous;
    } else if (previous) {
        previous->close(previous);
    }
    return backend;
}
