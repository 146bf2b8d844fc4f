#include "commands.h"
#include "parcellate/matrices.h"
#include "parse.h"
#include "program.h"
#include "report/connectivity.h"

#include <inttypes.h>
#include <order.h>
#include <stdlib.h>

typedef struct {
    char **names;
    int name_count;
    int64_t parcel_count, smoothing;
    bool nested;
} parcellate_arguments;

enum { OPTION_PARCELS = FIRST_OPTION, OPTION_SMOOTH, OPTION_NESTED };
enum { BY_MEASURE = -1 };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    parcellate_arguments *asked = state->input;
    if (key == OPTION_PARCELS) {
        require_argument(state,
                         parse_integer("--parcels", text, 1, INT32_MAX, &asked->parcel_count));
    } else if (key == OPTION_SMOOTH) {
        require_argument(state, parse_integer("--smooth", text, 0, SLUICE_MAX_PARCEL_SMOOTHING,
                                              &asked->smoothing));
    } else if (key == OPTION_NESTED) {
        asked->nested = true;
    } else if (key == ARGP_KEY_ARGS) {
        asked->names = state->argv + state->next;
        asked->name_count = state->argc - state->next;
    } else if (key == ARGP_KEY_END) {
        if (asked->name_count < 1 || asked->name_count > SLUICE_MAX_PARCEL_SUBJECTS)
            REFUSE_ARGUMENTS(state, "give 1 to %d outputs of sluice track or sluice correlate",
                             SLUICE_MAX_PARCEL_SUBJECTS);
        if (asked->parcel_count == 0)
            REFUSE_ARGUMENTS(state, "--parcels is missing; give how many to make, such as 200");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static sluice_status save_parcels(job *run, const sluice_parcellation *task,
                                  const sluice_parcels *parcels) {
    int64_t count = task->parcel_count;
    SLUICE_TRY(job_write_result(run, "/labels", &(sluice_extent){SLUICE_I32, 1, {task->rows}},
                                parcels->labels));
    SLUICE_TRY(job_write_result(run, "/parcels/sizes", &(sluice_extent){SLUICE_I64, 1, {count}},
                                parcels->sizes));
    return job_write_result(run, "/parcels/homogeneity", &(sluice_extent){SLUICE_F64, 1, {count}},
                            parcels->homogeneities);
}

/* Leaves the sizes sorted. */
static void summarise_parcels(summary *said, const sluice_parcellation *task,
                              const sluice_parcels *parcels) {
    int64_t count = task->parcel_count, *sizes = parcels->sizes;
    qsort(sizes, count, sizeof *sizes, by_rising_integer);
    int64_t middle_two = sizes[(count - 1) / 2] + sizes[count / 2];
    double median = (double)middle_two / 2;
    summary_line(said, "parcels",
                 "%" PRId64 ", of %" PRId64 " to %" PRId64 " voxels; the median has %.10g", count,
                 sizes[0], sizes[count - 1], median);
    summary_line(said, "homogeneity", "%.3f within parcels, and %.3f over all voxels",
                 parcels->homogeneity, parcels->overall_homogeneity);
    summary_line(said, "voxels", "%" PRId64 " of %" PRId64 " labelled, in %" PRId64 " part%s",
                 task->rows - parcels->island_rows, task->rows, parcels->parts,
                 parcels->parts == 1 ? "" : "s");
    if (parcels->islands > 0)
        summary_line(said, "", "%" PRId64 " on %" PRId64 " island%s left out, with the label 0",
                     parcels->island_rows, parcels->islands, parcels->islands == 1 ? "" : "s");
    if (parcels->empty_rows > 0)
        summary_line(said, "", "%" PRId64 " with no connection, labelled as the nearest with one",
                     parcels->empty_rows);
    summary_line(said, "smoothing", "%" PRId64 " sweep%s", task->smoothing,
                 task->smoothing == 1 ? "" : "s");
    summary_field(said, "smoothing", json_integer(task->smoothing));
    summary_field(said, "parcels", json_integer(count));
    summary_field(said, "smallest_parcel", json_integer(sizes[0]));
    summary_field(said, "median_parcel", json_real(median));
    summary_field(said, "largest_parcel", json_integer(sizes[count - 1]));
    summary_field(said, "homogeneity", json_real(parcels->homogeneity));
    summary_field(said, "overall_homogeneity", json_real(parcels->overall_homogeneity));
    summary_field(said, "voxels", json_integer(task->rows));
    summary_field(said, "empty_voxels", json_integer(parcels->empty_rows));
    summary_field(said, "parts", json_integer(parcels->parts));
    summary_field(said, "islands", json_integer(parcels->islands));
    summary_field(said, "island_voxels", json_integer(parcels->island_rows));
}

static sluice_status work(job *run, const void *arguments) {
    const parcellate_arguments *asked = arguments;
    voxel_matrix *matrices = NULL;
    sluice_profiles *subjects = NULL;
    JOB_ALLOCATE(run, matrices, asked->name_count);
    JOB_ALLOCATE(run, subjects, asked->name_count);
    allow_many_files();
    for (int i = 0; i < asked->name_count; i++)
        SLUICE_TRY(read_voxel_matrix(run, asked->names[i], matrices, &matrices[i]));
    const sluice_space_info *rows = sluice_space_describe(matrices->space);
    if (asked->parcel_count > rows->rows)
        return REFUSAL("--parcels is %" PRId64 ", but %s has only %" PRId64
                       " voxels; ask for fewer",
                       asked->parcel_count, asked->names[0], rows->rows);
    SLUICE_TRY(job_start(run, 0));
    job_draw_with(run, connectivity_plot);
    double values = 0;
    for (int i = 0; i < asked->name_count; i++) {
        SLUICE_TRY(open_voxel_matrix(run, &matrices[i]));
        subjects[i] = matrices[i].profiles;
        values += (double)(subjects[i].indptr ? subjects[i].indptr[rows->rows]
                                              : rows->rows * subjects[i].columns);
    }
    SLUICE_TRY(job_show_progress(run, PROGRESS_VALUES, values));
    int64_t smoothing = asked->smoothing;
    if (smoothing == BY_MEASURE)
        smoothing = subjects->weighting == SLUICE_WEIGH_ROOTS ? SLUICE_STREAMLINE_SMOOTHING
                                                              : SLUICE_CORRELATION_SMOOTHING;
    const sluice_parcellation task = {subjects,   asked->name_count,   rows->voxels,
                                      rows->rows, asked->parcel_count, asked->nested,
                                      smoothing};
    sluice_parcels parcels = {0};
    JOB_ALLOCATE(run, parcels.labels, task.rows);
    JOB_ALLOCATE(run, parcels.sizes, task.parcel_count);
    JOB_ALLOCATE(run, parcels.homogeneities, task.parcel_count);
    SLUICE_TRY(sluice_parcellate(job_context(run), &task, &parcels));
    SLUICE_TRY(save_parcels(run, &task, &parcels));
    summarise_parcels(job_summary(run), &task, &parcels);
    return sluice_space_save(matrices->space, job_output(run));
}

sluice_status run_parcellate(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"parcels", OPTION_PARCELS, "K", 0, "How many parcels to make (required)", 0},
        {"smooth", OPTION_SMOOTH, "N", 0,
         "Blend each profile N times with its neighbours'; by default 8 for streamlines, else 1",
         0},
        {"nested", OPTION_NESTED, NULL, 0,
         "Do not adjust the borders, so that the parcels are unions of those of any larger K", 0},
        {0}};
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "MATRIX... --parcels K -o FILE",
        .doc = "Divide the voxels into K contiguous parcels of like connectivity, and write each "
               "voxel's as /labels. MATRIX is an output by voxel of sluice track or sluice "
               "correlate; several with the same voxels give one atlas for the group.\v"
               "Example:\n"
               "  sluice generate bold --shape 20,24,18 -o bold.h5\n"
               "  sluice correlate bold.h5 --density 0.05 -o matrix.h5\n"
               "  sluice parcellate matrix.h5 --parcels 32 -o parcels.h5\n"
               "  sluice export parcels.h5 -o atlas.nii.gz"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE, work};
    parcellate_arguments asked = {.smoothing = BY_MEASURE};
    return job_main(&kind, &asked, argc, argv);
}
