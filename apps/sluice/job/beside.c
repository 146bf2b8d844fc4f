#include "beside.h"

#include "destinations.h"
#include "interrupt.h"
#include "program.h"
#include "shared.h"
#include "state.h"

#include <out_of_memory.h>
#include <patterns.h>
#include <string.h>

struct further_file {
    const char *role, *path;
    sluice_new_file *file;
    further_file *earlier;
};

sluice_status job_name_beside(job *run, const char *ending, const char **path) {
    const char *output = job_options(run)->output;
    bool has_ending = matches("*.h5|*.hdf5|*.csv|*.tsv", output);
    size_t length = has_ending ? (size_t)(strrchr(output, '.') - output) : strlen(output);
    char *named = NULL;
    if (asprintf(&named, "%.*s%s", (int)length, output, ending) < 0)
        return out_of_memory();
    *path = named;
    return job_own_memory(run, named);
}

sluice_status job_check_destination(job *run, const char *role, const char *path) {
    for (const spared_file *input = run->spared; input; input = input->earlier)
        SLUICE_TRY(explain(role, sluice_refuse_same_file(path, input->path)));
    for (const further_file *other = run->further; other; other = other->earlier)
        SLUICE_TRY(destinations_differ(other->role, other->path, role, path));
    return destinations_check_further(&run->options, role, path);
}

static sluice_status refuse_other_format(const char *path) {
    return matches_with("*.nii|*.nii.gz|*.csv|*.tsv", path, FNM_CASEFOLD)
               ? REFUSAL("%s would hold HDF5; name it *.h5, and let sluice export turn that into "
                         "NIfTI, CIFTI or a table",
                         path)
               : SLUICE_OK;
}

sluice_status create_output(job *run, const char *path, sluice_output_options options,
                            sluice_output **output) {
    SLUICE_TRY(refuse_other_format(path));
    options.order = run->options.input.order;
    options.command = program_command_line();
    interrupt_defer();
    sluice_status status = sluice_output_create(path, &options, output);
    interrupt_resume(status == SLUICE_OK ? sluice_output_temporary(*output) : NULL);
    return status;
}

sluice_status job_create_output(job *run, const char *path, uint64_t seed, bool force,
                                sluice_output **output) {
    return create_output(run, path, (sluice_output_options){.force = force, .seed = seed}, output);
}

sluice_status create_file(const char *role, const char *path, bool force, sluice_new_file **file) {
    interrupt_defer();
    sluice_status status = sluice_new_file_create(path, force, file);
    interrupt_resume(status == SLUICE_OK ? sluice_new_file_temporary(*file) : NULL);
    return explain(role, status);
}

sluice_status commit_file(sluice_new_file **file) {
    sluice_new_file *complete = *file;
    *file = NULL;
    return complete ? sluice_new_file_commit(complete) : SLUICE_OK;
}

static sluice_status abandon(void *added) {
    sluice_new_file_abandon(((further_file *)added)->file);
    return SLUICE_OK;
}

static sluice_status add_file(job *run, const char *role, const char *path,
                              sluice_new_file **file) {
    SLUICE_TRY(job_check_destination(run, role, path));
    further_file *added = NULL;
    JOB_ALLOCATE(run, added, 1);
    *added = (further_file){role, path, NULL, run->further};
    SLUICE_TRY(job_keep(run, abandon, added));
    SLUICE_TRY(create_file(role, path, run->options.force, &added->file));
    run->further = added;
    *file = added->file;
    return SLUICE_OK;
}

sluice_status job_add_file(job *run, const char *role, const char *path, sluice_new_file **file) {
    *file = NULL;
    if (sluice_ranks_index(run->ranks) == 0)
        SLUICE_TRY(add_file(run, role, path, file));
    return share_temporary(run, *file);
}

sluice_status commit_further_files(job *run) {
    for (further_file *added = run->further; added; added = added->earlier)
        SLUICE_TRY(commit_file(&added->file));
    return SLUICE_OK;
}
