/* Opens each scan once, so that a misfit shows before any work is done. */
#include "program.h"
#include "study.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    job *run;
    const char *key; /* the same for one dataset under any name */
    const char *path;
} identifying;

static sluice_status note_file(const char *file, void *self) {
    identifying *own = self;
    struct stat found = {0};
    if (!own->key && stat(file, &found) == 0)
        SLUICE_TRY(job_format(own->run, &own->key, "%jx %jx %s", (uintmax_t)found.st_dev,
                              (uintmax_t)found.st_ino, own->path));
    return job_spare_file(own->run, file);
}

static sluice_status admit_scan(study *work, const scan *own, int64_t index, const char **keys) {
    identifying id = {.run = work->run, .path = own->path};
    SLUICE_TRY(own->image ? sluice_image_visit_files(own->image, note_file, &id)
                          : note_file(sluice_input_file(own->input), &id));
    keys[index] = id.key ? id.key : work->design.names[index];
    for (int64_t other = 0; other < index; other++)
        if (strcmp(keys[other], keys[index]) == 0)
            return REFUSAL("rows %" PRId64 " and %" PRId64 " of %s are the same scan, %s and %s; "
                           "list each once",
                           other + 1, index + 1, work->asked->design, work->design.listed[other],
                           work->design.listed[index]);
    if (own->form.extent.type == SLUICE_F64)
        work->form.extent.type = SLUICE_F64;
    return scan_compare(own, &work->first);
}

static sluice_status open_row(const study *work, int64_t index, scan *opened) {
    sluice_status status = scan_open(work->design.names[index], work->asked->dataset,
                                     &job_options(work->run)->input, opened);
    return status == SLUICE_OK ? status
                               : sluice_fail(status, "row %" PRId64 " of %s: %s", index + 1,
                                             work->asked->design, sluice_last_error());
}

static sluice_status choose_transform(study *work) {
    const scan *first = &work->first;
    int transform = work->asked->transform;
    if (transform == TRANSFORM_BY_MEASURE)
        transform =
            first->is_correlation && !first->is_fisher_z ? SLUICE_AS_FISHER_Z : SLUICE_AS_GIVEN;
    if (transform == SLUICE_AS_FISHER_Z && first->is_fisher_z)
        return REFUSAL("%s holds Fisher z already; leave out --transform", first->name);
    work->tests.transform = transform;
    return SLUICE_OK;
}

sluice_status check_scans(study *work) {
    const char **keys = NULL;
    JOB_ALLOCATE(work->run, keys, work->design.count);
    const scan *first = &work->first;
    SLUICE_TRY(open_row(work, 0, &work->first));
    work->form = first->form;
    SLUICE_TRY(admit_scan(work, first, 0, keys));
    for (int64_t i = 1; i < work->design.count; i++) {
        scan other;
        sluice_status status = open_row(work, i, &other);
        if (status == SLUICE_OK)
            status = admit_scan(work, &other, i, keys);
        scan_close(&other);
        SLUICE_TRY(status);
    }
    const sluice_extent *extent = &first->form.extent;
    job_summarise_input(work->run, "first scan",
                        &(file_content){first->name, NULL, extent->rank, extent->shape,
                                        first->form.is_sparse ? "sparse" : "dense",
                                        first->measure});
    return choose_transform(work);
}
