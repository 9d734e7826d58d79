#include "reports/report_files.h"

mf_summary mf_folder_summary(const mf_folder *folder) {
    json_t *totals = mf_folder_totals(folder);
    return (mf_summary){.origin = &folder->origin,
                        .program = "metafuzz",
                        .results = totals,
                        .findings = &folder->findings,
                        .folder = folder->path,
                        .is_inconclusive = mf_count_of(totals, "valid") == 0};
}

bool mf_write_reports(mf_folder *folder, mf_error *error) {
    mf_summary summary = mf_folder_summary(folder);
    json_t *object = mf_summary_to_json(&summary);
    mf_text text = {0};
    mf_json_dump(&text, object, false);
    bool written = mf_folder_write(folder, "report.json", &text, error);
    mf_text_free(&text);
    json_decref(object);
    json_decref(summary.results);
    return written;
}
