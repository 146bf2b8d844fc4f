/* Ranks write their streamlines at once, so each must know beforehand how long its part is. */
#include "streamlines.h"

#include "blocks.h"
#include "text.h"

#include <inttypes.h>

static sluice_status measure_part(const track_study *study, const sluice_tracking *own,
                                  sluice_tck_part *part) {
    sluice_tracks counted = {0};
    if (sluice_ranks_count(part->ranks) == 1 ||
        (!study->is_cut && own->samples >= study->tracking.samples))
        counted = (sluice_tracks){.accepted = study->own_accepted,
                                  .accepted_steps = study->own_accepted_steps};
    else if (own->seed_count > 0)
        SLUICE_TRY(sluice_track(job_context(study->run), own, &counted));
    part->streamlines = counted.accepted;
    part->points = counted.accepted + counted.accepted_steps;
    return SLUICE_OK;
}

typedef struct {
    sluice_tck_writer *writer;
    int64_t count;
} tck_tally;

static sluice_status add_streamline(const float *points, int64_t count, void *data) {
    tck_tally *tally = data;
    tally->count++;
    return sluice_tck_writer_add(points, count, tally->writer);
}

static sluice_status finish_tck(void *writer) {
    return sluice_tck_writer_finish(writer);
}

sluice_status write_streamlines(const track_study *study) {
    job *run = study->run;
    const char *path = study->asked->tck;
    sluice_portion rows = study->rows;
    if (study->is_cut)
        SLUICE_TRY(choose_block(study, &study->tracking, &rows));
    sluice_tracking first = block_of(&study->tracking, rows);
    first.samples = study->asked->tck_samples;
    sluice_tck_part part = {.ranks = job_ranks(run)};
    SLUICE_TRY(measure_part(study, &first, &part));
    tck_tally tally = {0};
    SLUICE_TRY(
        sluice_tck_writer_create_part(study->tck, path, first.limits.step, &part, &tally.writer));
    sluice_status status = first.seed_count > 0 ? sluice_track_streamlines(job_context(run), &first,
                                                                           add_streamline, &tally)
                                                : SLUICE_OK;
    SLUICE_TRY(tidy_after(status, finish_tck, tally.writer));
    SLUICE_TRY(sluice_ranks_reduce(part.ranks, SLUICE_SUM, SLUICE_I64, &tally.count, 1));
    summary *said = job_summary(run);
    summary_line(said, "tck", "%s, with %" PRId64 " streamlines", path, tally.count);
    summary_field(said, "tck", json_text(path));
    summary_field(said, "tck_streamlines", json_integer(tally.count));
    job_end_phase(run, "tck");
    return SLUICE_OK;
}
