#include "commands.h"
#include "job/beside.h"
#include "job/cards.h"
#include "job/sparse_result.h"
#include "report/visits.h"
#include "track/account.h"
#include "track/by_region.h"
#include "track/inputs.h"
#include "track/parts.h"
#include "track/room.h"
#include "track/streamlines.h"
#include "voxels.h"

#include <sluice/monitor.h>
#include <string.h>

static sluice_status save_voxels(const track_study *study, const char *dataset,
                                 const int64_t *numbers, int64_t count) {
    int32_t *voxels = NULL;
    JOB_ALLOCATE(study->run, voxels, 3 * count);
    for (int64_t i = 0; i < count; i++)
        locate_voxel(study->fibres.shape, numbers[i], voxels + 3 * i);
    return sluice_output_write(job_output(study->run), dataset,
                               &(sluice_extent){SLUICE_I32, 2, {count, 3}}, voxels);
}

static sluice_status track_into(const sluice_sparse_sink *sink, void *data) {
    track_study *study = data;
    study->tracks.sink = sink;
    sluice_status status = track_in_parts(study);
    study->tracks.sink = NULL;
    return status;
}

static sluice_status track_by_voxel(track_study *study) {
    sluice_tracks *tracks = &study->tracks;
    const int64_t *seeds = study->tracking.seeds;
    const sluice_csr_form form = {study->tracking.seed_count, tracks->target_count, SLUICE_I32,
                                  false};
    JOB_ALLOCATE(study->run, tracks->indptr, form.rows + 1);
    SLUICE_TRY(job_write_sparse(study->run, "/matrix", &form, &study->held_rows, tracks->indptr,
                                track_into, study));
    job_summarise_result(study->run, "/matrix", 2, (int64_t[]){form.rows, form.columns},
                         "sparse i32");
    if (form.rows != form.columns || memcmp(seeds, tracks->targets, form.rows * sizeof *seeds) != 0)
        SLUICE_TRY(save_voxels(study, "/target_voxels", tracks->targets, form.columns));
    return save_voxels(study, "/voxels", seeds, form.rows);
}

static sluice_status count_streamlines(track_study *study) {
    job *run = study->run;
    const int64_t *shape = study->fibres.shape;
    JOB_ALLOCATE(run, study->tracks.visits, study->cells);
    double start = sluice_seconds();
    SLUICE_TRY(study->asked->atlas ? track_by_region(study) : track_by_voxel(study));
    double seconds = sluice_seconds() - start;
    SLUICE_TRY(job_write_result(run, "/visits",
                                &(sluice_extent){SLUICE_I64, 3, {shape[0], shape[1], shape[2]}},
                                study->tracks.visits));
    SLUICE_TRY(sluice_space_save(sluice_image_space(study->fibres.image), job_output(run)));
    return account_for_tracks(study, seconds);
}

static sluice_status work(job *run, const void *arguments) {
    const track_arguments *asked = arguments;
    track_study *study = NULL;
    SLUICE_TRY(open_study(run, asked, &study));
    SLUICE_TRY(job_start(run, asked->seed));
    SLUICE_TRY(open_track_records(study));
    if (asked->tck)
        SLUICE_TRY(job_add_file(run, "--tck", asked->tck, &study->tck));
    job_draw_with(run, tracks_plot);
    SLUICE_TRY(job_show_progress(run, PROGRESS_STREAMLINES, 0));
    SLUICE_TRY(read_study(study));
    double streamlines = (double)study->live_seeds * (double)asked->samples;
    SLUICE_TRY(open_cards_meanwhile(run, streamlines * STREAMLINE_FLOPS /
                                             sluice_ranks_count(job_ranks(run))));
    SLUICE_TRY(check_room(study));
    job_end_phase(run, "prepare");
    SLUICE_TRY(job_show_progress(run, PROGRESS_STREAMLINES, streamlines));
    SLUICE_TRY(count_streamlines(study));
    job_end_phase(run, "track");
    return asked->tck ? write_streamlines(study) : SLUICE_OK;
}

sluice_status run_track(int argc, char **argv) {
    static const job_kind kind = {
        &track_argp, READS_FILES | WRITES_FILE | SPREADS | STOPS_IN_TIME | KEEPS_RECORDS, work};
    return job_main(&kind, &(track_arguments){0}, argc, argv);
}
