#include "destinations.h"
#include "state.h"
#include "text.h"

#include <string.h>
#include <sys/resource.h>

struct described_input {
    sluice_dataset_info info; /* first, so that a pointer to it is one to the whole */
    described_input *later;
};

void job_summarise_input(job *run, const char *role, const file_content *input) {
    json_t *entry = summary_content(&run->said, "inputs", role, input);
    json_object_set_new(entry, "role", json_text(role));
}

sluice_status job_spare_file(job *run, const char *file) {
    spared_file *input = NULL;
    char *path = NULL;
    JOB_ALLOCATE(run, input, 1);
    JOB_ALLOCATE(run, path, (int64_t)strlen(file) + 1);
    *input = (spared_file){memcpy(path, file, strlen(file) + 1), run->spared};
    run->spared = input;
    return destinations_spare(&run->options, file);
}

sluice_status job_spare_visited(const char *file, void *run) {
    return job_spare_file(run, file);
}

sluice_status job_spare_dataset(job *run, const sluice_dataset_info *info) {
    return sluice_dataset_visit_files(info, job_spare_visited, run);
}

static sluice_status free_info(void *info) {
    sluice_dataset_info_free(info);
    return SLUICE_OK;
}

sluice_status job_adopt_input(job *run, const char *role, sluice_dataset_info *found,
                              const sluice_dataset_info **info) {
    described_input *input = job_allocate(run, 1, sizeof *input);
    if (!input)
        return tidy_after(SLUICE_ERROR_MEMORY, free_info, found);
    input->info = *found;
    found = &input->info;
    SLUICE_TRY(job_keep(run, free_info, found));
    if (run->latest_input)
        run->latest_input->later = input;
    run->latest_input = input;
    job_summarise_input(run, role,
                        &(file_content){found->file, found->path, found->rank, found->shape,
                                        found->stored_type, found->note});
    *info = found;
    return job_spare_dataset(run, found);
}

sluice_status job_describe_input(job *run, const char *role, const char *name, int rank,
                                 const sluice_dataset_info **info) {
    sluice_dataset_info found;
    SLUICE_TRY(sluice_dataset_describe(name, rank, &run->options.input, &found));
    return job_adopt_input(run, role, &found, info);
}

/* Nothing is committed that may rest on a failed look into the file. */
static sluice_status close_input(void *input) {
    sluice_status status = sluice_input_check(input);
    sluice_input_close(input);
    return status;
}

sluice_status job_open_file(job *run, const char *name, sluice_input **input) {
    SLUICE_TRY(sluice_input_open(name, &run->options.input, input));
    return job_defer(run, close_input, *input);
}

void allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

sluice_extent extent_of(const sluice_dataset_info *info, sluice_type type) {
    sluice_extent extent = {.type = type, .rank = info->rank};
    memcpy(extent.shape, info->shape, sizeof extent.shape);
    return extent;
}

/* Adds to the latest failure those of the later inputs, so that one message has the budget that
 * each of them needs. */
static sluice_status fail_with_later_inputs(job *run, const described_input *failed,
                                            sluice_type type) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s", sluice_last_error());
    for (const described_input *later = failed->later; later; later = later->later) {
        sluice_array *array = NULL;
        size_t used = strlen(message);
        if (sluice_dataset_open(run->context, &later->info, type, &array) == SLUICE_OK)
            sluice_array_destroy(array);
        else if (!strstr(message, sluice_last_error()))
            snprintf(message + used, sizeof message - used, "\n  %s", sluice_last_error());
    }
    return sluice_fail(SLUICE_ERROR_INPUT, "%s", message);
}

sluice_status job_open_input(job *run, const sluice_dataset_info *info, sluice_type type,
                             sluice_array **array) {
    sluice_status status = sluice_dataset_open(run->context, info, type, array);
    if (status == SLUICE_ERROR_INPUT)
        return fail_with_later_inputs(run, (const described_input *)info, type);
    SLUICE_TRY(status);
    return job_own_array(run, *array);
}
