// The state that a job's processes share.
#include "harness/campaign/engines/job.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/files.h"

static size_t state_size(const mf_catalogue *catalogue) {
    return sizeof(mf_job_state) + sizeof(mf_op_counts) * (size_t)catalogue->count;
}

mf_job_state *mf_job_map(const char *folder, const mf_catalogue *catalogue, mf_error *error) {
    size_t size = state_size(catalogue);
    mf_text path = {0};
    mf_text_printf(&path, "%s/" MF_JOB_STATE, folder);
    void *state = MAP_FAILED;
    int file = open(path.data, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    // Allocating now turns a full disk into an error, where a later write would raise SIGBUS.
    if (file >= 0 && (errno = posix_fallocate(file, 0, (off_t)size)) == 0)
        state = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (state == MAP_FAILED)
        mf_fail(error, "cannot map %s: %s", path.data, strerror(errno));
    if (file >= 0)
        close(file);
    mf_text_free(&path);
    return state == MAP_FAILED ? NULL : state;
}

void mf_job_unmap(mf_job_state *state, const mf_catalogue *catalogue) {
    munmap(state, state_size(catalogue));
}

bool mf_job_save_suspect(const char *folder, mf_job_state *state, mf_error *error) {
    mf_text path = {0};
    mf_text_printf(&path, "%s/" MF_JOB_SUSPECTS "/%09" PRId64 ".case", folder, state->suspects++);
    // A faulty kernel may have written anywhere in the state.
    mf_text text = {.data = state->text, .length = mf_min(state->length, sizeof state->text)};
    bool saved = mf_write_file(path.data, &text, error);
    mf_text_free(&path);
    return saved;
}
