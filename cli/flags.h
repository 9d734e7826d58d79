// The table of flags. The parser, the help, the manual page and shell completion all read it.
#pragma once

#include <stddef.h>

// A command takes the flags of some of these groups.
typedef enum mf_flag_group {
    MF_FLAGS_SELECT = 1 << 0,   // --ops
    MF_FLAGS_COUNT = 1 << 1,    // --cases, --seed
    MF_FLAGS_CAMPAIGN = 1 << 2, // --time, --jobs and the like
    MF_FLAGS_OUT = 1 << 3,
    MF_FLAGS_PAIR = 1 << 4,  // --fake, --real, --torch
    MF_FLAGS_JUDGE = 1 << 5, // --strict, --baseline
    MF_FLAGS_RUN = 1 << 6,   // --symbolic, --timeout
    MF_FLAGS_BACKEND = 1 << 7,
    MF_FLAGS_PYTHON = 1 << 8,
    MF_FLAGS_OUTPUT = 1 << 9, // -o
    MF_FLAGS_ALL = 1 << 10,
    MF_FLAGS_JSON = 1 << 11,
    MF_FLAGS_COVERAGE = 1 << 12,
    MF_FLAGS_VALUES = 1 << 13,
    MF_FLAGS_INTERPRETER = 1 << 14, // --python alone
    MF_FLAGS_BEFORE = 1 << 15,
    MF_FLAGS_GATE = 1 << 16, // --fail-on
    MF_FLAGS_KIND = 1 << 17,
    MF_FLAGS_TRUST = 1 << 18,  // --trust, --no-trust
    MF_FLAGS_IMPACT = 1 << 19, // --impact, --jobs
    MF_FLAGS_HELP = 1 << 20,   // for a command that takes nothing else
} mf_flag_group;

// What a flag is for. The help lists flags under these, in this order.
typedef enum mf_flag_topic {
    MF_FOR_SIDES,
    MF_FOR_CALLS,
    MF_FOR_EFFORT,
    MF_FOR_CHECKS,
    MF_FOR_VERDICT,
    MF_FOR_RESULTS,
    MF_FLAG_TOPIC_COUNT
} mf_flag_topic;

typedef enum mf_flag_type {
    MF_FLAG_SWITCH,
    MF_FLAG_TEXT,
    MF_FLAG_TEXTS, // the flag may be repeated
    MF_FLAG_COMMA_LIST,
    MF_FLAG_COUNT,
    MF_FLAG_SEED,
    MF_FLAG_DURATION,
    MF_FLAG_SHARD,
    MF_FLAG_PERCENT,
    MF_FLAG_FACTOR
} mf_flag_type;

typedef struct mf_flag {
    const char *name, *placeholder;
    unsigned groups;
    mf_flag_topic topic;
    mf_flag_type type;
    size_t offset; // of its member of mf_options
    const char *help;
} mf_flag;

// The list ends with a flag that has no name. mf_options has room for MF_MOST_FLAGS of them.
enum { MF_MOST_FLAGS = 64 };
extern const mf_flag mf_flags[];
extern const char *const mf_flag_topics[MF_FLAG_TOPIC_COUNT];
