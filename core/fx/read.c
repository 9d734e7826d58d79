#include "core/fx/read.h"

#include "core/case/text/source.h"
#include "core/fx/dynamic/dynamic.h"
#include "core/fx/find.h"
#include "core/fx/python.h"

void mf_source_decode(mf_text *text, const char *bytes, size_t length) {
    mf_source_normalize(text, bytes, length);
    mf_keep_only_graphs(text->data);
}

static bool resolve_symbols(mf_parser *p) {
    return mf_make_sizes_concrete(p, mf_range_constraints_of(p));
}

bool mf_cases_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text, size_t length,
                    const mf_parse_options *options, mf_case_list *cases, mf_error *error) {
    static const mf_parser_hooks hooks = {.decode = mf_source_decode,
                                          .headings = mf_export_headings,
                                          .keywords = mf_python_keywords,
                                          .resolve_symbols = resolve_symbols};
    return mf_parse_with_hooks(&hooks, arena, catalogue, text, length, options, cases, error);
}
