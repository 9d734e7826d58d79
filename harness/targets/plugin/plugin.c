// Loads a plugin, checks what it declares, and offers one of its sides as a library of kernels.
// include/metafuzz/plugin.h is the ABI.
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/check/mismatch.h"
#include "harness/targets/plugin/bridge.h"
#include "harness/targets/targets.h"

typedef struct {
    mf_kernel_library library; // first, so that a pointer to it casts to this struct
    mf_arena arena;
    const mf_plugin_op **by_index; // by catalogue index; ops declared later are out of range
    int index_count;
    metafuzz_plugin declared; // with zeros for what its version of the ABI lacks
} plugin;

static bool is_plugin_path(const char *name) {
    return strchr(name, '/') || mf_ends_with(name, ".so");
}

// The library is never closed: it may have started threads or registered exit handlers.
static const metafuzz_plugin *load(mf_arena *arena, const char *path, mf_error *error) {
    // Without a slash, dlopen would search the system's folders.
    void *library = dlopen(strchr(path, '/') ? path : mf_arena_printf(arena, "./%s", path),
                           RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        mf_fail(error, "%s", dlerror());
        return NULL;
    }
    const metafuzz_plugin *(*entry)(void);
    *(void **)&entry = dlsym(library, "metafuzz_plugin_entry");
    const metafuzz_plugin *declared = entry ? entry() : NULL;
    if (!entry)
        mf_fail(error,
                "it does not export metafuzz_plugin_entry, which metafuzz/plugin.h declares");
    else if (!declared)
        mf_fail(error, "its metafuzz_plugin_entry returned NULL");
    else if (declared->abi_version == 0)
        mf_fail(error, "it leaves abi_version unset. Set it to METAFUZZ_ABI_VERSION");
    else if (declared->abi_version > METAFUZZ_ABI_VERSION)
        mf_fail(error,
                "it was built for ABI version %u, and this metafuzz knows only up to %d. Update "
                "metafuzz, or compile it with this metafuzz's plugin.h",
                declared->abi_version, METAFUZZ_ABI_VERSION);
    else if (!declared->ops || declared->op_count == 0)
        mf_fail(error, "it declares no op");
    else
        return declared;
    return NULL;
}

static bool same_parameters(const mf_parameter *a, const mf_parameter *b, int count) {
    for (int i = 0; i < count; i++) {
        const mf_type *x = &a[i].type, *y = &b[i].type;
        if (x->base != y->base || x->is_list != y->is_list || x->optional != y->optional ||
            x->optional_items != y->optional_items || a[i].is_written != b[i].is_written)
            return false;
    }
    return true;
}

// Whether a kernel written for one schema can be called with the other.
static bool same_signature(const mf_schema *a, const mf_schema *b) {
    return a->argument_count == b->argument_count && a->return_count == b->return_count &&
           same_parameters(a->arguments, b->arguments, a->argument_count) &&
           same_parameters(a->returns, b->returns, a->return_count);
}

static bool read_tags(mf_arena *arena, mf_plugin_op *op, uint32_t *tags, mf_error *error) {
    char *rest = mf_arena_strdup(arena, op->declared->tags);
    for (const char *name; (name = strsep(&rest, ", "));) {
        uint32_t tag = mf_op_tag_from_name(name);
        if (strcmp(name, "takes_numbers") == 0)
            op->takes_numbers = true;
        else if (*name && !tag)
            return mf_fail(error, "'%s' is no tag that metafuzz knows", name);
        *tags |= tag;
    }
    return true;
}

static const mf_op *find_by_name(const mf_catalogue *catalogue, const char *name, mf_error *error) {
    const mf_op *op = mf_catalogue_find(catalogue, name);
    const char *suggestion = op ? NULL : mf_catalogue_suggest(catalogue, name);
    if (suggestion)
        mf_fail(error, "it is no schema and names no op. Did you mean '%s'?", suggestion);
    else if (!op)
        mf_fail(error, "it is no schema and names no op");
    return op;
}

// An op that is already known keeps its schema, which the other side's kernels rely on.
static const mf_op *find_or_declare(mf_arena *arena, mf_catalogue *catalogue, const char *text,
                                    mf_error *error) {
    if (!strchr(text, '('))
        return find_by_name(catalogue, text, error);
    mf_schema schema;
    if (!mf_schema_parse(arena, text, &schema, error))
        return NULL;
    const mf_op *known = mf_catalogue_find(
        catalogue, mf_arena_printf(arena, "%s.%s.%s", schema.space, schema.name, schema.overload));
    if (!known)
        return mf_catalogue_declare(catalogue, text, 0, error);
    if (same_signature(&schema, &known->schema))
        return known;
    mf_fail(error, "it differs from the known schema %s", known->schema.text);
    return NULL;
}

static bool declare_op(plugin *self, mf_catalogue *catalogue, const metafuzz_op *declared,
                       mf_error *error) {
    if (!declared->schema || (!declared->fake && !declared->real))
        return mf_fail(error, "an op needs a schema and at least one kernel");
    mf_plugin_op *plugin_op = MF_NEW(&self->arena, mf_plugin_op);
    plugin_op->declared = declared;
    plugin_op->aborts_refuse = self->declared.aborts_refuse;
    uint32_t tags = 0;
    const mf_op *found = find_or_declare(&self->arena, catalogue, declared->schema, error);
    if (!found || !read_tags(&self->arena, plugin_op, &tags, error))
        return false;
    if (self->by_index[found->index])
        return mf_fail(error, "it is declared twice");
    self->by_index[found->index] = plugin_op;
    plugin_op->schema = found->schema;
    plugin_op->is_real = self->library.is_real;
    plugin_op->kernel = plugin_op->is_real ? declared->real : declared->fake;

    mf_op *op = catalogue->items[found->index];
    op->tags |= tags;
    if (declared->generate) {
        plugin_op->generator.append_call = mf_plugin_generate;
        op->generator = &plugin_op->generator;
    }
    return true;
}

static bool declare_ops(plugin *self, mf_catalogue *catalogue, const metafuzz_plugin *declared,
                        mf_error *error) {
    self->index_count = catalogue->count + (int)declared->op_count;
    self->by_index = MF_NEW_ARRAY(&self->arena, const mf_plugin_op *, self->index_count);
    for (size_t i = 0; i < declared->op_count; i++) {
        const char *schema = declared->ops[i].schema;
        mf_error cause;
        if (!declare_op(self, catalogue, &declared->ops[i], &cause))
            return mf_fail(error, "op %zu, '%s': %s", i, schema ? schema : "", cause.message);
    }
    return true;
}

// An op without a fake kernel is still bound, so that its absence becomes a finding.
static const void *bind(const mf_kernel_library *library, const mf_op *op, mf_arena *arena) {
    (void)arena;
    const plugin *self = (const plugin *)library;
    const mf_plugin_op *plugin_op =
        op->index < self->index_count ? self->by_index[op->index] : NULL;
    if (!plugin_op || (plugin_op->is_real && !plugin_op->kernel))
        return NULL;
    // Opening a PyTorch backend may have replaced the op's schema.
    return same_signature(&plugin_op->schema, &op->schema) ? plugin_op : NULL;
}

static mf_status call(const void *kernel, mf_frame *frame) {
    return mf_plugin_call(kernel, frame);
}

static void release(const mf_kernel_library *library) {
    plugin *self = (plugin *)library;
    mf_arena_free(&self->arena);
    free(self);
}

static bool runs_real_kernels(const metafuzz_plugin *declared, bool prefer_real) {
    bool has_fake = false, has_real = false;
    for (size_t i = 0; i < declared->op_count; i++) {
        has_fake |= declared->ops[i].fake != NULL;
        has_real |= declared->ops[i].real != NULL;
    }
    return has_real && (prefer_real || !has_fake);
}

static bool read_conventions(plugin *self, mf_conventions *conventions, mf_error *error) {
    *conventions = (mf_conventions){.tolerance = self->declared.tolerance};
    char *rest = mf_arena_strdup(&self->arena, self->declared.ignore);
    for (const char *name; (name = strsep(&rest, ", "));) {
        mf_kind kind;
        if (mf_kind_from_name(name, &kind))
            conventions->ignored_kinds |= 1U << kind;
        else if (*name)
            return mf_fail(error, "its `ignore` has '%s', which is no kind of finding", name);
    }
    return (conventions->tolerance >= 0 && isfinite(conventions->tolerance)) ||
           mf_fail(error, "its `tolerance` must be a positive number, or 0");
}

static mf_backend *open_side(plugin *self, const char *path, bool prefer_real,
                             mf_catalogue *catalogue, mf_error *error) {
    const metafuzz_plugin *declared = load(&self->arena, path, error);
    if (!declared)
        return NULL;
    memcpy(&self->declared, declared,
           declared->abi_version == 1 ? offsetof(metafuzz_plugin, ignore) : sizeof *declared);
    mf_dtype_set every_dtype = MF_DTYPE_BIT(METAFUZZ_F8E8M0FNU + 1) - 1; // of ABI version 1
    self->library = (mf_kernel_library){
        .name = mf_arena_strdup(&self->arena, path),
        .is_real = runs_real_kernels(declared, prefer_real),
        .may_overrun = true,
        .dtypes = declared->dtypes & every_dtype ? declared->dtypes & every_dtype : every_dtype,
        .bind = bind,
        .call = call,
        .release = release,
    };
    mf_conventions conventions;
    if (!read_conventions(self, &conventions, error) ||
        !declare_ops(self, catalogue, declared, error))
        return NULL;
    mf_backend *backend = mf_library_backend(&self->library);
    backend->stated = conventions;
    backend->version = declared->version ? declared->version : "";
    return backend;
}

static mf_backend *open_plugin(const char *path, const mf_backend_options *options,
                               mf_catalogue *catalogue, mf_error *error) {
    plugin *self = mf_calloc(1, sizeof *self);
    mf_error cause;
    mf_backend *backend = open_side(self, path, options->prefer_real, catalogue, &cause);
    if (!backend) {
        mf_fail(error, "cannot use the plugin %s: %s", path, cause.message);
        release(&self->library);
    }
    return backend;
}

const mf_backend_type mf_plugin_type = {
    .name = "the path of a plugin",
    .has_name = is_plugin_path,
    .is_named_by_path = true,
    .open = open_plugin,
    .can = {.microseconds_per_call = 2, .op_set = "plugin"},
};
