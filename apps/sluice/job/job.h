/* The course that every computing subcommand takes. It describes its inputs and checks them, starts
 * the job, opens its arrays and calls a kernel. The job owns all of these, so any step may simply
 * return a failure; it then commits or removes the output, and gives the summary and the report. */
#ifndef APPS_JOB_H
#define APPS_JOB_H

#include "options.h"
#include "progress.h"
#include "report/picture.h"
#include "summary.h"

enum { MAX_MESSAGE = 4096 };

typedef struct job job;

typedef struct {
    const struct argp *parser; /* of its own options and operands */
    int abilities;             /* as for parse_command_line() */
    sluice_status (*work)(job *run, const void *arguments);
} job_kind;

/* `arguments` holds the defaults, and is the parser's input. */
sluice_status job_main(const job_kind *kind, void *arguments, int argc, char **argv);

/* Before the start: finds the dataset of `rank` axes that `name` means. `role`, such as "A", labels
 * it in messages and in the summary. */
sluice_status job_describe_input(job *run, const char *role, const char *name, int rank,
                                 const sluice_dataset_info **info);

/* Creates the context, and the output with `seed` among its attributes. */
sluice_status job_start(job *run, uint64_t seed);

sluice_context *job_context(const job *run);
summary *job_summary(job *run);

sluice_extent extent_of(const sluice_dataset_info *info, sluice_type type);

/* `info` is from job_describe_input(). */
sluice_status job_open_input(job *run, const sluice_dataset_info *info, sluice_type type,
                             sluice_array **array);

/* A dataset of the output. The report pictures the first. `dataset` is kept. */
sluice_status job_add_result(job *run, const char *dataset, const sluice_extent *extent,
                             sluice_array **array);

/* Has the report show that first result as a spectrum. */
void job_picture_spectrum(job *run, spectrum_layout layout);

/* Adds the relative residual of the next cycle, from 0, to the summary and the report's plot. */
void job_add_cycle(job *run, double residual);
#define CYCLE_RESIDUALS "cycle_residuals" /* the field that lists them */

/* With WRITES_XDMF, once: describes the results beside the output, whose order it fills in. */
sluice_status job_add_xdmf(job *run, sluice_xdmf_grid grid);

/* From now until the output is complete. The summary gives the rate in the same measure. */
sluice_status job_show_progress(job *run, progress_measure measure, double goal);

#endif
