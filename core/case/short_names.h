// The ops that belong to the syntax of cases, which writes them as plain functions.
#pragma once

// "nested.jagged.default" for "jagged". Any other name comes back as it is.
const char *mf_full_op_name(const char *written);
// The other way round.
const char *mf_short_op_name(const char *full_name);
