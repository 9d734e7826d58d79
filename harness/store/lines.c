#include "harness/store/lines.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/sort.h"

static const char file_name[] = "lines.json";

static json_int_t line_at(const json_t *lines, size_t index) {
    return json_integer_value(json_array_get(lines, index));
}

static bool is_ascending(const json_t *lines) {
    bool is_sound = json_is_array(lines);
    for (size_t i = 0; is_sound && i < json_array_size(lines); i++)
        is_sound = line_at(lines, i) > (i > 0 ? line_at(lines, i - 1) : 0);
    return is_sound;
}

static bool is_record(const json_t *record) {
    const json_t *functions = json_object_get(record, "functions");
    bool is_sound = mf_json_text(record, "name", NULL) && mf_json_text(record, "path", NULL) &&
                    mf_json_text(record, "hash", NULL) && json_is_array(functions) &&
                    is_ascending(json_object_get(record, "reached"));
    for (size_t i = 0; is_sound && i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        is_sound = mf_json_text(function, "name", NULL) &&
                   json_is_integer(json_object_get(function, "line")) &&
                   is_ascending(json_object_get(function, "statements"));
    }
    return is_sound;
}

bool mf_line_is_reached(const json_t *record, const json_t *line) {
    const json_t *reached = json_object_get(record, "reached");
    size_t low = 0, high = json_array_size(reached);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (line_at(reached, middle) < json_integer_value(line))
            low = middle + 1;
        else
            high = middle;
    }
    return json_equal(json_array_get(reached, low), line);
}

static json_t *union_of(const json_t *a, const json_t *b) {
    json_t *both = json_array();
    for (size_t i = 0, j = 0; i < json_array_size(a) || j < json_array_size(b);) {
        bool is_from_a =
            j == json_array_size(b) || (i < json_array_size(a) && line_at(a, i) <= line_at(b, j));
        json_int_t line = is_from_a ? line_at(a, i) : line_at(b, j);
        json_array_append_new(both, json_integer(line));
        i += line_at(a, i) == line;
        j += line_at(b, j) == line;
    }
    return both;
}

static bool has_reached_more(const json_t *a, const json_t *b) {
    size_t of_a = json_array_size(json_object_get(a, "reached")),
           of_b = json_array_size(json_object_get(b, "reached"));
    return of_a != of_b ? of_a > of_b
                        : strcmp(mf_json_text(a, "hash", ""), mf_json_text(b, "hash", "")) > 0;
}

static void add_record(json_t *files, json_t *record, bool is_newer) {
    const char *name = mf_json_text(record, "name", "");
    json_t *held = json_object_get(files, name);
    if (held && json_equal(json_object_get(held, "hash"), json_object_get(record, "hash"))) {
        json_object_set_new(
            held, "reached",
            union_of(json_object_get(held, "reached"), json_object_get(record, "reached")));
        if (is_newer)
            json_object_set(held, "path", json_object_get(record, "path"));
    } else if (!held || is_newer || has_reached_more(record, held)) {
        json_object_set(files, name, record);
    }
}

static bool add_file(void *files, const char *path, const mf_text *contents, mf_error *why) {
    json_t *object = mf_json_parse(path, contents, why),
           *records = json_object_get(object, "files");
    bool is_sound = json_is_array(records);
    for (size_t i = 0; is_sound && i < json_array_size(records); i++)
        is_sound = is_record(json_array_get(records, i));
    for (size_t i = 0; is_sound && i < json_array_size(records); i++)
        add_record(files, json_array_get(records, i), false);
    if (object && !is_sound)
        mf_fail(why, "%s: `files` is not an array of the records of files", path);
    json_decref(object);
    return is_sound;
}

static bool add_folder(json_t *files, mf_folder *folder, mf_error *error) {
    return mf_folder_read(folder, mf_folder_path(folder, file_name), add_file, files, error);
}

bool mf_lines_load(mf_folder *folder, json_t **files, mf_error *error) {
    *files = json_object();
    return add_folder(*files, folder, error);
}

static bool save(mf_folder *folder, json_t *files, mf_error *error) {
    if (json_object_size(files) == 0)
        return true;
    const char *name, **names = mf_calloc(json_object_size(files), sizeof *names);
    json_t *record, *records = json_array(), *object = json_pack("{so}", "files", records);
    int count = 0;
    json_object_foreach(files, name, record) {
        names[count++] = name;
    }
    mf_sort_strings(names, count);
    for (int i = 0; i < count; i++)
        json_array_append(records, json_object_get(files, names[i]));
    bool is_saved = mf_folder_write_json(folder, file_name, object, false, error);
    json_decref(object);
    free(names);
    return is_saved;
}

bool mf_lines_add_run(mf_folder *folder, json_t *records, mf_error *error) {
    json_t *files;
    bool ok = mf_lines_load(folder, &files, error);
    for (size_t i = 0; i < json_array_size(records); i++) {
        if (is_record(json_array_get(records, i)))
            add_record(files, json_array_get(records, i), true);
    }
    ok = ok && save(folder, files, error);
    json_decref(files);
    return ok;
}

bool mf_lines_merge(mf_folder *target, mf_folder *sources, int count, mf_error *error) {
    json_t *files;
    bool ok = mf_lines_load(target, &files, error);
    for (int i = 0; ok && i < count; i++)
        ok = add_folder(files, &sources[i], error);
    ok = ok && save(target, files, error);
    json_decref(files);
    return ok;
}
