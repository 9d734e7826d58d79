// Copies, fills, additions, clones and casts of tensors.
#include "reference/common/copy.h"

#include "reference/common/elementwise.h"
#include "reference/common/layout.h"
#include "reference/common/promote.h"
#include "reference/common/runs.h"

static void copy_bytes(const mf_tensor *out, const mf_tensor *source) {
    size_t size = (size_t)mf_dtypes[out->dtype].size;
    if (mf_real_same_shape(out, source) && mf_real_is_contiguous(out) &&
        mf_real_is_contiguous(source)) {
        memmove(mf_real_address(out, out->offset), mf_real_address(source, source->offset),
                (size_t)mf_real_numel(out) * size);
        return;
    }
    MF_REAL_EACH_RUN(runs, out, source) {
        mf_real_move_run(mf_real_run_of(runs, 0), mf_real_run_of(runs, 1));
    }
}

static void convert_to_floats(const mf_tensor *out, const mf_tensor *source) {
    double doubles[MF_REAL_LONGEST_RUN];
    MF_REAL_EACH_RUN(runs, out, source) {
        mf_real_load_doubles(mf_real_run_of(runs, 1), doubles);
        mf_real_store_doubles(mf_real_run_of(runs, 0), doubles);
    }
}

void mf_real_copy(const mf_tensor *out, const mf_tensor *source) {
    if (mf_real_is_empty(out))
        return;
    if (out->dtype == source->dtype) {
        copy_bytes(out, source);
    } else if (mf_real_category(out->dtype) == MF_FLOATING) {
        convert_to_floats(out, source);
    } else {
        MF_REAL_EACH(at, out, source) {
            mf_real_put(at, 0, mf_real_get(at, 1));
        }
    }
}

void mf_real_fill(const mf_tensor *out, mf_scalar value) {
    unsigned char element[sizeof(double complex)];
    mf_store(out->dtype, element, value);
    MF_REAL_EACH_RUN(runs, out) {
        mf_real_move_run(mf_real_run_of(runs, 0),
                         (mf_real_run){out->dtype, element, 0, runs->length});
    }
}

void mf_real_add_at(const mf_tensor *sums, int64_t offset, mf_scalar term) {
    mf_real_store(sums, offset, mf_real_plus(mf_real_load(sums, offset), term));
}

void mf_real_add_to(const mf_tensor *sums, const mf_tensor *terms) {
    if (mf_real_category(sums->dtype) != MF_FLOATING) {
        MF_REAL_EACH(at, sums, terms) {
            mf_real_put(at, 0, mf_real_plus(mf_real_get(at, 0), mf_real_get(at, 1)));
        }
        return;
    }
    double a[MF_REAL_LONGEST_RUN], b[MF_REAL_LONGEST_RUN];
    MF_REAL_EACH_RUN(runs, sums, terms) {
        mf_real_load_doubles(mf_real_run_of(runs, 0), a);
        mf_real_load_doubles(mf_real_run_of(runs, 1), b);
        for (int64_t i = 0; i < runs->length; i++)
            a[i] += b[i];
        mf_real_store_doubles(mf_real_run_of(runs, 0), a);
    }
}

mf_status mf_real_check_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source) {
    if (mf_real_is_same_view(out, source))
        return MF_OK;
    MF_TRY(mf_real_check_broadcasts_to(frame, source, out));
    MF_TRY(mf_real_check_no_internal_overlap(frame, out));
    return mf_real_check_no_partial_overlap(frame, out, source);
}

mf_status mf_real_checked_copy(mf_frame *frame, const mf_tensor *out, const mf_tensor *source) {
    MF_TRY(mf_real_check_copy(frame, out, source));
    MF_TRY(mf_real_check_elements(frame, mf_real_numel(out)));
    mf_tensor views[] = {*out, *source};
    mf_real_reorder_for_iteration(views, 2, 2);
    mf_real_copy(&views[0], &views[1]);
    return MF_OK;
}

mf_status mf_real_checked_fill(mf_frame *frame, const mf_tensor *out, mf_scalar value) {
    // Eager fills a single element with at::detail::scalar_fill, whose range check is laxer on
    // 16-bit floats and stricter on c32.
    mf_dtype range = out->dtype;
    if (mf_real_numel(out) == 1)
        range = mf_dtype_in(range, MF_SET_HALVES) ? MF_F64 : range;
    else if (range == MF_C32)
        range = MF_C64;
    MF_TRY(mf_real_checked_convert(frame, value, range, &value));
    mf_real_fill(out, value);
    return MF_OK;
}

mf_status mf_real_new_scalar(mf_frame *frame, mf_dtype dtype, mf_scalar value, mf_tensor **result) {
    MF_TRY(mf_real_new(frame, dtype, (mf_real_shape){0}, result));
    return mf_real_checked_fill(frame, *result, value);
}

mf_status mf_real_clone(mf_frame *frame, const mf_tensor *tensor, mf_dtype dtype,
                        mf_memory_format format, mf_tensor **result) {
    MF_TRY(mf_real_new_like(frame, tensor, dtype, format, result));
    mf_real_copy(*result, tensor);
    return MF_OK;
}

mf_status mf_real_clone_storage(mf_frame *frame, const mf_tensor *tensor, mf_tensor **result) {
    if (mf_real_has_internal_overlap(tensor))
        return mf_real_clone(frame, tensor, tensor->dtype, MF_PRESERVE_FORMAT, result);
    int64_t nbytes = tensor->storage->nbytes, size = mf_dtypes[tensor->dtype].size;
    MF_REAL_CHECK(frame, nbytes % size == 0,
                  "a storage of %" PRId64 " bytes holds no whole number of %s elements", nbytes,
                  mf_dtypes[tensor->dtype].name);
    MF_TRY(mf_real_new(frame, tensor->dtype, (mf_real_shape){1, {nbytes / size}}, result));
    mf_storage *storage = (*result)->storage;
    memcpy(storage->data, tensor->storage->data, (size_t)nbytes);
    **result = *tensor;
    (*result)->storage = storage;
    return MF_OK;
}

static mf_status replace(mf_frame *frame, const mf_tensor **tensor, mf_dtype dtype,
                         mf_memory_format format) {
    mf_tensor *copy;
    MF_TRY(mf_real_clone(frame, *tensor, dtype, format, &copy));
    *tensor = copy;
    return MF_OK;
}

mf_status mf_real_cast(mf_frame *frame, const mf_tensor **tensor, mf_dtype dtype) {
    return (*tensor)->dtype == dtype ? MF_OK : replace(frame, tensor, dtype, MF_PRESERVE_FORMAT);
}

mf_status mf_real_make_contiguous(mf_frame *frame, const mf_tensor **tensor) {
    return mf_real_is_contiguous(*tensor)
               ? MF_OK
               : replace(frame, tensor, (*tensor)->dtype, MF_CONTIGUOUS_FORMAT);
}

mf_status mf_real_as_tensor(mf_frame *frame, const mf_value *value, mf_tensor **result) {
    if ((*result = mf_real_tensor_or_null(value)))
        return MF_OK;
    return mf_real_new_scalar(frame, mf_real_dtype_of(value), mf_value_to_scalar(value), result);
}

mf_status mf_real_return_or_copy_out(mf_frame *frame, mf_tensor *result) {
    mf_tensor *out = mf_real_destination(frame);
    if (!out)
        return mf_real_return(frame, result);
    if (!mf_real_same_shape(out, result)) {
        MF_REAL_CHECK(frame, frame->op->form == MF_FORM_OUT,
                      "a result of sizes %s does not fit in place of sizes %s",
                      mf_real_show_shape(frame, result), mf_real_show_shape(frame, out));
        MF_TRY(mf_real_restride(frame, out, result));
    }
    mf_real_copy(out, result);
    return mf_real_return(frame, out);
}
