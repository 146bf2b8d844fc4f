/* What the files that make up a job share. Commands see only job.h. */
#ifndef APPS_JOB_STATE_H
#define APPS_JOB_STATE_H

#include "job.h"
#include "record_file.h"

#include <limits.h>
#include <sys/types.h>

typedef struct belonging belonging;
typedef struct described_input described_input;
typedef struct further_file further_file;

typedef struct spared_file {
    const char *path;
    struct spared_file *earlier;
} spared_file;

struct job {
    const char *name; /* such as "sluice gemm" */
    common_options options;
    int abilities;
    sluice_ranks *ranks;
    ino_t earlier_output; /* what -o was at the start, or 0 */
    double start;
    double phase_seconds; /* of those that have ended */
    summary said;
    belonging *until_commit, *until_end; /* the latest first */
    described_input *latest_input;
    spared_file *spared;
    further_file *further;
    sluice_context *context;
    sluice_output *output;
    sluice_new_file *file; /* -o, if it is not HDF5 */
    sluice_new_file *report, *xdmf;
    char xdmf_path[PATH_MAX + sizeof ".xdmf"];
    const char *pictured;
    spectrum_layout spectrum;
    report_sections *draw;
    FILE *sections;
    char *sections_text;
    progress *shown;
    progress_measure measure;
    double goal;
    remains left; /* by a run for the same output that was cut short */
    bool owns_remains, keeps_snapshots;
    bool committed;
};

/* Empties the list, and returns the first failure. */
sluice_status release_belongings(sluice_status status, belonging **list);

/* An output that an interrupt removes. */
sluice_status create_output(job *run, const char *path, sluice_output_options options,
                            sluice_output **output);

/* A file that an interrupt removes. */
sluice_status create_file(const char *role, const char *path, bool force, sluice_new_file **file);

/* Leaves NULL, which is fine to commit. */
sluice_status commit_file(sluice_new_file **file);

sluice_status commit_further_files(job *run);

#endif
