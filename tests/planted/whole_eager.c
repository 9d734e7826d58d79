// The backend "whole-eager": PyTorch eager, run as a compiler would run it, a whole program at a
// time. Its side is in tests/e2e/whole_eager.py, which must be given with --import.
#include "harness/targets/targets.h"
#include "harness/targets/torch/torch.h"

__attribute__((constructor)) static void register_whole_eager(void) {
    static mf_backend_type type = {.name = "whole-eager", .open = mf_torch_open_with_data};
    type.can = mf_torch_eager_type.can;
    type.can.runs_whole_programs = true;
    mf_register_backend(&type);
}
