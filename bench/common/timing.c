#include "timing.h"

#include "figures.h"

#include <omp.h>
#include <order.h>
#include <sluice/monitor.h>
#include <stdlib.h>

enum { ENOUGH_CALLS = 50 };

sluice_status time_calls(timed_call *call, void *self, int repeat, json_t *result) {
    double times[MAX_REPEAT];
    double total = 0;
    int count = 0;
    do {
        SLUICE_TRY(call(self, &times[count]));
        total += times[count++];
    } while (repeat ? count < repeat : total < ENOUGH_SECONDS && count < ENOUGH_CALLS);

    json_t *calls = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(calls, json_real(times[i]));
    json_object_set_new(result, "calls", calls);
    qsort(times, count, sizeof times[0], by_rising_real);
    set_figure(result, "seconds", (times[(count - 1) / 2] + times[count / 2]) / 2);
    return SLUICE_OK;
}

sluice_status time_median(timed_call *call, void *self, int repeat, double *seconds) {
    json_t *timing = json_object();
    sluice_status status = time_calls(call, self, repeat, timing);
    *seconds = get_figure(timing, "seconds");
    json_decref(timing);
    return status;
}

sluice_status keep_calling(timed_call *call, void *self, double seconds, stretch *done) {
    *done = (stretch){0};
    do {
        double taken = 0;
        SLUICE_TRY(call(self, &taken));
        done->seconds += taken;
        done->calls++;
    } while (done->seconds < seconds);
    return SLUICE_OK;
}

double start_clock(void) {
    omp_pause_resource_all(omp_pause_soft);
    return sluice_seconds();
}

sluice_status start_together(sluice_ranks *ranks, double *clock) {
    start_clock();
    SLUICE_TRY(sluice_ranks_agree(ranks, SLUICE_OK));
    *clock = sluice_seconds();
    return SLUICE_OK;
}

sluice_status stop_together(sluice_ranks *ranks, sluice_status status, double *clock) {
    *clock = sluice_seconds() - *clock;
    SLUICE_TRY(sluice_ranks_agree(ranks, status));
    return sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_F64, clock, 1);
}
