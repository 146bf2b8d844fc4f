#include "commands.h"
#include "correlate/cleaning.h"
#include "correlate/inputs.h"
#include "correlate/seeds.h"
#include "live/account.h"
#include "live/arguments.h"
#include "live/report.h"
#include "live/room.h"

static sluice_status settle_rate(replay *play, const live_arguments *asked) {
    const double lowest = 1e-4, highest = 1e9;
    double time = play->study->repetition_time;
    if (asked->rate == 0 && time == 0)
        return REFUSAL("%s does not give the time between frames for certain; add --rate HZ or "
                       "--tr SECONDS",
                       asked->shared.runs[0]);
    play->rate = asked->rate > 0 ? asked->rate : 1 / time;
    if (play->rate < lowest || play->rate > highest)
        return asked->rate > 0
                   ? REFUSAL("--rate is %g Hz; give from %g to %g", play->rate, lowest, highest)
                   : REFUSAL("with a TR of %g s, %s would be replayed at %g Hz; correct it with "
                             "--tr, or give --rate from %g to %g",
                             time, asked->shared.runs[0], play->rate, lowest, highest);
    if (play->settings.deadline == 0)
        play->settings.deadline = 1 / play->rate;
    return SLUICE_OK;
}

static sluice_status add_results(replay *play) {
    const analysis *study = play->study;
    JOB_ALLOCATE(study->run, play->maps, study->asked->seed_count);
    for (int seed = 0; seed < study->asked->seed_count; seed++)
        SLUICE_TRY(window_map_create(study, "seed", seed, &play->maps[seed]));
    SLUICE_TRY(job_add_result(study->run, "/frames/latency",
                              &(sluice_extent){SLUICE_F64, 1, {frames_of(play)}}, &play->latency));
    SLUICE_TRY(job_add_result(study->run, "/frames/dropped",
                              &(sluice_extent){SLUICE_U8, 1, {frames_of(play)}}, &play->dropped));
    return analysis_save_places(study);
}

/* Whatever the file's layout and filters, the replay then finds each frame in one piece. */
static sluice_status lay_out_frames(replay *play, analysis *study) {
    SLUICE_TRY(create_row_stack(study, sluice_array_extent(study->bold[0])->type, frames_of(play),
                                &play->frames));
    return analysis_close_scans(copy_turned(study, study->bold[0], play->frames), study);
}

static sluice_status close_lane(void *lane) {
    return sluice_lane_close(lane);
}

static sluice_status run_lane(replay *play, const sluice_live_seed *seeds) {
    const analysis *study = play->study;
    const sluice_live_maps maps = {.type = sluice_array_extent(play->frames)->type,
                                   .rows = study->rows,
                                   .window = study->asked->windows.length,
                                   .seeds = seeds,
                                   .seed_count = study->asked->seed_count,
                                   .fisher_z = is_given(study->asked, ONLY(FISHER_Z))};
    SLUICE_TRY(open_lane_with_room(play, &maps));
    job_end_phase(study->run, "prepare");
    sluice_status status = job_show_progress(study->run, PROGRESS_FRAMES, (double)frames_of(play));
    return tidy_after(status == SLUICE_OK ? replay_run(play) : status, close_lane, play->lane);
}

/* A core answers such frames as soon as a card would, so "auto" starts none for them. */
static bool keeps_to_cpu(const analysis *study, const live_arguments *asked) {
    enum { FEW_CORRELATIONS = 4096 };
    return !asked->tunes_card && study->rows * asked->shared.seed_count <= FEW_CORRELATIONS &&
           sluice_context_cpu_reason(job_context(study->run));
}

static sluice_status work(job *run, const void *arguments) {
    const live_arguments *asked = arguments;
    analysis *study = NULL;
    replay *play = NULL;
    sluice_live_seed *seeds = NULL;
    SLUICE_TRY(analysis_create(run, &asked->shared, &study));
    JOB_ALLOCATE(run, play, 1);
    JOB_ALLOCATE(run, seeds, asked->shared.seed_count);
    JOB_ALLOCATE(run, play->seed_names, asked->shared.seed_count);
    play->study = study;
    play->settings = asked->lane;
    SLUICE_TRY(describe_inputs(study));
    SLUICE_TRY(plan_cleaning(study));
    SLUICE_TRY(settle_rate(play, asked));
    study->window_count = frames_of(play) - asked->shared.windows.length + 1;

    SLUICE_TRY(job_start(run, 0));
    SLUICE_TRY(job_show_progress(run, PROGRESS_FRAMES, 0));
    SLUICE_TRY(apply_mask(study));
    SLUICE_TRY(read_inputs(study));
    SLUICE_TRY(list_seeds(study, seeds, play->seed_names));
    SLUICE_TRY(add_results(play));
    SLUICE_TRY(lay_out_frames(play, study));
    if (keeps_to_cpu(study, asked))
        play->settings.device = 0;
    SLUICE_TRY(run_lane(play, seeds));
    job_end_phase(run, "replay");

    SLUICE_TRY(account_for_replay(play));
    SLUICE_TRY(report_replay(play));
    for (int seed = 0; seed < asked->shared.seed_count; seed++)
        SLUICE_TRY(window_map_write(study, &play->maps[seed]));
    return SLUICE_OK;
}

sluice_status run_live(int argc, char **argv) {
    return live_main(work, argc, argv);
}
