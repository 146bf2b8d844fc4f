#include "account.h"

#include "arguments.h"
#include "text.h"

#include <inttypes.h>

static void summarise_blank_maps(const replay *play, summary *said) {
    for (int seed = 0; seed < play->study->asked->seed_count; seed++) {
        int64_t count = play->blank_maps[seed];
        json_object_set_new(json_array_get(json_object_get(said->fields, "seeds"), seed),
                            "constant_windows", json_integer(count));
        if (count > 0)
            summary_line(said, "",
                         "%s is constant or not finite in %" PRId64
                         " of them, so its map is 0 there",
                         play->seed_names[seed], count);
    }
}

static void summarise_maps(const replay *play, summary *said) {
    const analysis *study = play->study;
    bool fisher_z = is_given(study->asked, ONLY(FISHER_Z));
    summary_line(said, "windows", "%" PRId64 ", of %" PRId64 " frames each%s", play->map_count,
                 study->asked->windows.length, fisher_z ? ", as Fisher z" : "");
    summarise_blank_maps(play, said);
    if (play->map_count < study->window_count)
        summary_line(said, "", "%" PRId64 " more have no map for the dropped frames, and are NaN",
                     study->window_count - play->map_count);
    summary_field(said, "windows", json_integer(play->map_count));
    summary_field(said, "fisher_z", json_boolean(fisher_z));
    summary_field(said, study->rows_are_regions ? "regions" : "voxels", json_integer(study->rows));
    summary_field(said, "repetition_time",
                  study->repetition_time > 0 ? json_real(study->repetition_time) : json_null());
}

static void summarise_lane(const replay *play, summary *said) {
    const sluice_lane_info *info = &play->info;
    const sluice_lane_settings *settings = &play->settings;
    sluice_device_info device = sluice_device_describe(job_context(play->study->run), info->device);
    char card[96] = "", core[32] = "no core of its own";
    if (device.kind != SLUICE_CPU)
        snprintf(card, sizeof card, ", %s mode, isolation %s", mode_names[settings->mode],
                 isolation_names[info->isolation]);
    if (info->core >= 0)
        snprintf(core, sizeof core, "core %d", info->core);
    summary_line(said, "lane", "%s%s, %s, depth %d, %s when full", device.name, card, core,
                 settings->depth, policy_names[settings->policy]);
    if (info->multiprocessors > 0)
        summary_line(said, "", "%d multiprocessors of its own", info->multiprocessors);
    if (info->reason[0])
        summary_line(said, "", "%s", info->reason);
    summary_field(said, "lane",
                  json_pack("{ss ss ss so si so si ss}", "device", device.name, "mode",
                            mode_names[settings->mode], "isolation",
                            isolation_names[info->isolation], "reason",
                            info->reason[0] ? json_text(info->reason) : json_null(),
                            "multiprocessors", info->multiprocessors, "core",
                            info->core >= 0 ? json_integer(info->core) : json_null(), "depth",
                            settings->depth, "when_full", policy_names[settings->policy]));
}

static void summarise_latencies(const replay *play, summary *said) {
    const sluice_latency_summary all = sluice_latencies_summarise(&play->latencies);
    summary_line(said, "frames",
                 "%" PRId64 " at %g Hz; %" PRId64 " dropped, %" PRId64
                 " more past the deadline of %s",
                 all.frames, play->rate, all.dropped, all.missed - all.dropped,
                 format_duration(play->settings.deadline).text);
    summary_line(said, "latency", "median %s, p99 %s, p99.9 %s, maximum %s",
                 format_duration(all.median).text, format_duration(all.p99).text,
                 format_duration(all.p999).text, format_duration(all.maximum).text);
    summary_line(said, "", "mean %s, deviation %s, tail %s, flatness %s",
                 format_duration(all.mean).text, format_duration(all.deviation).text,
                 format_duration(all.tail).text, format_duration(all.flatness).text);
    summary_field(said, "frames", json_integer(all.frames));
    summary_field(said, "dropped_frames", json_integer(all.dropped));
    summary_field(said, "missed_deadlines", json_integer(all.missed));
    summary_field(said, "rate", json_real(play->rate));
    summary_field(said, "deadline", json_real(play->settings.deadline));
    summary_field(said, "latency",
                  json_pack("{sf sf sf sf sf sf sf sf}", "mean", all.mean, "deviation",
                            all.deviation, "median", all.median, "p99", all.p99, "p999", all.p999,
                            "maximum", all.maximum, "tail", all.tail, "flatness", all.flatness));
}

sluice_status account_for_replay(const replay *play) {
    const analysis *study = play->study;
    summary *said = job_summary(study->run);
    summarise_maps(play, said);
    summarise_lane(play, said);
    summarise_latencies(play, said);
    sluice_output *output = job_output(study->run);
    for (int seed = 0; seed < study->asked->seed_count; seed++) {
        const char *path = play->maps[seed].path;
        SLUICE_TRY(describe_values(study, path));
        SLUICE_TRY(describe_time(study, path));
        SLUICE_TRY(sluice_output_set_integer(output, path, "window", study->asked->windows.length));
    }
    SLUICE_TRY(sluice_output_set_real(output, "/frames", "rate", play->rate));
    return sluice_output_set_real(output, "/frames", "deadline", play->settings.deadline);
}
