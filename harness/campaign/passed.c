// The file is a case file. Each case is named "passed OP SLOT", followed by its flags.
#include "harness/campaign/passed.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/memory.h"
#include "core/fx/read.h"

enum { FEWEST_SLOTS = 16, MOST_SLOTS = 4096, SAMPLES_PER_CLASS = 2 };

static const char file_name[] = "passed.case", heading[] = "case passed ";
static const char *const flag_names[] = {"symbolic", "given", "notes", "regressed", "accepted"};

static uint64_t hash_value(uint64_t hash, const mf_value *value) {
    hash = hash * 31 + value->kind;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        hash = hash_value(hash, &value->items[i]);
    if (value->kind == MF_VALUE_STRING)
        return mf_hash_string(hash, value->string);
    if (value->kind == MF_VALUE_FLOAT) // kernels branch on such values as 0, 1 and -inf
        return hash * 31 + (uint64_t)lrint(fmax(-4, fmin(4, value->real)));
    return hash * 31 + (value->kind == MF_VALUE_INT             ? (uint64_t)value->integer.value
                        : value->kind == MF_VALUE_BOOL          ? value->boolean
                        : value->kind == MF_VALUE_DTYPE         ? value->dtype
                        : value->kind == MF_VALUE_MEMORY_FORMAT ? value->memory_format
                                                                : 0);
}

// A cheap pair gets fewer slots: it would fill any number within seconds, and replaying them all
// would slow its short runs.
int mf_passed_slot_count(const mf_pair *pair, int op_count) {
    int64_t in_all = mf_pair_is_costly(pair) ? 1 << 19 : 1 << 14;
    int slots = MOST_SLOTS;
    while (slots > FEWEST_SLOTS && (int64_t)slots * op_count > in_all)
        slots /= 2;
    return slots;
}

uint16_t mf_passed_slot(const mf_verdict *verdict, int slot_count) {
    const mf_call *call = mf_last_subject(verdict->c);
    const mf_step *step = &verdict->real->steps[call - verdict->c->calls];
    uint64_t hash = mf_uses_autograd_or_autocast(verdict->c) + verdict->c->has_autocast, sizes = 0;
    for (int a = 0; a < call->arg_count; a++)
        hash = hash_value(hash, &call->args[a]);
    for (int k = 0; k < step->operand_count; k++) {
        const mf_observed *tensor = step->operands[k].before;
        hash = (hash * 31 + tensor->dtype) * 131 + (uint64_t)tensor->rank * 8 +
               mf_layout_class_of(tensor);
        for (int d = 0; d < tensor->rank; d++)
            sizes = sizes * 31 +
                    ((uint64_t)tensor->sizes[d].value ^ (uint64_t)tensor->strides[d].value << 4);
    }
    return (uint16_t)(mf_hash_mix(hash, mf_hash_mix(sizes, 0) % SAMPLES_PER_CLASS) %
                      (uint64_t)slot_count);
}

// Whether a case had notes does not give it a slot of its own.
static unsigned place_of(uint16_t slot, uint16_t flags) {
    return (unsigned)slot << 2 | (flags & (MF_PASSED_SYMBOLIC | MF_PASSED_GIVEN));
}

uint32_t mf_passed_feature(uint64_t op_name_hash, uint16_t slot, uint16_t flags) {
    return mf_feature_of(mf_hash_mix(op_name_hash, place_of(slot, flags)));
}

void mf_passed_offer(mf_passed *passed, const mf_op *op, const char *text, uint16_t slot,
                     uint16_t flags) {
    if (mf_feature_set_add(&passed->taken, mf_passed_feature(op->name_hash, slot, flags)))
        *MF_PUSH(passed) =
            (mf_passed_case){op->name, mf_arena_strdup(&passed->arena, text), slot, flags};
}

void mf_passed_free(mf_passed *passed) {
    free(passed->items);
    mf_feature_set_free(&passed->taken);
    mf_arena_free(&passed->arena);
    *passed = (mf_passed){0};
}

// Reads what follows the heading, up to the next one.
static bool add_case(mf_passed *passed, char *entry) {
    char *name = strsep(&entry, "\n"), *end;
    const char *op = strsep(&name, " ");
    unsigned long slot = name ? strtoul(name, &end, 10) : MOST_SLOTS;
    if (!entry || slot >= MOST_SLOTS || end == name || !strchr(entry, '\n'))
        return false;
    const char *last_op = passed->count > 0 ? passed->items[passed->count - 1].op : "";
    mf_passed_case c = {strcmp(op, last_op) == 0 ? last_op : mf_arena_strdup(&passed->arena, op),
                        mf_arena_strdup(&passed->arena, entry), (uint16_t)slot};
    for (int i = 0; i < MF_COUNT(flag_names); i++)
        c.flags |= strstr(end, flag_names[i]) ? 1U << i : 0;
    *MF_PUSH(passed) = c;
    return true;
}

// The cases are kept as text. There may be hundreds of thousands, and parsed they would take ten
// times the memory.
static bool add_file(void *context, const char *path, const mf_text *contents, mf_error *why) {
    static const char format[] = "format 1\n", separator[] = "\ncase passed ";
    mf_passed *passed = context;
    mf_text text = {0};
    mf_source_decode(&text, mf_text_string(contents), contents->length);
    int before = passed->count;
    bool is_sound =
        mf_starts_with(mf_text_string(&text), format) && strlen(text.data) == text.length;
    for (char *entry = is_sound ? strstr(text.data, separator) : NULL, *next; is_sound && entry;
         entry = next) {
        entry += strlen(separator);
        if ((next = strstr(entry, separator)))
            *next = '\0';
        is_sound = add_case(passed, entry);
    }
    mf_text_free(&text);
    if (!is_sound)
        passed->count = before;
    for (int i = before; i < passed->count; i++) {
        const mf_passed_case *c = &passed->items[i];
        mf_feature_set_add(&passed->taken,
                           mf_passed_feature(mf_hash_string(0, c->op), c->slot, c->flags));
    }
    return is_sound || mf_fail(why, "%s: not a record of the cases that passed", path);
}

bool mf_load_passed(mf_folder *folder, mf_passed *passed, mf_error *error) {
    return mf_folder_read(folder, mf_folder_path(folder, file_name), add_file, passed, error);
}

static int compare_places(const mf_passed_case *a, const mf_passed_case *b) {
    int by_op = a->op == b->op ? 0 : strcmp(a->op, b->op);
    return by_op ? by_op : (int)place_of(a->slot, a->flags) - (int)place_of(b->slot, b->flags);
}

// Of the cases for one slot, the one to keep comes first.
static int by_place(const void *left, const void *right) {
    const mf_passed_case *a = left, *b = right;
    int places = compare_places(a, b);
    if (places)
        return places;
    int states = (b->flags & ~MF_PASSED_CONDITIONS) - (a->flags & ~MF_PASSED_CONDITIONS),
        texts = strcmp(a->text, b->text);
    return states ? states : texts ? texts : a->flags - b->flags;
}

bool mf_save_passed(mf_folder *folder, const mf_passed *passed, mf_error *error) {
    mf_passed_case *sorted = mf_calloc((size_t)passed->count, sizeof *sorted);
    if (passed->count > 0)
        memcpy(sorted, passed->items, (size_t)passed->count * sizeof *sorted);
    qsort(sorted, (size_t)passed->count, sizeof *sorted, by_place);
    mf_text text = {0};
    mf_text_add(&text, "format 1\n");
    for (const mf_passed_case *c = sorted; c < sorted + passed->count; c++) {
        if (c > sorted && compare_places(c - 1, c) == 0)
            continue;
        mf_text_printf(&text, "\n%s%s %d", heading, c->op, c->slot);
        for (int i = 0; i < MF_COUNT(flag_names); i++) {
            if (c->flags >> i & 1U)
                mf_text_printf(&text, " %s", flag_names[i]);
        }
        mf_text_add_char(&text, '\n');
        mf_text_add(&text, c->text);
    }
    bool saved = mf_folder_write(folder, file_name, &text, error);
    mf_text_free(&text);
    free(sorted);
    return saved;
}
