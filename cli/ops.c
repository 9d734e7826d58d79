// `metafuzz ops`: lists the ops and what each side supports.
#include <stdlib.h>

#include "cli/backends.h"
#include "cli/commands.h"
#include "core/base/json.h"
#include "core/base/printable.h"

enum { NAME_WIDTH = 36, FAMILY_WIDTH = 9, FORM_WIDTH = 10 };

// What the op's tag asks of a compiler; NULL if it has none.
static const char *layout_of(const mf_op *op) {
    return op->tags & MF_TAG_NEEDS_CONTIGUOUS      ? "contiguous"
           : op->tags & MF_TAG_NEEDS_EXACT_STRIDES ? "exact"
           : op->tags & MF_TAG_NEEDS_STRIDE_ORDER  ? "same-order"
           : op->tags & MF_TAG_FLEXIBLE_LAYOUT     ? "flexible"
                                                   : NULL;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const mf_op *const *)a)->name, (*(const mf_op *const *)b)->name);
}

static void print_row(const char *name, const char *family, const char *form, const char *layout,
                      const char *on_fake, const char *on_real, const char *schema,
                      const mf_backend *fake, const mf_backend *real) {
    mf_print_line(stdout, "%-*s %-*s %-*s %-*s %-*s %-*s %s", NAME_WIDTH, name, FAMILY_WIDTH,
                  family, FORM_WIDTH, form, FORM_WIDTH, layout, (int)strlen(fake->name), on_fake,
                  (int)strlen(real->name), on_real, schema);
}

static void print_op(const mf_options *options, const mf_op *op, mf_backend *fake,
                     mf_backend *real) {
    bool on_fake = fake->supports(fake, op), on_real = real->supports(real, op);
    bool was_asked_for = options->all || options->ops.count > 0;
    if (!on_fake && !on_real && !was_asked_for)
        return;
    const char *form = mf_op_form_name(op->form), *layout = layout_of(op);
    if (options->json)
        mf_json_print(json_pack("{so so ss so sb sb so}", "op", mf_json_string(op->name), "family",
                                mf_json_string(*op->family ? op->family : NULL), "form", form,
                                "layout", mf_json_string(layout), "fake", on_fake, "real", on_real,
                                "schema", mf_json_string(op->schema.text)));
    else
        print_row(op->name, *op->family ? op->family : "-", form, layout ? layout : "-",
                  on_fake ? "yes" : "no", on_real ? "yes" : "no", op->schema.text, fake, real);
}

mf_exit mf_command_ops(mf_invocation *cli) {
    mf_options *options = &cli->options;
    mf_backend *fake, *real;
    for (int i = 0; i < options->paths.count; i++)
        mf_words_add(&cli->arena, &options->ops, options->paths.items[i]);
    MF_OR_EXIT(mf_open_sides(cli, &fake, &real));
    MF_OR_EXIT(mf_check_patterns(cli, &options->ops));
    size_t count = (size_t)cli->catalogue->count;
    const mf_op **ops = mf_arena_copy(&cli->arena, cli->catalogue->items, count * sizeof(mf_op *));
    qsort(ops, count, sizeof(mf_op *), by_name);
    if (!options->json)
        print_row("op", "family", "form", "layout", fake->name, real->name, "schema", fake, real);
    for (size_t i = 0; i < count; i++) {
        if (mf_is_selected(&options->ops, ops[i]))
            print_op(options, ops[i], fake, real);
    }
    return MF_EXIT_OK;
}
