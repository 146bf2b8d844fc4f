/* When lanes' frames are due, for the threads that make way for them. These need no lock. */
#ifndef SLUICE_NOTICES_H
#define SLUICE_NOTICES_H

#include "../graph/step.h"

enum { MOST_NOTICES = 32 };

/* What a lane announces. `devices` has a bit for each entry that names its card, or is 0. */
typedef struct {
    _Atomic uint32_t devices;
    _Atomic double due;
} frame_notice;

static const double driver_call_seconds = 2e-5;

/* Whether a frame is under way on the card at `now`, or is due within `seconds`. */
bool frame_is_near(const device *card, double now, double seconds);

/* For a thread that is about to call the driver for that long: a lane that finds the driver's lock
 * taken sleeps for longer than its frame takes. It waits little longer than `seconds` itself. */
void await_gap_in_frames(const device *card, double seconds);

#endif
