// Fills in each op's mf_op_usage, before a campaign starts.
#pragma once

#include "harness/campaign/campaign.h"

// Notes which ops the seeds call, which arguments they differentiate, and any autocast.
void mf_learn_from_seeds(mf_arena *arena, mf_catalogue *catalogue, const mf_case_list *seeds);
// Asks the pair for the constants in the source of each custom op among `ops`.
void mf_learn_dictionaries(mf_arena *arena, mf_catalogue *catalogue, const mf_judge *judge,
                           const mf_op_list *ops);
