// Reads error hints from a message.
#include "harness/generate/schema/error_hints.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/characters.h"

// Long messages go on with lists of backends or with a stack trace.
enum { MAX_READ = 400, MAX_NUMBER = 1 << 14, MAX_WORD = 32 };

// A row matches every word that starts with its stem, in upper or lower case.
static const struct {
    const char *stem;
    uint32_t topics;
    mf_dtype_set dtypes;
    uint32_t ranks;
} stems[] = {
    {"dtype", MF_TOPIC_DTYPE},
    {"type", MF_TOPIC_DTYPE},
    {"cast", MF_TOPIC_DTYPE},
    {"implemented", MF_TOPIC_DTYPE},
    {"floating", MF_TOPIC_DTYPE, MF_SET_FLOATS},
    {"real", MF_TOPIC_DTYPE, MF_SET_FLOATS},
    {"complex", MF_TOPIC_DTYPE, MF_SET_COMPLEX},
    {"integ", MF_TOPIC_DTYPE, MF_DTYPE_BIT(MF_I64) | MF_DTYPE_BIT(MF_I32)},
    {"bool", MF_TOPIC_DTYPE, MF_SET_BOOL},
    {"byte", MF_TOPIC_DTYPE, MF_DTYPE_BIT(MF_U8)},
    {"char", MF_TOPIC_DTYPE, MF_DTYPE_BIT(MF_I8)},
    {"dim", MF_TOPIC_RANK},
    {"ndim", MF_TOPIC_RANK},
    {"rank", MF_TOPIC_RANK},
    {"unpack", MF_TOPIC_RANK},
    {"matri", MF_TOPIC_RANK, 0, 1 << 2},
    {"vector", MF_TOPIC_RANK, 0, 1 << 1},
    {"scalar", MF_TOPIC_RANK, 0, 1 << 0},
    {"ambiguous", MF_TOPIC_RANK, 0, 1 << 0}, // "Boolean value of Tensor ... is ambiguous"
    {"size", MF_TOPIC_SIZE},
    {"shape", MF_TOPIC_SIZE},
    {"element", MF_TOPIC_SIZE},
    {"length", MF_TOPIC_SIZE},
    {"numel", MF_TOPIC_SIZE},
    {"divis", MF_TOPIC_DIVISIBLE},
    {"multiple", MF_TOPIC_DIVISIBLE},
    {"even", MF_TOPIC_DIVISIBLE},
    {"align", MF_TOPIC_DIVISIBLE},
    {"power", MF_TOPIC_DIVISIBLE},
    {"invalid", MF_TOPIC_DIVISIBLE}, // "shape ... is invalid for input of size"
    {"contig", MF_TOPIC_LAYOUT},
    {"is_contig", MF_TOPIC_LAYOUT},
    {"stride", MF_TOPIC_LAYOUT},
    {"memory", MF_TOPIC_LAYOUT},
    {"overlap", MF_TOPIC_LAYOUT},
    {"range", MF_TOPIC_RANGE},
    {"bound", MF_TOPIC_RANGE},
    {"between", MF_TOPIC_RANGE},
    {"positive", MF_TOPIC_RANGE},
    {"negative", MF_TOPIC_RANGE},
    {"greater", MF_TOPIC_RANGE},
    {"less", MF_TOPIC_RANGE},
    {"small", MF_TOPIC_RANGE},
    {"large", MF_TOPIC_RANGE},
    {"exceed", MF_TOPIC_RANGE},
    {"overflow", MF_TOPIC_RANGE},
    {"empty", MF_TOPIC_EMPTY},
    {"zero", MF_TOPIC_EMPTY | MF_TOPIC_RANGE},
    {"square", MF_TOPIC_SQUARE},
    {"singular", MF_TOPIC_CONTENTS},
    {"definite", MF_TOPIC_CONTENTS},
    {"sorted", MF_TOPIC_CONTENTS},
    {"increasing", MF_TOPIC_CONTENTS},
    {"probabilit", MF_TOPIC_CONTENTS},
    {"offset", MF_TOPIC_CONTENTS},
    {"same", MF_TOPIC_SAME},
    {"match", MF_TOPIC_SAME},
    {"mismatch", MF_TOPIC_SAME},
    {"equal", MF_TOPIC_SAME},
    {"broadcast", MF_TOPIC_SAME},
};

static void read_word(const char *start, size_t length, const mf_parameter *parameters,
                      int parameter_count, mf_error_hints *hints) {
    char word[MAX_WORD];
    if (length >= sizeof word)
        return;
    for (size_t i = 0; i < length; i++)
        word[i] = (char)tolower((unsigned char)start[i]);
    word[length] = '\0';
    for (int i = 0; i < parameter_count; i++) {
        if (!strcasecmp(word, parameters[i].name))
            hints->arguments |= 1ULL << i;
    }
    mf_dtype dtype;
    if (mf_dtype_from_torch_name(word, &dtype) || mf_dtype_from_name(word, &dtype)) {
        hints->topics |= MF_TOPIC_DTYPE;
        hints->dtypes |= MF_DTYPE_BIT(dtype);
    }
    for (int i = 0; i < MF_COUNT(stems); i++) {
        if (*word == *stems[i].stem && mf_starts_with(word, stems[i].stem)) {
            hints->topics |= stems[i].topics;
            hints->dtypes |= stems[i].dtypes;
            hints->ranks |= stems[i].ranks;
        }
    }
}

// A larger number reads as MAX_NUMBER.
static int64_t read_digits(const char **at) {
    int64_t value = 0;
    for (; mf_is_digit(**at); ++*at)
        value = mf_min(value * 10 + (**at - '0'), MAX_NUMBER);
    return value;
}

static const char *read_number(const char *at, mf_error_hints *hints) {
    int64_t value = read_digits(&at);
    const char *unit = *at == '-' || *at == ' ' ? at + 1 : at;
    bool is_rank = (*unit == 'd' || *unit == 'D') && (!mf_is_name_part(unit[1]) || unit[2] == 'm');
    if (is_rank && value <= MF_MAX_RANK) {
        hints->ranks |= 1U << value;
        hints->topics |= MF_TOPIC_RANK;
    }
    if (value < MAX_NUMBER && hints->number_count < MF_MAX_ERROR_HINTS)
        hints->numbers[hints->number_count++] = value;
    return *at == 'x' ? at + 1 : at;
}

// `at` points just after an opening bracket.
static void read_shape(const char *at, mf_error_hints *hints) {
    mf_shape shape = {0};
    while (mf_is_digit(*at) && shape.rank < MF_MAX_RANK) {
        shape.sizes[shape.rank++] = read_digits(&at);
        at += strspn(at, ", x");
    }
    if ((*at == ']' || (*at == ')' && shape.rank > 1)) && hints->shape_count < MF_MAX_ERROR_HINTS)
        hints->shapes[hints->shape_count++] = shape;
}

// `at` points to an opening quote.
static void read_quote(mf_arena *arena, const char *at, mf_error_hints *hints) {
    size_t length = 0;
    while (mf_is_name_part(at[1 + length]) || at[1 + length] == '-')
        length++;
    if (length > 0 && at[1 + length] == *at && hints->quote_count < MF_MAX_ERROR_HINTS)
        hints->quotes[hints->quote_count++] = mf_arena_strndup(arena, at + 1, length);
}

static bool is_listed(const char *message, const char *start, const char *end) {
    bool follows_or = start - message > 3 && mf_starts_with(start - 4, " or ");
    return follows_or || *end == ',' || mf_starts_with(end, " or ");
}

void mf_read_error_hints(mf_arena *arena, const char *message, const mf_parameter *parameters,
                         int parameter_count, mf_error_hints *hints) {
    *hints = (mf_error_hints){0};
    for (const char *at = message; *at && at - message < MAX_READ;) {
        const char *start = at;
        if (mf_is_digit(*at)) {
            at = read_number(at, hints);
        } else if (mf_is_name_part(*at)) {
            while (mf_is_name_part(*at))
                at++;
            if (is_listed(message, start, at) && hints->listed_count < MF_MAX_ERROR_HINTS)
                hints->listed[hints->listed_count++] =
                    mf_arena_strndup(arena, start, (size_t)(at - start));
            start += start[0] == 'k' && isupper((unsigned char)start[1]); // C++ says "kLong"
            read_word(start, (size_t)(at - start), parameters, parameter_count, hints);
        } else {
            if (*at == '[' || *at == '(')
                read_shape(at + 1, hints);
            else if (strchr("'\"`", *at))
                read_quote(arena, at, hints);
            else if (*at == '%')
                hints->topics |= MF_TOPIC_DIVISIBLE;
            else if (*at == '=')
                hints->topics |= MF_TOPIC_SAME;
            else if (*at == '<' || *at == '>')
                hints->topics |= MF_TOPIC_RANGE;
            at++;
        }
    }
}
