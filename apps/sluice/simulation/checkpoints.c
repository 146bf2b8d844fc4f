#include "checkpoints.h"

#include "job/beside.h"
#include "job/destinations.h"
#include "job/interrupt.h"
#include "program.h"
#include "text.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <sluice/monitor.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROLE "the checkpoint"

static const double least_pause = 10, share_of_time = 0.03;
static const double guessed_bytes_a_second = 1e9; /* until one has been timed */

struct checkpoints {
    job *run;
    checkpoint_plan plan;
    const char *path; /* NULL if there are to be none */
    int64_t tick;     /* of this run's file at that path, or NOT_GIVEN */
    bool supersedes;  /* another run's checkpoint was there */
    int64_t written;
    double seconds, due;
    char advice[PATH_MAX + 256];
};

static void schedule(checkpoints *kept, double cost) {
    kept->due = sluice_seconds() + fmax(least_pause, cost / share_of_time);
}

/* Between interrupt_defer() and interrupt_resume(). */
static void note_file(checkpoints *kept, int64_t tick) {
    kept->tick = tick;
    snprintf(kept->advice, sizeof kept->advice,
             "the checkpoint of tick %" PRId64
             " is kept; to go on, run the same command with --resume %s",
             tick, kept->path);
    interrupt_advise(kept->advice);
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

static sluice_status finish(void *data) {
    const checkpoints *kept = data;
    bool exists = kept->tick != NOT_GIVEN, done = job_has_committed(kept->run);
    if (exists && !done)
        print_message("%s", kept->advice);
    if ((exists || kept->supersedes) && done && !kept->plan.asked->path)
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
        return SLUICE_OK;
    if (!asked->path)
        SLUICE_TRY(job_name_beside(run, ".checkpoint.h5", &kept->path));
    SLUICE_TRY(claim_path(kept));
    schedule(kept, (double)plan->bytes / guessed_bytes_a_second);
    sluice_status status = explain(ROLE, check_room(kept));
    if (status != SLUICE_OK && (asked->path || asked->every != NOT_GIVEN))
        return status;
    if (status != SLUICE_OK) {
        print_message("warning: the run goes on without checkpoints: %s", sluice_last_error());
        kept->due = INFINITY;
    }
    return job_keep(run, finish, kept);
}

int64_t checkpoints_next_tick(const checkpoints *kept, int64_t tick) {
    int64_t every = kept->plan.asked->every;
    return every == NOT_GIVEN ? INT64_MAX : (tick / every + 1) * every;
}

static bool is_due(const checkpoints *kept, int64_t tick) {
    const checkpoint_options *asked = kept->plan.asked;
    bool is_last = tick == kept->plan.start.last_tick;
    if (!kept->path || (is_last && !asked->path))
        return false;
    if (is_last && kept->tick == NOT_GIVEN)
        return true; /* a file that was asked for by name is there afterwards */
    return asked->every == NOT_GIVEN ? sluice_seconds() >= kept->due : tick % asked->every == 0;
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

void checkpoints_visit(checkpoints *kept, int64_t tick) {
    if (!is_due(kept, tick))
        return;
    double start = sluice_seconds();
    if (write_checkpoint(kept, tick) == SLUICE_OK)
        kept->written++;
    else
        print_message("warning: there is no checkpoint of tick %" PRId64 ": %s", tick,
                      sluice_last_error());
    double cost = sluice_seconds() - start;
    kept->seconds += cost;
    schedule(kept, cost);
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
