// What the embedding ops and their gradients share.
#pragma once

#include "reference/index/index.h"

// The `mode` argument of `_embedding_bag`, as in EmbeddingBagMode.
enum { SUM, MEAN, MAX };

// Adds `factor` times row `from` of `table` to row `to` of `sums`.
void mf_real_add_row(const mf_tensor *sums, int64_t to, const mf_tensor *table, int64_t from,
                     mf_scalar factor);
// Counts how often each row is looked up, for `scale_grad_by_freq`. Skips an index that is outside
// the table.
mf_status mf_real_count_uses(mf_frame *frame, const mf_tensor *indices, int64_t rows,
                             mf_tensor **counts);
