// What is wrong, where, and why it matters, in the words that every report uses. The strings are
// in `arena`, and may hold a user's text.
#pragma once

#include "reports/groups.h"

// Whether one side contradicts the op's schema, and so is wrong whatever the other side says.
bool mf_breaks_schema(const mf_finding *finding);
// "wrong strides".
const char *mf_kind_headline(mf_kind kind);
// The same for one finding, which also says which side refused a call.
const char *mf_headline_of(mf_arena *arena, const mf_origin *origin, const mf_finding *finding);
// "triu at torch/_refs/__init__.py:120", or NULL if the cause is not known.
const char *mf_location_of(mf_arena *arena, const mf_finding *finding);
// A sentence on what goes wrong for a user, or NULL if nothing is known of that.
const char *mf_consequence_of(mf_arena *arena, const mf_origin *origin, const mf_finding *finding);
// "aten.a, aten.b and 3 more", of the group's ops but the first; or NULL if it has no other.
const char *mf_other_ops_of(mf_arena *arena, const mf_group *g, int most);
