// Computing on jagged tensors: on their values at once, row by row, or padded to one length.
#include "reference/jagged/jagged.h"

// Row `i` of a padded tensor, and as much of the jagged row as fits in it.
static void pair_rows(const mf_real_jagged *jagged, const mf_tensor *padded, int64_t i,
                      mf_tensor *row, mf_tensor *slot) {
    int64_t length = mf_min(jagged->lengths[i], padded->sizes[jagged->axis + 1]);
    *slot = mf_real_selected(padded, 0, i);
    *slot = mf_real_narrowed(slot, jagged->axis, 0, length);
    *row = mf_real_narrowed(jagged->values, jagged->axis, jagged->starts[i], length);
}

static mf_status pad(mf_frame *frame, const mf_real_jagged *self, int64_t length, double padding,
                     mf_value *result) {
    MF_REAL_CHECK(frame, !self->has_holes, "the ragged dim %d has holes, which this op cannot skip",
                  self->axis + 1);
    MF_TRY(mf_real_check_dtype(frame, self->values->dtype, MF_REAL_ORDERED));
    MF_TRY(mf_real_check_rank_limit(frame, self->rank));
    mf_tensor model = mf_real_transposed(self->values, 0, self->axis), *padded, row, slot;
    model = mf_real_unsqueezed(&model, 0);
    model.sizes[0] = self->count;
    model.sizes[1] = length;
    MF_TRY(mf_real_new(frame, model.dtype, mf_real_shape_of(&model), &padded));
    *padded = mf_real_transposed(padded, 1, self->axis + 1);
    mf_real_fill(padded, mf_scalar_real(padding));
    for (int64_t i = 0; i < self->count; i++) {
        pair_rows(self, padded, i, &row, &slot);
        mf_real_copy(&slot, &row);
    }
    *result = mf_value_tensor(padded);
    return MF_OK;
}

// Packs the leading part of each row of `padded`, as long as the row of `model`.
static mf_status unpad(mf_frame *frame, mf_real_jagged model, const mf_tensor *padded,
                       mf_value *result) {
    MF_REAL_CHECK(frame, padded->rank > model.axis + 1 && padded->sizes[0] >= model.count,
                  "the padded tensor lacks some of the %" PRId64 " rows", model.count);
    mf_tensor layout = mf_real_transposed(padded, 1, model.axis + 1), row, slot;
    layout = mf_real_without_dims(&layout, 1);
    layout.sizes[0] = model.starts[model.count];
    MF_TRY(mf_real_new(frame, padded->dtype, mf_real_shape_of(&layout), &model.values));
    *model.values = mf_real_transposed(model.values, 0, model.axis);
    for (int64_t i = 0; i < model.count; i++) {
        pair_rows(&model, padded, i, &row, &slot);
        MF_REAL_CHECK_CONTENTS(frame, row.sizes[model.axis] == model.lengths[i],
                               "row %" PRId64 " is longer than the padded tensor", i);
        mf_real_copy(&row, &slot);
    }
    *result = mf_value_tensor(model.values);
    return MF_OK;
}

static int64_t longest_or(const mf_real_jagged *self, int64_t unmeasured) {
    const mf_tensor *measure = mf_real_tensor_or_null(&self->ragged->longest);
    return measure && measure->rank > 0 ? measure->sizes[0] : unmeasured;
}

static mf_status measure(mf_frame *frame, const mf_real_jagged *self,
                         int64_t (*pick)(int64_t, int64_t), mf_value *result) {
    int64_t length = self->lengths[0];
    for (int64_t i = 1; i < self->count; i++)
        length = pick(length, self->lengths[i]);
    *result = mf_value_tensor(NULL);
    return mf_real_new(frame, MF_F32, (mf_real_shape){2, {length, 0}}, &result->tensor);
}

static mf_status to_padded(mf_frame *frame) {
    mf_real_jagged self;
    const mf_value *sizes = &frame->args[2];
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    bool is_sized = !mf_value_is_none(sizes);
    MF_REAL_CHECK(frame, !is_sized || sizes->count > self.axis + 1,
                  "`output_size` stops before the ragged dim %d", self.axis + 1);
    int64_t length = is_sized ? mf_real_int(&sizes->items[self.axis + 1])
                              : longest_or(&self, self.values->sizes[0]);
    return pad(frame, &self, length, frame->args[1].real, frame->results);
}

static mf_status from_padded(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *padded = args[0].tensor, *offsets = args[1].tensor;
    mf_real_jagged rows;
    MF_REAL_CHECK(
        frame, !args[0].is_jagged && !args[1].is_jagged && !args[4].is_jagged && !args[5].is_jagged,
        "only `dummy` may be jagged");
    MF_TRY(mf_real_open_plain(frame, &args[2], &rows));
    int64_t dim = mf_real_int(&args[3]);
    if (args[4].kind == MF_VALUE_TENSOR || args[5].kind == MF_VALUE_TENSOR || dim < 1 ||
        padded->rank < 2)
        return mf_refuse(frame, MF_UNSUPPORTED,
                         "only a padded dim, with unmeasured rows, is modelled");
    MF_REAL_CHECK(frame, dim < padded->rank, "`padded` has no dim %" PRId64, dim);
    MF_REAL_CHECK(frame, offsets->rank == 1 && offsets->sizes[0] > 0,
                  "`offsets` must be a vector that is not empty");
    MF_REAL_CHECK(frame, mf_real_int_or(&args[6], 0) >= 0, "`sum_S` is negative");
    mf_tensor extent = mf_real_without_dims(padded, 1);
    extent.sizes[dim - 1] =
        mf_real_int_or(&args[6], mf_scalar_to_int(mf_real_item(offsets, offsets->sizes[0] - 1)));
    mf_ragged ragged = mf_ragged_new((int)dim, args[1], mf_value_none());
    mf_value described = mf_value_jagged(frame->arena, mf_value_tensor(&extent), &ragged);
    mf_status status = mf_real_open_jagged(frame, &described, &rows);
    if (status != MF_OK) // eager does not look, and what it then gives is not defined
        return status == MF_INVALID_CONTENTS ? MF_UNSUPPORTED : status;
    MF_TRY(unpad(frame, rows, padded, frame->results));
    return mf_real_mark_rows(frame, frame->results, &ragged, rows.axis);
}

// Turns a dense operand into one that lines up with the values of `self`.
static mf_status align_dense(mf_frame *frame, const mf_real_jagged *self, mf_value *operand) {
    mf_tensor dense = *operand->tensor;
    MF_REAL_CHECK(frame, dense.rank <= self->rank,
                  "the dense operand has more dims than the jagged one");
    int ones = 0;
    while (ones < dense.rank && dense.sizes[ones] == 1)
        ones++;
    if (dense.rank - ones < self->values->rank) {
        dense = mf_real_without_dims(&dense, (1U << ones) - 1);
        return mf_real_keep(frame, &dense, &operand->tensor);
    }
    int dim = self->axis + 1;
    int64_t length = longest_or(self, self->values->sizes[self->axis]);
    MF_REAL_CHECK(frame,
                  dense.rank == self->rank && dense.sizes[0] == self->count && !self->has_holes &&
                      (dense.sizes[dim] == 1 || dense.sizes[dim] == length) &&
                      mf_real_same_sizes(self->axis, dense.sizes + 1, self->values->sizes),
                  "a dense operand of shape %s fits neither each row nor each element along dim %d",
                  mf_real_show_shape(frame, &dense), dim);
    dense.strides[dim] = dense.sizes[dim] == 1 ? 0 : dense.strides[dim];
    dense.sizes[dim] = length;
    return unpad(frame, *self, &dense, operand);
}

mf_status mf_real_jagged_pointwise(mf_frame *frame) {
    const mf_value *given = frame->args;
    mf_value *args = mf_real_dense_arguments(frame);
    int count = frame->op->schema.argument_count, main = given[0].is_jagged || count == 1 ? 0 : 1;
    if (main == 1 && frame->op->form == MF_FORM_IN_PLACE)
        return mf_refuse(frame, MF_UNSUPPORTED, "a dense destination is not modelled");
    for (int i = 2; i < count; i++)
        MF_REAL_CHECK(frame, given[i].kind != MF_VALUE_TENSOR,
                      "a third operand cannot be a tensor");
    mf_real_jagged self, other;
    MF_TRY(mf_real_open_jagged(frame, &given[main], &self));
    if (count == 1 || given[!main].kind != MF_VALUE_TENSOR) {
        MF_REAL_CHECK(frame,
                      main == 0 || frame->op->schema.arguments[0].type.base == MF_TYPE_SCALAR,
                      "the first operand must be a tensor");
    } else if (given[!main].is_jagged) {
        MF_TRY(mf_real_open_jagged(frame, &given[1], &other));
        MF_REAL_CHECK(frame, mf_real_rows_match(&self, &other),
                      "the operands do not share their rows in dim %d", self.axis + 1);
    } else {
        MF_TRY(align_dense(frame, &self, &args[!main]));
    }
    return mf_real_run_on_values(frame, args, &self, self.axis);
}

static mf_status where(mf_frame *frame) {
    mf_real_jagged condition, other;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_open_jagged(frame, frame->args, &condition));
    mf_real_shape own = mf_real_shape_of(condition.values), widest = own;
    for (int i = 1; i < 3; i++) {
        const mf_tensor *operand = args[i].tensor;
        if (!frame->args[i].is_jagged) {
            int axis = condition.axis - (own.rank - operand->rank);
            MF_REAL_CHECK(
                frame, operand->rank <= own.rank && (axis < 0 || operand->sizes[axis] == 1),
                "a dense operand must broadcast over the ragged dim %d", condition.axis + 1);
            continue;
        }
        if (operand->rank != own.rank)
            return mf_refuse(frame, MF_UNSUPPORTED,
                             "broadcasting to a higher jagged rank is not modelled");
        MF_TRY(mf_real_open_jagged(frame, &frame->args[i], &other));
        MF_REAL_CHECK(frame, mf_real_rows_match(&condition, &other),
                      "the operands do not share their rows in dim %d", condition.axis + 1);
        for (int d = 0; d < own.rank; d++)
            widest.sizes[d] = operand->sizes[d] == 1 ? widest.sizes[d] : operand->sizes[d];
    }
    for (int i = 0; i < 3; i++) {
        mf_tensor expanded;
        MF_TRY(mf_real_expand(frame, args[i].tensor, frame->args[i].is_jagged ? widest : own,
                              &expanded));
        MF_TRY(mf_real_keep(frame, &expanded, &args[i].tensor));
    }
    return mf_real_run_on_values(frame, args, &condition, condition.axis);
}

static mf_status masked_select(mf_frame *frame) {
    mf_real_jagged self, mask;
    MF_TRY(mf_real_open_plain(frame, &frame->args[0], &self));
    MF_TRY(mf_real_open_jagged(frame, &frame->args[1], &mask));
    MF_REAL_CHECK(frame, self.rank == 2 && mask.rank == 2 && mf_real_rows_match(&self, &mask),
                  "`self` and `mask` must have rank 2 and share their rows");
    MF_TRY(mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &self, 0));
    int64_t *kept;
    MF_TRY(mf_real_scratch(frame, self.count + 1, sizeof *kept, &kept));
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&mask, i);
        kept[i] = 0;
        MF_REAL_EACH(at, &row) {
            kept[i] += mf_scalar_to_bool(mf_real_get(at, 0));
        }
    }
    return mf_real_new_offsets(frame, kept, self.count, &frame->results->ragged->offsets);
}

// For an op on one jagged tensor that pays no heed to its rows.
static mf_status map_values(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    for (int i = 1; i < frame->op->schema.argument_count; i++) {
        MF_REAL_CHECK(frame, !frame->args[i].is_jagged, "only the first argument may be jagged");
        if (args[i].kind == MF_VALUE_LAYOUT)
            args[i].layout = MF_STRIDED;
    }
    return mf_real_run_on_values(frame, args, &self, self.axis);
}

static mf_status map_real(mf_frame *frame) {
    MF_TRY(mf_real_check_dtype(frame, frame->args[0].tensor->dtype, MF_REAL_ORDERED));
    return map_values(frame);
}

static mf_status map_plain(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_plain(frame, frame->args, &self));
    return map_values(frame);
}

static mf_status dropout(mf_frame *frame) {
    MF_TRY(map_plain(frame));
    return mf_real_mark_rows(frame, &frame->results[1], frame->args->ragged, 0);
}

static mf_status layer_norm(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_REAL_CHECK(frame, self.rank >= 3, "`input` must have rank 3 at least");
    MF_REAL_CHECK(frame, frame->args[1].count != self.rank, "dim 0 cannot be normalised");
    return map_values(frame);
}

static mf_status open_both_plain(mf_frame *frame, mf_real_jagged *first, mf_real_jagged *second) {
    for (int i = 2; i < frame->op->schema.argument_count; i++)
        MF_REAL_CHECK(frame, !frame->args[i].is_jagged,
                      "only the first two arguments may be jagged");
    MF_TRY(mf_real_open_plain(frame, &frame->args[1], second));
    return mf_real_open_plain(frame, &frame->args[0], first);
}

static mf_status backward(mf_frame *frame) {
    mf_real_jagged gradient, saved;
    MF_TRY(open_both_plain(frame, &gradient, &saved));
    if (strcmp(frame->op->base, "embedding_dense_backward") == 0)
        return mf_real_run_dense(frame, mf_real_dense_arguments(frame));
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &gradient, 0);
}

static mf_status embedding(mf_frame *frame) {
    mf_real_jagged indices;
    MF_REAL_CHECK(frame, !frame->args[0].is_jagged, "`weight` must be dense");
    MF_TRY(mf_real_open_plain(frame, &frame->args[1], &indices));
    return mf_real_run_on_values(frame, mf_real_dense_arguments(frame), &indices, 0);
}

static mf_status clone(mf_frame *frame) {
    mf_real_jagged self;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    if (!self.has_holes ||
        mf_real_format_argument(frame, MF_PRESERVE_FORMAT) != MF_CONTIGUOUS_FORMAT)
        return map_values(frame);
    MF_REAL_CHECK(frame, self.axis == 0 && self.count > 0,
                  "closing holes needs some rows, along dim 1");
    mf_value rows = mf_value_list(frame->arena, (int)self.count);
    for (int i = 0; i < rows.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i);
        rows.items[i] = mf_value_tensor(mf_arena_copy(frame->arena, &row, sizeof row));
    }
    mf_ragged packed = mf_ragged_new(1, mf_value_none(), mf_value_none());
    MF_TRY(mf_real_new_offsets(frame, self.lengths, self.count, &packed.offsets));
    MF_TRY(measure(frame, &self, mf_min, &packed.shortest));
    MF_TRY(measure(frame, &self, mf_max, &packed.longest));
    MF_TRY(mf_redispatch(frame, "aten.cat.default", &rows, 1, frame->results));
    return mf_real_mark_rows(frame, frame->results, &packed, 0);
}

static mf_status softmax(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    int axis;
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    MF_TRY(mf_real_jagged_axis(frame, &args[1], self.rank, &axis));
    args[1] = mf_value_int(axis);
    if (axis != 0 || self.axis != 0 || self.has_holes || strstr(frame->op->base, "log")) {
        MF_TRY(mf_real_check_regular_axis(frame, &self, axis));
        return mf_real_run_on_values(frame, args, &self, self.axis);
    }
    MF_REAL_CHECK(frame, !mf_real_is_empty(self.values),
                  "there are no values to normalise along dim 1");
    MF_TRY(mf_real_check_dtype(frame, self.values->dtype, MF_SET_FLOATS));
    mf_real_jagged result = self;
    MF_TRY(mf_real_new(frame, self.values->dtype, mf_real_shape_of(self.values), &result.values));
    for (int64_t i = 0; i < self.count; i++) {
        mf_tensor row = mf_real_jagged_row(&self, i), slot = mf_real_jagged_row(&result, i);
        MF_TRY(mf_real_run_dense(
            frame, (mf_value[]){mf_value_tensor(&row), args[1], mf_value_bool(false)}));
        mf_real_copy(&slot, frame->results->tensor);
    }
    if (mf_value_is_none(&self.ragged->longest))
        MF_TRY(measure(frame, &self, mf_max, &self.ragged->longest));
    mf_real_return(frame, result.values);
    return mf_real_mark_rows(frame, frame->results, self.ragged, 0);
}

static mf_status divide_by_lengths(mf_frame *frame, const mf_real_jagged *self) {
    const mf_tensor *sums = frame->results->tensor;
    mf_tensor *means;
    bool is_exact = mf_dtypes[sums->dtype].category <= MF_INTEGER;
    MF_TRY(mf_real_new(frame, is_exact ? MF_F32 : sums->dtype, mf_real_shape_of(sums), &means));
    MF_REAL_EACH(at, means, sums) {
        mf_scalar sum = mf_real_get(at, 1);
        double length = (double)self->lengths[at->index[0]];
        mf_real_put(at, 0,
                    mf_scalar_complex(mf_scalar_to_real(sum) / length, sum.imaginary / length));
    }
    return mf_real_return(frame, means);
}

// Pads each row with what leaves the result alone.
static mf_status reduce_each_row(mf_frame *frame, const mf_real_jagged *self, mf_value *args) {
    const char *base = frame->op->base;
    double neutral = strcmp(base, "prod") == 0 || strcmp(base, "all") == 0;
    MF_TRY(pad(frame, self, longest_or(self, self->values->sizes[0]), neutral, &args[0]));
    *(args[1].kind == MF_VALUE_LIST ? args[1].items : &args[1]) = mf_value_int(self->axis + 1);
    if (strcmp(base, "mean") != 0)
        return mf_real_run_dense(frame, args);
    MF_TRY(mf_redispatch(frame, "aten.sum.dim_IntList", args, 4, frame->results));
    return divide_by_lengths(frame, self);
}

// Sorts the dims of a reduction into the batch and the axes of the values, which it lists once
// each.
static mf_status list_axes(mf_frame *frame, const mf_real_jagged *self, mf_value *dims,
                           bool *over_batch, mf_real_dims *axes) {
    bool is_list = dims->kind == MF_VALUE_LIST;
    mf_value *items = is_list ? dims->items : dims;
    for (int i = 0; i < (is_list ? dims->count : dims->kind == MF_VALUE_INT); i++) {
        int axis;
        MF_TRY(mf_real_jagged_axis(frame, &items[i], self->rank, &axis));
        *over_batch |= axis < 0;
        *axes |= axis < 0 ? 0 : 1U << axis;
    }
    int count = 0;
    for (int axis = 0; axis < self->values->rank; axis++) {
        if (mf_real_has_dim(*axes, axis))
            items[count++] = mf_value_int(axis);
    }
    if (is_list)
        dims->count = count;
    return MF_OK;
}

static mf_status reduce(mf_frame *frame) {
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    MF_TRY(mf_real_open_jagged(frame, frame->args, &self));
    if (frame->op->schema.argument_count < 3)
        return mf_real_run_dense(frame, args);
    MF_REAL_CHECK(frame, !mf_value_is_none(&args[1]) || strcmp(frame->op->base, "mean") != 0,
                  "`dim` cannot be None");
    bool over_batch = false, keeps = args[2].boolean;
    mf_real_dims axes = 0;
    MF_TRY(list_axes(frame, &self, &args[1], &over_batch, &axes));
    bool over_rows = mf_real_has_dim(axes, self.axis);
    MF_REAL_CHECK(frame, over_rows || !over_batch,
                  "dim 0 can only be reduced along with the ragged dim %d", self.axis + 1);
    MF_REAL_CHECK(frame, !over_rows || !self.has_holes,
                  "the ragged dim %d has holes, which a reduction cannot skip", self.axis + 1);
    if (over_rows && !over_batch) {
        MF_REAL_CHECK(frame, args[1].kind != MF_VALUE_LIST || args[1].count == 1,
                      "the ragged dim %d can be reduced alone, or along with dim 0", self.axis + 1);
        return reduce_each_row(frame, &self, args);
    }
    if (axes && !over_rows) {
        int axis = self.axis;
        for (int before = 0; !keeps && before < self.axis; before++)
            axis -= mf_real_has_dim(axes, before);
        return mf_real_run_on_values(frame, args, &self, axis);
    }
    MF_TRY(mf_real_run_dense(frame, args));
    mf_tensor *result = frame->results->tensor;
    if (keeps) {
        MF_TRY(mf_real_check_rank_limit(frame, result->rank + 1));
        *result = mf_real_unsqueezed(result, over_batch ? 0 : self.axis + 1);
    }
    return MF_OK;
}

static mf_status product(mf_frame *frame, mf_value left, mf_value right, mf_value *result) {
    return mf_redispatch(frame, "aten.matmul.default", (mf_value[]){left, right}, 2, result);
}

static mf_status product_of_rows(mf_frame *frame, const mf_value *given) {
    mf_real_jagged left, right;
    MF_TRY(mf_real_open_jagged(frame, &given[0], &left));
    MF_TRY(mf_real_open_jagged(frame, &given[1], &right));
    if (left.rank > 3 && right.rank > 3) {
        MF_REAL_CHECK(frame, mf_real_rows_match(&left, &right),
                      "the operands do not share their rows in dim %d", left.axis + 1);
        MF_TRY(product(frame, mf_value_dense(given[0]), mf_value_dense(given[1]), frame->results));
        return mf_real_mark_rows(frame, frame->results, left.ragged, left.axis);
    }
    mf_real_jagged turned = left;
    turned.axis = 0;
    MF_REAL_CHECK(
        frame,
        left.rank == 3 && right.rank == 3 && left.axis == 1 && mf_real_rows_match(&turned, &right),
        "the product must run over a shared ragged size: dim 2 on the left, dim 1 on the right");
    MF_TRY(mf_real_check_same_dtype(frame, left.values, right.values));
    mf_value products = mf_value_list(frame->arena, (int)left.count);
    for (int i = 0; i < products.count; i++) {
        mf_tensor a = mf_real_jagged_row(&left, i), b = mf_real_jagged_row(&right, i);
        mf_status status =
            product(frame, mf_value_tensor(&a), mf_value_tensor(&b), &products.items[i]);
        // Empty rows pass with any dtype, and only the lengths can tell whether all are empty.
        if (status != MF_OK)
            return status == MF_INVALID && left.has_holes ? MF_INVALID_CONTENTS : status;
    }
    return mf_redispatch(frame, "aten.stack.default", &products, 1, frame->results);
}

static mf_status matmul(mf_frame *frame) {
    const mf_value *given = frame->args;
    if (given[0].is_jagged && given[1].is_jagged)
        return product_of_rows(frame, given);
    mf_real_jagged self;
    mf_value *args = mf_real_dense_arguments(frame);
    bool on_left = given[0].is_jagged;
    MF_TRY(mf_real_open_jagged(frame, &given[!on_left], &self));
    MF_REAL_CHECK(frame,
                  self.rank >= 3 && (on_left ? self.axis + 1 < self.values->rank : self.axis > 0),
                  "a dense operand cannot be multiplied over the ragged dim %d", self.axis + 1);
    if (args[on_left].tensor->rank == 2) {
        MF_TRY(product(frame, args[0], args[1], frame->results));
    } else {
        MF_TRY(mf_real_check_rank(frame, "the dense operand", args[on_left].tensor, self.rank));
        MF_TRY(pad(frame, &self, longest_or(&self, self.values->sizes[self.axis]), 0,
                   &args[!on_left]));
        MF_TRY(product(frame, args[0], args[1], frame->results));
        MF_TRY(unpad(frame, self, frame->results->tensor, frame->results));
    }
    return mf_real_mark_rows(frame, frame->results, self.ragged, self.axis);
}

static mf_status bmm(mf_frame *frame) {
    MF_REAL_CHECK(frame, frame->args[0].is_jagged, "`self` must be jagged if `mat2` is");
    for (int i = 0; i < 2; i++)
        MF_TRY(mf_real_check_rank(frame, "an operand's values", frame->args[i].tensor,
                                  frame->args[i].is_jagged ? 2 : 3));
    return matmul(frame);
}

static mf_status matmul_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    MF_REAL_CHECK(frame, args[0].is_jagged || args[1].is_jagged || args[2].is_jagged,
                  "there is no dense kernel");
    MF_REAL_CHECK(frame, args[3].count == 2, "`mask` must have 2 flags");
    for (int i = 0; i < 2; i++) {
        mf_value swap[] = {args[2 - i], mf_value_int(-1), mf_value_int(-2)}, turned;
        if (!args[3].items[i].boolean)
            continue;
        MF_TRY(mf_redispatch(frame, "aten.transpose.int", swap, 3, &turned));
        MF_TRY(product(frame, i == 0 ? args[0] : turned, i == 0 ? turned : args[0],
                       &frame->results[i]));
    }
    return MF_OK;
}

static mf_status linear_backward(mf_frame *frame) {
    mf_real_jagged input, gradient;
    const mf_value *wanted = frame->args[3].items, *weight = &frame->args[2];
    MF_TRY(open_both_plain(frame, &input, &gradient));
    MF_REAL_CHECK(frame, mf_real_rows_match(&input, &gradient),
                  "`self` and `grad_output` do not share their rows in dim 1");
    MF_REAL_CHECK(frame, frame->args[3].count == 3, "`output_mask` must have 3 flags");
    mf_value values = mf_value_tensor(gradient.values);
    if (wanted[0].boolean) {
        MF_TRY(product(frame, values, *weight, &frame->results[0]));
        MF_TRY(mf_real_mark_rows(frame, &frame->results[0], gradient.ragged, 0));
    }
    if (wanted[1].boolean) {
        MF_REAL_CHECK(frame, weight->tensor->rank >= 2, "`weight` must be a matrix");
        mf_tensor outputs, inputs;
        MF_TRY(mf_real_reshape(frame, gradient.values,
                               (mf_real_shape){2, {-1, weight->tensor->sizes[0]}}, &outputs));
        MF_TRY(mf_real_reshape(frame, input.values,
                               (mf_real_shape){2, {-1, weight->tensor->sizes[1]}}, &inputs));
        outputs = mf_real_transposed(&outputs, 0, 1);
        MF_TRY(product(frame, mf_value_tensor(&outputs), mf_value_tensor(&inputs),
                       &frame->results[1]));
    }
    if (!wanted[2].boolean)
        return MF_OK;
    mf_value sum[] = {values, mf_value_list(frame->arena, gradient.values->rank - 1)};
    for (int d = 0; d < sum[1].count; d++)
        sum[1].items[d] = mf_value_int(d);
    return sum[1].count > 0
               ? mf_redispatch(frame, "aten.sum.dim_IntList", sum, 2, &frame->results[2])
               : mf_redispatch(frame, "aten.clone.default", sum, 1, &frame->results[2]);
}

const mf_real_row mf_real_jagged_computing[] = {
    {"all", reduce},
    {"any", reduce},
    {"bmm", bmm},
    {"clone", clone},
    {"convolution", map_plain},
    {"detach", map_values},
    {"embedding", embedding},
    {"embedding_dense_backward", backward},
    {"empty_like", map_values},
    {"fill", map_values},
    {"full_like", map_values},
    {"isfinite", map_real},
    {"linear", map_plain},
    {"linear_backward", linear_backward},
    {"_log_softmax", softmax},
    {"masked_select", masked_select},
    {"matmul", matmul},
    {"matmul_backward", matmul_backward},
    {"mean", reduce},
    {"native_dropout", dropout},
    {"native_dropout_backward", backward},
    {"native_layer_norm", layer_norm},
    {"native_layer_norm_backward", backward},
    {"_nested_from_padded_tensor", from_padded},
    {"ones_like", map_values},
    {"prod", reduce},
    {"rand_like", map_values},
    {"randint_like", map_values},
    {"_softmax", softmax},
    {"_softmax_backward_data", backward},
    {"sum", reduce},
    {"to", map_values},
    {"_to_copy", map_values},
    {"to_padded_tensor", to_padded},
    {"where", where},
    {"zero", map_values},
    {"zeros_like", map_values},
    {NULL},
};
