#include "snapshots.h"

#include "job/beside.h"
#include "job/companions.h"
#include "job/snapshot_folder.h"
#include "program.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <philox.h>
#include <sizes.h>
#include <string.h>
#include <unistd.h>

#define FINGERPRINT "fingerprint"

enum { FILE_OVERHEAD = 32 << 10 };

struct snapshots {
    job *run;
    snapshot_plan plan;
    int64_t every;
    state_part part;
    const char *fields; /* as they were named, or "" for all */
    snapshot_folder folder, earlier;
    const char *xdmf_path;
    sluice_new_file *xdmf;
    const char **files; /* as the XDMF file names them */
    double *times;
    int64_t *ticks;
    int64_t count, latest_tick;
};

static sluice_status get_text(job *run, sluice_input *input, const char *name, const char **text) {
    char *read = NULL;
    SLUICE_TRY(sluice_input_get_text(input, SNAPSHOT_GROUP, name, &read));
    *text = read;
    return job_own_memory(run, read);
}

static sluice_status inherit(snapshots *shots, sluice_input *resumed, snapshot_options *choice) {
    if (choice->every == NOT_GIVEN)
        SLUICE_TRY(sluice_input_get_integers(resumed, SNAPSHOT_GROUP, "every", &choice->every, 1));
    if (choice->step == NOT_GIVEN)
        SLUICE_TRY(sluice_input_get_integers(resumed, SNAPSHOT_GROUP, "step", &choice->step, 1));
    if (!choice->fields)
        SLUICE_TRY(get_text(shots->run, resumed, "fields", &choice->fields));
    const char *folder = NULL;
    SLUICE_TRY(get_text(shots->run, resumed, "folder", &folder));
    return find_earlier_folder(shots->run, folder, sluice_input_file(resumed), &shots->earlier);
}

static sluice_status choose_fields(snapshots *shots) {
    shots->part.fields = shots->fields[0] ? 0 : ~shots->plan.state->hidden;
    for (const char *rest = shots->fields; *rest; rest += strspn(rest, ", ")) {
        int length = (int)strcspn(rest, ", "), field = 0;
        const char *name = NULL;
        SLUICE_TRY(job_format(shots->run, &name, "%.*s", length, rest));
        SLUICE_TRY(explain("--snapshot-fields", find_state_field(shots->plan.state, name, &field)));
        shots->part.fields |= 1U << field;
        rest += length;
    }
    return SLUICE_OK;
}

static sluice_status name_files(snapshots *shots) {
    job *run = shots->run;
    const char *path = NULL;
    SLUICE_TRY(job_name_beside(run, SNAPSHOT_FOLDER_ENDING, &path));
    SLUICE_TRY(list_snapshot_folder(run, path, &shots->folder));
    SLUICE_TRY(job_keep_snapshots(run, path));
    if (sluice_xdmf_check_name(basename(path)) != SLUICE_OK)
        return SLUICE_OK; /* the job has warned of that name */
    SLUICE_TRY(job_name_beside(run, SNAPSHOT_XDMF_ENDING, &shots->xdmf_path));
    return job_add_file(run, "the snapshots' XDMF file", shots->xdmf_path, &shots->xdmf);
}

static int64_t most_to_come(const snapshots *shots) {
    return (shots->plan.start.last_tick - shots->plan.start.tick) / shots->every + 1;
}

sluice_status snapshots_plan(job *run, const snapshot_plan *plan, snapshots **planned) {
    snapshots *shots = NULL;
    JOB_ALLOCATE(run, shots, 1);
    *shots = (snapshots){.run = run, .plan = *plan, .latest_tick = NOT_GIVEN};
    snapshot_options choice = *plan->asked;
    if (plan->resumed && sluice_input_find(plan->resumed, SNAPSHOT_GROUP) == SLUICE_OBJECT_GROUP)
        SLUICE_TRY(inherit(shots, plan->resumed, &choice));
    if (plan->resumed)
        SLUICE_TRY(sluice_input_check(plan->resumed));
    *planned = NULL;
    if (choice.every == NOT_GIVEN && (choice.fields || choice.step != NOT_GIVEN))
        return REFUSAL("--snapshot-%s needs --snapshot-every N", choice.fields ? "fields" : "step");
    if (choice.every <= 0)
        return shots->earlier.path ? job_keep_snapshots(run, shots->earlier.path) : SLUICE_OK;
    shots->every = choice.every;
    shots->part.step = least(most(choice.step, 1), MAX_SNAPSHOT_STEP);
    shots->fields = choice.fields ? choice.fields : "";
    SLUICE_TRY(choose_fields(shots));
    JOB_ALLOCATE(run, shots->files, shots->earlier.count + most_to_come(shots));
    JOB_ALLOCATE(run, shots->times, shots->earlier.count + most_to_come(shots));
    JOB_ALLOCATE(run, shots->ticks, shots->earlier.count + most_to_come(shots));
    *planned = shots;
    return name_files(shots);
}

sluice_status snapshots_claim(const snapshots *shots) {
    return shots ? claim_snapshot_folder(shots->run, &shots->folder, &shots->earlier) : SLUICE_OK;
}

int64_t snapshots_bytes(const snapshots *shots) {
    if (!shots)
        return 0;
    double each = (double)(state_bytes(shots->plan.state, shots->part) + FILE_OVERHEAD);
    return (int64_t)fmin(each * (double)most_to_come(shots), 0x1p60);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    uint32_t words[PHILOX_WORDS];
    philox(hash, value, 0, words);
    return (uint64_t)words[0] << 32 | words[1];
}

/* Tells this run's snapshot of a tick from another run's, and from one with other choices. */
static int64_t fingerprint_of(const snapshots *shots, int64_t tick) {
    uint64_t hash = mix(mix(shots->plan.start.seed, shots->part.fields), shots->part.step);
    hash = mix(mix(hash, job_options(shots->run)->input.order), tick);
    for (int column = 0; column < shots->plan.series->form->columns; column++) {
        uint64_t bits = 0;
        memcpy(&bits, &series_row(shots->plan.series, tick)[column], sizeof bits);
        hash = mix(hash, bits);
    }
    return (int64_t)(hash >> 1);
}

static sluice_status check_origin(const snapshots *shots, const char *path, int64_t tick,
                                  bool *is_of_this_run) {
    sluice_input *input = NULL;
    int64_t found = 0;
    sluice_status status = sluice_input_open(path, NULL, &input);
    if (status == SLUICE_OK)
        status = sluice_input_get_integers(input, "/", FINGERPRINT, &found, 1);
    sluice_input_close(input);
    *is_of_this_run = status == SLUICE_OK && found == fingerprint_of(shots, tick);
    return status == SLUICE_ERROR_INPUT ? SLUICE_OK : status;
}

static sluice_status add_to_series(snapshots *shots, int64_t tick) {
    shots->latest_tick = shots->ticks[shots->count] = tick;
    shots->times[shots->count] = series_time(shots->plan.series, tick);
    return name_snapshot(shots->run, basename(shots->folder.path), tick,
                         &shots->files[shots->count++]);
}

sluice_status snapshots_start(snapshots *shots) {
    if (!shots)
        return SLUICE_OK;
    SLUICE_TRY(make_snapshot_folder(shots->run, &shots->folder));
    const snapshot_folder *earlier = &shots->earlier;
    int64_t left_out = 0;
    for (int64_t i = 0; i < earlier->count && earlier->ticks[i] <= shots->plan.start.tick; i++) {
        int64_t tick = earlier->ticks[i];
        const char *from = NULL, *to = NULL;
        SLUICE_TRY(name_snapshot(shots->run, earlier->path, tick, &from));
        SLUICE_TRY(name_snapshot(shots->run, shots->folder.path, tick, &to));
        bool is_of_this_run = false;
        SLUICE_TRY(check_origin(shots, from, tick, &is_of_this_run));
        if (is_of_this_run && link_snapshot(from, to))
            SLUICE_TRY(add_to_series(shots, tick));
        else
            left_out++;
    }
    if (left_out)
        print_message("warning: %" PRId64 " earlier snapshots in %s are left out of the series: "
                      "they have other fields, steps or origins, or lie on another disk",
                      left_out, earlier->path);
    return SLUICE_OK;
}

int64_t snapshots_next_tick(const snapshots *shots, int64_t tick) {
    return shots ? (tick / shots->every + 1) * shots->every : INT64_MAX;
}

static sluice_status fill_snapshot(const snapshots *shots, int64_t tick, sluice_output *output) {
    run_stamp stamp = shots->plan.start;
    stamp.kind = RUN_SNAPSHOT;
    stamp.tick = tick;
    SLUICE_TRY(save_stamp(&stamp, output));
    SLUICE_TRY(sluice_output_set_integer(output, "/", FINGERPRINT, fingerprint_of(shots, tick)));
    return save_state(shots->run, shots->plan.state, shots->part, output);
}

sluice_status snapshots_visit(snapshots *shots, int64_t tick) {
    if (!shots || tick % shots->every != 0 || tick == shots->latest_tick)
        return SLUICE_OK;
    const char *path = NULL;
    sluice_output *output = NULL;
    SLUICE_TRY(name_snapshot(shots->run, shots->folder.path, tick, &path));
    SLUICE_TRY(job_check_destination(shots->run, "the snapshot", path));
    SLUICE_TRY(job_create_output(shots->run, path, shots->plan.start.seed, shots->folder.count > 0,
                                 &output));
    sluice_status status = fill_snapshot(shots, tick, output);
    if (status != SLUICE_OK) {
        sluice_output_abandon(output);
        return status;
    }
    SLUICE_TRY(sluice_output_commit(output));
    return add_to_series(shots, tick);
}

sluice_status snapshots_save(const snapshots *shots, sluice_output *output) {
    if (!shots)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_set_integer(output, SNAPSHOT_GROUP, "every", shots->every));
    SLUICE_TRY(sluice_output_set_integer(output, SNAPSHOT_GROUP, "step", shots->part.step));
    SLUICE_TRY(sluice_output_set_text(output, SNAPSHOT_GROUP, "fields", shots->fields));
    return sluice_output_set_text(output, SNAPSHOT_GROUP, "folder", shots->folder.absolute_path);
}

/* --force replaces the folder's snapshots, and so those of other ticks go too. */
static sluice_status remove_replaced(void *data) {
    const snapshots *shots = data;
    const snapshot_folder *folder = &shots->folder;
    for (int64_t i = 0, own = 0; job_has_committed(shots->run) && i < folder->count; i++) {
        while (own < shots->count && shots->ticks[own] < folder->ticks[i])
            own++;
        if (own == shots->count || shots->ticks[own] != folder->ticks[i])
            unlink(folder->files[i]);
    }
    return SLUICE_OK;
}

sluice_status snapshots_finish(snapshots *shots) {
    if (!shots)
        return SLUICE_OK;
    summary *said = job_summary(shots->run);
    summary_field(said, "snapshots",
                  json_pack("{so sI so}", "folder", json_text(shots->folder.path), "count",
                            (json_int_t)shots->count, "xdmf",
                            shots->xdmf ? json_text(shots->xdmf_path) : json_null()));
    summary_line(said, "snapshots", "%" PRId64 " in %s%s%s", shots->count, shots->folder.path,
                 shots->xdmf ? "; for ParaView, " : "", shots->xdmf ? shots->xdmf_path : "");
    if (job_options(shots->run)->force)
        SLUICE_TRY(job_keep(shots->run, remove_replaced, shots));
    if (!shots->xdmf)
        return SLUICE_OK;
    sluice_xdmf_field fields[MAX_STATE_FIELDS];
    sluice_xdmf_grid grid = state_grid(shots->plan.state, shots->part, fields);
    grid.order = job_options(shots->run)->input.order;
    /* A wide cell has its centre where the value was taken. */
    double corner = shots->plan.state->spacing * (double)(1 - shots->part.step) / 2;
    const sluice_xdmf_series series = {shots->files, shots->times, shots->count, corner};
    return sluice_xdmf_write_series(shots->xdmf, basename(shots->folder.path), &grid, &series);
}
