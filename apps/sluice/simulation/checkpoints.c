#include "checkpoints.h"

#include "job/beside.h"
#include "job/destinations.h"
#include "job/interrupt.h"
#include "job/keeper.h"
#include "job/time_limit.h"
#include "program.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <sluice/monitor.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROLE "the checkpoint"

static const double least_pause = 10, guessed_bytes_a_second = 1e9;

struct checkpoints {
    job *run;
    checkpoint_plan plan;
    keeper *pace;
    const char *path; /* NULL if there are to be none */
    int64_t tick;     /* of this run's file at that path, or NOT_GIVEN */
    int64_t now;      /* the run's own tick */
    bool supersedes;  /* another run's checkpoint was there */
    int64_t written;
    double seconds, longest_advance;
};

/* Between interrupt_defer() and interrupt_resume(). */
static void note_file(checkpoints *kept, int64_t tick) {
    kept->tick = tick;
    keeper_advise(kept->pace,
                  "the checkpoint of tick %" PRId64
                  " is kept; to go on, run the same command with --resume %s",
                  tick, kept->path);
}

static bool finds_checkpoint(const checkpoints *kept, run_stamp *stamp) {
    sluice_input *input = NULL;
    bool found = sluice_input_open(kept->path, NULL, &input) == SLUICE_OK &&
                 load_stamp(input, kept->plan.start.model, stamp) == SLUICE_OK &&
                 stamp->kind == RUN_CHECKPOINT;
    sluice_input_close(input);
    return found;
}

static sluice_status take_occupied(checkpoints *kept) {
    run_stamp stamp = {0};
    kept->supersedes = finds_checkpoint(kept, &stamp);
    if (job_options(kept->run)->force)
        return SLUICE_OK;
    if (!kept->supersedes)
        return REFUSAL("%s exists and is no checkpoint; replace it with --force, or name another "
                       "with --checkpoint",
                       kept->path);
    return REFUSAL("%s is the checkpoint of another run, at tick %" PRId64 " of %" PRId64
                   "; go on with --resume %s, start afresh with --force, or name another with "
                   "--checkpoint",
                   kept->path, stamp.tick, stamp.last_tick, kept->path);
}

static sluice_status claim_path(checkpoints *kept) {
    const checkpoint_plan *plan = &kept->plan;
    if (plan->resumed && plan->start.kind == RUN_CHECKPOINT &&
        are_one_file(plan->resumed, kept->path)) {
        interrupt_defer();
        note_file(kept, plan->start.tick);
        interrupt_resume(NULL);
        return SLUICE_OK;
    }
    SLUICE_TRY(job_check_destination(kept->run, ROLE, kept->path));
    struct stat found;
    return lstat(kept->path, &found) == 0 ? take_occupied(kept) : SLUICE_OK;
}

static sluice_status create_output(const checkpoints *kept, sluice_output **output) {
    bool force = job_options(kept->run)->force || kept->tick != NOT_GIVEN;
    return job_create_output(kept->run, kept->path, kept->plan.start.seed, force, output);
}

static bool share_a_disk(const sluice_output *first, const sluice_output *second) {
    struct stat a, b;
    return stat(sluice_output_temporary(first), &a) == 0 &&
           stat(sluice_output_temporary(second), &b) == 0 && a.st_dev == b.st_dev;
}

/* One is whole while the next, or the output, is written. */
static sluice_status check_room(const checkpoints *kept) {
    sluice_output *trial = NULL;
    SLUICE_TRY(create_output(kept, &trial));
    int64_t bytes = kept->plan.bytes * (kept->tick == NOT_GIVEN ? 2 : 1);
    if (share_a_disk(trial, job_output(kept->run)))
        bytes += kept->plan.other_bytes;
    sluice_status status = sluice_output_check_room(trial, bytes);
    sluice_output_abandon(trial);
    return explain("with room for the next beside it", status);
}

static sluice_status write_checkpoint(checkpoints *kept, int64_t tick) {
    sluice_output *output = NULL;
    SLUICE_TRY(create_output(kept, &output));
    sluice_status status = kept->plan.save(kept->plan.data, output);
    if (status != SLUICE_OK) {
        sluice_output_abandon(output);
        return status;
    }
    interrupt_defer();
    status = sluice_output_commit(output);
    if (status == SLUICE_OK)
        note_file(kept, tick);
    interrupt_resume(NULL);
    return status;
}

static sluice_status save(void *data, bool *is_saved) {
    checkpoints *kept = data;
    double start = sluice_seconds();
    sluice_status status = write_checkpoint(kept, kept->now);
    *is_saved = status == SLUICE_OK;
    if (!*is_saved)
        sluice_fail(status, "there is no checkpoint of tick %" PRId64 ": %s", kept->now,
                    sluice_last_error());
    kept->written += *is_saved;
    kept->seconds += sluice_seconds() - start;
    return SLUICE_OK;
}

static sluice_status finish(void *data) {
    const checkpoints *kept = data;
    if ((kept->tick != NOT_GIVEN || kept->supersedes) && job_has_committed(kept->run) &&
        !kept->plan.asked->path)
        unlink(kept->path);
    return SLUICE_OK;
}

sluice_status checkpoints_start(job *run, const checkpoint_plan *plan, checkpoints **started) {
    const checkpoint_options *asked = plan->asked;
    checkpoints *kept = NULL;
    JOB_ALLOCATE(run, kept, 1);
    *kept = (checkpoints){.run = run, .plan = *plan, .path = asked->path, .tick = NOT_GIVEN};
    *started = kept;
    if (asked->never)
        return job_refuse_time_limit(run, "a run with --no-checkpoint");
    if (!asked->path)
        SLUICE_TRY(job_name_beside(run, ".checkpoint.h5", &kept->path));
    const keeper_plan pace = {.save = save,
                              .data = kept,
                              .pause = least_pause,
                              .guessed_cost = (double)plan->bytes / guessed_bytes_a_second};
    SLUICE_TRY(keeper_start(run, &pace, &kept->pace));
    SLUICE_TRY(claim_path(kept));
    sluice_status status = explain(ROLE, check_room(kept));
    if (status != SLUICE_OK &&
        (asked->path || asked->every != NOT_GIVEN || job_options(run)->asks_for_time_limit))
        return status;
    if (status != SLUICE_OK) {
        print_message("warning: the run goes on without checkpoints: %s", sluice_last_error());
        keeper_give_up(kept->pace);
    }
    return job_keep(run, finish, kept);
}

int64_t checkpoints_next_tick(const checkpoints *kept, int64_t tick) {
    int64_t every = kept->plan.asked->every;
    return every == NOT_GIVEN ? INT64_MAX : (tick / every + 1) * every;
}

sluice_status checkpoints_visit(checkpoints *kept, int64_t tick, double seconds) {
    const checkpoint_options *asked = kept->plan.asked;
    if (!kept->path)
        return SLUICE_OK;
    kept->now = tick;
    kept->longest_advance = fmax(kept->longest_advance, seconds);
    save_time when = asked->every == NOT_GIVEN  ? SAVE_BY_THE_CLOCK
                     : tick % asked->every == 0 ? SAVE_NOW
                                                : SAVE_ONLY_TO_STOP;
    if (tick < kept->plan.start.last_tick)
        return keeper_visit(kept->pace, kept->longest_advance, when);
    /* A file that was asked for by name is there afterwards. */
    bool is_wanted = asked->path && (kept->tick == NOT_GIVEN || when == SAVE_NOW);
    return is_wanted ? keeper_visit(kept->pace, 0, SAVE_AND_GO_ON) : SLUICE_OK;
}

void checkpoints_summarise(const checkpoints *kept) {
    summary *said = job_summary(kept->run);
    bool is_named = kept->plan.asked->path, exists = kept->tick != NOT_GIVEN;
    summary_field(said, "checkpoints", json_integer(kept->written));
    summary_field(said, "checkpoint_seconds", json_real(kept->seconds));
    summary_field(said, "checkpoint", is_named && exists ? json_text(kept->path) : json_null());
    if (exists)
        summary_line(said, "checkpoints", "%" PRId64 " in %s; %s, of tick %" PRId64 ", is %s",
                     kept->written, format_duration(kept->seconds).text, kept->path, kept->tick,
                     is_named ? "kept" : "removed");
    else if (is_named)
        summary_line(said, "checkpoints", "none was written to %s", kept->path);
}
