#include "counted.h"

#include "figures.h"
#include "tally.h"
#include "timing.h"

#include <sluice/monitor.h>

typedef struct {
    const trial *run;
    sluice_status (*call)(void *self);
    sluice_status (*verify)(void *self, double *error);
    void *self;
    row_tally tally;
    double error;
} counted_calls;

static sluice_status call_and_verify(void *self, double *seconds) {
    counted_calls *calls = self;
    const trial *run = calls->run;
    sluice_context_reset_counters(run->context);
    SLUICE_TRY(start_together(run->ranks, seconds));
    int64_t before = sluice_ranks_bytes_sent(run->ranks);
    sluice_status status = calls->call(calls->self);
    calls->tally.bytes_sent += (double)(sluice_ranks_bytes_sent(run->ranks) - before);
    SLUICE_TRY(stop_together(run->ranks, status, seconds));
    tally_call(&calls->tally, run->context, *seconds);
    return calls->verify(calls->self, &calls->error);
}

sluice_status time_counted(const trial *run, sluice_status (*call)(void *self),
                           sluice_status (*verify)(void *self, double *error), void *self,
                           json_t *row) {
    counted_calls calls = {.run = run, .call = call, .verify = verify, .self = self};
    double first_seconds = 0;
    sluice_context_open_cards(run->context);
    SLUICE_TRY(call_and_verify(&calls, &first_seconds));
    calls.tally = (row_tally){0};
    SLUICE_TRY(time_calls(call_and_verify, &calls, run->repeat, row));
    SLUICE_TRY(sluice_ranks_reduce(run->ranks, SLUICE_MOST, SLUICE_F64, &calls.error, 1));
    SLUICE_TRY(tally_merge(&calls.tally, run->ranks, row));
    tally_set_figures(&calls.tally, NAN, row);
    set_figure(row, "error", calls.error);
    return SLUICE_OK;
}
