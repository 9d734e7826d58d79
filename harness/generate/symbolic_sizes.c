#include "harness/generate/symbolic_sizes.h"

#include "harness/generate/call_templates.h"
#include "harness/generate/schema/site.h"

// Adds a call before the last one. Returns its result.
static mf_value call_before(mf_site *site, const char *name, const mf_value *args, int count) {
    mf_value result;
    memcpy(mf_insert_before_last(site->maker->arena, site->c, name, &result), args,
           sizeof *args * (size_t)count);
    return result;
}

static bool has_room(const mf_site *site) {
    return site->c->call_count < MF_MAX_GENERATED_CALLS;
}

static mf_value read_from_tensor(mf_site *site, mf_value number) {
    static const mf_dtype dtypes[] = {[MF_BOOLEAN] = MF_B8,
                                      [MF_INTEGER] = MF_I64,
                                      [MF_FLOATING] = MF_F64,
                                      [MF_COMPLEX] = MF_C128};
    mf_scalar contents = mf_value_to_scalar(&number);
    mf_input input = mf_input_contiguous(dtypes[contents.category], 0, (const int64_t[]){1});
    input.contents = mf_arena_copy(site->maker->arena, &contents, sizeof contents);
    mf_value holder = mf_value_input(mf_case_add_input(site->maker->arena, site->c, &input));
    return call_before(site, "aten.item.default", &holder, 1);
}

// Under `--symbolic` this is a backed symbol, unless it is 0 or 1.
static mf_value read_from_shape(mf_site *site, int64_t size) {
    mf_input input = mf_input_contiguous(MF_U8, 1, &size);
    mf_value args[] = {mf_value_input(mf_case_add_input(site->maker->arena, site->c, &input)),
                       mf_value_int(0)};
    return call_before(site, "aten.sym_size.int", args, MF_COUNT(args));
}

// Bounds the symbol, which tells a fake kernel whether it is 0 or 1. Without that, many kernels
// give up at their first branch on the size.
static void constrain_range(mf_site *site, mf_value unbacked, int64_t number) {
    int64_t low = mf_min(number, 2) - mf_rng_below(site->rng, 2);
    mf_value args[] = {unbacked, mf_value_int(low),
                       number < 2 ? mf_value_int(low + 1) : mf_value_none()};
    call_before(site, "aten.sym_constrain_range.default", args, MF_COUNT(args));
}

// Narrows one dim of this size to `length`. For a size of 0 or 1 the input is enlarged first, or
// else the bounds check in `narrow` would tell the fake side that the size is that small.
static void narrow_operand(mf_site *site, int tensor, int64_t size, mf_value length) {
    mf_input input = *mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(&input);
    int dim = -1;
    for (int d = 0, seen = 0; d < shape.rank; d++) {
        if (shape.sizes[d] == size && mf_rng_below(site->rng, ++seen) == 0)
            dim = d;
    }
    if (dim < 0 || !has_room(site))
        return;
    mf_value *operand = site->tensors[tensor].value;
    if (size < 2) {
        shape.sizes[dim] = 3;
        mf_edit_shape(site->maker, &input, &shape);
        *operand = mf_value_input(mf_case_add_input(site->maker->arena, site->c, &input));
    }
    mf_value args[] = {*operand, mf_value_int(dim), mf_value_int(0), length};
    *operand = call_before(site, "aten.narrow.default", args, MF_COUNT(args));
    // A clone has the symbol in its strides as well as in its sizes.
    if (has_room(site) && mf_rng_percent(site->rng, 50))
        *operand = call_before(site, "aten.clone.default", operand, 1);
}

static void replace_integers(mf_rng *rng, mf_value *value, int64_t number, mf_value replacement) {
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        replace_integers(rng, &value->items[i], number, replacement);
    if (value->kind == MF_VALUE_INT && value->integer.value == number && mf_rng_percent(rng, 70))
        *value = replacement;
}

static bool has_integer(const mf_parameter *parameter, const mf_value *value) {
    return (parameter->type.base == MF_TYPE_INT || parameter->type.base == MF_TYPE_SCALAR) &&
           (value->kind == MF_VALUE_INT || (value->kind == MF_VALUE_LIST && value->count));
}

static bool may_be_symbolic(const mf_parameter *parameter, const mf_value *value) {
    return has_integer(parameter, value) &&
           (parameter->type.symbolic || parameter->type.base == MF_TYPE_SCALAR);
}

// Draws a size of an operand, or sometimes an integer argument.
static int64_t draw_number(mf_site *site) {
    int argument = mf_site_draw_argument(site, may_be_symbolic);
    if (argument >= 0 && (site->tensor_count == 0 || mf_rng_percent(site->rng, 40))) {
        const mf_value *value = &site->args[argument];
        if (value->kind == MF_VALUE_LIST)
            value = &value->items[mf_rng_below(site->rng, value->count)];
        if (value->kind == MF_VALUE_INT)
            return value->integer.value;
    }
    return mf_site_draw_size(site);
}

static bool is_scalar(const mf_parameter *parameter, const mf_value *value) {
    return mf_value_is_number(value) && parameter->type.base != MF_TYPE_INT &&
           parameter->type.base != MF_TYPE_BOOL;
}

// Replaces an operand by a view of its storage, in which one stride or the storage offset is a
// symbol. Its value is the old one, or at times 0 or 1.
static void make_layout_unbacked(mf_site *site, int tensor) {
    mf_input input = *mf_site_input(site, tensor);
    mf_value *operand = site->tensors[tensor].value;
    mf_value sizes = mf_value_int_list(site->maker->arena, input.sizes, input.rank);
    mf_value strides = mf_value_int_list(site->maker->arena, input.strides, input.rank);
    mf_value args[] = {*operand, sizes, strides, mf_value_int(input.offset)};
    int dim = mf_rng_below(site->rng, input.rank + 1);
    mf_value *number = dim < input.rank ? &strides.items[dim] : &args[3];
    if (mf_rng_percent(site->rng, 35))
        number->integer.value = mf_min(number->integer.value, mf_rng_below(site->rng, 2));
    *number = read_from_tensor(site, *number);
    if (has_room(site))
        *operand = call_before(site, "aten.as_strided.default", args, MF_COUNT(args));
}

// A kernel that forgets a guard is wrong only when the symbol turns out to be 0 or 1.
static int64_t draw_unbacked_value(mf_site *site) {
    int64_t number = draw_number(site), special = mf_rng_percent(site->rng, 70);
    bool is_replaced = site->tensor_count > 0 && mf_rng_percent(site->rng, 35) &&
                       mf_site_replace_size(site, number, special);
    return is_replaced ? special : number;
}

void mf_make_size_unbacked(const mf_maker *maker, mf_case *c) {
    mf_site site;
    mf_site_open(&site, maker, c, NULL, c->call_count - 1);
    if (!has_room(&site))
        return;
    int scalar = mf_site_draw_argument(&site, is_scalar);
    if (scalar >= 0 && mf_rng_percent(maker->rng, 30)) {
        site.args[scalar] = read_from_tensor(&site, site.args[scalar]);
        return;
    }
    if (site.tensor_count > 0 && mf_rng_percent(maker->rng, 15)) {
        make_layout_unbacked(&site, mf_site_draw_tensor(&site));
        return;
    }
    mf_begin_edits(c);
    int64_t number = draw_unbacked_value(&site);
    mf_value unbacked = read_from_tensor(&site, mf_value_int(number));
    if (has_room(&site) && number > INT64_MIN && mf_rng_percent(maker->rng, 30))
        constrain_range(&site, unbacked, number);
    for (int i = 0; i < site.tensor_count; i++) {
        if (mf_rng_percent(maker->rng, 80))
            narrow_operand(&site, i, number, unbacked);
    }
    for (int i = 0; i < site.arg_count; i++) {
        if (may_be_symbolic(&site.parameters[i], &site.args[i]))
            replace_integers(maker->rng, &site.args[i], number, unbacked);
    }
    mf_finish_edits(c);
}

void mf_make_integer_backed(const mf_maker *maker, mf_case *c) {
    enum { LONGEST = 200 };
    mf_site site;
    mf_site_open(&site, maker, c, NULL, c->call_count - 1);
    int argument = mf_site_draw_argument(&site, has_integer);
    if (argument < 0 || !has_room(&site))
        return;
    mf_value *value = &site.args[argument];
    if (value->kind == MF_VALUE_LIST)
        value = &value->items[mf_rng_below(maker->rng, value->count)];
    if (value->kind == MF_VALUE_INT && value->integer.value >= 0 && value->integer.value <= LONGEST)
        *value = read_from_shape(&site, value->integer.value);
}
