/* Placement: each group goes to the device that is expected to finish it first. */
#ifndef SLUICE_PLACE_H
#define SLUICE_PLACE_H

#include "item.h"

/* Sets the sequence's `placed_on` for the group whose first task heads the window. */
sluice_status place_group(sluice_context *context, item *first);

/* What a task takes of a device's memory: its tiles, and one stream's workspace. */
int64_t task_tile_bytes(const item *task, const device *runner);
int64_t task_workspace_bytes(const item *task, const device *runner);

/* Whether a submitted task that fits on the device now would not with this capacity. */
bool waiting_tasks_need_more(const device *runner, int64_t capacity);

sluice_status fail_for_room(const char *name, const device *runner, int64_t bytes);

#endif
