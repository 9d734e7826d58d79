// What each of PyTorch's backends can do.
#include "harness/check/mismatch.h"
#include "harness/targets/targets.h"
#include "harness/targets/torch/build_dependent.h"
#include "harness/targets/torch/regression_test.h"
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

static void add_compile_conditions(mf_text *out, const mf_finding *finding) {
    mf_text_printf(out,
                   "- The program is compiled alone, with `fullgraph=True` and `dynamic=%s`.\n",
                   finding->is_symbolic ? "True" : "False");
}

static const mf_report_hooks compile_reports = {.add_conditions = add_compile_conditions};
static const mf_report_hooks fake_reports = {.add_conditions = add_fake_conditions};
static const mf_report_hooks plain_reports = {0}; // a backend needs hooks to get bug reports
static const mf_report_hooks eager_reports = {.write_reproducer = mf_torch_write_reproducer,
                                              .write_test = mf_torch_write_test};

#define ANY_TORCH                                                                                  \
    .runs_python = true, .varies_by_build = mf_torch_varies_by_build, .default_namespace = "aten"

const mf_backend_type mf_torch_fake_type = {
    .name = "torch-fake",
    .open = mf_torch_open_without_data,
    .can = {ANY_TORCH, .microseconds_per_call = 300, .takes_any_sparse = true, .takes_device = true,
            .has_autograd = true, .stage = "fake"},
    .fake_flag = "--torch",
    .reports = &fake_reports,
};

const mf_backend_type mf_torch_meta_type = {
    .name = "torch-meta",
    .open = mf_torch_open_without_data,
    .can = {ANY_TORCH, .microseconds_per_call = 100, .takes_any_sparse = true},
    .reports = &plain_reports,
};

const mf_backend_type mf_torch_eager_type = {
    .name = "torch-eager",
    .open = mf_torch_open_with_data,
    .can = {ANY_TORCH, .microseconds_per_call = 30, .takes_any_sparse = true, .takes_device = true,
            .has_erratic_deaths = true, .audits = true, .has_autograd = true,
            .alias_refusal = "must not also be an input"}, // torch.library.custom_op checks this
    .real_flag = "--torch",
    .compiler = "torch-inductor",
    .reports = &eager_reports,
};

#define REWRITES_CALLS ANY_TORCH, .takes_device = true, .rewrites_calls = true

// PyTorch allows a decomposition to change a result's layout.
const mf_backend_type mf_torch_decomp_type = {
    .name = "torch-decomp",
    .open = mf_torch_open_and_warm_up,
    .can = {REWRITES_CALLS, .microseconds_per_call = 500, .has_autograd = true,
            .conventions = {1U << MF_KIND_STRIDE | 1U << MF_KIND_OFFSET |
                            1U << MF_KIND_STRIDE_EXACT}},
    .reports = &plain_reports,
};

// PyTorch means compiled code to keep those of eager's strides that address an element.
#define COMPILES                                                                                   \
    REWRITES_CALLS, .runs_whole_programs = true, .compiles = true, .has_autograd = true,           \
                    .conventions = {1U << MF_KIND_STRIDE_EXACT}

const mf_backend_type mf_torch_aot_type = {
    .name = "torch-aot",
    .open = mf_torch_open_compiler,
    .can = {COMPILES, .microseconds_per_call = 20000, .extra_timeout_ms = 10000, .stage = "aot"},
    .previous_stage = "torch-fake",
    .reports = &compile_reports,
};

const mf_backend_type mf_torch_inductor_type = {
    .name = "torch-inductor",
    .open = mf_torch_open_compiler,
    .can = {COMPILES, .microseconds_per_call = 50000, .extra_timeout_ms = 20000,
            .stage = "inductor"},
    .previous_stage = "torch-aot",
    .reports = &compile_reports,
};

static bool is_python_file(const char *name) {
    return mf_ends_with(name, ".py");
}

const mf_backend_type mf_torch_file_type = {
    .name = "the path of a Python file",
    .has_name = is_python_file,
    .is_named_by_path = true,
    .open = mf_torch_open_file,
    .can = {REWRITES_CALLS, .runs_whole_programs = true, .microseconds_per_call = 100000,
            .extra_timeout_ms = 20000},
    .reports = &plain_reports,
};
