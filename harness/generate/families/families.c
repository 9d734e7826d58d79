// Finds an op's family generator and runs it.
#include "harness/generate/generate.h"

bool mf_has_family_generator(const mf_op *op) {
    (void)op;
    return false;
}

bool mf_generate_family_call(const mf_maker *maker, mf_case *c, const mf_answer *known,
                             const mf_op *op) {
    (void)maker, (void)c, (void)known, (void)op;
    return false;
}
