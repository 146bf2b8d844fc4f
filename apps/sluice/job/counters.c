#include "counters.h"

#include "state.h"
#include "units.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

/* The devices of one name, such as "cuda:0", on all ranks. */
typedef struct {
    sluice_device_info info;
    int ranks;
} namesakes;

typedef struct {
    sluice_totals totals;
    int64_t bytes_sent;
    int device_count;
    char cpu_reason[512];
} rank_account;

static void add_namesake(namesakes *all, const sluice_device_info *device) {
    sluice_counters *sum = &all->info.counters;
    const sluice_counters *did = &device->counters;
    if (all->ranks++ == 0) {
        all->info = *device;
        return;
    }
    all->info.computes |= device->computes;
    all->info.lost |= device->lost;
    sum->tasks += did->tasks;
    sum->bytes_to_device += did->bytes_to_device;
    sum->bytes_from_device += did->bytes_from_device;
    sum->busy_seconds += did->busy_seconds;
    if (did->peak_bytes > sum->peak_bytes) {
        sum->peak_bytes = did->peak_bytes;
        all->info.budget = device->budget;
    }
}

static void add_device_line(summary *said, const namesakes *all, double seconds) {
    const sluice_device_info *device = &all->info;
    const sluice_counters *did = &device->counters;
    char link[320] = "";
    if (device->kind != SLUICE_CPU)
        snprintf(link, sizeof link, ", %s up, %s down", format_bytes(did->bytes_to_device).text,
                 format_bytes(did->bytes_from_device).text);
    summary_line(said, device->name,
                 "%" PRId64 " task%s, busy %.0f%%%s, memory peaked at %s of %s%s", did->tasks,
                 did->tasks == 1 ? "" : "s", 100 * did->busy_seconds / all->ranks / seconds, link,
                 format_bytes(did->peak_bytes).text, format_bytes(device->budget).text,
                 device->lost ? "; lost during the run" : "");
}

/* Each rank gives `each` devices, of which those that it lacks have no name. */
static sluice_status add_devices(job *run, int each, double seconds) {
    int count = each * sluice_ranks_count(run->ranks);
    sluice_device_info *own = NULL, *devices = NULL;
    namesakes *merged = NULL;
    JOB_ALLOCATE(run, own, each);
    JOB_ALLOCATE(run, devices, count);
    JOB_ALLOCATE(run, merged, count + 1);
    for (int number = 0; number < least(each, sluice_device_count(run->context)); number++)
        own[number] = sluice_device_describe(run->context, number);
    SLUICE_TRY(sluice_ranks_gather(run->ranks, own, each * (int64_t)sizeof *own, devices));
    for (const sluice_device_info *device = devices; device < devices + count; device++) {
        namesakes *all = merged;
        while (all->ranks && strcmp(all->info.name, device->name) != 0)
            all++;
        if (device->name[0])
            add_namesake(all, device);
    }
    json_t *tasks = json_object(), *lost = json_array();
    for (const namesakes *all = merged; all->ranks; all++) {
        add_device_line(&run->said, all, seconds);
        if (all->info.lost)
            json_array_append_new(lost, json_string(all->info.name));
        if (all->info.computes || all->info.counters.tasks)
            json_object_set_new(tasks, all->info.name, json_integer(all->info.counters.tasks));
    }
    summary_field(&run->said, "tasks", tasks);
    summary_field(&run->said, "lost_devices", lost);
    return SLUICE_OK;
}

static void add_account(rank_account *sum, const rank_account *other) {
    sluice_totals *totals = &sum->totals;
    totals->bytes_to_device += other->totals.bytes_to_device;
    totals->bytes_from_device += other->totals.bytes_from_device;
    totals->peak_device_bytes = most(totals->peak_device_bytes, other->totals.peak_device_bytes);
    totals->peak_host_bytes = most(totals->peak_host_bytes, other->totals.peak_host_bytes);
    totals->bytes_read += other->totals.bytes_read;
    totals->bytes_written += other->totals.bytes_written;
    totals->flops += other->totals.flops;
    totals->int8_flops += other->totals.int8_flops;
    totals->checks += other->totals.checks;
    totals->corrections += other->totals.corrections;
    sum->bytes_sent += other->bytes_sent;
    sum->device_count = (int)most(sum->device_count, other->device_count);
    if (!sum->cpu_reason[0])
        memcpy(sum->cpu_reason, other->cpu_reason, sizeof sum->cpu_reason);
}

static sluice_status add_up_accounts(job *run, rank_account *sum) {
    const char *cpu_reason = sluice_context_cpu_reason(run->context);
    rank_account own = {sluice_context_totals(run->context), sluice_ranks_bytes_sent(run->ranks),
                        sluice_device_count(run->context), ""};
    snprintf(own.cpu_reason, sizeof own.cpu_reason, "%s", cpu_reason ? cpu_reason : "");
    rank_account *accounts = NULL;
    JOB_ALLOCATE(run, accounts, sluice_ranks_count(run->ranks));
    SLUICE_TRY(sluice_ranks_gather(run->ranks, &own, sizeof own, accounts));
    for (int rank = 0; rank < sluice_ranks_count(run->ranks); rank++)
        add_account(sum, &accounts[rank]);
    return SLUICE_OK;
}

static void add_int8_share(summary *said, const sluice_totals *totals) {
    double share = totals->flops > 0 ? totals->int8_flops / totals->flops : 0;
    summary_field(said, "int8_share", json_real(share));
    summary_line(said, "INT8 share", "%.1f%% of the arithmetic", 100 * share);
}

static void add_checks(summary *said, const sluice_totals *totals) {
    summary_field(said, "blocks_checked", json_integer(totals->checks));
    summary_field(said, "blocks_corrected", json_integer(totals->corrections));
    summary_line(said, "verified", "GEMM blocks only: %lld checked, %lld corrected",
                 (long long)totals->checks, (long long)totals->corrections);
}

static void add_ranks(job *run, int64_t bytes_sent) {
    int count = sluice_ranks_count(run->ranks);
    summary_field(&run->said, "ranks", json_integer(count));
    summary_field(&run->said, "bytes_between_ranks", json_integer(bytes_sent));
    if (count > 1)
        summary_line(&run->said, "ranks", "%d, which sent each other %s%s", count,
                     format_bytes(bytes_sent).text,
                     run->options.report || run->options.settings.trace
                         ? "; the timeline is that of rank 0"
                         : "");
}

sluice_status summarise_counters(job *run, double seconds) {
    summary *said = &run->said;
    rank_account sum = {0};
    SLUICE_TRY(add_up_accounts(run, &sum));
    const sluice_totals *totals = &sum.totals;
    if (run->abilities & USES_INT8)
        add_int8_share(said, totals);
    if (run->options.settings.verify)
        add_checks(said, totals);
    add_ranks(run, sum.bytes_sent);
    SLUICE_TRY(add_devices(run, sum.device_count, seconds));
    summary_add_cpu_reason(said, sum.cpu_reason[0] ? sum.cpu_reason : NULL);
    summary_field(said, "bytes_to_device", json_integer(totals->bytes_to_device));
    summary_field(said, "bytes_from_device", json_integer(totals->bytes_from_device));
    summary_field(said, "peak_device_bytes", json_integer(totals->peak_device_bytes));
    summary_field(said, "peak_host_bytes", json_integer(totals->peak_host_bytes));
    summary_field(said, "bytes_read", json_integer(totals->bytes_read));
    summary_field(said, "bytes_written", json_integer(totals->bytes_written));
    summary_field(said, "seconds", json_real(seconds));
    /* A small result is written outside the runtime's count, and "0 B" would deny that it was. */
    if (totals->bytes_written > 0)
        summary_line(said, "files", "%s read, %s written", format_bytes(totals->bytes_read).text,
                     format_bytes(totals->bytes_written).text);
    else if (totals->bytes_read > 0)
        summary_line(said, "files", "%s read", format_bytes(totals->bytes_read).text);
    return SLUICE_OK;
}
