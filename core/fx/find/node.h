// Rewrites a line of `print(gm.graph)` as the line that `print_readable()` would give.
#pragma once

#include "core/fx/find/line.h"

// Appends the statement for a node such as
// `%t : [num_users=1] = call_function[target=torch.ops.aten.t.default](args = (%x,), kwargs = {})`.
// Returns false if the line is no such node.
bool mf_node_to_python(mf_arena *arena, const mf_message *node, mf_text *python);
