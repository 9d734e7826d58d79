#include "core/fx/other_forms.h"

#define LOG_GRAPHS "run the program with `TORCH_LOGS=aot_graphs`, and save its standard error"

static const struct {
    const char *mark, *description;
} forms[] = {
    {"call_function  ", "This is the table of `print_tabular()`, which has no shapes. Save the "
                        "output of `print_readable()` instead."},
    {"graph(%", "This is a TorchScript graph. For an FX graph, " LOG_GRAPHS "."},
    {"async_compile", "This is code that Inductor generated. For its graph, " LOG_GRAPHS "."},
    {"\"cell_type\"", "This is a notebook. Save the output of the cell that prints the graph."},
    {"torch/_", "This is a log of PyTorch that has no graph. To get one, " LOG_GRAPHS "."},
    {"import torch",
     "This is a Python program, and metafuzz runs none. For its graphs, " LOG_GRAPHS "."},
};

const char *mf_describe_other_form(const mf_excerpt *file) {
    for (int i = 0; i < MF_COUNT(forms); i++) {
        if (memmem(file->text, file->length, forms[i].mark, strlen(forms[i].mark)))
            return forms[i].description;
    }
    return "The file has neither a case nor a graph. To get a graph, " LOG_GRAPHS ".";
}
