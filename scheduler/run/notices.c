#include "notices.h"

#include "../runtime.h"

#include <sched.h>

/* A frame that takes longer, or does not come, is no longer made way for. */
static const double longest_frame_seconds = 1.5e-4;

bool frame_is_near(const device *card, double now, double seconds) {
    const frame_notice *notices = card->context->frame_notices;
    for (const frame_notice *lane = notices; lane < notices + MOST_NOTICES; lane++) {
        if (!(lane->devices >> card->index & 1U))
            continue;
        double due = lane->due;
        if (due < now + seconds && now < due + longest_frame_seconds)
            return true;
    }
    return false;
}

void await_gap_in_frames(const device *card, double seconds) {
    if (card->shielded_lanes == 0)
        return;
    double now = sluice_seconds();
    double until = now + seconds + longest_frame_seconds;
    while (now < until && frame_is_near(card, now, seconds)) {
        sched_yield();
        now = sluice_seconds();
    }
}
