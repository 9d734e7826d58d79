#include "infer/context.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/fatal.h"
#include "kernels/library.h"

// The context that this thread is working in.
static _Thread_local metafuzz_infer *running;

_Noreturn void mf_out_of_memory(void) {
    mf_infer_fail(running, METAFUZZ_OUT_OF_MEMORY, "out of memory");
    longjmp(running->escape, 1);
}

// Only the catalogue calls this, so the caller just gets no context.
_Noreturn void mf_broken_build(const char *message) {
    (void)message;
    longjmp(running->escape, 1);
}

bool mf_infer_begin(metafuzz_infer *infer) {
    if (infer->status == METAFUZZ_OUT_OF_MEMORY)
        return false;
    running = infer;
    infer->status = METAFUZZ_OK;
    return true;
}

bool mf_infer_fail(metafuzz_infer *infer, metafuzz_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(infer->error.message, sizeof infer->error.message, format, arguments);
    va_end(arguments);
    infer->status = status;
    return false;
}

static bool load_ops(metafuzz_infer *infer) {
    MF_INFER_ENTER(infer, false);
    infer->dispatcher.library = &mf_meta_library;
    mf_catalogue_init(&infer->catalogue);
    infer->ops = MF_NEW_ARRAY(&infer->op_arena, struct mf_infer_op *, infer->catalogue.count);
    return true;
}

// Schemas have defaults such as 0.01, which strtod would misread in a locale with a decimal comma.
static bool load_ops_in_c_locale(metafuzz_infer *infer) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    locale_t callers = uselocale(plain);
    bool is_loaded = load_ops(infer);
    uselocale(callers);
    freelocale(plain);
    return is_loaded;
}

metafuzz_infer *metafuzz_infer_new(void) {
    metafuzz_infer *infer = calloc(1, sizeof *infer);
    if (infer && load_ops_in_c_locale(infer))
        return infer;
    metafuzz_infer_free(infer);
    return NULL;
}

void metafuzz_infer_free(metafuzz_infer *infer) {
    if (!infer)
        return;
    mf_arena_free(&infer->arena);
    mf_arena_free(&infer->op_arena);
    mf_dispatcher_free(&infer->dispatcher);
    mf_catalogue_clear(&infer->catalogue);
    free(infer);
}

void metafuzz_infer_reset(metafuzz_infer *infer) {
    mf_arena_reset(&infer->arena);
    infer->shapes = NULL;
    infer->bindings.items = NULL;
    infer->bindings.count = infer->bindings.capacity = infer->call_count = 0;
    infer->status = METAFUZZ_OK;
}

metafuzz_status metafuzz_infer_status(const metafuzz_infer *infer) {
    return infer->status;
}

const char *metafuzz_infer_message(const metafuzz_infer *infer) {
    return infer->status == METAFUZZ_OK ? "" : infer->error.message;
}
