#include "core/fx/find/prefix.h"

void mf_start_words(mf_line_words *line, const char *start) {
    line->start = start;
    line->count = line->hashed_count = 0;
}

static const char *word_start(const mf_line_words *line, int index) {
    const char *at = index > 0 ? line->ends[index - 1] : line->start;
    for (int length; (length = mf_space_length(at)) > 0;)
        at += length;
    return at;
}

// Some prefixes touch the text, as in `[rank0]:def forward`, so a word also ends there.
static const char *word_end(const char *at) {
    for (; *at && *at != '\n'; at++) {
        if (mf_is_name_part(*at))
            continue;
        if (mf_space_length(at) > 0)
            break;
        if ((*at == ':' || *at == '|' || *at == '>' || *at == ']') &&
            (mf_is_name_start(at[1]) || at[1] == '%'))
            return at + 1;
    }
    return at;
}

const char *mf_after_words(mf_line_words *line, int count) {
    while (line->count < count) {
        const char *start = word_start(line, line->count), *end = word_end(start);
        // Docker numbers the steps of a build, as in `#12`.
        bool is_comment = *start == '#' && !mf_is_digit(start[1]);
        if (end == start || is_comment || line->count == MF_MOST_PREFIX_WORDS)
            return NULL;
        line->ends[line->count++] = end;
    }
    return count > 0 ? line->ends[count - 1] : line->start;
}

// Returns the length of the time at `at`, such as `03:04:05,678`, `12.34` or the seconds since
// 1970, or else 0.
static size_t time_length(const char *at) {
    size_t length = strspn(at, "0123456789:.,");
    enum { EPOCH_DIGITS = 10 };
    int points = 0;
    for (size_t i = 1; i + 1 < length; i++) {
        if (at[i] == ':' && mf_is_digit(at[i + 1]))
            return length;
        points += at[i] == '.' && mf_is_digit(at[i + 1]);
    }
    return points == 1 || (points == 0 && length >= EPOCH_DIGITS) ? length : 0;
}

static uint32_t hashed(uint32_t hash, char c) {
    return (hash ^ (unsigned char)c) * 0x01000193U;
}

static mf_word hash_word(const char *at, const char *end) {
    mf_word word = {0};
    while (at < end) {
        size_t time = mf_is_digit(*at) ? time_length(at) : 0;
        const char *next = at + (mf_is_digit(*at) ? strspn(at, "0123456789:.,") : 1);
        word.shape = hashed(word.shape, mf_is_digit(*at) ? '0' : *at);
        word.has_letters |= mf_is_name_start(*at);
        for (; at < next; at++)
            word.identity = time > 0 ? word.identity : hashed(word.identity, *at);
    }
    return word;
}

static void hash_words(mf_line_words *line, int count) {
    for (int i = line->hashed_count; i < count; i = ++line->hashed_count)
        line->words[i] = hash_word(word_start(line, i), line->ends[i]);
}

mf_prefix mf_take_prefix(mf_line_words *line, int count) {
    mf_prefix prefix = {count};
    hash_words(line, count);
    memcpy(prefix.words, line->words, sizeof *prefix.words * (size_t)count);
    return prefix;
}

static mf_likeness compare_words(const mf_word *a, const mf_word *b) {
    if (a->shape != b->shape)
        return MF_UNLIKE;
    if (a->identity == b->identity)
        return MF_SAME_PREFIX;
    return a->has_letters ? MF_OTHER_LABEL : MF_OTHER_NUMBER;
}

mf_match mf_match_prefix(const mf_prefix *prefix, mf_line_words *line) {
    mf_likeness least = MF_SAME_PREFIX;
    uint32_t differences = 0;
    int total = 0, most = MF_SAME_PREFIX * prefix->count;
    hash_words(line, prefix->count);
    for (int i = 0; i < prefix->count; i++) {
        mf_likeness likeness = compare_words(&prefix->words[i], &line->words[i]);
        least = likeness < least ? likeness : least;
        total += (int)likeness;
        differences |= (uint32_t)(likeness != MF_SAME_PREFIX) << i;
    }
    return (mf_match){least, total == most ? 100 : 100 * total / most, differences};
}
