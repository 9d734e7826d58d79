#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/suggest.h"

// Other spellings, which the help does not list.
static const struct { const char *name, *flag; } aliases[] = {{"-h", "--help"}, {"--output", "-o"}};

enum { MOST_SPELLINGS = MF_MOST_FLAGS + MF_COUNT(aliases) };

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
static const char *store(mf_arena *arena, const mf_flag *f, const char *value,
                         mf_options *options) {
    void *member = (char *)options + f->offset;
    switch (f->type) {
    case MF_FLAG_SWITCH:
        *(bool *)member = true;
        return NULL;
    case MF_FLAG_TEXT:
        *(const char **)member = value;
        return *value ? NULL : "a name";
    case MF_FLAG_TEXTS:
        mf_words_add(arena, member, value);
        return *value ? NULL : "a name";
    case MF_FLAG_COMMA_LIST:
        return mf_words_add_list(arena, member, value) ? NULL : "a list of names or globs";
    case MF_FLAG_COUNT:
        return parse_count(value, member) ? NULL : "a whole number above 0";
    case MF_FLAG_SEED: // JSON holds it as a signed number
        return parse_whole(value, member) && *(uint64_t *)member <= INT64_MAX
                   ? NULL
                   : "a whole number from 0 to 2^63 - 1";
    case MF_FLAG_SHARD:
        return parse_shard(arena, value, member) ? NULL : "I/N with I from 0 to N - 1, such as 0/4";
    case MF_FLAG_PERCENT:
        return parse_percent(value, member) ? NULL : "a number from 0 to 100";
    case MF_FLAG_FACTOR:
        return parse_factor(value, member) ? NULL : "a number above 0, such as 10";
    case MF_FLAG_DURATION:
        return parse_duration(value, member)
                   ? NULL
                   : "a time above 0 and up to a year, such as 30, 10m or 8h";
    }
    return NULL;
}

static const mf_flag *find_flag(const char *name) {
    for (int i = 0; i < MF_COUNT(aliases); i++) {
        if (strcmp(name, aliases[i].name) == 0)
            return find_flag(aliases[i].flag);
    }
    for (const mf_flag *f = mf_flags; f->name; f++) {
        if (strcmp(name, f->name) == 0)
            return f;
    }
    return NULL;
}

static bool refuse_flag(const char *command, unsigned groups, const char *name, mf_error *error) {
    mf_suggestion suggestion = {.typed = name};
    for (const mf_flag *f = mf_flags; f->name; f++) {
        if (f->groups & groups)
            mf_suggestion_offer(&suggestion, f->name);
    }
    if (suggestion.best)
        return mf_fail(error, "%s has no flag '%s'. Did you mean '%s'?", command, name,
                       suggestion.best);
    return mf_fail(error, "%s has no flag '%s'. See 'metafuzz %s --help'.", command, name, command);
}

// The table of flags, in the forms that getopt_long takes.
typedef struct {
    char short_options[3 + 2 * MOST_SPELLINGS];
    struct option long_options[MOST_SPELLINGS + 1];
    int long_count;
} getopt_tables;

// What getopt_long returns, besides the letter of a short flag.
enum { NOT_A_FLAG = 1, MISSING_VALUE = ':' };

static void add_spelling(getopt_tables *tables, const char *name) {
    bool has_value = find_flag(name)->type != MF_FLAG_SWITCH;
    if (name[1] == '-') {
        tables->long_options[tables->long_count++] =
            (struct option){name + 2, has_value ? required_argument : no_argument};
        return;
    }
    char *letter = tables->short_options + strlen(tables->short_options);
    letter[0] = name[1];
    letter[1] = has_value ? ':' : '\0';
}

static getopt_tables make_getopt_tables(void) {
    // The "-" has paths returned in their place, whatever POSIXLY_CORRECT says, and nothing
    // reordered. The ":" has errors returned rather than printed.
    getopt_tables tables = {"-:"};
    for (const mf_flag *f = mf_flags; f->name; f++)
        add_spelling(&tables, f->name);
    for (int i = 0; i < MF_COUNT(aliases); i++)
        add_spelling(&tables, aliases[i].name);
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
    const mf_flag *f = find_flag(name);
    if (!f || !(f->groups & r->groups))
        return refuse_flag(r->command, r->groups, name, r->error);
    if (f->type == MF_FLAG_SWITCH && equals)
        return mf_fail(r->error, "%s takes no value", name);
    // In `--out --json`, getopt_long takes the second flag for the value of the first.
    if (f->type != MF_FLAG_SWITCH && !equals &&
        (code == MISSING_VALUE || mf_starts_with(optarg, "--")))
        return mf_fail(r->error, "%s needs a value: %s %s", name, name, f->placeholder);
    // For `-o=FILE`, optarg would start with the "=".
    const char *value = equals ? equals + 1 : optarg;
    const char *expected = store(r->arena, f, value, r->options);
    if (expected)
        return mf_fail(r->error, "%s needs %s, not '%s'", name, expected, value);
    r->options->given |= (uint64_t)1 << (f - mf_flags);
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
    return (options->given >> (find_flag(name) - mf_flags)) & 1U;
}
