// The names and globs by which users pick ops, and the op that a misspelt name probably means.
#include <fnmatch.h>
#include <stdio.h>

#include "core/base/suggest.h"
#include "core/tensor/catalogue.h"
#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"

enum { LONGEST_PATTERN = 512 };

// Rewrites "torch.ops.aten.add" and "aten::add" as "aten.add". False if it is too long for a name.
static bool normalise(const char *typed, char name[static LONGEST_PATTERN]) {
    if (mf_starts_with(typed, "torch.ops."))
        typed += strlen("torch.ops.");
    const char *colons = strstr(typed, "::");
    int length = colons ? snprintf(name, LONGEST_PATTERN, "%.*s.%s", (int)(colons - typed), typed,
                                   colons + 2)
                        : snprintf(name, LONGEST_PATTERN, "%s", typed);
    return length < LONGEST_PATTERN;
}

// An op goes by four names: "aten.add.Tensor", "add.Tensor", "aten.add" and "add".
typedef struct {
    const char *items[4];
    int count;
    char packet[LONGEST_PATTERN];
} spellings;

static void spell(const mf_op *op, spellings *names) {
    snprintf(names->packet, sizeof names->packet, "%s.%s", op->schema.space, op->schema.name);
    names->items[0] = op->name;
    names->items[1] = names->packet;
    names->items[2] = op->name + strlen(op->schema.space) + 1;
    names->items[3] = op->schema.name;
    // A plain "add" means the op on tensors.
    names->count = strcmp(op->schema.space, "operator") == 0 ? 2 : 4;
}

static bool is_plainer(const mf_op *op, const mf_op *other) {
    if (strcmp(op->schema.name, other->schema.name) != 0)
        return false;
    return strcmp(op->schema.overload, "Tensor") == 0 ||
           (strcmp(op->schema.overload, "default") == 0 &&
            strcmp(other->schema.overload, "Tensor") != 0);
}

const char *mf_catalogue_suggest(const mf_catalogue *catalogue, const char *typed) {
    char name[LONGEST_PATTERN];
    if (!normalise(typed, name))
        return NULL;
    const mf_op *best = NULL;
    int best_distance = 0;
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        mf_suggestion suggestion = {.typed = name};
        spellings names;
        spell(op, &names);
        for (int j = 0; j < names.count; j++)
            mf_suggestion_offer(&suggestion, names.items[j]);
        if (suggestion.best && (!best || suggestion.distance < best_distance ||
                                (suggestion.distance == best_distance && is_plainer(op, best)))) {
            best = op;
            best_distance = suggestion.distance;
        }
    }
    return best ? best->name : NULL;
}

static bool is_in_family(const mf_op *op, const char *family) {
    if (strcmp(family, "jagged") == 0)
        return mf_op_takes_jagged(op);
    if (strcmp(family, "sparse") == 0)
        return mf_op_takes_sparse(op);
    if (strcmp(family, "seeds") == 0)
        return op->usage.seed_calls != NULL;
    return *op->family && fnmatch(family, op->family, 0) == 0;
}

bool mf_op_matches(const mf_op *op, const char *pattern) {
    char buffer[LONGEST_PATTERN];
    if (!normalise(pattern, buffer))
        return false;
    char *glob = buffer;
    if (strchr(glob, ':') && !is_in_family(op, strsep(&glob, ":")))
        return false;
    spellings names;
    spell(op, &names);
    for (int i = 0; i < names.count; i++) {
        if (fnmatch(glob, names.items[i], 0) == 0)
            return true;
    }
    return false;
}
