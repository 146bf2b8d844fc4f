#include "machine.h"

#include "launch.h"
#include "program.h"
#include "text.h"
#include "units.h"

#include <omp.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

static json_t *describe_device(const sluice_device_info *device) {
    return json_pack("{s:s, s:o, s:I, s:i}", "name", device->name, "model",
                     json_text(device->model), "memory_bytes", (json_int_t)device->total_memory,
                     "cores", device->cores);
}

/* Returns its place in the list of cards. */
static int add_card(const sluice_device_info *device, machine *found, json_t *devices) {
    int card = (int)strtol(device->name + strlen("cuda:"), NULL, 10);
    for (int i = 0; i < found->card_count; i++)
        if (found->cards[i] == card)
            return i;
    found->cards[found->card_count] = card;
    json_array_append_new(devices, describe_device(device));
    return found->card_count++;
}

static sluice_status survey_set(const char *list, int set, machine *found, json_t *devices) {
    sluice_settings settings = own_share();
    settings.devices = list;
    sluice_context *context = NULL;
    SLUICE_TRY(sluice_context_create(&settings, &context));
    sluice_context_bind_thread(context);
    sluice_context_open_cards(context);
    if (sluice_context_cpu_reason(context) && sluice_ranks_index(launch_ranks()) == 0)
        print_message("auto is the CPU alone: %s", sluice_context_cpu_reason(context));
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        if (device.kind == SLUICE_CPU && set == 0) {
            found->host_bytes = device.total_memory;
            json_array_append_new(devices, describe_device(&device));
        } else if (device.kind == SLUICE_CUDA && device.computes) {
            found->sets[set].cards |= 1U << add_card(&device, found, devices);
        } else if (device.kind == SLUICE_SIM) {
            found->sets[set].has_sim = true;
        }
    }
    return sluice_context_destroy(context);
}

sluice_status machine_survey(const sweep_options *options, machine *found, json_t *devices) {
    *found = (machine){.set_count = options->device_set_count};
    for (int set = 0; set < options->device_set_count; set++)
        SLUICE_TRY(survey_set(options->device_sets[set], set, found, devices));
    return machine_take_cores(own_share(), &found->cores);
}

/* OpenMP alone overlooks a cgroup's quota, and keeps its threads where they were started. */
sluice_status machine_take_cores(sluice_settings settings, int *cores) {
    sluice_context *context = NULL;
    settings.devices = "cpu";
    SLUICE_TRY(sluice_context_create(&settings, &context));
    sluice_context_bind_thread(context);
    *cores = sluice_device_describe(context, 0).cores;
    omp_pause_resource_all(omp_pause_soft);
    omp_set_num_threads(*cores);
    return sluice_context_destroy(context);
}

bool machine_has_any_card(const machine *found) {
    for (int set = 0; set < found->set_count; set++)
        if (found->sets[set].has_sim)
            return true;
    return found->card_count > 0;
}

bool machine_has_cpu_alone(const machine *found) {
    for (int set = 0; set < found->set_count; set++)
        if (!found->sets[set].cards && !found->sets[set].has_sim)
            return true;
    return false;
}

sluice_status machine_require_room(const machine *found, int64_t bytes, const char *cure) {
    if (bytes <= found->host_bytes / 10 * 9)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "the operands take %s, and the host has %s; %s",
                       format_bytes(bytes).text, format_bytes(found->host_bytes).text, cure);
}

sluice_status machine_require_room_alone(const machine *found, int64_t bytes, const char *cure) {
    const machine node = {.host_bytes = found->host_bytes * most(own_share().node_ranks, 1)};
    return machine_require_room(&node, bytes, cure);
}
