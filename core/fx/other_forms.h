// Recognises what people pass in place of a graph.
#pragma once

#include "core/case/text/scanner.h"

// For a file that has neither a case nor a graph, says what it seems to be and what would serve.
const char *mf_describe_other_form(const mf_excerpt *file);
