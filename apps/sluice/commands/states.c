#include "correlate/states.h"
#include "commands.h"
#include "correlate/cohort.h"
#include "parse.h"
#include "program.h"
#include "report/connectivity.h"

typedef struct {
    char **files;
    int file_count;
    int64_t state_count, seed;
} states_arguments;

enum { OPTION_STATE_COUNT = FIRST_OPTION, OPTION_SEED };

static const struct argp_option options[] = {
    {"states", OPTION_STATE_COUNT, "K", 0, "How many states to find (required)", 0},
    {"seed", OPTION_SEED, "N", 0, "The random seed of the k-means; 0 by default", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    states_arguments *asked = state->input;
    switch (key) {
    case OPTION_STATE_COUNT:
        require_argument(state,
                         parse_integer("--states", text, 1, MAX_STATES, &asked->state_count));
        return 0;
    case OPTION_SEED:
        require_argument(state, parse_integer("--seed", text, 0, INT64_MAX, &asked->seed));
        return 0;
    case ARGP_KEY_ARGS:
        asked->files = state->argv + state->next;
        asked->file_count = state->argc - state->next;
        return 0;
    case ARGP_KEY_END:
        if (asked->file_count == 0)
            REFUSE_ARGUMENTS(state, "give each subject's output of sluice correlate --window");
        if (asked->state_count == 0)
            REFUSE_ARGUMENTS(state, "--states is missing; give how many to find, such as 5");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sluice_status read_cohort(job *run, const states_arguments *asked, subject_file *files) {
    for (int i = 0; i < asked->file_count; i++) {
        SLUICE_TRY(read_subject(run, asked->files[i], files, &files[i]));
        for (int j = 0; j < i; j++)
            if (sluice_refuse_same_file(files[i].matrices->file, files[j].matrices->file) !=
                SLUICE_OK)
                return REFUSAL("%s and %s are the same file; give each subject once",
                               asked->files[j], asked->files[i]);
    }
    return SLUICE_OK;
}

static sluice_status save_settings(sluice_output *output, const subject_file *first) {
    const char *path = "/states/centroids";
    SLUICE_TRY(sluice_output_set_text(output, path, "measure", first->measure));
    SLUICE_TRY(sluice_output_set_integer(output, path, "fisher_z", first->fisher_z));
    return regions_save(&first->regions, output);
}

static sluice_status work(job *run, const void *arguments) {
    const states_arguments *asked = arguments;
    subject_file *files = NULL;
    sluice_subject *subjects = NULL;
    JOB_ALLOCATE(run, files, asked->file_count);
    JOB_ALLOCATE(run, subjects, asked->file_count);
    SLUICE_TRY(read_cohort(run, asked, files));
    SLUICE_TRY(job_start(run, asked->seed));
    job_draw_with(run, connectivity_plot);
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, 0));
    allow_many_files();
    for (int i = 0; i < asked->file_count; i++) {
        subjects[i] = (sluice_subject){.windows = files[i].windows, .step = files[i].step};
        SLUICE_TRY(
            job_open_input(run, files[i].matrices, files[i].matrices->type, &subjects[i].matrices));
    }
    const named_cohort group = {.cohort = {.subjects = subjects,
                                           .subject_count = asked->file_count,
                                           .state_count = asked->state_count,
                                           .seed = asked->seed},
                                .names = (const char *const *)asked->files,
                                .repetition_time = files->repetition_time};
    SLUICE_TRY(find_states(run, &group));
    return save_settings(job_output(run), files);
}

sluice_status run_states(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "SUBJECT... --states K -o FILE",
        .doc = "Find one set of recurring states in the windows of a whole cohort, and write each "
               "subject's dwell times, occupancy and transitions under /states. Each SUBJECT is an "
               "output of sluice correlate by region with --window.\v"
               "Example:\n"
               "  sluice generate bold --shape 12,12,8 --seed 1 -o a.h5\n"
               "  sluice generate bold --shape 12,12,8 --seed 2 -o b.h5\n"
               "  sluice correlate a.h5 --atlas a.h5:/atlas --window 40 -o wa.h5\n"
               "  sluice correlate b.h5 --atlas b.h5:/atlas --window 40 -o wb.h5\n"
               "  sluice states wa.h5 wb.h5 --states 3 -o states.h5"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE, work};
    states_arguments asked = {0};
    return job_main(&kind, &asked, argc, argv);
}
