// Findings sorted into sections, and within those into groups with a probable common cause.
#pragma once

#include "reports/summary.h"

// A run of findings with one group id.
typedef struct {
    mf_finding *const *items;
    int count;
} mf_group;

typedef struct {
    mf_group *items;
    int count, capacity;
} mf_group_list;

typedef enum {
    MF_SECTION_REGRESSIONS, // the errors among them
    MF_SECTION_NEW_ERRORS,
    MF_SECTION_REAL_SIDE_DEATHS,
    MF_SECTION_OLD_ERRORS, // which the earlier build has too, where only regressions fail the run
    MF_SECTION_NEW_NOTES,
    MF_SECTION_KNOWN,
    MF_SECTION_FIXED,
    MF_SECTION_COUNT
} mf_section;

// Fills MF_SECTION_COUNT lists, each worst and largest first.
void mf_sort_into_sections(const mf_summary *summary, mf_group_list *sections);
void mf_sections_free(mf_group_list *sections);
int mf_findings_in(const mf_group_list *groups);
mf_kind mf_group_kind(const mf_group *g);
// The member with the least to it.
const mf_finding *mf_group_example(const mf_group *g);
