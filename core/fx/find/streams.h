// Collects the statements of the graphs in a file.
#pragma once

#include "core/fx/find/find.h"

typedef MF_ARENA_LIST(mf_printed_graph *) mf_printed_graphs;

// The graphs are in the order of their `line`.
mf_printed_graphs mf_collect_graphs(mf_arena *arena, const mf_excerpt *file);
