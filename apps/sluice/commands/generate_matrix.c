#include "commands.h"
#include "job/job.h"
#include "parse.h"
#include "program.h"

#include <inttypes.h>

typedef struct {
    sluice_extent extent;
    int distribution;
    int64_t seed;
    const char *name;
} matrix_arguments;

static const char *const distributions[] = {[SLUICE_UNIFORM] = "uniform",
                                            [SLUICE_NORMAL] = "normal",
                                            [SLUICE_INTEGERS] = "integers",
                                            [SLUICE_IDENTITY] = "identity",
                                            [SLUICE_POSITIVE_DEFINITE] = "positive-definite"};

enum { OPTION_SHAPE = FIRST_OPTION, OPTION_TYPE, OPTION_DISTRIBUTION, OPTION_SEED, OPTION_NAME };

static const struct argp_option options[] = {
    {"shape", OPTION_SHAPE, "ROWS,COLUMNS", 0, "The size (required)", 0},
    {"type", OPTION_TYPE, "f64|f32", 0, "The element type; f64 by default", 0},
    {"distribution", OPTION_DISTRIBUTION, "NAME", 0,
     "uniform in [-1, 1) (the default), normal, integers from -4 to 4, identity, or "
     "positive-definite",
     0},
    {"seed", OPTION_SEED, "N", 0, "The seed; 0 by default", 0},
    {"name", OPTION_NAME, "/DATASET", 0, "The dataset's name; /A by default", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    matrix_arguments *matrix = state->input;
    sluice_extent *extent = &matrix->extent;
    switch (key) {
    case OPTION_SHAPE:
        require_argument(state,
                         parse_integer_list("--shape", text, 1, 2, extent->shape, &extent->rank));
        return 0;
    case OPTION_TYPE:
        require_argument(state, parse_real_type(text, &extent->type));
        return 0;
    case OPTION_DISTRIBUTION:
        require_argument(state, parse_choice("--distribution", text, distributions,
                                             COUNT_OF(distributions), &matrix->distribution));
        return 0;
    case OPTION_SEED:
        require_argument(state, parse_integer("--seed", text, 0, INT64_MAX, &matrix->seed));
        return 0;
    case OPTION_NAME:
        matrix->name = text;
        return 0;
    case ARGP_KEY_END:
        if (extent->rank != 2)
            REFUSE_ARGUMENTS(state, "give the rows and the columns, as in --shape 4096,512");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sluice_status generate(job *run, const void *arguments) {
    const matrix_arguments *matrix = arguments;
    const sluice_extent *extent = &matrix->extent;
    sluice_array *array = NULL;
    SLUICE_TRY(job_start(run, matrix->seed));
    SLUICE_TRY(job_add_result(run, matrix->name, extent, &array));

    summary *said = job_summary(run);
    summary_line(said, "values", "%s, seed %" PRId64, distributions[matrix->distribution],
                 matrix->seed);
    summary_field(said, "distribution", json_string(distributions[matrix->distribution]));
    summary_field(said, "seed", json_integer(matrix->seed));

    double bytes = (double)(extent->shape[0] * extent->shape[1] * sluice_type_size(extent->type));
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, bytes));
    return sluice_generate(job_context(run), array, matrix->distribution, matrix->seed);
}

sluice_status run_generate_matrix(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Write a matrix of any size. The same seed gives the same values under any "
               "settings.\vExample:\n"
               "  sluice generate matrix --shape 2000,500 --type f32 --seed 7 -o a.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    matrix_arguments matrix = {.extent.type = SLUICE_F64, .name = "/A"};
    return job_main(&kind, &matrix, argc, argv);
}
