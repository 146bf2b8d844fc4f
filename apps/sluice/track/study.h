/* What the steps of `sluice track` share. */
#ifndef APPS_TRACK_STUDY_H
#define APPS_TRACK_STUDY_H

#include "arguments.h"
#include "job/records.h"
#include "program.h"

#include <sluice/diffusion.h>

/* About what a streamline of a few hundred steps costs, for the choice of devices. */
#define STREAMLINE_FLOPS 1e5

typedef struct {
    const char *role;
    const sluice_image *image; /* NULL if it is not given */
} overlay;

typedef struct {
    job *run;
    const track_arguments *asked;
    sluice_fibre_volumes fibres;
    sluice_space *grid;
    int64_t cells;
    overlay seeds, targets, stop, exclude, waypoints[SLUICE_MAX_WAYPOINTS], labels;
    sluice_atlas atlas;
    double reach;
    sluice_new_file *tck; /* on the first rank */

    const uint8_t *waypoint_masks[SLUICE_MAX_WAYPOINTS];
    sluice_tracking tracking;
    int64_t live_seeds;   /* that have a fibre */
    sluice_tracks tracks; /* whose sums are of all ranks */
    int64_t held_rows;    /* of its indptr: the last part's own, after all earlier ones on rank 0 */
    bool is_cut;          /* into several parts */
    sluice_portion rows;  /* if not, the seeds that this rank has tracked */
    int64_t own_accepted, own_accepted_steps; /* before those sums */
    records *kept;
    int64_t earlier_steps; /* of the runs that this one goes on from */
} track_study;

static inline bool has_fibre(const track_study *study, int64_t voxel) {
    return study->fibres.fractions[voxel * study->fibres.fibre_count] > 0;
}

#endif
