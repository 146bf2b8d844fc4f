/* The course that every computing subcommand takes. It describes its inputs and checks them, starts
 * the job, opens its arrays and calls a kernel. The job owns all of these, so any step may simply
 * return a failure; it then commits or removes the output, and gives the summary and the report. */
#ifndef APPS_JOB_H
#define APPS_JOB_H

#include "options.h"
#include "progress.h"
#include "report/report.h"
#include "summary.h"
#include "tidying.h"

#include <sluice/ranks.h>
#include <sluice/results.h>

typedef struct job job;

typedef struct {
    const struct argp *parser; /* of its own options and operands */
    int abilities;             /* as for parse_command_line() */
    sluice_status (*work)(job *run, const void *arguments);
} job_kind;

/* `arguments` holds the defaults, and is the parser's input. */
sluice_status job_main(const job_kind *kind, void *arguments, int argc, char **argv);

/* Under a launcher, the work of a kind that SPREADS is called on all of these. NULL on one machine.
 * The first prints the summary, so what it says must be of the whole job. */
sluice_ranks *job_ranks(const job *run);

/* Before the start, on every rank: this mode, which `what` names in a note, cannot spread. Only the
 * first rank returns, to go on as on one machine. */
void job_keep_to_first_rank(job *run, const char *what);

/* Before the start: finds the dataset of `rank` axes that `name` means. `role`, such as "A", labels
 * it in messages and in the summary. */
sluice_status job_describe_input(job *run, const char *role, const char *name, int rank,
                                 const sluice_dataset_info **info);

/* The same for a dataset that has been found. The job takes `found` over, even if it fails. */
sluice_status job_adopt_input(job *run, const char *role, sluice_dataset_info *found,
                              const sluice_dataset_info **info);

/* sluice_input_open() with the job's options, until the commit. */
sluice_status job_open_file(job *run, const char *name, sluice_input **input);

/* For an input that is described some other way: the first names it in the summary, and before the
 * start the others refuse to write over its files. */
void job_summarise_input(job *run, const char *role, const file_content *input);
sluice_status job_spare_file(job *run, const char *file);
sluice_file_visitor job_spare_visited; /* whose data is the job */
sluice_status job_spare_dataset(job *run, const sluice_dataset_info *info);

/* Creates the context, and the output with `seed` among its attributes. */
sluice_status job_start(job *run, uint64_t seed);

/* In its place, where -o is not HDF5. The job commits `file`. */
sluice_status job_start_file(job *run, sluice_new_file **file);

const common_options *job_options(const job *run);
sluice_context *job_context(const job *run);
sluice_output *job_output(const job *run);
summary *job_summary(job *run);

/* Has `tidy` called when the work has returned, whether or not it failed, and before the commit:
 * the latest first, in one order with the job's arrays. So `object` must not be on the work's
 * stack. If this call fails, it has tidied at once. */
sluice_status job_defer(job *run, tidying *tidy, void *object);
sluice_status job_own_array(job *run, sluice_array *array);

/* Likewise, but last of all. By then job_has_committed() says whether every file is in place. */
sluice_status job_keep(job *run, tidying *tidy, void *object);
bool job_has_committed(const job *run);

/* Replaces one of the job's arrays with a view of `box`, such as this rank's part. */
sluice_status job_narrow_array(job *run, const sluice_box *box, sluice_array **array);

/* Memory that is freed last of all, after the report. JOB_ALLOCATE points `pointer` at `count`
 * zeroed elements, or returns the failure as SLUICE_TRY does. */
sluice_status job_own_memory(job *run, void *memory);
void *job_allocate(job *run, int64_t count, size_t size);
#define JOB_ALLOCATE(run, pointer, count)                                                          \
    SLUICE_TRY(((pointer) = job_allocate(run, count, sizeof(__typeof__(*(pointer)))))              \
                   ? SLUICE_OK                                                                     \
                   : SLUICE_ERROR_MEMORY)

/* Likewise, a text as printf() would write it. */
sluice_status job_format(job *run, const char **text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For a cohort, whose thousands of files may all stay open. */
void allow_many_files(void);

sluice_extent extent_of(const sluice_dataset_info *info, sluice_type type);

/* `info` is from job_describe_input(). */
sluice_status job_open_input(job *run, const sluice_dataset_info *info, sluice_type type,
                             sluice_array **array);

/* A dataset of the output. The report pictures the first. `dataset` is kept. */
sluice_status job_add_result(job *run, const char *dataset, const sluice_extent *extent,
                             sluice_array **array);

/* The same from dense row-major `values`, which are written at once and never pictured. */
sluice_status job_write_result(job *run, const char *dataset, const sluice_extent *extent,
                               const void *values);

/* Names in the summary a result that is written some other way. `dataset` is NULL for all of -o. */
void job_summarise_result(job *run, const char *dataset, int rank, const int64_t *shape,
                          const char *type);

/* Has the report show the first result as a spectrum. */
void job_picture_spectrum(job *run, spectrum_layout layout);

/* Has the report show these sections in place of the first result. */
void job_draw_with(job *run, report_sections *draw);

/* In its place, once: a stream for sections that the work writes itself. It is the job's, and NULL
 * without --report. */
sluice_status job_open_sections(job *run, FILE **page);

/* Adds the seconds since the last phase, or the start, to the JSON field `phases`. A job that has
 * phases ends with one called "commit". */
void job_end_phase(job *run, const char *name);

/* Adds the relative residual of the next cycle, from 0, to the summary and the report's plot. */
void job_add_cycle(job *run, double residual);
#define CYCLE_RESIDUALS "cycle_residuals" /* the field that lists them */

/* With WRITES_XDMF, once: describes the results beside the output, whose order it fills in. */
sluice_status job_add_xdmf(job *run, sluice_xdmf_grid grid);

/* In its place, before the start: this run has no grids. */
void job_skip_xdmf(job *run);

/* From now until the output is complete. The summary gives the rate in the same measure. While the
 * goal is not known it is 0, and a later call gives it. Every rank gives the whole job's goal, and
 * tells only what it has done itself. */
sluice_status job_show_progress(job *run, progress_measure measure, double goal);

/* How much of a goal in patches, cell-steps or frames is done. */
void job_tell_progress(job *run, double done);

/* For a goal that was an estimate. The bar keeps its start. */
void job_move_goal(job *run, double goal);

#endif
