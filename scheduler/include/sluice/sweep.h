/* Sweeps: stages of stencil work on a grid that is cut into slabs along one axis. The result is
 * that of running each stage on the whole grid in turn. The tasks go in as a wavefront, so a slab
 * passes through every stage on one trip to a device. With one slab there is one task a stage. */
#ifndef SLUICE_SWEEP_H
#define SLUICE_SWEEP_H

#include <sluice/task.h>

#define SLUICE_MAX_STAGES 32
#define SLUICE_MAX_STAGE_OPERANDS 16
#define SLUICE_MAX_NEIGHBOURS 8
#define SLUICE_UNCUT (-1)

/* What is done to a slab of an array after the sweep's last use of it. */
typedef enum { SLUICE_KEEP, SLUICE_FLUSH, SLUICE_EVICT, SLUICE_DISCARD, SLUICE_SPILL } sluice_fate;

/* Operands that share elements have the same handle, axis and cuts. The fate that counts is the
 * last stage's. A stage cannot write what it reads beyond its slab: let two stages alternate with a
 * scratch array, which then holds the old values only while the wavefront passes. */
typedef struct {
    sluice_array *array;
    sluice_access access; /* any but SLUICE_ACCUMULATE */
    int axis;             /* along which it is cut; with SLUICE_UNCUT every task gets all of it */
    /* Where each slab starts, and then the end; NULL means the sweep's. A coarser grid, or an array
     * with a row of sums for each slab, has its own. */
    const int64_t *cuts;
    /* If positive, the body gets two more tiles after the slab's: this many planes before it, and
     * after it. At a wall they are the slab's own first or last. No slab may be thinner. */
    int64_t radius;
    sluice_fate fate;
    /* In place of a radius, for a stencil that is wider than a slab: the body gets this many pairs
     * of whole slabs, each before and after, the nearest first. Beyond a wall they are the last
     * one. */
    int neighbours;
} sluice_stage_operand;

typedef struct {
    const sluice_operation *operation;
    const sluice_stage_operand *operands;
    int operand_count;
    const void *arguments;
    size_t argument_bytes;
    sluice_cost cost; /* of one slab */
} sluice_stage;

typedef struct {
    const sluice_stage *stages;
    int stage_count;
    int64_t slab_count;
    const int64_t *cuts;
    bool periodic;
    /* A bit for each device that takes an equal run of slabs; 0 has each task placed alone. */
    uint32_t devices;
} sluice_sweep;

/* Submits all of its tasks, as sluice_submit() does one, outside any group. */
SLUICE_API sluice_status sluice_submit_sweep(sluice_sequence *sequence, const sluice_sweep *sweep);

#endif
