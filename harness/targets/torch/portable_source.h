// Gives a script the definitions of python/metafuzz/portable that it uses, so that it needs only
// PyTorch.
#pragma once

#include "core/base/text.h"

// Appends the imports and the definitions that `code` names, and those that these name in turn.
void mf_add_portable_source(mf_text *out, const char *code);
