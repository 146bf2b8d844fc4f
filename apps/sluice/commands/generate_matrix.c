#include "commands.h"
#include "generate/sample.h"
#include "parse.h"
#include "program.h"

typedef struct {
    sample_arguments sample;
    int distribution;
} matrix_arguments;

static const char *const distributions[] = {[SLUICE_UNIFORM] = "uniform",
                                            [SLUICE_NORMAL] = "normal",
                                            [SLUICE_INTEGERS] = "integers",
                                            [SLUICE_IDENTITY] = "identity",
                                            [SLUICE_POSITIVE_DEFINITE] = "positive-definite"};

enum { OPTION_DISTRIBUTION = FIRST_KIND_OPTION };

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
    switch (key) {
    case OPTION_DISTRIBUTION:
        require_argument(state, parse_choice("--distribution", text, distributions,
                                             COUNT_OF(distributions), &matrix->distribution));
        return 0;
    case ARGP_KEY_END:
        if (matrix->sample.extent.rank != 2)
            REFUSE_ARGUMENTS(state, "give the rows and the columns, as in --shape 4096,512");
        return 0;
    default:
        return parse_sample_option(&matrix->sample, key, text, state);
    }
}

static sluice_status generate(job *run, const void *arguments) {
    const matrix_arguments *matrix = arguments;
    sluice_array *array = NULL;
    SLUICE_TRY(start_sample(run, &matrix->sample, "distribution",
                            distributions[matrix->distribution], &array));
    return sluice_generate(job_context(run), array, matrix->distribution, matrix->sample.seed);
}

sluice_status run_generate_matrix(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Write a matrix of any size. The same seed gives the same values under any "
               "settings.\vExample:\n"
               "  sluice generate matrix --shape 2000,500 --type f32 --seed 7 -o a.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    matrix_arguments matrix = {.sample = {.most_axes = 2, .extent.type = SLUICE_F64, .name = "/A"}};
    return job_main(&kind, &matrix, argc, argv);
}
