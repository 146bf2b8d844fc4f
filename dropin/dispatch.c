#include "dispatch.h"

#include "arguments.h"
#include "clock.h"
#include "engine.h"
#include "library.h"
#include "messages.h"
#include "options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A host's CBLAS or LAPACK may call our names, as part of a call that has been placed already. */
static _Thread_local bool is_in_call;

static void log_call(const request *asked, const char *place, const char *detail) {
    call_shape shape = shape_of(&asked->call);
    say("%s %lld x %lld x %lld in %.6f s: %s %s%s%s", asked->way->entry->name, (long long)shape.m,
        (long long)shape.n, (long long)shape.k, seconds_now() - asked->started, place, detail,
        asked->was_refused ? ", because " : "",
        asked->was_refused ? library.sluice_last_error() : "");
}

static double operand_bytes(const sluice_blas_call *call) {
    return operand_elements(call) * (double)library.sluice_type_size(call->type);
}

static bool card_is_faster(request *asked) {
    const sluice_blas_call *call = &asked->call;
    job *work = &asked->work;
    *work = (job){.kind = job_kind(call, (uintptr_t)asked->way->host.function),
                  .routine = call->routine,
                  .type = call->type,
                  .flops = library.sluice_blas_flops(call),
                  .bytes = operand_bytes(call),
                  .host_threads = options_get()->host_threads};
    /* With alpha = 0, its time says nothing about others of its shape. */
    asked->is_weighed =
        work->flops > 0 && (call->info || call->alpha.re != 0 || call->alpha.im != 0);
    if (!asked->is_weighed)
        return false;
    verdict made = choice_make(work);
    if (made == USE_HOST || !engine_may_be_entered()) {
        asked->is_weighed = made == USE_HOST;
        return false;
    }
    if (made == NEEDS_FORECAST) {
        choice_note_forecast(work, engine_forecast(call));
        made = choice_make(work);
    }
    return made == USE_CARD;
}

static bool belongs_in_runtime(request *asked) {
    send_policy sends = options_get()->sends;
    if (!asked->way->host.function) {
        if (!library_load())
            die("%s: there is no BLAS to run it", asked->way->entry->name);
        return true;
    }
    if (sends == SEND_NONE || (sends != SEND_ALL && is_small(&asked->call)) || engine_is_off() ||
        !library_load())
        return false;
    if (sends == SEND_FASTER)
        return card_is_faster(asked);
    if (!engine_may_be_entered())
        return false;
    engine_start();
    return !engine_is_off();
}

/* The runtime's pivots and info have 64 bits. */
static sluice_status run_with_own_integers(request *asked, work_done *done) {
    const entry_point *entry = asked->way->entry;
    sluice_blas_call call = asked->call;
    int64_t info = 0;
    int64_t pivot_count = call.routine == SLUICE_GETRF ? least(call.m, call.n) : 0;
    call.info = &info;
    call.changed = &asked->was_changed;
    call.pivots = malloc((size_t)(pivot_count + 1) * sizeof *call.pivots);
    if (!call.pivots)
        die("%s: out of memory", entry->name);
    sluice_status status = engine_run(&call, operand_bytes(&call), done);
    if (status == SLUICE_ERROR_SINGULAR)
        status = SLUICE_OK;
    if (status == SLUICE_OK && asked->call.info)
        store_integer(entry, asked->call.info, 0, info);
    for (int64_t i = 0; status == SLUICE_OK && i < pivot_count; i++)
        store_integer(entry, asked->call.pivots, i, call.pivots[i]);
    free(call.pivots);
    return status;
}

/* Returns only if the host can still give the right result. */
static void recover(const request *asked, sluice_status status) {
    const sluice_blas_call *call = &asked->call;
    const char *name = asked->way->entry->name;
    bool inputs_are_intact =
        !asked->was_changed || (call->c && call->beta.re == 0 && call->beta.im == 0);
    if (!inputs_are_intact)
        die("%s failed, and may have overwritten part of its input: %s", name,
            library.sluice_last_error());
    if (!asked->way->host.function)
        die("%s failed, and there is no host BLAS to run it: %s", name,
            library.sluice_last_error());
    if (status != SLUICE_ERROR_INPUT)
        say("%s failed: %s; this call and later ones go to the host BLAS", name,
            library.sluice_last_error());
}

static bool run_in_runtime(request *asked) {
    bool logs = options_get()->logs;
    work_done done;
    if (asked->is_weighed)
        choice_begin_on_card(&asked->work);
    asked->started = seconds_now();
    sluice_status status = run_with_own_integers(asked, logs ? &done : NULL);
    if (asked->is_weighed)
        choice_end_on_card(&asked->work,
                           status == SLUICE_OK ? seconds_now() - asked->started : INFINITY);
    if (status != SLUICE_OK) {
        recover(asked, status);
        asked->was_refused = true;
    } else if (logs) {
        char detail[sizeof done.devices + 64];
        int used = snprintf(detail, sizeof detail, "%s, %lld task%s",
                            done.tasks > 0 ? done.devices : "idle", (long long)done.tasks,
                            done.tasks == 1 ? "" : "s");
        if (done.int8_flops > 0)
            snprintf(detail + used, sizeof detail - used, ", %d%% on INT8",
                     (int)(100 * done.int8_flops / done.flops + 0.5));
        log_call(asked, "runtime", detail);
    }
    return status == SLUICE_OK;
}

bool dispatch(request *asked) {
    const route *way = asked->way;
    if (is_in_call && way->host.function)
        return false;
    /* Nothing is left half done here, since a handler may jump out. */
    int bad = first_bad_argument(&asked->call, way->entry->interface);
    if (bad)
        return report_bad_argument(way, &asked->call, bad);
    bool logs = options_get()->logs;
    bool wanted = belongs_in_runtime(asked);
    if (!wanted && logs && engine_is_the_caller())
        return false;
    is_in_call = true;
    if (wanted && run_in_runtime(asked)) {
        is_in_call = false;
        return true;
    }
    asked->is_followed = true;
    if (logs || asked->is_weighed)
        asked->started = seconds_now();
    return false;
}

void dispatch_after_host(const request *asked) {
    if (!asked->is_followed)
        return;
    is_in_call = false;
    if (asked->is_weighed)
        choice_note_host(&asked->work, seconds_now() - asked->started);
    if (options_get()->logs)
        log_call(asked, "host", asked->way->host.library);
}
