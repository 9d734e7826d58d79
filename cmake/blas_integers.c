// Fails if OpenBLAS or LAPACKE has 64-bit integers. The real kernels hand LAPACK the memory of i32
// tensors for its pivots.
#include <cblas.h>
#include <lapacke.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int writes_wide_pivots(void) {
    double matrix[] = {1};
    int32_t pivots[2] = {-1, -1};
    LAPACKE_dgetrf(LAPACK_COL_MAJOR, 1, 1, matrix, 1, (lapack_int *)pivots);
    return pivots[0] != 1 || pivots[1] != -1;
}

int main(void) {
    if (sizeof(lapack_int) == 4 && sizeof(blasint) == 4 &&
        !strstr(openblas_get_config(), "USE64BITINT") && !writes_wide_pivots())
        _Exit(0); // without a leak check, which fails in some containers
    puts("It has 64-bit integers (ILP64), and metafuzz needs the usual build with 32-bit ones.");
    return 1;
}
