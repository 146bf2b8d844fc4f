/* A persistent kernel of one block for the sim, so that doorbells and leases run without a card. */
#include "state.h"

#include <stdlib.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 50 };

typedef struct {
    const sluice_lane *lane;
    sluice_lane_call whole;
} parameters;

static sluice_status run_named_frame(const parameters *given, uint64_t bell) {
    const sluice_lane *lane = given->lane;
    sluice_lane_receipt *receipt = given->whole.loop.receipts;
    sluice_call call = given->whole.call;
    call.tiles += sluice_doorbell_slot(bell) * call.tile_count;
    lane->buffers.counts[0] = (int64_t)sluice_doorbell_ticket(bell) - 1;
    lane->buffers.counts[1] = receipt->frames_run++;
    SLUICE_TRY(lane->settings.stages->operation->cpu(&call));
    __atomic_store_n(&receipt->ticket, sluice_doorbell_ticket(bell), __ATOMIC_RELEASE);
    return SLUICE_OK;
}

static sluice_status run_for_lease(const sluice_call *launched) {
    parameters given = *(const parameters *)launched->arguments;
    free((void *)launched->arguments);
    const sluice_lane_loop *loop = &given.whole.loop;
    double end = sluice_seconds() + 1e-9 * (double)loop->lease_nanoseconds;
    do {
        uint64_t bell = __atomic_load_n(loop->doorbell, __ATOMIC_ACQUIRE);
        if (sluice_doorbell_lease(bell) != loop->lease)
            break;
        if (sluice_doorbell_ticket(bell) == loop->receipts->ticket)
            usleep(POLL_MICROSECONDS);
        else
            SLUICE_TRY(run_named_frame(&given, bell));
    } while (sluice_seconds() < end);
    return SLUICE_OK;
}

sluice_status sim_kernel_launch(sluice_lane *lane, const sluice_lane_call *call) {
    static const sluice_operation polling = {.name = "persistent kernel", .cpu = run_for_lease};
    parameters *given = record_new(sizeof *given);
    *given = (parameters){lane, *call};
    sluice_status status = sim_backend.launch(lane->device->self, lane->engine.stream, &polling,
                                              &(sluice_call){.arguments = given});
    if (status != SLUICE_OK)
        free(given);
    return status; // NOLINT(clang-analyzer-unix.Malloc): the kernel frees it
}
