// The ops for which factors.c has a rule. comparison.h declares the checks that use the rules.
#pragma once

// The base name of the op with the rule at `index`; NULL past the last rule.
const char *mf_factor_rule_base(int index);
