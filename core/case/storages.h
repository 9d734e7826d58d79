// The storages of a case's inputs, which hold the same bytes on every backend.
#pragma once

#include "core/case/case.h"

// The default contents, 1, 2, 3, 4, 5, repeat after this many elements.
enum { MF_FILL_PERIOD = 5 };

static inline int mf_storage_owner(const mf_case *c, int input) {
    return c->inputs[input].shares == MF_OWN_STORAGE ? input : c->inputs[input].shares;
}

// Returns the size in bytes of each storage, at the index of the input that owns it.
int64_t *mf_storage_sizes(mf_arena *arena, const mf_case *c);
// Whether the case states the contents of any input in the storage.
bool mf_storage_has_contents(const mf_case *c, int owner);
// Writes the first `nbytes` of a storage to zeroed memory. If the storage has stated contents,
// `nbytes` must be its whole size.
void mf_storage_fill(const mf_case *c, int owner, unsigned char *data, int64_t nbytes);
