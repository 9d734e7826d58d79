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
    {"dtype", MF_ABOUT_DTYPE},
    {"type", MF_ABOUT_DTYPE},
    {"cast", MF_ABOUT_DTYPE},
    {"implemented", MF_ABOUT_DTYPE},
    {"floating", MF_ABOUT_DTYPE, MF_SET_FLOATS},
    {"real", MF_ABOUT_DTYPE, MF_SET_FLOATS},
    {"complex", MF_ABOUT_DTYPE, MF_SET_COMPLEX},
    {"integ", MF_ABOUT_DTYPE, MF_DTYPE_BIT(MF_I64) | MF_DTYPE_BIT(MF_I32)},
    {"bool", MF_ABOUT_DTYPE, MF_SET_BOOL},
    {"byte", MF_ABOUT_DTYPE, MF_DTYPE_BIT(MF_U8)},
    {"char", MF_ABOUT_DTYPE, MF_DTYPE_BIT(MF_I8)},
    {"dim", MF_ABOUT_RANK},
    {"ndim", MF_ABOUT_RANK},
    {"rank", MF_ABOUT_RANK},
    {"unpack", MF_ABOUT_RANK},
    {"matri", MF_ABOUT_RANK, 0, 1 << 2},
    {"vector", MF_ABOUT_RANK, 0, 1 << 1},
    {"scalar", MF_ABOUT_RANK, 0, 1 << 0},
    {"ambiguous", MF_ABOUT_RANK, 0, 1 << 0}, // "Boolean value of Tensor ... is ambiguous"
    {"size", MF_ABOUT_SIZE},
    {"shape", MF_ABOUT_SIZE},
    {"element", MF_ABOUT_SIZE},
    {"length", MF_ABOUT_SIZE},
    {"numel", MF_ABOUT_SIZE},
    {"divis", MF_ABOUT_DIVISIBLE},
    {"multiple", MF_ABOUT_DIVISIBLE},
    {"even", MF_ABOUT_DIVISIBLE},
    {"align", MF_ABOUT_DIVISIBLE},
    {"power", MF_ABOUT_DIVISIBLE},
    {"invalid", MF_ABOUT_DIVISIBLE}, // "shape ... is invalid for input of size"
    {"contig", MF_ABOUT_LAYOUT},
    {"is_contig", MF_ABOUT_LAYOUT},
    {"stride", MF_ABOUT_LAYOUT},
    {"memory", MF_ABOUT_LAYOUT},
    {"overlap", MF_ABOUT_LAYOUT},
    {"range", MF_ABOUT_RANGE},
    {"bound", MF_ABOUT_RANGE},
    {"between", MF_ABOUT_RANGE},
    {"positive", MF_ABOUT_RANGE},
    {"negative", MF_ABOUT_RANGE},
    {"greater", MF_ABOUT_RANGE},
    {"less", MF_ABOUT_RANGE},
    {"small", MF_ABOUT_RANGE},
    {"large", MF_ABOUT_RANGE},
    {"exceed", MF_ABOUT_RANGE},
    {"overflow", MF_ABOUT_RANGE},
    {"empty", MF_ABOUT_EMPTY},
    {"zero", MF_ABOUT_EMPTY | MF_ABOUT_RANGE},
    {"square", MF_ABOUT_SQUARE},
    {"singular", MF_ABOUT_CONTENTS},
    {"definite", MF_ABOUT_CONTENTS},
    {"sorted", MF_ABOUT_CONTENTS},
    {"increasing", MF_ABOUT_CONTENTS},
    {"probabilit", MF_ABOUT_CONTENTS},
    {"offset", MF_ABOUT_CONTENTS},
    {"same", MF_ABOUT_SAME},
    {"match", MF_ABOUT_SAME},
    {"mismatch", MF_ABOUT_SAME},
    {"equal", MF_ABOUT_SAME},
    {"broadcast", MF_ABOUT_SAME},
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
        hints->topics |= MF_ABOUT_DTYPE;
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
        hints->topics |= MF_ABOUT_RANK;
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
                hints->topics |= MF_ABOUT_DIVISIBLE;
            else if (*at == '=')
                hints->topics |= MF_ABOUT_SAME;
            else if (*at == '<' || *at == '>')
                hints->topics |= MF_ABOUT_RANGE;
            at++;
        }
    }
}
