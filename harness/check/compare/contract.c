// Checks one side against the schema's alias annotations. A `Tensor(a)` result may alias its
// argument, a `Tensor(a!)` result must, and nothing else may be aliased or written.
#include "harness/check/compare/comparison.h"

typedef struct {
    mf_comparison *cmp;
    mf_side side;
    const char *backend;
    const mf_op *op;
    const mf_step *step;
} contract;

static const mf_parameter *parameter_of(const contract *k, const mf_operand *operand) {
    return &k->op->schema.arguments[operand->argument];
}

// A declared write also changes every other operand in the same storage.
static bool may_change(const contract *k, int storage) {
    for (int i = 0; i < k->step->operand_count; i++) {
        const mf_operand *operand = &k->step->operands[i];
        const mf_parameter *parameter = parameter_of(k, operand);
        if (operand->before->storage == storage &&
            (parameter->is_written || mf_may_write_undeclared(k->op, parameter->name)))
            return true;
    }
    return false;
}

static void check_writes(const contract *k) {
    for (int i = 0; i < k->step->operand_count; i++) {
        const mf_operand *operand = &k->step->operands[i];
        bool changed =
            operand->bytes_changed ||
            (operand->after && !mf_may_have_same_metadata(k->cmp, operand->before, operand->after));
        if (!changed || parameter_of(k, operand)->is_written)
            continue;
        if (!may_change(k, operand->before->storage) && !mf_is_repeated_operand(k->step, i))
            mf_report(k->cmp, MF_KIND_MUTATION, mf_at_operand(i, k->side),
                      "%s changes the %s of '%s', which the schema does not declare", k->backend,
                      operand->bytes_changed ? "contents" : "metadata",
                      parameter_of(k, operand)->name);
    }
}

// Reports a `Tensor(a!)` operand that the call left unchanged. Empty tensors are skipped, since a
// write to one cannot be seen.
static void check_declared_writes(const contract *k) {
    for (int i = 0; i < k->step->operand_count; i++) {
        const mf_operand *operand = &k->step->operands[i];
        if (parameter_of(k, operand)->is_written && !mf_operand_changed(operand) &&
            mf_observed_numel(operand->before) > 0)
            mf_report(k->cmp, MF_KIND_UNWRITTEN, mf_at_operand(i, k->side),
                      "%s leaves '%s' as it was, though the schema declares a write", k->backend,
                      parameter_of(k, operand)->name);
    }
}

// Returns an operand that shares the output's storage, or NULL. One that the schema allows comes
// first.
static const mf_operand *aliased_operand(const contract *k, const mf_observed *output,
                                         uint32_t alias_sets) {
    const mf_operand *found = NULL;
    for (int i = 0; i < k->step->operand_count; i++) {
        const mf_operand *operand = &k->step->operands[i];
        if (mf_operand_now(operand)->storage != output->storage)
            continue;
        if (parameter_of(k, operand)->alias_sets & alias_sets)
            return operand;
        found = operand;
    }
    return found;
}

static void check_output(const contract *k, int index) {
    const mf_observed *output = &k->step->outputs[index];
    const mf_parameter *declared = &k->op->schema.returns[mf_return_of(k->op, output)];
    const mf_operand *operand = aliased_operand(k, output, declared->alias_sets);
    mf_place place = mf_at_output(index, k->side);
    if (operand && (parameter_of(k, operand)->alias_sets & declared->alias_sets))
        return;
    if (declared->is_written) {
        if (!mf_may_alias_undeclared(k->op))
            mf_report(k->cmp, MF_KIND_ALIAS, place,
                      "%s does not return the written argument, as the schema declares",
                      k->backend);
        return;
    }
    // Outputs that are declared as views, such as those of `split`, may share their storage.
    int earlier = 0;
    while (earlier < index &&
           (declared->alias_sets || k->step->outputs[earlier].storage != output->storage))
        earlier++;
    if ((!operand && earlier == index) || mf_may_alias_undeclared(k->op))
        return;
    if (operand)
        mf_report(k->cmp, MF_KIND_ALIAS, place,
                  "on %s output %d shares storage with '%s', which the schema does not declare",
                  k->backend, index, parameter_of(k, operand)->name);
    else
        mf_report(k->cmp, MF_KIND_ALIAS, place,
                  "on %s outputs %d and %d share storage, which the schema does not declare",
                  k->backend, earlier, index);
}

void mf_check_contract(mf_comparison *cmp, mf_side side) {
    contract k = {cmp, side, mf_backend_of(cmp, side)->name, cmp->c->calls[cmp->call].op,
                  mf_step_of(cmp, side)};
    check_writes(&k);
    // The schemas do not say which components of a sparse tensor are shared.
    if (mf_involves_sparse(k.step))
        return;
    // Only a side with data can show that a write is missing.
    if (side == MF_SIDE_REAL && mf_must_write(k.op))
        check_declared_writes(&k);
    for (int i = 0; i < k.step->output_count && k.op->schema.return_count > 0; i++) {
        if (k.step->outputs[i].kind == MF_OBSERVED_TENSOR)
            check_output(&k, i);
    }
}

bool mf_report_refused_alias(mf_comparison *cmp) {
    const mf_step *step = mf_step_of(cmp, MF_SIDE_REAL);
    const char *refusal = cmp->pair->real->can.alias_refusal;
    if (step->status != MF_INVALID || !refusal || !strstr(step->message, refusal))
        return false;
    mf_report(cmp, MF_KIND_ALIAS, mf_whole_call(MF_SIDE_REAL),
              "on %s an output shares storage with an argument or another output, which the "
              "schema does not declare",
              mf_side_label(cmp, MF_SIDE_REAL));
    return true;
}
