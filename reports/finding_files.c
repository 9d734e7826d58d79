#include "reports/finding_files.h"

bool mf_save_finding_files(const char *folder, const mf_catalogue *catalogue,
                           const mf_finding *finding, const mf_origin *origin, mf_error *error) {
    (void)catalogue;
    return mf_folder_save_finding(folder, finding, origin, error);
}
