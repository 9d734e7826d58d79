// Findings in the order of every report: in sections, and within those in groups with one cause.
#pragma once

#include "reports/summary.h"

// The findings of one section with one group id. The first is the one to show.
typedef struct {
    mf_finding *const *items;
    int count;
} mf_group;

typedef struct {
    mf_group *items;
    int count, capacity;
} mf_group_list;

typedef enum {
    MF_SECTION_REGRESSIONS, // only those that are errors
    MF_SECTION_NEW_ERRORS,
    MF_SECTION_REAL_SIDE_DEATHS,
    MF_SECTION_OLD_ERRORS, // which the earlier build has too, where only regressions fail the run
    MF_SECTION_NEW_NOTES,
    MF_SECTION_KNOWN,
    MF_SECTION_FIXED,
    MF_SECTION_COUNT
} mf_section;

typedef struct mf_section_words {
    const char *name; // in JSON
    const char *title;
} mf_section_words;

extern const mf_section_words mf_sections[MF_SECTION_COUNT];

typedef struct mf_ranking {
    mf_group_list sections[MF_SECTION_COUNT]; // each with its worst group first
    mf_finding_list findings;                 // the summary's, group after group
} mf_ranking;

mf_ranking mf_rank(const mf_summary *summary);
void mf_ranking_free(mf_ranking *ranking);
int mf_findings_in(const mf_group_list *groups);
// The groups that have a cause, and a realistic case that harms a compiled program.
int mf_harmful_causes_in(const mf_group_list *groups);
// The group's distinct ops, in the order of its findings.
json_t *mf_group_ops(const mf_group *g);
// An item of `causes` in the JSON summary.
json_t *mf_group_to_json(const mf_group *g, mf_section section);
