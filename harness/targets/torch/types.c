// What each of PyTorch's backends can do.
#include "harness/targets/targets.h"
#include "harness/targets/torch/build_dependent.h"
#include "harness/targets/torch/reproducer.h"
#include "harness/targets/torch/torch.h"
#include "reports/hooks.h"

static void add_fake_conditions(mf_text *out, const mf_finding *finding) {
    mf_text_add(out, finding->mismatch.cached
                         ? "- Only the second identical call is wrong: its answer comes from "
                           "FakeTensor's dispatch cache.\n"
                         : "- It shows on the first call, with an empty dispatch cache.\n");
    mf_text_printf(out,
                   "- Sizes are %s, the Python dispatcher is on, and fallback to real kernels "
                   "is off.\n",
                   mf_finding_has_trace(finding) ? "symbolic" : "static");
}

static const mf_report_hooks fake_reports = {.add_conditions = add_fake_conditions};
static const mf_report_hooks meta_reports = {0};
static const mf_report_hooks eager_reports = {.write_reproducer = mf_torch_write_reproducer};

#define ANY_TORCH                                                                                  \
    .runs_python = true, .varies_by_build = mf_torch_varies_by_build, .default_namespace = "aten"

const mf_backend_type mf_torch_fake_type = {
    .name = "torch-fake",
    .open = mf_torch_open_without_data,
    .can = {ANY_TORCH, .microseconds_per_call = 300, .takes_device = true},
    .fake_flag = "--torch",
    .reports = &fake_reports,
};

const mf_backend_type mf_torch_meta_type = {
    .name = "torch-meta",
    .open = mf_torch_open_without_data,
    .can = {ANY_TORCH, .microseconds_per_call = 100},
    .reports = &meta_reports,
};

const mf_backend_type mf_torch_eager_type = {
    .name = "torch-eager",
    .open = mf_torch_open_with_data,
    .can = {ANY_TORCH, .microseconds_per_call = 30, .takes_device = true,
            .has_erratic_deaths = true,
            .alias_refusal = "must not also be an input"}, // torch.library.custom_op checks this
    .real_flag = "--torch",
    .reports = &eager_reports,
};
