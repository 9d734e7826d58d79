// Sorting that several folders need.
#pragma once

void mf_sort_strings(const char **strings, int count);
