// The loss of connectionist temporal classification, and its gradient, by the forward-backward
// algorithm of Graves et al. (2006). A sample's states are its labels, with a blank around each.
#include "reference/families.h"
#include "reference/norm/doubles.h"

typedef struct batch {
    const mf_tensor *log_probs, *targets;
    int64_t count, blank, longest;
    int64_t *steps, *lengths, *starts; // of each sample; `starts` are offsets of its targets
} batch;

// Reads a list or a tensor. Only the forward op refuses more lengths than there are samples.
static mf_status read_lengths(mf_frame *frame, const mf_value *given, int64_t count,
                              int64_t **lengths) {
    const mf_tensor *tensor = mf_real_tensor_or_null(given);
    int64_t given_count = tensor ? mf_real_numel(tensor) : given->count;
    MF_REAL_CHECK(frame, given_count == count || strstr(frame->op->base, "backward"),
                  "there must be %" PRId64 " lengths, one for each sample", count);
    MF_REAL_CHECK_DEFINED(frame, given_count >= count, "fewer lengths than samples");
    MF_TRY(mf_real_scratch(frame, given_count, sizeof **lengths, lengths));
    if (!tensor) {
        for (int i = 0; i < given->count; i++)
            (*lengths)[i] = mf_real_int(&given->items[i]);
        return MF_OK;
    }
    MF_TRY(mf_real_check_dtype(frame, tensor->dtype, MF_SET_INTS));
    MF_REAL_EACH(at, tensor) {
        (*lengths)[at->position] = mf_real_get(at, 0).integer;
    }
    return MF_OK;
}

// Finds each sample's targets, and returns whether all lengths fit their tensors. In a vector,
// eager counts a sample's start without the stride.
static bool locate_targets(batch *b) {
    const mf_tensor *targets = b->targets;
    bool is_padded = targets->rank == 2;
    int64_t room = targets->sizes[is_padded];
    if (is_padded && targets->sizes[0] != b->count)
        return false;
    for (int64_t i = 0; i < b->count; i++) {
        if (b->steps[i] < 0 || b->steps[i] > b->log_probs->sizes[0] || b->lengths[i] < 0 ||
            b->lengths[i] > room)
            return false;
        int64_t first =
            is_padded ? mf_real_wrapping_mul(i, targets->strides[0]) : targets->sizes[0] - room;
        b->starts[i] = mf_real_wrapping_add(targets->offset, first);
        b->longest = mf_max(b->longest, b->lengths[i]);
        room -= is_padded ? 0 : b->lengths[i];
    }
    return is_padded || room == 0;
}

// `args` points to log_probs, targets, input_lengths and target_lengths.
static mf_status read_batch(mf_frame *frame, const mf_value *args, int64_t blank, batch *b) {
    *b = (batch){args[0].tensor, args[1].tensor, .blank = blank};
    MF_TRY(mf_real_check_dtype(frame, b->log_probs->dtype, MF_SET_FLOATS & ~MF_SET_HALVES));
    MF_TRY(mf_real_check_rank(frame, "log_probs", b->log_probs, 3));
    MF_TRY(mf_real_check_dtype(frame, b->targets->dtype, MF_REAL_INDICES));
    MF_REAL_CHECK(frame, b->targets->rank == 1 || b->targets->rank == 2,
                  "`targets` must have rank 1 or 2, not %d", b->targets->rank);
    b->count = b->log_probs->sizes[1];
    MF_TRY(read_lengths(frame, &args[2], b->count, &b->steps));
    MF_TRY(read_lengths(frame, &args[3], b->count, &b->lengths));
    return mf_real_scratch(frame, b->count, sizeof *b->starts, &b->starts);
}

static int64_t label_offset(const batch *b, int64_t sample, int64_t state) {
    return b->starts[sample] + state / 2 * b->targets->strides[b->targets->rank - 1];
}

static int64_t label_of(const batch *b, int64_t sample, int64_t state) {
    return state % 2 ? mf_real_load(b->targets, label_offset(b, sample, state)).integer : b->blank;
}

static bool has_labels_in_range(const batch *b) {
    int64_t stored = b->targets->storage->nbytes / mf_dtypes[b->targets->dtype].size;
    for (int64_t i = 0; i < b->count; i++) {
        for (int64_t state = 0; state <= 2 * b->lengths[i]; state++) {
            bool is_inside = state % 2 == 0 || label_offset(b, i, state) < stored;
            if (!is_inside || label_of(b, i, state) < 0 ||
                label_of(b, i, state) >= b->log_probs->sizes[2])
                return false;
        }
    }
    return true;
}

static double log_prob(const batch *b, int64_t step, int64_t sample, int64_t label) {
    const int64_t *strides = b->log_probs->strides;
    return mf_real_load(b->log_probs, b->log_probs->offset + step * strides[0] +
                                          sample * strides[1] + label * strides[2])
        .real;
}

static double log_add(double x, double y) {
    double larger = x > y ? x : y;
    return larger == -INFINITY ? x + y : larger + log(exp(x - larger) + exp(y - larger));
}

// Fills a sample's table, a row of `width` for each step, with the log probability of reaching each
// state. `direction` is 1 to start from the first step, and -1 from the last. A path may stay, move
// on by one state, or skip the blank between two different labels.
static void sweep(const batch *b, int64_t sample, int direction, double *table, int64_t width) {
    int64_t steps = b->steps[sample], states = 2 * b->lengths[sample] + 1;
    for (int64_t i = 0; i < steps; i++) {
        int64_t step = direction > 0 ? i : steps - 1 - i;
        for (int64_t k = 0; k < states; k++) {
            int64_t state = direction > 0 ? k : states - 1 - k, label = label_of(b, sample, state);
            double sum = i == 0 && k < 2 ? 0 : -INFINITY;
            for (int64_t moved = 0; i > 0 && moved <= mf_min(k, 2); moved++) {
                int64_t from = state - direction * moved;
                if (moved < 2 || label_of(b, sample, from) != label)
                    sum = log_add(sum, table[(step - direction) * width + from]);
            }
            table[step * width + state] =
                i == 0 && k >= 2 ? sum : sum + log_prob(b, step, sample, label);
        }
    }
}

// A path ends on the last label, or on the blank after it.
static double loss_of(const batch *b, int64_t sample, const double *table, int64_t width) {
    int64_t steps = b->steps[sample], length = b->lengths[sample];
    if (steps == 0)
        return length == 0 ? 0 : INFINITY;
    const double *last = &table[(steps - 1) * width + 2 * length];
    return -(length == 0 ? last[0] : log_add(last[0], last[-1]));
}

// Eager leaves unset the part of `log_alpha` that lies past a sample's lengths.
static mf_status ctc_loss(mf_frame *frame) {
    batch b;
    MF_TRY(read_batch(frame, frame->args, mf_real_int(&frame->args[4]), &b));
    MF_REAL_CHECK(frame, !mf_real_is_empty(b.log_probs), "`log_probs` must not be empty");
    MF_REAL_CHECK(frame, b.blank >= 0 && b.blank < b.log_probs->sizes[2],
                  "`blank` is outside the range of classes");
    if (!locate_targets(&b))
        return mf_refuse(frame,
                         frame->args[2].kind == MF_VALUE_LIST ? MF_INVALID : MF_INVALID_CONTENTS,
                         "the lengths do not fit `log_probs` and `targets`");
    MF_REAL_CHECK_DEFINED(frame, has_labels_in_range(&b), "a target outside the range of classes");
    int64_t steps = b.log_probs->sizes[0], width = 2 * b.longest + 1;
    mf_tensor *losses, *alpha;
    double *tables;
    MF_TRY(mf_real_new(frame, b.log_probs->dtype, (mf_real_shape){1, {b.count}}, &losses));
    MF_TRY(mf_real_new(frame, losses->dtype, (mf_real_shape){3, {b.count, steps, width}}, &alpha));
    MF_TRY(mf_real_read_doubles(frame, NULL, mf_real_numel(alpha), -INFINITY, &tables));
    for (int64_t i = 0; i < b.count; i++) {
        double *table = &tables[i * steps * width];
        sweep(&b, i, 1, table, width);
        mf_real_set_item(losses, i, mf_scalar_real(loss_of(&b, i, table, width)));
    }
    mf_real_write_doubles(alpha, tables);
    return mf_real_return_pair(frame, losses, alpha);
}

// The gradient of one step is that of the scores before log_softmax: each class's probability, less
// the share of all paths that pass through it.
static void write_step(const batch *b, int64_t step, int64_t sample, const double *alpha,
                       const double *beta, double loss, double grad, double *row) {
    int64_t classes = b->log_probs->sizes[2];
    for (int64_t label = 0; label < classes; label++)
        row[label] = -INFINITY;
    for (int64_t state = 0; state <= 2 * b->lengths[sample]; state++) {
        int64_t label = label_of(b, sample, state);
        // On the last step, eager lets a last label that is the blank replace the blank after it.
        bool is_replaced = step == b->steps[sample] - 1 && state > 0 &&
                           state == 2 * b->lengths[sample] &&
                           label_of(b, sample, state - 1) == label;
        if (!is_replaced)
            row[label] = log_add(row[label], alpha[state] + beta[state]);
    }
    for (int64_t label = 0; label < classes; label++) {
        double own = log_prob(b, step, sample, label);
        row[label] = (exp(own) - exp(row[label] + loss - own)) * grad;
    }
}

static mf_status check_saved(mf_frame *frame, batch *b) {
    const mf_tensor *saved[] = {frame->args[0].tensor, frame->args[5].tensor,
                                frame->args[6].tensor};
    bool fits = true;
    for (int i = 0; i < MF_COUNT(saved); i++) {
        MF_TRY(mf_real_check_same_dtype(frame, b->log_probs, saved[i]));
        MF_TRY(mf_real_check_rank(frame, "a saved tensor", saved[i], i < 2 ? 1 : 3));
        fits &= saved[i]->sizes[0] >= b->count;
    }
    MF_REAL_CHECK_DEFINED(frame,
                          fits && locate_targets(b) && has_labels_in_range(b) &&
                              saved[2]->sizes[1] == b->log_probs->sizes[0] &&
                              saved[2]->sizes[2] > 2 * b->longest,
                          "lengths, targets or saved results that do not match `log_probs`");
    return MF_OK;
}

static mf_status ctc_loss_backward(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *saved = args[6].tensor;
    batch b;
    mf_tensor *result;
    double *alpha, *beta, *grads;
    MF_TRY(read_batch(frame, &args[1], mf_real_int(&args[7]), &b));
    MF_TRY(check_saved(frame, &b));
    MF_TRY(mf_real_new(frame, saved->dtype, mf_real_shape_of(b.log_probs), &result));
    MF_TRY(mf_real_read_doubles(frame, saved, mf_real_numel(saved), 0, &alpha));
    MF_TRY(mf_real_read_doubles(frame, NULL, mf_real_numel(saved), 0, &beta));
    MF_TRY(mf_real_read_doubles(frame, NULL, mf_real_numel(result), 0, &grads));
    int64_t width = saved->sizes[2];
    for (int64_t i = 0; i < b.count; i++) {
        double loss = mf_real_item(args[5].tensor, i).real;
        if (args[8].boolean && loss == INFINITY)
            continue;
        sweep(&b, i, -1, beta, width);
        for (int64_t step = 0; step < b.steps[i]; step++)
            write_step(&b, step, i, &alpha[(i * saved->sizes[1] + step) * width],
                       &beta[step * width], loss, mf_real_item(args[0].tensor, i).real,
                       &grads[(step * b.count + i) * result->sizes[2]]);
    }
    mf_real_write_doubles(result, grads);
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_ctc_rows[] = {
    {"_ctc_loss", ctc_loss},
    {"_ctc_loss_backward", ctc_loss_backward},
    {NULL},
};
