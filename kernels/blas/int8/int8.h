/* Products of f64 tiles on INT8 units, as tasks and as costs. `shape` is by ROWS, COLUMNS and
 * DEPTH.
 */
#ifndef SLUICE_INT8_H
#define SLUICE_INT8_H

#include "../work.h"

enum { USUAL_DEEPEST_PANEL = 1 << 16 };

/* The most tiles of a sweep that one product spans. Rebuilding costs as much for one. */
enum { DEEP_RUN = 4 };

/* What the products of one stage share. */
typedef struct {
    bool is_open; /* else they are all native */
    int device;   /* that stands for the plan's */
    int64_t room; /* there */
    int64_t result_shape[2];
    sluice_array *findings;
} int8_stage;

/* Whether the settings and the type allow them for any tile of this work. */
bool int8_is_open_to(sluice_context *context, const work *job);

/* Whether they are to be used wherever they are safe, and not only where they are faster. */
bool int8_is_demanded(sluice_context *context);

/* Whether a block would be one of them, if it had room. */
bool int8_takes(sluice_context *context, int device, const int64_t *shape);

/* The same for a whole product. Unless they are demanded, one pass over both operands must also be
 * so short beside their native product that data which the guard turns away lose little. */
bool int8_is_worth_planning(sluice_context *context, int device, const int64_t *shape);

/* Opens a stage that has its other fields. `sequence` is NULL if nothing will be submitted. */
sluice_status int8_open(int8_stage *stage, sluice_sequence *sequence, bool on_cuda);

/* Whether an open stage takes this GEMM tile, and has room for it. */
bool int8_stage_takes(sluice_context *context, const int8_stage *stage, const work *job);

/* Submits the tile's tasks if the stage takes it, and says whether it did. */
bool int8_try_submit(sluice_sequence *sequence, const int8_stage *stage, work job);

typedef struct {
    double seconds;       /* for each block */
    double guard_seconds; /* of those, what a block that is turned away has spent */
    int64_t workspace_bytes;
} int8_block_estimate;

int8_block_estimate int8_estimate_block(sluice_context *context, int device, const int64_t *shape);

/* What a device keeps beside a panel, and the time to make that. */
int64_t int8_panel_bytes(int64_t lines, int64_t depth);
double int8_panel_seconds(sluice_context *context, int device, int64_t lines, int64_t depth);

#endif
