// Argument hints suggest values for an argument, from the op's name and from the argument's name
// and type. Each hint is a pattern in the notation of pattern.h. Hints only save time: they say
// what is likely to be accepted, and mutations go on from there.
#pragma once

#include "core/base/rng.h"
#include "core/tensor/catalogue.h"

// A recipe holds the hints for a kind of op whose arguments must fit together, such as the sizes of
// a matrix product.
typedef struct mf_recipe {
    const char *ops;       // globs for base names, separated by spaces
    const char *arguments; // "name=pattern other/names=pattern"
} mf_recipe;

extern const mf_recipe mf_recipes[];
extern const int mf_recipe_count;

// One of the recipes that match `op`, or NULL.
const mf_recipe *mf_draw_recipe(mf_rng *rng, const mf_op *op);
bool mf_has_recipe(const mf_op *op);
// These three return a pattern, or NULL if they have no hint. `recipe` may be NULL.
const char *mf_hint_from_recipe(const mf_recipe *recipe, const mf_parameter *parameter);
const char *mf_hint_from_name(const mf_parameter *parameter);
const char *mf_hint_from_type(const mf_type *type);

// Whether an integer, or a list of them, names dims of a tensor.
bool mf_names_dims(const mf_parameter *parameter);
// The op's base name, without a namespace.
const char *mf_bare_name(const mf_op *op);
// The number of spatial dims that the op's name states, such as the 2 of "conv2d"; else 0.
int mf_spatial_rank(const mf_op *op);
