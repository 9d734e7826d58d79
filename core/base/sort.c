#include "core/base/sort.h"

#include <stdlib.h>
#include <string.h>

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void mf_sort_strings(const char **strings, int count) {
    qsort(strings, (size_t)count, sizeof *strings, alphabetically);
}
