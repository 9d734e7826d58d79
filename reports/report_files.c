#include "reports/report_files.h"

#include "harness/store/lines.h"
#include "reports/cause_files.h"
#include "reports/formats.h"
#include "reports/line_coverage.h"

mf_summary mf_folder_summary(const mf_folder *folder) {
    json_t *totals = json_incref(folder->runs.totals);
    return (mf_summary){.origin = &folder->origin,
                        .program = "metafuzz",
                        .results = totals,
                        .runs = folder->runs.summaries,
                        .findings = &folder->findings,
                        .folder = folder->path,
                        .is_inconclusive =
                            mf_count_of(totals, "valid") +
                                mf_count_of(json_object_get(totals, "since"), "passed") ==
                            0};
}

bool mf_write_reports(mf_folder *folder, mf_error *error) {
    static const struct {
        const char *name;
        void (*write)(mf_text *out, const mf_summary *summary);
    } formats[] = {
        {"report.json", mf_summary_print_json}, {"report.xml", mf_write_junit},
        {"report.sarif", mf_write_sarif},       {"report.md", mf_write_markdown},
        {"report.html", mf_write_html},
    };
    mf_summary summary = mf_folder_summary(folder);
    mf_text text = {0};
    json_t *files;
    bool written = mf_lines_load(folder, &files, error);
    summary.lines = json_object_size(files) > 0 ? mf_line_coverage_to_json(files) : NULL;
    json_decref(files);
    for (int i = 0; written && i < MF_COUNT(formats); i++) {
        mf_text_clear(&text);
        formats[i].write(&text, &summary);
        written = mf_folder_write(folder, formats[i].name, &text, error);
    }
    mf_ranking ranking = mf_rank(&summary);
    written = written && mf_write_cause_files(folder, &ranking, error);
    mf_ranking_free(&ranking);
    mf_text_free(&text);
    json_decref(summary.results);
    json_decref(summary.lines);
    return written;
}
