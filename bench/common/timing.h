/* The median of repeated calls. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <jansson.h>
#include <sluice/ranks.h>

enum { MAX_REPEAT = 1000 };

/* Of calls, for a row without --repeat. */
#define ENOUGH_SECONDS 0.5

/* Below this, one more measurement costs little. */
#define CHEAP_SECONDS 1.0

/* A card's clock falls to what its power allows only after it has worked for a while. */
#define SETTLING_SECONDS 1.0
#define SUSTAINED_SECONDS 2.0

/* Makes one call and times it; what it prepares and checks stays out of `seconds`. */
typedef sluice_status timed_call(void *self, double *seconds);

/* Makes `repeat` calls, or for 0 enough for half a second. Sets "seconds" (the median) and "calls"
 * (each one's time) in `result`. */
sluice_status time_calls(timed_call *call, void *self, int repeat, json_t *result);

/* The same, for the median alone. */
sluice_status time_median(timed_call *call, void *self, int repeat, double *seconds);

typedef struct {
    int64_t calls;
    double seconds;
} stretch;

/* Makes calls, at least one, until their times add up to `seconds`. */
sluice_status keep_calling(timed_call *call, void *self, double seconds, stretch *done);

/* sluice_seconds(), once this thread's OpenMP team has stopped spinning. */
double start_clock(void);

/* From when all ranks are ready until the last has finished. `clock` ends as that time in seconds,
 * and is the same on all, as is the status. */
sluice_status start_together(sluice_ranks *ranks, double *clock);
sluice_status stop_together(sluice_ranks *ranks, sluice_status status, double *clock);

#endif
