/* A folder beside the output with a file for each of some ticks, and an XDMF time series of them.
 * Each is whole once it has its name, so a run that is killed loses none. */
#ifndef APPS_SIMULATION_SNAPSHOTS_H
#define APPS_SIMULATION_SNAPSHOTS_H

#include "run_options.h"
#include "series.h"
#include "stamp.h"
#include "state.h"

typedef struct snapshots snapshots;

typedef struct {
    const snapshot_options *asked;
    run_stamp start;
    sluice_input *resumed; /* whose choices hold where none is asked for; or NULL */
    const model_state *state;
    const time_series *series;
} snapshot_plan;

/* After the start: checks the choices. The job owns the result. If there are to be none it is NULL,
 * which is fine below. */
sluice_status snapshots_plan(job *run, const snapshot_plan *plan, snapshots **planned);

/* Refuses a folder that holds what must not be replaced, and changes nothing in it. */
sluice_status snapshots_claim(const snapshots *shots);

/* Of those still to be written. */
int64_t snapshots_bytes(const snapshots *shots);

/* Once the series has its rows so far: makes the folder, and takes over the earlier snapshots of
 * the resumed run. */
sluice_status snapshots_start(snapshots *shots);

/* Advance no further than this. It may be INT64_MAX. */
int64_t snapshots_next_tick(const snapshots *shots, int64_t tick);

/* Writes one if it is due. */
sluice_status snapshots_visit(snapshots *shots, int64_t tick);

/* What a resumed run needs of them, as attributes of /snapshots. */
sluice_status snapshots_save(const snapshots *shots, sluice_output *output);

/* Writes the XDMF file and the summary's part. */
sluice_status snapshots_finish(snapshots *shots);

#endif
