// Finds printed graphs inside other text, such as the output of `TORCH_LOGS`.
#pragma once

// Overwrites the text around the graphs with spaces, so that errors give the lines and columns of
// the original. A file of cases or of bare graphs is left as it is.
void mf_keep_only_graphs(char *text);
