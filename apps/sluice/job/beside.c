#include "beside.h"

#include "destinations.h"
#include "interrupt.h"
#include "program.h"

#include <fnmatch.h>
#include <out_of_memory.h>
#include <string.h>

enum { MAX_FILES = 4 };

static sluice_new_file *files[MAX_FILES];
static int file_count;

sluice_status job_name_beside(job *run, const char *ending, const char **path) {
    const char *output = job_options(run)->output;
    bool has_ending = fnmatch("*.@(h5|hdf5|csv|tsv)", output, FNM_EXTMATCH) == 0;
    size_t length = has_ending ? (size_t)(strrchr(output, '.') - output) : strlen(output);
    char *named = NULL;
    if (asprintf(&named, "%.*s%s", (int)length, output, ending) < 0)
        return out_of_memory();
    *path = named;
    return job_own_memory(run, named);
}

static sluice_status abandon(void *slot) {
    sluice_new_file_abandon(*(sluice_new_file **)slot);
    return SLUICE_OK;
}

sluice_status job_add_file(job *run, const char *role, const char *path, sluice_new_file **file) {
    common_options with_file = *job_options(run);
    with_file.xdmf = path;
    if (file_count == MAX_FILES || destinations_check(&with_file) != SLUICE_OK)
        return REFUSAL("%s %s is also another output; give each its own file", role, path);
    sluice_new_file **slot = &files[file_count++];
    interrupt_defer();
    sluice_status status = sluice_new_file_create(path, with_file.force, slot);
    interrupt_resume(status == SLUICE_OK ? sluice_new_file_temporary(*slot) : NULL);
    SLUICE_TRY(explain(role, status));
    *file = *slot;
    return job_defer(run, abandon, (void *)slot);
}

sluice_status job_commit_files(void) {
    for (int i = 0; i < file_count; i++) {
        sluice_new_file *complete = files[i];
        files[i] = NULL;
        SLUICE_TRY(sluice_new_file_commit(complete));
    }
    return SLUICE_OK;
}
