#include "commands.h"
#include "heal/account.h"
#include "heal/resume.h"
#include "job/cards.h"
#include "job/time_limit.h"
#include "program.h"
#include "simulation/simulation.h"
#include "simulation/spill.h"

/* For each patch in a tick, as far as the choice of devices goes. */
static const double patch_flops = 2000;

typedef struct {
    heal_study *study;
    sluice_tissue *world;
    film *frames;
    simulation course;
} healing;

static sluice_status advance(void *model, int64_t ticks, double *rows) {
    const healing *heal = model;
    SLUICE_TRY(sluice_tissue_advance(heal->world, ticks, (double(*)[SLUICE_SERIES_COUNT])rows));
    return film_visit(heal->frames, heal->world);
}

static int64_t next_stop(void *model) {
    return film_next_tick(((const healing *)model)->frames);
}

static sluice_status save(void *model, sluice_output *output) {
    return save_study(((const healing *)model)->study, output);
}

static sluice_status prepare_course(healing *heal) {
    static const model_kind kind = {&tissue_series, advance, next_stop, save, false};
    heal_study *study = heal->study;
    heal->course = (simulation){.run = study->run,
                                .kind = &kind,
                                .model = heal,
                                .options = &study->asked->course,
                                .state = &study->state,
                                .stamp = study->stamp};
    return simulation_prepare(&heal->course, study->resumed);
}

static sluice_status make_world(healing *heal) {
    heal_study *study = heal->study;
    SLUICE_TRY(open_tissue_inputs(study->run, &study->inputs, &study->setup));
    sluice_status status = create_tissue(study->run, &study->setup,
                                         study->last_tick - study->stamp.tick, &heal->world);
    SLUICE_TRY(blame_tissue_inputs(&study->inputs, status));
    study->state.fields_of = heal->world;
    SLUICE_TRY(close_tissue_inputs(&study->inputs));
    SLUICE_TRY(close_resumed(study));
    return study->setup.resumes ? SLUICE_OK
                                : sluice_tissue_measure(heal->world, heal->course.series.rows);
}

static sluice_status run_world(heal_study *study) {
    job *run = study->run;
    healing *heal = NULL;
    JOB_ALLOCATE(run, heal, 1);
    heal->study = study;
    SLUICE_TRY(prepare_course(heal));
    SLUICE_TRY(make_world(heal));
    SLUICE_TRY(film_start(run, heal->world, &study->setup, study->last_tick, &heal->frames));
    SLUICE_TRY(simulation_run(&heal->course, sluice_tissue_describe(heal->world).ticks_a_trip));
    const time_series *series = &heal->course.series;
    summarise_world(study, heal->world, series);
    SLUICE_TRY(judge_world(run, &study->seen, series->rows));
    SLUICE_TRY(simulation_finish(&heal->course));
    const heal_course shown = {&study->setup, study->last_tick, study->seen.points,
                               study->seen.count};
    return report_world(run, &shown, series->rows, heal->frames);
}

static sluice_status run_members(heal_study *study, const ensemble *members) {
    SLUICE_TRY(check_spill_room(job_context(study->run), state_bytes(&study->state, WHOLE_STATE)));
    SLUICE_TRY(open_tissue_inputs(study->run, &study->inputs, &study->setup));
    return blame_tissue_inputs(&study->inputs,
                               ensemble_run(study->run, members, &study->setup, &study->seen));
}

static sluice_status work(job *run, const void *arguments) {
    const heal_arguments *asked = arguments;
    heal_study *study = NULL;
    ensemble *members = NULL;
    if (!asks_for_ensemble(&asked->members))
        job_keep_to_first_rank(run, "a single world");
    else
        SLUICE_TRY(job_refuse_time_limit(run, "an ensemble"));
    SLUICE_TRY(prepare_study(run, asked, &study));
    summarise_study(study);
    if (asks_for_ensemble(&asked->members))
        SLUICE_TRY(ensemble_plan(run, &asked->members, &study->setup, study->last_tick, &members));
    if (members || asked->course.no_state)
        job_skip_xdmf(run);
    SLUICE_TRY(job_start(run, study->seed));
    const int64_t *shape = study->setup.shape;
    if (study->inputs.first)
        SLUICE_TRY(
            open_cards_meanwhile(run, patch_flops * (double)(shape[0] * shape[1] * shape[2]) *
                                          (double)(study->last_tick - study->stamp.tick)));
    return members ? run_members(study, members) : run_world(study);
}

sluice_status run_heal(int argc, char **argv) {
    static const job_kind kind = {
        &heal_argp,
        READS_FILES | WRITES_FILE | WRITES_XDMF | SPREADS | STOPS_IN_TIME | ENDS_WITH_CARD, work};
    return tissue_job_main(&kind, argc, argv);
}
