// The ops that a run knows: the built-in list of `aten`, plus what PyTorch or a plugin declares.
//
// The built-in list is aten_ops.tsv, which scripts/update-ops extends. It has a row per overload:
//
//   overload  The full name, such as "aten.add.Tensor".
//   family    The family of built-in kernels that models the overload. Empty if none does.
//   tags      PyTorch's tags that mf_op_tag lists, and "composite", separated by commas.
//   facts     What metafuzz knows beyond PyTorch's declaration, separated by commas: words such as
//             `jagged`, and facts about one argument such as `writes=running_mean`. op_facts.h
//             lists them all.
//   schema    The schema, as PyTorch prints it.
//
// The tags and the schema come from PyTorch. The family and the facts are edited in the table.
#pragma once

#include "core/tensor/op_facts.h"
#include "core/tensor/op_stems.h"
#include "core/tensor/schema.h"

typedef enum mf_op_tag {
    MF_TAG_RANDOM = 1 << 0,         // nondeterministic_seeded
    MF_TAG_DYNAMIC_SHAPE = 1 << 1,  // dynamic_output_shape
    MF_TAG_DATA_DEPENDENT = 1 << 2, // data_dependent_output
    MF_TAG_INPLACE_VIEW = 1 << 3,   // changes its first argument's metadata
    MF_TAG_POINTWISE = 1 << 4,
    MF_TAG_MAYBE_ALIASING = 1 << 5,   // maybe_aliasing_or_mutating
    MF_TAG_COMPOSITE = 1 << 6,        // defined by other ops: CompositeImplicitAutograd
    MF_TAG_NEEDS_CONTIGUOUS = 1 << 7, // needs_contiguous_strides
    MF_TAG_NEEDS_EXACT_STRIDES = 1 << 8,
    MF_TAG_NEEDS_STRIDE_ORDER = 1 << 9, // needs_fixed_stride_order
    MF_TAG_FLEXIBLE_LAYOUT = 1 << 10,
    MF_TAG_NO_AUTOGRAD = 1 << 11, // a custom op that has no formula for its gradient
} mf_op_tag;

typedef enum mf_op_form {
    MF_FORM_FUNCTIONAL,
    MF_FORM_VIEW,     // a result may alias an argument, and nothing is written
    MF_FORM_IN_PLACE, // writes its first argument, and its name ends in one underscore
    MF_FORM_OUT,
    MF_FORM_IMPURE, // writes any other argument
} mf_op_form;

typedef struct mf_seeded_call {
    const struct mf_case *seed;
    int call;
    const struct mf_seeded_call *next;
} mf_seeded_call;

// What a campaign has learnt about an op from its seeds and from its kernels' source.
typedef struct mf_op_usage {
    const struct mf_seeded_call *seed_calls; // a list, or NULL if no seed calls it
    bool under_autocast;                     // a seed calls it under autocast
    mf_dtype autocast;                       // with `under_autocast`
    uint64_t differentiated;                 // a bit per argument that requires grad in a seed
    mf_dtype_set gradient_dtypes;            // the dtypes of those arguments
    const mf_value *dictionary; // the strings, dtypes and integers that its kernels name
    int word_count;             // of `dictionary`
} mf_op_usage;

typedef struct mf_op {
    int index;        // its place in the catalogue, for per-op tables
    const char *name; // "aten.add_.Tensor"
    // "add": shared by the functional, in-place and out= overloads. Outside `aten` and `prims` it
    // starts with the namespace, as in "operator.add".
    const char *base;
    const char *family; // "pointwise"; "" for an op outside the built-in families
    uint64_t name_hash; // unlike the index, the same in every catalogue
    mf_schema schema;
    mf_op_form form;
    uint32_t tags;
    mf_op_facts facts;
    mf_op_stems stems;
    mf_op_usage usage;
    const struct mf_custom_generator *generator; // a plugin's, or NULL
    const struct mf_catalogue *catalogue;        // the one that holds it
} mf_op;

typedef struct mf_catalogue {
    mf_op **items;
    int count, capacity;
    struct mf_catalogue_state *state; // private
} mf_catalogue;

// Holds the built-in list, and Python's arithmetic on sizes as ops such as `operator.mul.default`.
mf_catalogue *mf_catalogue_new(void);
void mf_catalogue_free(mf_catalogue *catalogue);
// Like those two, for a zeroed struct that the caller owns. It can be cleared even if
// mf_catalogue_init ran out of memory.
void mf_catalogue_init(mf_catalogue *catalogue);
void mf_catalogue_clear(mf_catalogue *catalogue);

// Adds an op, with the facts that the table gives to its base name and to the names of its
// arguments. A known op of the same name takes the new schema and tags, and keeps its index, family
// and facts, so declare every op before parsing a case.
const mf_op *mf_catalogue_declare(mf_catalogue *catalogue, const char *schema, uint32_t tags,
                                  mf_error *error);
// By full name, "aten.add.Tensor"; NULL if there is none.
const mf_op *mf_catalogue_find(const mf_catalogue *catalogue, const char *name);
// The full name that `typed` probably means, or NULL.
const char *mf_catalogue_suggest(const mf_catalogue *catalogue, const char *typed);

// Whether one pattern of `--ops` selects `op`. Patterns are globs: "aten.add.Tensor", "aten.add"
// and "add" (every overload), "aten::add", "torch.ops.aten.*", "view:*" for a family, and "seeds:*"
// for the ops that seeds call.
bool mf_op_matches(const mf_op *op, const char *pattern);
// Whether it is neither one of PyTorch's tensor ops, nor part of the syntax of cases.
bool mf_op_is_custom(const mf_op *op);
// The bit for one of PyTorch's tag names, or for "composite" or "no_autograd"; 0 for a tag that
// metafuzz ignores.
uint32_t mf_op_tag_from_name(const char *name);
const char *mf_op_form_name(mf_op_form form);
