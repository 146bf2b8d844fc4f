#include "commands.h"
#include "job/options.h"
#include "job/summary.h"
#include "launch.h"
#include "program.h"
#include "text.h"
#include "units.h"

#include <limits.h>
#include <out_of_memory.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_device(summary *said, const sluice_device_info *device) {
    static const char *const kinds[] = {
        [SLUICE_CPU] = "cpu", [SLUICE_CUDA] = "cuda", [SLUICE_SIM] = "sim"};
    summary_append(said, "devices",
                   json_pack("{ss ss so sb sI sI si si si si}", "name", device->name, "kind",
                             kinds[device->kind], "model", json_text(device->model), "computes",
                             device->computes, "memory_bytes", (json_int_t)device->total_memory,
                             "budget_bytes", (json_int_t)device->budget, "cores", device->cores,
                             "streams", device->streams, "movers", device->movers, "numa_node",
                             device->numa_node));
    summary_line(said, device->name, "%s", device->model);
    summary_line(said, "", "memory: %s, with a budget of %s",
                 format_bytes(device->total_memory).text, format_bytes(device->budget).text);
    if (device->kind == SLUICE_CPU)
        summary_line(said, "", "cores: %d%s", device->cores,
                     device->computes ? "" : ", which only move data");
    else
        summary_line(said, "", "streams: %d, movers: %d", device->streams, device->movers);
    if (device->numa_node >= 0)
        summary_line(said, "", "NUMA node: %d", device->numa_node);
}

static sluice_status describe_devices(summary *said, sluice_settings settings) {
    launch_share_node(&settings);
    settings.trace = NULL; /* nothing runs, so a real run's trace is left alone */
    sluice_context *context = NULL;
    SLUICE_TRY(sluice_context_create(&settings, &context));
    sluice_context_open_cards(context);
    for (int number = 0; number < sluice_device_count(context); number++) {
        sluice_device_info device = sluice_device_describe(context, number);
        add_device(said, &device);
    }
    summary_add_cpu_reason(said, sluice_context_cpu_reason(context));
    return sluice_context_destroy(context);
}

/* Adds the [fields, lines] that a rank has written. */
static void add_share(summary *said, int rank, const char *text) {
    json_t *share = json_loads(text, 0, NULL), *fields = json_array_get(share, 0);
    summary_line(said, "rank", "%d, on %s", rank,
                 json_string_value(json_object_get(fields, "host")));
    json_array_extend(said->lines, json_array_get(share, 1));
    summary_append(said, "shares", json_incref(fields));
    json_decref(share);
}

static sluice_status gather_shares(summary *said, sluice_ranks *ranks, const char *own) {
    int64_t length = (int64_t)strlen(own) + 1;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_I64, &length, 1));
    int count = sluice_ranks_count(ranks);
    char *texts = calloc((size_t)count + 1, (size_t)length);
    if (!texts)
        return out_of_memory();
    char *padded = memcpy(texts + count * length, own, strlen(own) + 1);
    sluice_status status = sluice_ranks_gather(ranks, padded, length, texts);
    for (int rank = 0; rank < count && status == SLUICE_OK; rank++)
        add_share(said, rank, texts + rank * length);
    free(texts);
    return status;
}

static sluice_status add_shares(summary *said, sluice_ranks *ranks, summary *own) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    summary_field(own, "host", json_text(host));
    json_t *share = json_pack("[OO]", own->fields, own->lines);
    char *text = json_dumps(share, 0);
    json_decref(share);
    sluice_status status = text ? gather_shares(said, ranks, text) : out_of_memory();
    free(text);
    return status;
}

static sluice_status describe_machine(summary *said, sluice_settings settings) {
    sluice_ranks *ranks = launch_ranks();
    summary_field(said, "version", json_string(sluice_version()));
    summary_field(said, "ranks", json_integer(sluice_ranks_count(ranks)));
    summary_line(said, "Sluice", "%s", sluice_version());
    if (!ranks)
        return describe_devices(said, settings);
    summary own = summary_create();
    sluice_status status = describe_devices(&own, settings);
    json_object_update(said->fields, own.fields);
    if (status == SLUICE_OK)
        status = add_shares(said, ranks, &own);
    summary_destroy(&own);
    return status;
}

static void add_remark(summary *said, json_t *entry, const char *key, const char *text) {
    if (!text[0])
        return;
    json_object_set_new(entry, key, json_text(text));
    summary_line(said, "", "%s: %s", key, text);
}

static void add_dataset(summary *said, const sluice_dataset_info *info) {
    json_t *entry =
        json_dataset(info->file, info->path, info->rank, info->shape, info->stored_type);
    json_object_set_new(entry, "layout", json_text(info->layout));
    json_object_set_new(entry, "readable", json_boolean(!info->problem[0]));
    bool chunked = info->chunk[0] > 0;
    if (chunked)
        json_object_set_new(entry, "chunk", json_shape(info->rank, info->chunk));
    bool has_shape = info->rank > 0 || !info->problem[0];
    summary_line(said, info->path, "%s%s%s%s%s%s%s",
                 has_shape ? format_shape(info->rank, info->shape).text : "no shape",
                 info->stored_type[0] ? ", " : "", info->stored_type, info->layout[0] ? ", " : "",
                 info->layout, chunked ? " as " : "",
                 chunked ? format_shape(info->rank, info->chunk).text : "");
    add_remark(said, entry, "filters", info->filters);
    add_remark(said, entry, "note", info->note);
    add_remark(said, entry, "problem", info->problem);
    summary_append(said, "datasets", entry);
}

static sluice_status describe_file(summary *said, const char *name,
                                   const sluice_input_options *options) {
    sluice_dataset_list list;
    SLUICE_TRY(sluice_dataset_list_read(name, options, &list));
    summary_field(said, "datasets", json_array());
    for (int64_t i = 0; i < list.count; i++)
        add_dataset(said, &list.datasets[i]);
    if (list.count == 0)
        summary_line(said, name, "no datasets");
    sluice_dataset_list_free(&list);
    return SLUICE_OK;
}

static error_t parse_operand(int key, char *text, struct argp_state *state) {
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    if (state->arg_num > 0)
        REFUSE_ARGUMENTS(state, "'%s' is a second file; give one at a time", text);
    *(const char **)state->input = text;
    return 0;
}

sluice_status run_info(int argc, char **argv) {
    static const struct argp parser = {
        .parser = parse_operand,
        .args_doc = "[FILE[:/PATH]]",
        .doc = "Show the devices and budgets that a run would have, or list a file's datasets.\v"
               "Examples:\n"
               "  sluice info --host-memory 1G\n"
               "  sluice generate matrix --shape 2000,500 -o a.h5 && sluice info a.h5"};
    const char *file = NULL;
    common_options options;
    SLUICE_TRY(
        parse_command_line(&parser, &file, READS_FILES | READS_COMPLEX, argc, argv, &options));
    summary said = summary_create();
    sluice_status status = file ? describe_file(&said, file, &options.input)
                                : describe_machine(&said, options.settings);
    if (status == SLUICE_OK)
        status = summary_print(&said, options.json);
    summary_destroy(&said);
    return status;
}
