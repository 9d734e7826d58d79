#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/suggest.h"

typedef enum {
    SWITCH,
    TEXT,
    TEXTS,
    COMMA_LIST,
    COUNT,
    SEED,
    DURATION,
    SHARD,
    PERCENT,
    FACTOR
} flag_type;

typedef struct {
    const char *name, *placeholder;
    unsigned groups;
    flag_type type;
    size_t offset;
    const char *help;
} flag;

#define AT(member) offsetof(mf_options, member)

static const flag flags[] = {
    {"--ops", "GLOB,...", MF_FLAGS_SELECT, COMMA_LIST, AT(ops),
     "only these ops: aten.add.Tensor, add, 'aten.*mm*', 'view:*', 'seeds:*'"},
    {"--kind", "KIND,...", MF_FLAGS_KIND, COMMA_LIST, AT(kinds),
     "only findings of these kinds: stride, dtype, crash"},
    {"--seeds", "PATH", MF_FLAGS_CAMPAIGN, TEXTS, AT(seeds),
     "cases to run first and then mutate; may be repeated"},
    {"--time", "SECONDS", MF_FLAGS_CAMPAIGN, DURATION, AT(seconds),
     "how long to run: 30, 10m, 8h (default 10, unless --cases)"},
    {"--cases", "N", MF_FLAGS_COUNT, COUNT, AT(cases), "stop after this many cases"},
    {"--seed", "N", MF_FLAGS_COUNT, SEED, AT(seed),
     "with --cases, fixes the run (default: random)"},
    {"--jobs", "N", MF_FLAGS_CAMPAIGN | MF_FLAGS_IMPACT, COUNT, AT(jobs),
     "worker processes (default: one per core)"},
    {"--shard", "I/N", MF_FLAGS_CAMPAIGN, SHARD, AT(shard),
     "do share I, from 0, of work split N ways"},
    {"--engine", "NAME", MF_FLAGS_CAMPAIGN, TEXT, AT(engine),
     "builtin (default), libfuzzer or afl"},
    {"--save-calls", "FILE", MF_FLAGS_CAMPAIGN, TEXT, AT(save_calls),
     "write every valid compared call to a case file"},
    {"--no-line-feedback", NULL, MF_FLAGS_CAMPAIGN, SWITCH, AT(no_line_feedback),
     "record the lines that Python kernels reach, but do not search by them"},
    {"--out", "DIR", MF_FLAGS_OUT, TEXT, AT(out), "the campaign folder (default metafuzz-out)"},
    {"--fake", "BACKEND", MF_FLAGS_PAIR, TEXT, AT(fake), "the side under test (default meta)"},
    {"--real", "BACKEND", MF_FLAGS_PAIR, TEXT, AT(real),
     "the side it is held to (default reference)"},
    {"--torch", NULL, MF_FLAGS_PAIR, SWITCH, AT(torch),
     "short for --fake torch-fake --real torch-eager"},
    {"--compile", NULL, MF_FLAGS_PAIR, SWITCH, AT(compile),
     "short for --fake torch-inductor --real torch-eager"},
    {"--backend", "BACKEND", MF_FLAGS_BACKEND, TEXT, AT(backend),
     "meta (default), reference, torch-fake, torch-eager, or any other"},
    {"--values", NULL, MF_FLAGS_VALUES, SWITCH, AT(values), "also print the contents of results"},
    {"--symbolic", NULL, MF_FLAGS_RUN, SWITCH, AT(symbolic),
     "trace the fake side with symbolic sizes"},
    {"--strict", NULL, MF_FLAGS_JUDGE, SWITCH, AT(strict), "turn notes into errors"},
    {"--ignore", "KIND,...", MF_FLAGS_JUDGE, COMMA_LIST, AT(ignore),
     "leave out findings of these kinds: stride, offset, alias"},
    {"--contract", NULL, MF_FLAGS_JUDGE, SWITCH, AT(contract),
     "take the checks in a custom op's fake kernel as its preconditions"},
    {"--like-seeds", NULL, MF_FLAGS_CAMPAIGN, SWITCH, AT(like_seeds),
     "errors on calls that broadcast or mix dtypes as no seed does are notes"},
    {"--tolerance", "X", MF_FLAGS_JUDGE, FACTOR, AT(tolerance), "scale the tolerance for values"},
    {"--impact", NULL, MF_FLAGS_IMPACT, SWITCH, AT(impact),
     "compile the findings' cases, and rank causes by what goes wrong"},
    {"--baseline", "FILE", MF_FLAGS_JUDGE, TEXT, AT(baseline),
     "known findings, which do not fail the run"},
    {"--before-python", "PATH", MF_FLAGS_BEFORE, TEXT, AT(before.python),
     "the Python of an earlier build, to tell regressions from old bugs"},
    {"--before-import", "MODULE", MF_FLAGS_BEFORE, TEXTS, AT(before.imports),
     "what the earlier build loads in place of --import; 'torch' for nothing"},
    {"--before-fake", "BACKEND", MF_FLAGS_BEFORE, TEXT, AT(before.fake),
     "the earlier build's fake side"},
    {"--before-real", "BACKEND", MF_FLAGS_BEFORE, TEXT, AT(before.real),
     "the earlier build's real side"},
    {"--since", "DIR", MF_FLAGS_CAMPAIGN, TEXT, AT(since),
     "first replay the cases that passed in this earlier campaign"},
    {"--fail-on", "WHAT", MF_FLAGS_GATE, TEXT, AT(fail_on),
     "what exits 1: new, or regression (the default with --before-* and --since)"},
    {"--timeout", "SECONDS", MF_FLAGS_RUN, DURATION, AT(timeout),
     "CPU time after which a case is a hang"},
    {"--python", "PATH", MF_FLAGS_PYTHON | MF_FLAGS_INTERPRETER, TEXT, AT(python),
     "a Python with PyTorch (default $METAFUZZ_PYTHON, or the active one)"},
    {"--import", "MODULE", MF_FLAGS_PYTHON, TEXTS, AT(imports),
     "load a module, .py file or library into PyTorch first"},
    {"--device", "DEVICE", MF_FLAGS_PYTHON, TEXT, AT(device),
     "where PyTorch puts the inputs: cpu (default), cuda, cuda:1"},
    {"--trust", NULL, MF_FLAGS_TRUST, SWITCH, AT(trust),
     "run the Python, imports and plugins that a file names, without asking"},
    {"--no-trust", NULL, MF_FLAGS_TRUST, SWITCH, AT(no_trust), "never run code that a file names"},
    {"-o", "FILE", MF_FLAGS_OUTPUT, TEXT, AT(output),
     "write to this file rather than standard output"},
    {"--all", NULL, MF_FLAGS_ALL, SWITCH, AT(all), "also list the ops that neither side supports"},
    {"--min", "PERCENT", MF_FLAGS_MIN, PERCENT, AT(min_percent),
     "exit 1 if fewer of the ops had a valid compared call"},
    {"--lines", NULL, MF_FLAGS_MIN, SWITCH, AT(lines),
     "show the lines of Python kernels that were not reached, and not the ops"},
    {"--files", "GLOB,...", MF_FLAGS_MIN, COMMA_LIST, AT(files),
     "count the lines of these files only"},
    {"--min-lines", "PERCENT", MF_FLAGS_MIN, PERCENT, AT(min_lines),
     "exit 1 if fewer of the lines were reached"},
    {"--lcov", "FILE", MF_FLAGS_MIN, TEXT, AT(lcov),
     "write the line coverage as an lcov tracefile"},
    {"--json", NULL, MF_FLAGS_JSON, SWITCH, AT(json), "print JSON alone on standard output"},
    {"--help", NULL, ~0U, SWITCH, AT(help), "show this help"},
};

// Other spellings, which the help does not list.
static const struct { const char *name, *flag; } aliases[] = {{"-h", "--help"}, {"--output", "-o"}};

enum { SPELLING_COUNT = MF_COUNT(flags) + MF_COUNT(aliases) };

enum { LONGEST_SECONDS = 366 * 24 * 3600 };

void mf_words_add(mf_arena *arena, mf_words *words, const char *word) {
    words->items =
        mf_arena_grow(arena, words->items, words->count, &words->capacity, sizeof *words->items);
    words->items[words->count++] = word;
}

bool mf_words_contain(const mf_words *words, const char *word) {
    for (int i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], word) == 0)
            return true;
    }
    return false;
}

bool mf_words_add_list(mf_arena *arena, mf_words *words, const char *list) {
    int before = words->count;
    for (list += strspn(list, ", \t\r\n"); *list; list += strspn(list, ", \t\r\n")) {
        size_t length = strcspn(list, ", \t\r\n");
        mf_words_add(arena, words, mf_arena_strndup(arena, list, length));
        list += length;
    }
    return words->count > before;
}

static bool parse_whole(const char *text, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static bool parse_count(const char *text, int64_t *count) {
    uint64_t value;
    if (!parse_whole(text, &value) || value == 0 || value > INT64_MAX)
        return false;
    *count = (int64_t)value;
    return true;
}

static bool parse_duration(const char *text, double *seconds) {
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    char *end;
    double amount = strtod(text, &end);
    for (int i = 0; i < MF_COUNT(units); i++) {
        if (strcmp(end, units[i].suffix) == 0) {
            *seconds = amount * units[i].seconds;
            return *seconds > 0 && *seconds <= LONGEST_SECONDS;
        }
    }
    return false;
}

static bool parse_shard(mf_arena *arena, const char *text, mf_shard *shard) {
    size_t slash = strcspn(text, "/");
    uint64_t index, count;
    if (!text[slash] || !parse_whole(mf_arena_strndup(arena, text, slash), &index) ||
        !parse_whole(text + slash + 1, &count) || index >= count || count > INT32_MAX)
        return false;
    *shard = (mf_shard){(int)index, (int)count};
    return true;
}

static bool parse_percent(const char *text, double *percent) {
    char *end;
    *percent = strtod(text, &end);
    return end > text && (*end == '\0' || strcmp(end, "%") == 0) && *percent >= 0 &&
           *percent <= 100;
}

static bool parse_factor(const char *text, double *factor) {
    char *end;
    *factor = strtod(text, &end);
    return *end == '\0' && *factor > 0 && isfinite(*factor);
}

// Returns what the value should have been, or NULL if it is good.
static const char *store(mf_arena *arena, const flag *f, const char *value, mf_options *options) {
    void *member = (char *)options + f->offset;
    switch (f->type) {
    case SWITCH:
        *(bool *)member = true;
        return NULL;
    case TEXT:
        *(const char **)member = value;
        return *value ? NULL : "a name";
    case TEXTS:
        mf_words_add(arena, member, value);
        return *value ? NULL : "a name";
    case COMMA_LIST:
        return mf_words_add_list(arena, member, value) ? NULL : "a list of names or globs";
    case COUNT:
        return parse_count(value, member) ? NULL : "a whole number above 0";
    case SEED: // JSON holds it as a signed number
        return parse_whole(value, member) && *(uint64_t *)member <= INT64_MAX
                   ? NULL
                   : "a whole number from 0 to 2^63 - 1";
    case SHARD:
        return parse_shard(arena, value, member) ? NULL : "I/N with I from 0 to N - 1, such as 0/4";
    case PERCENT:
        return parse_percent(value, member) ? NULL : "a number from 0 to 100";
    case FACTOR:
        return parse_factor(value, member) ? NULL : "a number above 0, such as 10";
    case DURATION:
        return parse_duration(value, member)
                   ? NULL
                   : "a time above 0 and up to a year, such as 30, 10m or 8h";
    }
    return NULL;
}

static const flag *find_flag(const char *name) {
    for (int i = 0; i < MF_COUNT(aliases); i++) {
        if (strcmp(name, aliases[i].name) == 0)
            return find_flag(aliases[i].flag);
    }
    for (int i = 0; i < MF_COUNT(flags); i++) {
        if (strcmp(name, flags[i].name) == 0)
            return &flags[i];
    }
    return NULL;
}

static bool refuse_flag(const char *command, unsigned groups, const char *name, mf_error *error) {
    mf_suggestion suggestion = {.typed = name};
    for (int i = 0; i < MF_COUNT(flags); i++) {
        if (flags[i].groups & groups)
            mf_suggestion_offer(&suggestion, flags[i].name);
    }
    if (suggestion.best)
        return mf_fail(error, "%s has no flag '%s'. Did you mean '%s'?", command, name,
                       suggestion.best);
    return mf_fail(error, "%s has no flag '%s'. See 'metafuzz %s --help'.", command, name, command);
}

// The table of flags, in the forms that getopt_long takes.
typedef struct {
    char short_options[3 + 2 * SPELLING_COUNT];
    struct option long_options[SPELLING_COUNT + 1];
} getopt_tables;

// What getopt_long returns, besides the letter of a short flag.
enum { NOT_A_FLAG = 1, MISSING_VALUE = ':' };

static getopt_tables make_getopt_tables(void) {
    // The "-" has paths returned in their place, whatever POSIXLY_CORRECT says, and nothing
    // reordered. The ":" has errors returned rather than printed.
    getopt_tables tables = {"-:"};
    char *letter = tables.short_options + strlen(tables.short_options);
    struct option *option = tables.long_options;
    for (int i = 0; i < SPELLING_COUNT; i++) {
        const char *name = i < MF_COUNT(flags) ? flags[i].name : aliases[i - MF_COUNT(flags)].name;
        bool has_value = find_flag(name)->type != SWITCH;
        if (name[1] == '-') {
            *option++ = (struct option){name + 2, has_value ? required_argument : no_argument};
        } else {
            *letter++ = name[1];
            if (has_value)
                *letter++ = ':';
        }
    }
    return tables;
}

typedef struct {
    mf_arena *arena;
    const char *command;
    unsigned groups;
    mf_options *options;
    mf_error *error;
} option_reader;

// Takes the flag that getopt_long found in `word`, for which it returned `code`.
static bool take_flag(const option_reader *r, const char *word, int code) {
    // getopt_long also takes abbreviations, which a later flag would make ambiguous, and `-oFILE`.
    // Looking up the name as it was typed refuses both.
    const char *equals = strchr(word, '='),
               *name = mf_arena_strndup(r->arena, word, strcspn(word, "="));
    const flag *f = find_flag(name);
    if (!f || !(f->groups & r->groups))
        return refuse_flag(r->command, r->groups, name, r->error);
    if (f->type == SWITCH && equals)
        return mf_fail(r->error, "%s takes no value", name);
    // In `--out --json`, getopt_long takes the second flag for the value of the first.
    if (f->type != SWITCH && !equals && (code == MISSING_VALUE || mf_starts_with(optarg, "--")))
        return mf_fail(r->error, "%s needs a value: %s %s", name, name, f->placeholder);
    // For `-o=FILE`, optarg would start with the "=".
    const char *value = equals ? equals + 1 : optarg;
    const char *expected = store(r->arena, f, value, r->options);
    if (expected)
        return mf_fail(r->error, "%s needs %s, not '%s'", name, expected, value);
    r->options->given |= (uint64_t)1 << (f - flags);
    return true;
}

static bool read_words(const option_reader *r, int count, char **words) {
    getopt_tables tables = make_getopt_tables();
    optind = 0; // unlike 1, this also resets getopt's hidden state
    for (int at = 1;; at = optind) {
        int code = getopt_long(count, words, tables.short_options, tables.long_options, NULL);
        if (code == -1)
            break;
        if (code == NOT_A_FLAG)
            mf_words_add(r->arena, &r->options->paths, optarg);
        else if (!take_flag(r, words[at], code))
            return false;
    }
    for (int i = optind; i < count; i++) // these follow `--`
        mf_words_add(r->arena, &r->options->paths, words[i]);
    return true;
}

bool mf_options_parse(mf_arena *arena, const char *command, unsigned groups, int argc, char **argv,
                      mf_options *options, mf_error *error) {
    // getopt_long expects a program's name first, and NULL last.
    char **words = MF_NEW_ARRAY(arena, char *, argc + 2);
    words[0] = (char *)command;
    memcpy(words + 1, argv, sizeof *argv * (size_t)argc);

    // A program that calls metafuzz_main may use getopt too. Its variables are put back, and an
    // empty scan clears the hidden state, which would otherwise keep our "-" and a pointer into
    // `argv`.
    int saved_optind = optind, saved_optopt = optopt;
    char *saved_optarg = optarg;
    bool ok = read_words(&(option_reader){arena, command, groups, options, error}, argc + 1, words);
    optind = 0;
    (void)getopt(1, words, "");
    optind = saved_optind;
    optopt = saved_optopt;
    optarg = saved_optarg;
    return ok;
}

bool mf_option_given(const mf_options *options, const char *name) {
    return (options->given >> (find_flag(name) - flags)) & 1U;
}

void mf_options_print_help(FILE *out, unsigned groups) {
    for (int i = 0; i < MF_COUNT(flags); i++) {
        const flag *f = &flags[i];
        if (f->groups & groups)
            fprintf(out, "  %s %-*s %s\n", f->name, 23 - (int)strlen(f->name),
                    f->placeholder ? f->placeholder : "", f->help);
    }
}
