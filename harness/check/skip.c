#include "harness/check/skip.h"

const mf_skip_words mf_skips[MF_SKIP_COUNT] = {
    [MF_SKIP_REFUSED] = {"refused", "refused by the real side"},
    [MF_SKIP_CONTENTS] = {"contents", "refused for their contents"},
    [MF_SKIP_OUTSIDE_CONTRACT] = {"outside-contract", "outside the op's contract"},
    [MF_SKIP_DATA_DEPENDENT] = {"data-dependent", "where the fake side needs data"},
    [MF_SKIP_NO_FAKE_KERNEL] = {"no-fake-kernel", "with no fake kernel"},
    [MF_SKIP_NO_REAL_KERNEL] = {"no-real-kernel", "with no real kernel"},
    [MF_SKIP_NO_DECOMPOSITION] = {"no-decomposition", "with no decomposition"},
    [MF_SKIP_GRAPH_BREAK] = {"graph-break", "at a graph break"},
    [MF_SKIP_EARLIER_STAGE] = {"earlier-stage", "not compiled, since their fake kernel is wrong"},
    [MF_SKIP_TOO_LARGE] = {"too-large", "too large"},
    [MF_SKIP_OPAQUE] = {"opaque", "with only quantized or other opaque results"},
    [MF_SKIP_ARBITRARY] = {"arbitrary-contents", "with sizes from random or uninitialised data"},
    [MF_SKIP_DEATH] = {"crash-or-hang", "that crashed or hung"},
    [MF_SKIP_OWN_FAILURE] = {"own-failure", "where metafuzz itself failed"},
    [MF_SKIP_NOT_REACHED] = {"not-reached", "after a call that ended their case"},
};
