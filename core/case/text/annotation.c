#include "core/case/text/annotation.h"

#include "core/base/suggest.h"

typedef struct {
    mf_scanner *scanner;
    mf_annotation *annotation;
    mf_stated *items;
    int count;
} number_list;

// Checks only that operands and operators alternate; mf_size_parse gives the formula its meaning
// later. Stops before a `,` or a closing bracket that is outside the formula.
static bool read_formula(mf_scanner *s, const char **formula) {
    mf_scan_peek(s);
    const char *start = s->at, *end = start;
    bool after_operand = false;
    for (int depth = 0;; end = s->at) {
        s->at += strspn(s->at, " \t");
        char c = *s->at;
        if (mf_is_name_part(c) && !after_operand) {
            mf_value number;
            if (mf_is_digit(c) ? !mf_scan_number(s, &number) : !mf_scan_path(s).length)
                return false;
            after_operand = true;
        } else if (c == ')' && depth > 0 && after_operand) {
            depth--;
            s->at++;
        } else if (c && (strchr("(+-*/%<>=!&|~^", c) || (c == ',' && depth > 0))) {
            depth += c == '(';
            after_operand = false;
            s->at++;
        } else if (depth > 0 || !after_operand) {
            return mf_scan_expected(s, after_operand ? "`)`" : "a number or a symbol");
        } else {
            *formula = mf_arena_strndup(s->arena, start, (size_t)(end - start));
            return true;
        }
    }
}

static bool read_integer(mf_scanner *s, mf_stated *stated) {
    const char *start = s->at;
    mf_value number;
    if (!mf_scan_number(s, &number))
        return false;
    if (number.kind != MF_VALUE_INT)
        return mf_scan_fail(s, start, "sizes, strides and offsets are whole numbers");
    stated->value = number.integer.value;
    return stated->value >= 0 ||
           mf_scan_fail(s, start, "sizes, strides and offsets cannot be negative");
}

bool mf_at_plain_number(mf_scanner *s) {
    if (!mf_scan_at_number(s))
        return false;
    const char *c = s->at + 1;
    while (mf_is_digit(*c) || *c == ' ')
        c++;
    return *c != '*' && *c != '+' && *c != '-' && *c != '/' && *c != '%';
}

bool mf_scan_size(mf_scanner *s, mf_annotation *annotation, mf_stated *stated) {
    if (mf_at_plain_number(s))
        return read_integer(s, stated);
    annotation->has_formulas = true;
    return read_formula(s, &stated->formula);
}

static bool read_list_item(void *context) {
    number_list *list = context;
    if (list->count == MF_MAX_RANK)
        return mf_scan_fail(list->scanner, list->scanner->at, "a tensor has at most %d dims",
                            MF_MAX_RANK);
    return mf_scan_size(list->scanner, list->annotation, &list->items[list->count++]);
}

bool mf_scan_sizes(mf_scanner *s, mf_annotation *annotation, mf_stated *items, int *count) {
    number_list list = {s, annotation, items};
    bool ok = mf_scan_peek(s) == '[' || *s->at == '(' ? mf_scan_items(s, read_list_item, &list)
                                                      : mf_scan_expected(s, "sizes in brackets");
    *count = list.count;
    return ok;
}

static const char *suggest_dtype(const char *typed) {
    mf_dtype dtype;
    if (mf_dtype_from_torch_name(typed + (mf_starts_with(typed, "torch.") ? 6 : 0), &dtype))
        return mf_dtypes[dtype].name;
    mf_suggestion suggestion = {.typed = typed};
    mf_suggestion_offer(&suggestion, "f32"); // the likeliest wins a tie
    for (int i = 0; i < MF_DTYPE_COUNT; i++)
        mf_suggestion_offer(&suggestion, mf_dtypes[i].name);
    return suggestion.best;
}

static bool read_dtype(mf_scanner *s, mf_span name, mf_dtype *dtype) {
    if (name.length == 0)
        return mf_scan_expected(s, "a tensor such as `f32[3, 4]`");
    const char *typed = mf_span_string(s->arena, name);
    if (mf_dtype_from_name(typed, dtype))
        return true;
    const char *best = suggest_dtype(typed);
    return mf_scan_fail(s, name.start, "unknown dtype `%.*s`%s", MF_QUOTED(name),
                        best ? mf_scan_did_you_mean(s, best)
                             : "; the usual ones are b8 u8 i8 i16 i32 i64 f16 bf16 f32 f64 c32 c64 "
                               "c128");
}

static bool read_sizes_and_strides(mf_scanner *s, mf_annotation *annotation) {
    mf_expectation *tensor = &annotation->tensor;
    int stride_count;
    if (mf_scan_peek(s) != '[')
        return mf_scan_expected(s, "sizes in square brackets");
    if (!mf_scan_sizes(s, annotation, tensor->sizes, &tensor->rank))
        return false;
    tensor->has_strides = mf_scan_peek(s) == '[';
    const char *where = s->at;
    if (!tensor->has_strides)
        return true;
    return mf_scan_sizes(s, annotation, tensor->strides, &stride_count) &&
           (stride_count == tensor->rank ||
            mf_scan_fail(s, where, "expected one stride for each size, so %d, but found %d",
                         tensor->rank, stride_count));
}

// An offset other than a number or a single symbol needs brackets, so that a device can follow it.
static bool read_offset(mf_scanner *s, mf_annotation *annotation) {
    mf_stated *offset = &annotation->tensor.offset;
    annotation->tensor.has_offset = true;
    if (mf_scan_accept(s, '('))
        return mf_scan_size(s, annotation, offset) &&
               (mf_scan_accept(s, ')') || mf_scan_expected(s, "`)`"));
    if (mf_scan_at_number(s))
        return read_integer(s, offset);
    mf_span symbol = mf_scan_name(s);
    annotation->has_formulas = true;
    offset->formula = mf_span_string(s->arena, symbol);
    return symbol.length > 0 || mf_scan_expected(s, "a storage offset");
}

static bool read_device(mf_scanner *s, mf_expectation *tensor) {
    mf_span name = mf_scan_name(s);
    if (*s->at == ':')
        s->at += 1 + strspn(s->at + 1, "0123456789");
    name.length = (int)(s->at - name.start);
    tensor->has_device = true;
    return mf_device_parse(mf_span_string(s->arena, name), &tensor->device) ||
           mf_scan_fail(s, name.start, "`%.*s` is not a device such as `cpu` or `cuda:0`",
                        MF_QUOTED(name));
}

bool mf_scan_accept_requires_grad(mf_scanner *s) {
    mf_span word = mf_scan_name(s);
    if (!mf_span_is(word, "requires_grad"))
        s->at = word.start;
    return s->at != word.start;
}

static bool at_device(mf_scanner *s) {
    mf_scanner ahead = *s;
    return mf_is_name_start(mf_scan_peek(s)) && !mf_scan_accept_requires_grad(&ahead);
}

static bool read_tensor(mf_scanner *s, mf_span dtype, mf_annotation *annotation) {
    mf_expectation *tensor = &annotation->tensor;
    bool ok = read_dtype(s, dtype, &tensor->dtype) && read_sizes_and_strides(s, annotation);
    while (ok) {
        if (!tensor->has_offset && mf_scan_accept(s, '+'))
            ok = read_offset(s, annotation);
        else if (!tensor->has_device && at_device(s))
            ok = read_device(s, tensor);
        else
            return true;
    }
    return false;
}

static const char *accept_quote(mf_scanner *s) {
    return mf_scan_accept(s, '"') ? "\"" : mf_scan_accept(s, '\'') ? "'" : NULL;
}

bool mf_scan_annotation(mf_scanner *s, mf_annotation *annotation) {
    const char *quote = accept_quote(s);
    mf_span word = mf_scan_path(s);
    *annotation = (mf_annotation){.excerpt = s->excerpt, .where = word.start};
    bool ok = mf_span_is(word, "Sym") && mf_scan_accept(s, '(')
                  ? read_formula(s, &annotation->formula) &&
                        (mf_scan_accept(s, ')') || mf_scan_expected(s, "`)`"))
                  : read_tensor(s, word, annotation);
    return ok && (!quote || mf_scan_accept(s, *quote) || mf_scan_expected(s, "a closing quote"));
}

bool mf_scan_at_annotation(const mf_scanner *s) {
    mf_scanner ahead = *s;
    accept_quote(&ahead);
    mf_span word = mf_scan_name(&ahead);
    // Every dtype has a digit in its name, unlike `list[int]`.
    bool has_digit = false;
    for (int i = 0; i < word.length; i++)
        has_digit |= mf_is_digit(word.start[i]);
    return has_digit || mf_span_is(word, "Sym");
}

mf_expectation mf_input_annotation(const mf_input *input) {
    mf_expectation tensor = {.dtype = input->dtype,
                             .rank = input->rank,
                             .has_strides = true,
                             .has_offset = true,
                             .has_device = true,
                             .device = input->device,
                             .offset = {input->offset}};
    for (int d = 0; d < input->rank; d++) {
        tensor.sizes[d].value = input->sizes[d];
        tensor.strides[d].value = input->strides[d];
    }
    return tensor;
}

mf_input mf_annotated_input(const mf_expectation *tensor) {
    int64_t sizes[MF_MAX_RANK];
    for (int d = 0; d < tensor->rank; d++)
        sizes[d] = tensor->sizes[d].value;
    mf_input input = mf_input_contiguous(tensor->dtype, tensor->rank, sizes);
    for (int d = 0; tensor->has_strides && d < tensor->rank; d++)
        input.strides[d] = tensor->strides[d].value;
    input.offset = tensor->offset.value;
    input.device = tensor->device;
    return input;
}
