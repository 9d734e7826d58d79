#include "harness/generate/enrich.h"

#include <math.h>

#include "harness/generate/schema/site.h"

enum { CONSTANT_PERCENT = 30, LONG_DIM_PERCENT = 20, CONTENTS_PERCENT = 60, SPECIAL_PERCENT = 25 };

// Formulas that are mathematically equal often give different results for these values.
static const double special_values[] = {NAN, INFINITY, -INFINITY, -0.0, 0,    1,
                                        -1,  0.5,      -2.5,      100,  -100, 1e-6};
static const int64_t long_sizes[] = {8, 17, 33};

static void add_special_values(const mf_maker *maker, mf_input *input) {
    int64_t numel = mf_input_numel(input);
    mf_scalar *contents =
        mf_arena_copy(maker->arena, input->contents, sizeof *contents * (size_t)numel);
    for (int64_t i = 0; i <= numel / 4; i++) {
        double special = MF_RNG_PICK(maker->rng, special_values);
        int place = mf_rng_below(maker->rng, (int)numel);
        contents[place] = mf_convert(input->dtype, mf_scalar_real(special));
    }
    input->contents = contents;
}

// `x * 1` is traced as a call of mul.Tensor with a number for `other`.
static bool takes_constant(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return !parameter->type.is_list &&
           (parameter->type.base == MF_TYPE_SCALAR ||
            (parameter->type.base == MF_TYPE_TENSOR && strcmp(parameter->name, "other") == 0));
}

// Compilers simplify arithmetic on these numbers.
static void pass_constant(mf_site *site) {
    static const int64_t constants[] = {0, 0, 1, 1, 1, -1, 2};
    int argument = mf_site_draw_argument(site, takes_constant);
    if (argument < 0)
        return;
    int64_t constant = MF_RNG_PICK(site->rng, constants);
    site->args[argument] =
        mf_rng_percent(site->rng, 50) ? mf_value_int(constant) : mf_value_float((double)constant);
    mf_finish_edits(site->c);
    mf_site_open(site, site->maker, site->c, NULL, site->call);
}

void mf_enrich(const mf_maker *maker, mf_case *c) {
    mf_site site;
    mf_site_open(&site, maker, c, NULL, c->call_count - 1);
    if (mf_rng_percent(maker->rng, CONSTANT_PERCENT))
        pass_constant(&site);
    if (site.tensor_count > 0 && mf_rng_percent(maker->rng, LONG_DIM_PERCENT)) {
        int64_t long_size = MF_RNG_PICK(maker->rng, long_sizes);
        mf_site_replace_size(&site, mf_site_draw_size(&site), long_size);
    }
    mf_enrich_contents(maker, c);
}

void mf_enrich_contents(const mf_maker *maker, mf_case *c) {
    for (int i = 0; i < c->input_count; i++) {
        mf_input *input = &c->inputs[i];
        // Contents that are already stated stay, since the call may need them to be valid.
        if (input->contents || input->shares != MF_OWN_STORAGE ||
            !mf_rng_percent(maker->rng, CONTENTS_PERCENT))
            continue;
        mf_draw_contents(maker, input);
        if (input->contents && mf_dtypes[input->dtype].category >= MF_FLOATING &&
            mf_rng_percent(maker->rng, SPECIAL_PERCENT))
            add_special_values(maker, input);
    }
}
