#include "account.h"

#include "units.h"
#include "voxels.h"

#include <inttypes.h>

static void summarise_figures(const track_study *study, double length, double rate) {
    const sluice_tracking *tracking = &study->tracking;
    const sluice_tracks *tracks = &study->tracks;
    const struct {
        const char *key;
        int64_t value;
    } counts[] = {{"seeds", tracking->seed_count},
                  {"seeds_without_fibre", tracking->seed_count - study->live_seeds},
                  {"samples", tracking->samples},
                  {"streamlines", tracks->started},
                  {"accepted_streamlines", tracks->accepted},
                  {"steps", tracks->steps},
                  {"accepted_steps", tracks->accepted_steps},
                  {"entries", tracks->entries}};
    summary *said = job_summary(study->run);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        summary_field(said, counts[i].key, json_integer(counts[i].value));
    summary_field(said, "mean_length", json_number_or_null(length));
    summary_field(said, "steps_per_second", json_number_or_null(rate));
}

static sluice_status record_settings(const track_study *study) {
    const sluice_track_limits *limits = &study->tracking.limits;
    const struct {
        const char *key;
        double value;
    } settings[] = {{"step", limits->step},
                    {"max_angle", limits->max_angle},
                    {"min_length", limits->min_length},
                    {"max_length", limits->max_length},
                    {"min_fraction", limits->min_fraction}};
    sluice_output *output = job_output(study->run);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        summary_field(job_summary(study->run), settings[i].key, json_real(settings[i].value));
        SLUICE_TRY(sluice_output_set_real(output, "/matrix", settings[i].key, settings[i].value));
    }
    SLUICE_TRY(sluice_output_set_text(output, "/matrix", "measure", "streamlines"));
    SLUICE_TRY(sluice_output_set_integer(output, "/matrix", "samples", study->tracking.samples));
    SLUICE_TRY(sluice_output_set_integer(output, "/matrix", "started", study->tracks.started));
    return sluice_output_set_integer(output, "/matrix", "accepted", study->tracks.accepted);
}

sluice_status account_for_tracks(const track_study *study, double seconds) {
    const sluice_tracking *tracking = &study->tracking;
    const sluice_track_limits *limits = &tracking->limits;
    const sluice_tracks *tracks = &study->tracks;
    summary *said = job_summary(study->run);
    double length = limits->step * (double)tracks->accepted_steps / (double)tracks->accepted;
    double rate = (double)(tracks->steps - study->earlier_steps) / seconds;
    summary_line(said, "limits",
                 "steps of %g mm that turn up to %.3g degrees; %g to %g mm; fractions above %g",
                 limits->step, limits->max_angle, limits->min_length, limits->max_length,
                 limits->min_fraction);
    summary_line(said, "seeds", "%" PRId64 " voxels, %" PRId64 " of them with no fibre",
                 tracking->seed_count, tracking->seed_count - study->live_seeds);
    summary_line(said, "streamlines", "%" PRId64 " started, %" PRId64 " accepted", tracks->started,
                 tracks->accepted);
    if (tracks->accepted > 0)
        summary_line(said, "mean length", "%.1f mm, or %.1f voxels", length,
                     length / shortest_edge(*tracking->field.affine));
    else
        print_message("warning: no streamline was accepted, so the matrix is empty; check "
                      "--waypoint, --exclude and --min-length");
    summary_line(said, "steps", "%" PRId64 ", %s", tracks->steps, format_rate(rate, "step").text);
    summary_line(said, "entries", "%" PRId64, tracks->entries);
    summarise_figures(study, length, rate);
    return record_settings(study);
}
