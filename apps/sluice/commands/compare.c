#include "commands.h"
#include "compare/study.h"
#include "exchange/image_input.h"
#include "parse.h"
#include "program.h"
#include "report/comparison.h"

#include <string.h>

enum {
    OPTION_DESIGN = FIRST_OPTION,
    OPTION_CONTRAST,
    OPTION_LEVELS,
    OPTION_COVARIATES,
    OPTION_FACTORS,
    OPTION_SUBJECT,
    OPTION_DATASET,
    OPTION_STATES,
    OPTION_MASK,
    OPTION_TRANSFORM,
    OPTION_TAIL,
    OPTION_PERMUTATIONS,
    OPTION_SEED,
    OPTION_THRESHOLD,
    OPTION_ALPHA
};

static const struct argp_option options[] = {
    {.doc = "The model:", .group = 1},
    {"design", OPTION_DESIGN, "TABLE", 0,
     "A row for each scan, whose column 'file' is relative to the table (required)", 0},
    {"contrast", OPTION_CONTRAST, "NAME", 0, "The column to test (required)", 0},
    {"levels", OPTION_LEVELS, "A,B", 0,
     "Test A minus B; of two levels, the alphabetically first is subtracted by default", 0},
    {"covariates", OPTION_COVARIATES, "NAME,...", 0, "Columns to adjust for; none by default", 0},
    {"factors", OPTION_FACTORS, "NAME,...", 0, "Columns whose numbers stand for categories", 0},
    {"subject", OPTION_SUBJECT, "NAME", 0, "The column that tells repeated visits, or none", 0},
    {.doc = "The values:", .group = 2},
    {"dataset", OPTION_DATASET, "/PATH", 0, "Of each bare file, such as /fa; /matrix by default",
     0},
    {"states", OPTION_STATES, "FILE[:/PATH]", 0,
     "Test the scans' dwell times, or /states/occupancy, in this output of sluice states", 0},
    {"mask", OPTION_MASK, "IMAGE", 0, "Test a map only where this is not 0", 0},
    {"transform", OPTION_TRANSFORM, "NAME", 0,
     "none, fisher, log for log(1 + x), or auto (the default): fisher for correlations", 0},
    {.doc = "The tests:", .group = 3},
    {"tail", OPTION_TAIL, "NAME", 0, "both (the default), greater or less", 0},
    {"permutations", OPTION_PERMUTATIONS, "N", 0, "5000 by default, or all if they are no more", 0},
    {"seed", OPTION_SEED, "N", 0, "Of the permutations; 0 by default", 0},
    {"threshold", OPTION_THRESHOLD, "T", 0,
     "The t that forms components of edges or voxels, or none; 3.1 by default", 0},
    {"alpha", OPTION_ALPHA, "P", 0, "What counts as significant; 0.05 by default", 0},
    {0}};

static sluice_status parse_number(compare_arguments *asked, int key, const char *text) {
    switch (key) {
    case OPTION_PERMUTATIONS:
        return parse_integer("--permutations", text, 1, SLUICE_MAX_PERMUTATIONS,
                             &asked->permutations);
    case OPTION_SEED:
        return parse_integer("--seed", text, 0, INT64_MAX, &asked->seed);
    case OPTION_THRESHOLD:
        asked->threshold = 0;
        return strcmp(text, "none") == 0
                   ? SLUICE_OK
                   : parse_positive("--threshold", text, "a number above 0, or none",
                                    &asked->threshold);
    default:
        SLUICE_TRY(parse_real("--alpha", text, &asked->alpha));
        return asked->alpha > 0 && asked->alpha < 1
                   ? SLUICE_OK
                   : REFUSAL("--alpha is %s; give a share between 0 and 1, such as 0.05", text);
    }
}

static sluice_status check_arguments(const compare_arguments *asked) {
    if (!asked->design)
        return REFUSAL("--design is missing; give a table with a row for each scan");
    if (!asked->contrast)
        return REFUSAL("--contrast is missing; name the column to test, such as group");
    if (asked->dataset && asked->dataset[0] != '/')
        return REFUSAL("--dataset is '%s'; start it with /, as in /maps/degree", asked->dataset);
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    static const char *const transforms[] = {"none", "fisher", "log", "auto"};
    static const char *const tails[] = {"both", "greater", "less"};
    compare_arguments *asked = state->input;
    const char **const texts[] = {&asked->design,     &asked->contrast, &asked->levels,
                                  &asked->covariates, &asked->factors,  &asked->subject,
                                  &asked->dataset,    &asked->states,   &asked->mask};
    if (key >= OPTION_DESIGN && key <= OPTION_MASK) {
        if (*texts[key - OPTION_DESIGN])
            REFUSE_ARGUMENTS(state,
                             "'%s' would replace '%s'; give each option once, and a list "
                             "with commas",
                             text, *texts[key - OPTION_DESIGN]);
        *texts[key - OPTION_DESIGN] = text;
    } else if (key == OPTION_TRANSFORM) {
        require_argument(state, parse_choice("--transform", text, transforms, COUNT_OF(transforms),
                                             &asked->transform));
    } else if (key == OPTION_TAIL) {
        require_argument(state, parse_choice("--tail", text, tails, COUNT_OF(tails), &asked->tail));
    } else if (key >= OPTION_PERMUTATIONS && key <= OPTION_ALPHA) {
        require_argument(state, parse_number(asked, key, text));
    } else if (key == ARGP_KEY_END) {
        require_argument(state, check_arguments(asked));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static sluice_status wrap_states(study *work, const double *values) {
    sluice_context *context = job_context(work->run);
    int64_t *places = NULL, count = work->test_count;
    JOB_ALLOCATE(work->run, places, count);
    for (int64_t i = 0; i < count; i++)
        places[i] = i;
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {count}}, places, NULL,
                                 SLUICE_READ, &work->places));
    SLUICE_TRY(job_own_array(work->run, work->places));
    SLUICE_TRY(sluice_array_wrap(context,
                                 &(sluice_extent){SLUICE_F64, 2, {work->design.count, count}},
                                 values, NULL, SLUICE_READ, &work->values));
    return job_own_array(work->run, work->values);
}

static sluice_status read_values(study *work) {
    const compare_arguments *asked = work->asked;
    const double *state_values = NULL;
    const sluice_image *mask = NULL;
    SLUICE_TRY(asked->states ? read_state_values(work, &state_values) : check_scans(work));
    if (asked->mask && (asked->states || work->form.is_matrix))
        return REFUSAL("--mask is for maps; leave it out");
    if (asked->mask)
        SLUICE_TRY(job_open_image(work->run, "mask", asked->mask, SLUICE_IMAGE_OVERLAY, &mask));
    SLUICE_TRY(job_start(work->run, asked->seed));
    SLUICE_TRY(job_show_progress(work->run, PROGRESS_FLOPS, 0));
    return asked->states ? wrap_states(work, state_values) : gather_scans(work, mask);
}

static sluice_status test_values(study *work) {
    SLUICE_TRY(sluice_array_view(work->values, NULL, (const int[]){1, 0}, &work->tests.values));
    SLUICE_TRY(job_own_array(work->run, work->tests.values));
    SLUICE_TRY(study_scratch(work,
                             (sluice_extent){SLUICE_F64, 2, {SLUICE_STATISTICS, work->test_count}},
                             &work->statistics));
    const sluice_model *model = work->design.model;
    SLUICE_TRY(
        job_show_progress(work->run, PROGRESS_FLOPS, sluice_compare_flops(model, &work->tests)));
    return sluice_compare(job_context(work->run), model, &work->tests, work->statistics,
                          &work->found);
}

static sluice_status end_study(void *self) {
    study *work = self;
    scan_close(&work->first);
    sluice_comparison_free(&work->found);
    return SLUICE_OK;
}

static sluice_status compare(job *run, const void *arguments) {
    const compare_arguments *asked = arguments;
    study *work = NULL;
    JOB_ALLOCATE(run, work, 1);
    *work = (study){.run = run,
                    .asked = asked,
                    .tests = {.permutations = asked->permutations,
                              .seed = asked->seed,
                              .tail = asked->tail,
                              .threshold = asked->threshold}};
    SLUICE_TRY(job_defer(run, end_study, work));
    job_draw_with(run, comparison_plot);
    SLUICE_TRY(read_design(run, asked, &work->design));
    SLUICE_TRY(read_values(work));
    SLUICE_TRY(connect_tests(work));
    job_end_phase(run, "read");
    SLUICE_TRY(test_values(work));
    job_end_phase(run, "permute");
    SLUICE_TRY(summarise_findings(work));
    SLUICE_TRY(write_findings(work));
    job_end_phase(run, "write");
    return SLUICE_OK;
}

sluice_status run_compare(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "--design TABLE --contrast NAME -o FILE",
        .doc = "Fit a linear model to each edge of the scans' matrices, or to each value of their "
               "maps, and test it by permutations. The p-values are corrected by the largest "
               "statistic, by the extent of components, and for the false discovery rate.\v"
               "Example:\n"
               "  sluice generate cohort --shape 30,20,10 --thin curved -o c.csv\n"
               "  for s in c-??.h5; do\n"
               "    sluice fibres $s --grad c.b --mask $s:/mask -o f.h5 --force\n"
               "    sluice track f.h5 --samples 20 --atlas $s:/atlas -o ${s%.h5}-matrix.h5\n"
               "  done\n"
               "  sluice compare --design c.csv --contrast group -o t.h5 --report t.html"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE, compare};
    compare_arguments asked = {
        .transform = TRANSFORM_BY_MEASURE, .permutations = 5000, .threshold = 3.1, .alpha = 0.05};
    return job_main(&kind, &asked, argc, argv);
}
