#include "room.h"

#include "units.h"

#include <math.h>
#include <sizes.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* A row grows slowly with more samples than these, so the estimate is then on the low side. */
enum { TRIAL_SEEDS = 32, TRIAL_SAMPLES = 10000 };
enum { POINT_BYTES = sizeof(float[3]), ENTRY_BYTES = sizeof(int32_t[2]) };

typedef struct {
    double entries; /* for each seed that has a fibre */
    double points;  /* for each streamline that starts */
} demand;

static int64_t whole(double bytes) {
    return (int64_t)fmin(bytes, 0x1p61);
}

static sluice_status check_tck(const track_study *study, int64_t bytes, int64_t output_bytes) {
    int descriptor = sluice_new_file_descriptor(study->tck);
    struct statvfs disk;
    struct stat tck, output;
    if (fstatvfs(descriptor, &disk) != 0 || disk.f_blocks == 0 || fstat(descriptor, &tck) != 0 ||
        stat(sluice_output_temporary(job_output(study->run)), &output) != 0)
        return SLUICE_OK; /* a write that fails is reported too */
    int64_t room =
        (int64_t)(disk.f_bavail * disk.f_frsize) - (tck.st_dev == output.st_dev ? output_bytes : 0);
    if (bytes <= room)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_IO,
                       "--tck %s would take about %s, but its disk has room for %s; keep fewer "
                       "streamlines with --tck-samples, or free some space",
                       study->asked->tck, format_bytes(bytes).text, format_bytes(room).text);
}

static sluice_status check_demand(const track_study *study, const demand *each) {
    const track_arguments *asked = study->asked;
    double seeds = (double)study->live_seeds, entries = seeds * each->entries;
    int64_t cells = study->cells + study->atlas.count * study->atlas.count;
    int64_t bytes = whole(entries * ENTRY_BYTES) + cells * (int64_t)sizeof(int64_t);
    /* Among ranks, entries wait on the disk until all have their places. */
    int64_t waiting =
        sluice_ranks_count(job_ranks(study->run)) > 1 ? whole(entries * ENTRY_BYTES) : 0;
    sluice_status status = sluice_output_check_room(job_output(study->run), bytes + waiting);
    if (status != SLUICE_OK && !asked->atlas)
        return sluice_fail(status,
                           "the matrix would have about %.0f entries: %s, or give fewer --seeds, "
                           "--targets or --samples",
                           entries, sluice_last_error());
    if (status != SLUICE_OK || !study->tck)
        return status;
    double streamlines = seeds * (double)asked->tck_samples;
    return check_tck(study, whole(streamlines * each->points * POINT_BYTES), bytes);
}

/* A streamline has a point more than it has steps, and a mark after it. */
static double points_of(double streamlines, double steps) {
    return steps + 2 * streamlines;
}

/* Evenly spaced among those that have a fibre. */
static void choose_seeds(const track_study *study, int64_t count, int64_t *seeds) {
    const int64_t *next = study->tracking.seeds;
    for (int64_t chosen = 0, live = 0; chosen < count; next++)
        if (has_fibre(study, *next) && live++ == study->live_seeds * (2 * chosen + 1) / (2 * count))
            seeds[chosen++] = *next;
}

static sluice_status try_seeds(const track_study *study, demand *each) {
    int64_t seeds[TRIAL_SEEDS], indptr[TRIAL_SEEDS + 1];
    sluice_tracking trial = study->tracking;
    trial.seeds = seeds;
    trial.seed_count = least(study->live_seeds, TRIAL_SEEDS);
    trial.samples = least(trial.samples, TRIAL_SAMPLES);
    choose_seeds(study, trial.seed_count, seeds);
    sluice_sparse_entries entries = {.type = SLUICE_I32};
    const sluice_sparse_sink sink = sluice_sparse_entries_sink(&entries);
    sluice_tracks tracks = {0};
    if (!study->asked->atlas)
        tracks = (sluice_tracks){&sink, indptr, study->tracks.targets,
                                 .target_count = study->tracks.target_count};
    sluice_status status = sluice_track(job_context(study->run), &trial, &tracks);
    sluice_sparse_entries_free(&entries);
    each->entries = (double)tracks.entries / (double)trial.seed_count;
    each->points = points_of((double)tracks.accepted, (double)tracks.accepted_steps) /
                   (double)(trial.seed_count * trial.samples);
    return status;
}

sluice_status check_room(const track_study *study) {
    const sluice_tracking *tracking = &study->tracking;
    demand each = {.points = points_of(1, tracking->limits.max_length / tracking->limits.step)};
    each.entries =
        fmin(each.points * (double)tracking->samples, (double)study->tracks.target_count);
    if (check_demand(study, &each) == SLUICE_OK)
        return SLUICE_OK;
    SLUICE_TRY(try_seeds(study, &each));
    return check_demand(study, &each);
}
