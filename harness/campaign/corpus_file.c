#include "harness/campaign/corpus_file.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/fx/read.h"

static const char file_name[] = "corpus.case";

void mf_corpus_file_free(mf_corpus_file *corpus) {
    free(corpus->items);
    mf_feature_set_free(&corpus->features);
    mf_arena_free(&corpus->arena);
    *corpus = (mf_corpus_file){0};
}

static bool add_features(mf_corpus_file *corpus, const mf_corpus_entry *call) {
    bool is_new = false;
    for (int i = 0; i < call->feature_count; i++)
        is_new |= mf_feature_set_add(&corpus->features, call->features[i]);
    return is_new;
}

void mf_corpus_file_keep(mf_corpus_file *corpus, const mf_corpus_entry *call) {
    mf_corpus_entry *copy = MF_PUSH(corpus);
    *copy = *call;
    copy->text = mf_arena_strdup(&corpus->arena, call->text);
    copy->features = mf_arena_copy(&corpus->arena, call->features,
                                   sizeof *call->features * (size_t)call->feature_count);
    add_features(corpus, call);
}

void mf_corpus_file_offer(mf_corpus_file *corpus, const mf_corpus_entry *call) {
    if (add_features(corpus, call))
        mf_corpus_file_keep(corpus, call);
}

static int shortest_first(const void *left, const void *right) {
    const mf_corpus_entry *a = left, *b = right;
    size_t a_length = strlen(a->text), b_length = strlen(b->text);
    int by_text = a_length != b_length ? (a_length < b_length ? -1 : 1) : strcmp(a->text, b->text);
    if (by_text != 0 || a->feature_count != b->feature_count)
        return by_text != 0 ? by_text : b->feature_count - a->feature_count;
    return memcmp(a->features, b->features, sizeof *a->features * (size_t)a->feature_count);
}

void mf_corpus_file_minimise(mf_corpus_file *corpus) {
    if (corpus->count == 0)
        return;
    qsort(corpus->items, (size_t)corpus->count, sizeof *corpus->items, shortest_first);
    mf_feature_set_free(&corpus->features);
    int kept = 0;
    for (int i = 0; i < corpus->count; i++) {
        const mf_corpus_entry *call = &corpus->items[i];
        bool is_repeat = kept > 0 && strcmp(call->text, corpus->items[kept - 1].text) == 0;
        // A case that a user added has no features, and stays.
        if (add_features(corpus, call) || (call->feature_count == 0 && !is_repeat))
            corpus->items[kept++] = *call;
    }
    corpus->count = kept;
}

static void add_case(mf_corpus_file *corpus, mf_case *c, mf_text *text) {
    uint32_t features[MF_MAX_FEATURES];
    const char *name = c->name ? c->name : "";
    mf_corpus_entry call = {.op = c->call_count > 0 ? c->calls[c->call_count - 1].op : NULL,
                            .is_accepted = !mf_starts_with(name, "refused"),
                            .features = features};
    const char *rest =
        mf_starts_with(name, "accepted ") || !call.is_accepted ? name + strcspn(name, " ") : "";
    for (char *end; call.feature_count < MF_MAX_FEATURES; rest = end) {
        unsigned long feature = strtoul(rest, &end, 16);
        if (end == rest)
            break;
        features[call.feature_count++] = (uint32_t)(feature % (1UL << MF_FEATURE_BITS));
    }
    c->name = NULL;
    mf_text_clear(text);
    mf_case_print(text, c);
    call.text = mf_text_string(text);
    mf_corpus_file_keep(corpus, &call);
}

// A parsed case takes ten times the memory of its text, so the file is parsed a piece at a time.
static size_t piece_length(const char *text, size_t length) {
    enum { PIECE_BYTES = 1 << 16 };
    static const char heading[] = "\ncase ";
    const char *next = length > PIECE_BYTES ? memmem(text + PIECE_BYTES, length - PIECE_BYTES,
                                                     heading, strlen(heading))
                                            : NULL;
    return next ? (size_t)(next + 1 - text) : length;
}

static bool add_pieces(mf_corpus_file *corpus, const mf_catalogue *catalogue, const char *path,
                       const mf_text *source, mf_error *error) {
    mf_text printed = {0};
    mf_arena arena = {0};
    mf_parse_options options = {.file = path, .keep_unknown_ops = true};
    bool loaded = true;
    for (size_t start = 0, length; loaded && start < source->length; start += length) {
        const char *piece = source->data + start;
        mf_case_list cases = {0};
        length = piece_length(piece, source->length - start);
        loaded = mf_cases_parse(&arena, catalogue, piece, length, &options, &cases, error);
        for (int i = 0; loaded && i < cases.count; i++)
            add_case(corpus, cases.items[i], &printed);
        for (size_t i = 0; i < length; i++)
            options.line_offset += piece[i] == '\n';
        mf_arena_reset(&arena);
    }
    mf_text_free(&printed);
    mf_arena_free(&arena);
    return loaded;
}

typedef struct {
    const mf_catalogue *catalogue;
    mf_corpus_file *corpus;
} loader;

static bool add_file(void *context, const char *path, const mf_text *contents, mf_error *why) {
    const loader *load = context;
    mf_corpus_file *corpus = load->corpus;
    mf_text source = {0};
    mf_source_decode(&source, mf_text_string(contents), contents->length);
    int before = corpus->count;
    bool loaded = add_pieces(corpus, load->catalogue, path, &source, why);
    mf_text_free(&source);
    if (loaded)
        return true;
    corpus->count = before;
    mf_feature_set_free(&corpus->features);
    for (int i = 0; i < before; i++)
        add_features(corpus, &corpus->items[i]);
    return false;
}

bool mf_load_corpus(mf_folder *folder, const mf_catalogue *catalogue, mf_corpus_file *corpus,
                    mf_error *error) {
    return mf_folder_read(folder, mf_folder_path(folder, file_name), add_file,
                          &(loader){catalogue, corpus}, error);
}

bool mf_save_corpus(mf_folder *folder, mf_corpus_file *corpus, mf_error *error) {
    mf_corpus_file_minimise(corpus);
    mf_text text = {0};
    mf_text_add(&text, "format 1\n");
    for (int i = 0; i < corpus->count; i++) {
        const mf_corpus_entry *call = &corpus->items[i];
        mf_text_add(&text, call->is_accepted ? "\ncase accepted" : "\ncase refused");
        for (int k = 0; k < call->feature_count; k++)
            mf_text_printf(&text, " %x", call->features[k]);
        mf_text_add_char(&text, '\n');
        mf_text_add(&text, call->text);
    }
    bool saved = mf_folder_write(folder, file_name, &text, error);
    mf_text_free(&text);
    return saved;
}
