// Finds argument hints. The tables here have the form of a recipe's `arguments`.
#include "harness/generate/schema/argument_hints.h"

#include <fnmatch.h>

#include "core/base/memory.h"

static const char tensor_hints[] =
    "mask/condition/cond=b8[*X]|b8[*X]|b8[Z]|[*X] "
    "index/indices/idx/ids/positions=i64[D]:0..D-1|i64[*X]:0..D-1|i64[I]:0..N-1|i64[*Y]:0 "
    "offsets/offs/indptr/cu=i64[I+1]:0->N|i32[I+1]:0->N "
    "lengths/lens/seqlens/counts/repeats=i64[N]:1..2|i32[N]:1..2|i64[N]:1 "
    "target/targets/labels=[*X]|[*X]:unit|i64[N]:0..C-1 "
    "weight/w=[*X]|[Z]|[C]|[O,Z]|[Z,O] "
    "bias=[Z]|[C]|[O] "
    "gamma/beta=[Z]|[C] "
    "running/save/invstd=[C] "
    "scale/scales=[]|[1]|f32[1]|[D]|[Z]|[*X] "
    "zero_point/zero_points=i32[1]:0|i32[D]:0|i64[D]:0|[1]:0 "
    "prob/probs/p=[*X]:unit "
    "std=[*X]:1..3 "
    "mat2=[Z,O] "
    "vec/vec2=[Z] "
    "boundaries=[I]:0->9 "
    "q=[]:unit|[I]:unit|[*X] "
    "lr/tol/atol/rtol/rcond=[]:unit "
    "start/end=[]|[*X] "
    "spacing=[D]:0->4*D "
    "found_inf=f32[1]:0 "
    "token=[]";

static const char integer_hints[] =
    "dim/axis/dimension/dim0/dim1/dim2/axis0/axis1/source/destination=dim "
    "index=0..D-1|-1 "
    "start=0..D|0|-1 "
    "end=0..D|D|-1 "
    "k/length=0..D|1 "
    "step/groups/group/stride/dilation=1|1|2 "
    "offset/diagonal=-1..2|0 "
    "reduction/mode/normalization/type=0..2 "
    "level/blank/zero_point/min/low/from/padding=0 "
    "max/high/to=4..9 "
    "quant_max=127 "
    "idx=-1|0 "
    "ignore_index=-100|0 "
    "factor/chunks/sections/heads/head=1..2 "
    "size/n/num/steps/bins=1..5|1..5|Z|8";

static const char integer_list_hints[] = "dim/axis/axes=dims|dims|dim "
                                         "dims=dims|order "
                                         "size/sizes/shape=[*X]|[*X]|[#X]|[*Y]|[2,*X] "
                                         "kernel_size=[*K] "
                                         "output_size=[*O] "
                                         "stride/dilation=1|1..2 "
                                         "padding=0|0..1 "
                                         "output_padding=0 "
                                         "pad=[0..2,0..2]|[0..1,0..1,0..1,0..1] "
                                         "split_size/split_sizes=[D]|[1,D-1] "
                                         "normalized_shape=[Z]|[*X]";

static const char real_hints[] = "eps/epsilon/rcond/tol/atol/rtol=0.001|0.1 "
                                 "p=0.5|0.5|0|1|2|inf "
                                 "ord/norm_type=1|2|0|-1|1.5|inf|-inf "
                                 "dropout/smoothing=0|0|0.5 "
                                 "momentum/lr/beta1/beta2/decay/q/ratio/threshold=0.5|0.1 "
                                 "min/low/lower/from/start=0|0.25|-1 "
                                 "max/high/upper/to/end=1|3|4.5 "
                                 "scale/scales/scale_factors/step=1|2|0.5";

static const char string_hints[] =
    "reduce=sum|prod|mean|amax|amin|add|multiply|max|min "
    "reduction=none|mean|sum "
    "norm=forward|backward|ortho "
    "rounding_mode=trunc|floor "
    "interpolation=linear|lower|higher|midpoint|nearest "
    "UPLO=L|U "
    "driver=gels|gelsy|gelsd|gelss "
    "approximate=none|tanh "
    "ord/p=fro|nuc "
    "side=left|right "
    "padding=same|valid "
    "activation/act=relu|gelu|silu|none "
    "indexing=ij|xy "
    "mode=constant|reflect|replicate|circular|nearest|linear|bilinear|sum|mean|max";

// The pattern that `entries` gives to the `length` bytes of `name`.
static const char *find_entry(const char *entries, const char *name, size_t length) {
    for (const char *at = entries; length && (at = strchr(at, *name)); at++) {
        if ((at == entries || at[-1] == ' ' || at[-1] == '/') && !strncmp(at, name, length) &&
            (at[length] == '=' || at[length] == '/'))
            return strchr(at, '=') + 1;
    }
    return NULL;
}

const char *mf_hint_from_recipe(const mf_recipe *recipe, const mf_parameter *parameter) {
    return recipe ? find_entry(recipe->arguments, parameter->name, strlen(parameter->name)) : NULL;
}

static const char *hints_for(const mf_type *type) {
    switch (type->base) {
    case MF_TYPE_TENSOR:
        return tensor_hints;
    case MF_TYPE_INT:
        return type->is_list ? integer_list_hints : integer_hints;
    case MF_TYPE_FLOAT:
    case MF_TYPE_SCALAR:
        return real_hints;
    case MF_TYPE_BOOL:
        return "output_mask=True pin_memory=False";
    case MF_TYPE_STRING:
        return string_hints;
    default:
        return "";
    }
}

// Tries the whole name, then its last word, then its first: "attn_mask" is a mask.
const char *mf_hint_from_name(const mf_parameter *parameter) {
    const char *hints = hints_for(&parameter->type), *name = parameter->name;
    const char *pattern = find_entry(hints, name, strlen(name)), *last = strrchr(name, '_');
    if (!pattern && last)
        pattern = find_entry(hints, last + 1, strlen(last + 1));
    if (!pattern && last)
        pattern = find_entry(hints, name, strcspn(name, "_"));
    return pattern;
}

const char *mf_hint_from_type(const mf_type *type) {
    switch (type->base) {
    case MF_TYPE_TENSOR:
        return "[Z]|[Z]|[N]|[C]|[O]|[]|[1]|[Z,O]|[Z,O]|[O,Z]|[N,C]|[C,Z]|[N,Z,O]|[*R]|[*Y]|"
               "i64[N]:0..1";
    case MF_TYPE_INT:
        return type->is_list ? "[*X]|[*Y]|dims|1|1..2|0..2" : "0..4|1|2|Z|N|dim";
    case MF_TYPE_STRING:
        return "none|sum|mean|max|default";
    default:
        return NULL;
    }
}

static bool recipe_matches(const mf_recipe *recipe, const char *name, mf_text *scratch) {
    mf_text_clear(scratch);
    mf_text_add(scratch, recipe->ops);
    for (char *globs = scratch->data; globs;) {
        if (fnmatch(strsep(&globs, " "), name, 0) == 0)
            return true;
    }
    return false;
}

// The first few recipes that match an op's name.
typedef struct matches {
    const mf_recipe *recipes[7];
    int count;
} matches;

static matches match_recipes(const char *name) {
    matches found = {0};
    mf_text scratch = {0};
    for (int i = 0; i < mf_recipe_count && found.count < MF_COUNT(found.recipes); i++) {
        if (recipe_matches(&mf_recipes[i], name, &scratch))
            found.recipes[found.count++] = &mf_recipes[i];
    }
    mf_text_free(&scratch);
    return found;
}

// Matching every recipe costs far more than the rest of a mutation, so it is done once per name.
static const matches *find_matches(const char *name) {
    static struct {
        mf_arena arena;
        mf_hash_table by_name;
        matches *items;
        int count, capacity;
    } cache;
    int index = mf_hash_table_find(&cache.by_name, name, strlen(name));
    if (index < 0) {
        index = cache.count;
        *MF_PUSH(&cache) = match_recipes(name);
        mf_hash_table_set(&cache.arena, &cache.by_name, mf_arena_strdup(&cache.arena, name),
                          strlen(name), index);
    }
    return &cache.items[index];
}

const mf_recipe *mf_draw_recipe(mf_rng *rng, const mf_op *op) {
    const matches *found = find_matches(mf_bare_name(op));
    return found->count ? found->recipes[mf_rng_below(rng, found->count)] : NULL;
}

bool mf_has_recipe(const mf_op *op) {
    return find_matches(mf_bare_name(op))->count > 0;
}

bool mf_names_dims(const mf_parameter *parameter) {
    const char *name = parameter->name;
    return parameter->type.base == MF_TYPE_INT &&
           (mf_starts_with(name, "dim") || mf_starts_with(name, "axis") || !strcmp(name, "axes") ||
            !strcmp(name, "start_dim") || !strcmp(name, "end_dim"));
}

const char *mf_bare_name(const mf_op *op) {
    const char *dot = strchr(op->base, '.');
    return dot ? dot + 1 : op->base;
}

int mf_spatial_rank(const mf_op *op) {
    for (const char *at = mf_bare_name(op); *at; at++) {
        if (*at >= '1' && *at <= '3' && at[1] == 'd')
            return *at - '0';
    }
    return 0;
}
