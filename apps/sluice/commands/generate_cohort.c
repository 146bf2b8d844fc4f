/* Diffusion phantoms in two groups, and their design table. */
#include "commands.h"
#include "generate/dwi_files.h"
#include "job/beside.h"
#include "parse.h"
#include "program.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <sluice/tables.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    dwi_arguments dwi;
    int64_t subjects;
} cohort_arguments;

/* No two cohorts share a subject's seed. */
enum { OPTION_SUBJECTS = FIRST_COHORT_OPTION, SEEDS_OF_A_COHORT = 10000 };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    cohort_arguments *asked = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &asked->dwi;
    else if (key == OPTION_SUBJECTS)
        require_argument(
            state, parse_integer("--subjects", text, 2, SEEDS_OF_A_COHORT - 1, &asked->subjects));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

typedef struct {
    const char *path, *matrix;
    bool is_patient;
    sluice_dwi_phantom phantom;
} subject;

static sluice_status name_file(job *run, int64_t number, const char *kind, const char **path) {
    char ending[48];
    snprintf(ending, sizeof ending, "-%02" PRId64 "%s.h5", number, kind);
    return job_name_beside(run, ending, path);
}

static sluice_status plan_subject(job *run, const sluice_dwi_phantom *patient, int64_t number,
                                  subject *planned) {
    *planned = (subject){.is_patient = number % 2 == 0, .phantom = *patient};
    planned->phantom.seed = (patient->seed * SEEDS_OF_A_COHORT + number) & INT64_MAX;
    if (!planned->is_patient)
        planned->phantom.weakened = planned->phantom.thinned = NULL;
    SLUICE_TRY(name_file(run, number, "", &planned->path));
    SLUICE_TRY(name_file(run, number, "-matrix", &planned->matrix));
    if (!job_options(run)->force && access(planned->path, F_OK) == 0)
        return REFUSAL("%s exists; replace it with --force, or give -o another name",
                       planned->path);
    return job_check_destination(run, "a subject", planned->path);
}

static sluice_status write_subject(job *run, const dwi_plan *plan, const subject *planned) {
    sluice_output *output = NULL;
    SLUICE_TRY(job_create_output(run, planned->path, planned->phantom.seed, job_options(run)->force,
                                 &output));
    sluice_status status = save_subject(job_context(run), plan, &planned->phantom, output);
    if (status == SLUICE_OK)
        return sluice_output_commit(output);
    sluice_output_abandon(output);
    return status;
}

static sluice_status write_design(sluice_new_file *file, const char *path, const subject *subjects,
                                  int64_t count) {
    static const char *const headings[] = {"file", "dwi", "group", "seed"};
    sluice_table_writer *table = NULL;
    SLUICE_TRY(sluice_table_writer_create(file, path, &table));
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        sluice_table_put_text(table, headings[i]);
    for (int64_t i = 0; sluice_table_end_row(table) == SLUICE_OK && i < count; i++) {
        sluice_table_put_text(table, basename(subjects[i].matrix));
        sluice_table_put_text(table, basename(subjects[i].path));
        sluice_table_put_text(table, subjects[i].is_patient ? "patient" : "control");
        sluice_table_put_integer(table, (int64_t)subjects[i].phantom.seed);
    }
    return sluice_table_writer_finish(table);
}

static sluice_status generate(job *run, const void *arguments) {
    const cohort_arguments *asked = arguments;
    const sluice_dwi_phantom *phantom = &asked->dwi.phantom;
    const char *design = job_options(run)->output;
    if (fnmatch("*.[ct]sv", design, 0) != 0)
        return REFUSAL("-o %s is the design table; end it in .csv or .tsv", design);
    const dwi_plan *plan = NULL;
    SLUICE_TRY(plan_dwi(run, &asked->dwi, &plan));
    subject *subjects = NULL;
    JOB_ALLOCATE(run, subjects, asked->subjects);
    for (int64_t i = 0; i < asked->subjects; i++)
        SLUICE_TRY(plan_subject(run, phantom, i + 1, &subjects[i]));
    sluice_new_file *file = NULL;
    SLUICE_TRY(job_start_file(run, &file));
    summary *said = job_summary(run);
    job_summarise_result(run, NULL, 1, &asked->subjects, "subjects");
    summary_line(said, "subjects", "%s to %s", subjects->path, subjects[asked->subjects - 1].path);
    SLUICE_TRY(add_gradient_files(run, plan));
    summarise_phantom(said, plan, phantom);
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN,
                                 (double)asked->subjects * subject_bytes(plan, phantom)));
    for (int64_t i = 0; i < asked->subjects; i++)
        SLUICE_TRY(write_subject(run, plan, &subjects[i]));
    return write_design(file, design, subjects, asked->subjects);
}

sluice_status run_generate_cohort(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"subjects", OPTION_SUBJECTS, "N", 0, "In both groups together; 16 by default", 0}, {0}};
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .children = dwi_options,
        .doc = "Write diffusion phantoms of controls and patients, and as -o their design table "
               "for sluice compare. --weaken and --thin apply to the patients.\v"
               "Example:\n"
               "  sluice generate cohort --shape 30,20,10 --subjects 8 --thin curved -o c.csv\n"
               "  sluice compare --help    # its example goes on from such files"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    cohort_arguments asked = {.subjects = 16};
    return job_main(&kind, &asked, argc, argv);
}
