// Gives a graph with dynamic shapes concrete sizes.
#include "core/text_form/parser.h"

bool mf_parser_resolve_symbols(mf_parser *p) {
    const char *where = NULL;
    for (int i = 0; i < p->draft.sizes.count; i++)
        where = p->draft.sizes.items[i].is_input ? p->draft.sizes.items[i].where : where;
    if (p->draft.symbolic_inputs.count > 0)
        where = p->draft.symbolic_inputs.items[0].annotation.where;
    return !where || mf_scan_fail(&p->scanner, where, "an input's sizes must be numbers");
}
