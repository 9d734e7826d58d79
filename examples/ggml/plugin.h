// A plugin for ggml. Building a node of its graph is the fake kernel, and computing that node is
// the real one.
#pragma once

#include <ggml.h>
#include <metafuzz/plugin.h>

// A ggml tensor always has four dims, innermost first. So a node comes with its rank in PyTorch.
typedef struct {
    struct ggml_tensor *tensor; // NULL if no node of ggml means what the call does
    int rank;
} node;

// What an op has as its `context`.
typedef struct lowering {
    node (*build)(struct ggml_context *graph, const metafuzz_value *args,
                  const struct lowering *self);
    struct ggml_tensor *(*unary)(struct ggml_context *, struct ggml_tensor *);
    struct ggml_tensor *(*binary)(struct ggml_context *, struct ggml_tensor *,
                                  struct ggml_tensor *);
} lowering;

// In plugin.c.
struct ggml_tensor *operand(struct ggml_context *graph, const metafuzz_value *value);
metafuzz_status build_only(metafuzz_call *call);
metafuzz_status build_and_compute(metafuzz_call *call);

// In ops.c.
extern const metafuzz_op ops[];
extern const size_t op_count;
