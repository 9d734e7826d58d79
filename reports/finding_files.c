#include "reports/finding_files.h"

#include "harness/backend/registry.h"
#include "reports/bug_report.h"

static bool save_bug_report(const char *folder, const mf_catalogue *catalogue,
                            const mf_finding *finding, const mf_origin *origin, mf_error *error) {
    mf_arena arena = {0};
    mf_text report = {0}, script = {0};
    const char *own = mf_finding_folder(&arena, folder, finding);
    mf_write_bug_report(&report, catalogue, finding, origin);
    bool saved = mf_make_folder(own, error) &&
                 mf_write_file(mf_join_path(&arena, own, "report.md"), &report, error);
    if (saved && mf_write_reproducer(&script, catalogue, finding, origin))
        saved = mf_write_file(mf_join_path(&arena, own, "repro.py"), &script, error);
    mf_text_free(&report);
    mf_text_free(&script);
    mf_arena_free(&arena);
    return saved;
}

bool mf_save_finding_files(mf_folder *folder, const mf_catalogue *catalogue,
                           const mf_finding *finding, const mf_origin *origin, mf_error *error) {
    bool has_report =
        mf_backend_type_of(origin->fake)->reports || mf_backend_type_of(origin->real)->reports;
    // The finding itself goes last, so that an interrupted save leaves none with files missing.
    return (!has_report || save_bug_report(folder->path, catalogue, finding, origin, error)) &&
           mf_folder_save_finding(folder, finding, origin, error);
}
