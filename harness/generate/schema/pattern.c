// Draws values from patterns.
#include "harness/generate/schema/pattern.h"

#include <stdlib.h>

#include "core/base/characters.h"

typedef struct reader {
    mf_scope *scope;
    const char *at;
} reader;

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static uint32_t letter_bit(char letter) {
    return 1U << (letter - 'A');
}

static void bind_size(mf_scope *scope, char letter, int64_t size) {
    if (!(scope->bound_sizes & letter_bit(letter)))
        scope->sizes[letter - 'A'] = mf_min(size, INT32_MAX);
    scope->bound_sizes |= letter_bit(letter);
}

static void bind_shape(mf_scope *scope, char letter, const mf_shape *shape) {
    scope->shapes[letter - 'A'] = *shape;
    scope->bound_shapes |= letter_bit(letter);
}

// Sizes are drawn from so few values that two letters are often equal. Mutations reach other sizes.
static int64_t scope_size(mf_scope *scope, char letter) {
    static const int8_t pool[] = {1, 2, 2, 2, 3, 3, 3, 4, 4, 5};
    if (!(scope->bound_sizes & letter_bit(letter)))
        bind_size(scope, letter, MF_RNG_PICK(scope->maker->rng, pool));
    return scope->sizes[letter - 'A'];
}

static mf_shape draw_sizes(mf_rng *rng, int rank, int low, int high) {
    mf_shape shape = {.rank = rank};
    for (int i = 0; i < rank; i++)
        shape.sizes[i] = mf_rng_between(rng, low, high);
    return shape;
}

static mf_shape draw_shared_shape(mf_scope *scope, char letter) {
    mf_rng *rng = scope->maker->rng;
    switch (letter) {
    case 'B':
        return draw_sizes(rng, mf_rng_below(rng, 3), 1, 3);
    case 'S':
        return draw_sizes(rng, scope->spatial_rank, 3, scope->spatial_rank < 3 ? 6 : 4);
    case 'K':
        return draw_sizes(rng, scope->spatial_rank, 1, 3);
    case 'O':
        return draw_sizes(rng, scope->spatial_rank, 1, 4);
    case 'Y':
        return draw_sizes(rng, 1 + mf_rng_below(rng, 2), 1, 4);
    default:
        return mf_draw_shape(rng, 0, 5);
    }
}

const mf_shape *mf_scope_shape(mf_scope *scope, char letter) {
    if (!(scope->bound_shapes & letter_bit(letter))) {
        mf_shape shape = draw_shared_shape(scope, letter);
        bind_shape(scope, letter, &shape);
    }
    return &scope->shapes[letter - 'A'];
}

void mf_scope_lead(mf_scope *scope, const mf_shape *shape) {
    mf_shape reduced = *shape;
    if (shape->rank > 0) {
        scope->dim = mf_rng_below(scope->maker->rng, shape->rank);
        reduced = mf_shape_without(reduced, scope->dim);
        bind_size(scope, 'D', shape->sizes[scope->dim]);
        bind_size(scope, 'Z', shape->sizes[shape->rank - 1]);
        bind_size(scope, 'N', shape->sizes[0]);
    }
    if (shape->rank > 1)
        bind_size(scope, 'C', shape->sizes[1]);
    bind_shape(scope, 'X', shape);
    bind_shape(scope, 'R', &reduced);
}

static bool skip(reader *r, const char *text) {
    size_t length = strlen(text);
    if (strncmp(r->at, text, length) != 0)
        return false;
    r->at += length;
    return true;
}

// Where the alternative that starts at `at` ends.
static const char *alternative_end(const char *at) {
    return at + strcspn(at, "| ");
}

static bool is_word(const reader *r, const char *word) {
    size_t length = (size_t)(alternative_end(r->at) - r->at);
    return length == strlen(word) && !memcmp(r->at, word, length);
}

static const char *draw_alternative(mf_rng *rng, const char *pattern) {
    int count = 1;
    for (const char *at = alternative_end(pattern); *at == '|'; at = alternative_end(at + 1))
        count++;
    for (int skipped = count > 1 ? mf_rng_below(rng, count) : 0; skipped > 0; skipped--)
        pattern = alternative_end(pattern) + 1;
    return pattern;
}

static bool starts_integer(const reader *r) {
    return mf_is_digit(*r->at) || is_capital(*r->at) || *r->at == '#' || *r->at == '-';
}

static int64_t read_factor(reader *r) {
    if (is_capital(*r->at))
        return scope_size(r->scope, *r->at++);
    if (skip(r, "#"))
        return mf_shape_volume(mf_scope_shape(r->scope, *r->at++));
    int64_t value = 0;
    while (mf_is_digit(*r->at))
        value = value * 10 + (*r->at++ - '0');
    return value;
}

static int64_t read_product(reader *r) {
    int64_t product = read_factor(r);
    while (skip(r, "*"))
        product = mf_min(product * read_factor(r), INT32_MAX);
    return product;
}

// A leading minus works because a missing factor reads as 0.
static int64_t read_sum(reader *r) {
    int64_t sum = read_product(r);
    while (*r->at == '+' || (*r->at == '-' && r->at[1] != '>')) {
        int sign = *r->at++ == '+' ? 1 : -1;
        sum += sign * read_product(r);
    }
    return sum;
}

static int64_t read_integer(reader *r) {
    int64_t low = read_sum(r);
    return skip(r, "..") ? mf_rng_between(r->scope->maker->rng, low, read_sum(r)) : low;
}

// The reader is just after the opening bracket.
static mf_shape read_sizes(reader *r) {
    mf_shape shape = {0};
    do {
        if (skip(r, "*")) {
            shape = mf_shape_join(shape, *mf_scope_shape(r->scope, *r->at++));
        } else if (starts_integer(r)) {
            shape = mf_shape_append(shape, read_integer(r));
        }
    } while (skip(r, ","));
    skip(r, "]");
    return shape;
}

static bool read_dtype(reader *r, mf_dtype *dtype) {
    for (int i = 0; i < MF_DTYPE_COUNT; i++) {
        if (*r->at == *mf_dtypes[i].name && skip(r, mf_dtypes[i].name)) {
            *dtype = (mf_dtype)i;
            return true;
        }
    }
    return false;
}

static bool read_layout(const reader *r, mf_value *value) {
    for (int i = 0; i < MF_LAYOUT_COUNT; i++) {
        if (is_word(r, mf_layout_names[i])) {
            *value = (mf_value){.kind = MF_VALUE_LAYOUT, .layout = (mf_layout)i};
            return true;
        }
    }
    return false;
}

static void read_contents(reader *r, int input) {
    mf_fill fill = MF_FILL_BETWEEN;
    int64_t low = 0, high = 0;
    if (skip(r, "unit")) {
        fill = MF_FILL_UNIT;
    } else if (skip(r, "definite")) {
        fill = MF_FILL_DEFINITE;
    } else {
        low = high = read_sum(r);
        if (skip(r, "->"))
            fill = MF_FILL_RISING;
        if (fill == MF_FILL_RISING || skip(r, ".."))
            high = read_sum(r);
    }
    mf_edit_contents(r->scope->maker, r->scope->c, input, fill, low, high);
}

static bool read_tensor(reader *r, bool written, mf_value *value) {
    mf_dtype dtype = r->scope->dtype;
    read_dtype(r, &dtype);
    if (!skip(r, "["))
        return false;
    mf_shape shape = read_sizes(r);
    for (int i = 0; i < shape.rank; i++)
        shape.sizes[i] = mf_max(shape.sizes[i], 0);
    *value = mf_add_tensor(r->scope->maker, r->scope->c, dtype, &shape, written);
    if (skip(r, ":"))
        read_contents(r, value->ref.index);
    return true;
}

static bool read_tensor_list(reader *r, bool written, mf_value *value) {
    int count = 0;
    for (const char *at = r->at; *at != '}'; at++)
        count += *at == '[';
    *value = mf_value_list(r->scope->maker->arena, count);
    for (int i = 0; i < count; i++, skip(r, ";")) {
        if (!read_tensor(r, written, &value->items[i]))
            return false;
    }
    return true;
}

static int64_t take_dim(mf_scope *scope) {
    mf_rng *rng = scope->maker->rng;
    int rank = (int)mf_max(mf_scope_shape(scope, 'X')->rank, 1);
    int dim = scope->taken_dims ? mf_rng_below(rng, rank) : scope->dim % rank;
    for (int tried = 0; tried < rank && scope->taken_dims >> dim & 1; tried++)
        dim = (dim + 1) % rank;
    scope->taken_dims |= 1U << dim;
    return mf_rng_percent(rng, 30) ? dim - rank : dim;
}

static mf_value take_dims(mf_scope *scope, int count) {
    mf_value list = mf_value_list(scope->maker->arena, count);
    scope->taken_dims = 0;
    for (int i = 0; i < count; i++)
        list.items[i] = mf_value_int(take_dim(scope));
    return list;
}

static bool read_number(reader *r, mf_base_type base, mf_value *value) {
    bool is_infinite = is_word(r, "inf") || is_word(r, "-inf");
    if (!is_infinite && !starts_integer(r))
        return false;
    const char *point = memchr(r->at, '.', (size_t)(alternative_end(r->at) - r->at));
    if (is_infinite || (point && point[1] != '.')) {
        *value = mf_value_float(strtod(r->at, NULL));
        return base != MF_TYPE_INT;
    }
    int64_t integer = read_integer(r);
    *value = base == MF_TYPE_FLOAT ? mf_value_float((double)integer) : mf_value_int(integer);
    return true;
}

static bool read_item(reader *r, const mf_parameter *parameter, mf_value *value) {
    mf_base_type base = parameter->type.base;
    if (is_word(r, "True") || is_word(r, "False")) {
        *value = mf_value_bool(*r->at == 'T');
        return base == MF_TYPE_BOOL;
    }
    if (is_word(r, "dim")) {
        *value = mf_value_int(take_dim(r->scope));
        return base == MF_TYPE_INT;
    }
    switch (base) {
    case MF_TYPE_TENSOR:
        return read_tensor(r, parameter->is_written, value);
    case MF_TYPE_INT:
    case MF_TYPE_FLOAT:
    case MF_TYPE_SCALAR:
        return read_number(r, base, value);
    case MF_TYPE_STRING:
        *value = mf_value_string(mf_arena_strndup(r->scope->maker->arena, r->at,
                                                  (size_t)(alternative_end(r->at) - r->at)));
        return !mf_is_digit(*r->at);
    case MF_TYPE_DTYPE:
        *value = mf_value_dtype(MF_F32);
        return read_dtype(r, &value->dtype) && mf_dtype_in(value->dtype, r->scope->maker->dtypes);
    case MF_TYPE_LAYOUT:
        return read_layout(r, value);
    default:
        return false;
    }
}

static bool read_list(reader *r, const mf_parameter *parameter, mf_value *value) {
    mf_scope *scope = r->scope;
    const mf_type *type = &parameter->type;
    if (type->base == MF_TYPE_TENSOR && skip(r, "{"))
        return read_tensor_list(r, parameter->is_written, value);
    if (type->base == MF_TYPE_INT && skip(r, "[")) {
        mf_shape shape = read_sizes(r);
        *value = mf_value_int_list(scope->maker->arena, shape.sizes, shape.rank);
        return true;
    }
    if (is_word(r, "dims") || is_word(r, "order")) {
        int rank = mf_scope_shape(scope, 'X')->rank;
        *value = take_dims(scope, *r->at == 'o' ? rank : mf_rng_below(scope->maker->rng, rank + 1));
        return type->base == MF_TYPE_INT;
    }
    bool is_spatial = type->base == MF_TYPE_INT || type->base == MF_TYPE_FLOAT;
    int usual_count = is_spatial ? scope->spatial_rank : scope->list_length;
    *value =
        mf_value_list(scope->maker->arena, type->fixed_length ? type->fixed_length : usual_count);
    for (int i = 0; i < value->count; i++) {
        reader item = *r;
        if (!read_item(&item, parameter, &value->items[i]))
            return false;
    }
    return true;
}

bool mf_pattern_draw(mf_scope *scope, const char *pattern, const mf_parameter *parameter,
                     mf_value *value) {
    reader r = {scope, draw_alternative(scope->maker->rng, pattern)};
    if (is_word(&r, "None")) {
        *value = mf_value_none();
        return parameter->type.optional;
    }
    return parameter->type.is_list ? read_list(&r, parameter, value)
                                   : read_item(&r, parameter, value);
}

bool mf_pattern_bind(mf_scope *scope, const char *pattern, const mf_shape *shape) {
    const char *items[MF_MAX_RANK], *at = pattern + strcspn(pattern, "[| ");
    int count = 0, splices = 0;
    for (; (*at == '[' || *at == ',') && at[1] != ']'; at += 1 + strcspn(at + 1, ",]")) {
        items[count++] = at + 1;
        splices += at[1] == '*';
    }
    int spare = shape->rank - (count - splices); // the last `*` takes all these dims
    if (spare < 0 || (spare > 0 && !splices))
        return false;
    for (int i = count - 1, end = shape->rank; i >= 0; i--) {
        if (*items[i] == '*') {
            mf_shape part = {.rank = spare};
            end -= spare;
            memcpy(part.sizes, shape->sizes + end, sizeof(int64_t) * (size_t)spare);
            bind_shape(scope, items[i][1], &part);
            spare = 0;
        } else {
            end--;
            if (is_capital(*items[i]) && strchr(",]", items[i][1]))
                bind_size(scope, *items[i], shape->sizes[end]);
        }
    }
    return true;
}
