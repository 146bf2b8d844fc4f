/* An image's values as an array of its own shape. */
#ifndef IMAGES_VALUES_H
#define IMAGES_VALUES_H

#include "image.h"

#include <sluice/task.h>

/* Plain memory that counts in the host's budget. */
typedef struct {
    void *data;
    sluice_array *array;
    sluice_hold *hold;
} host_room;

/* Give it back whatever the result. */
sluice_status host_room_take(sluice_context *context, int64_t bytes, host_room *room);
void host_room_give_back(const host_room *room);

/* A gzipped image, which can only be read from its start. A plane is one index of the file's
 * slowest axis. */
typedef struct {
    const sluice_image *image;
    byte_stream stream;
    sluice_array *stored; /* its bytes, which are dropped once they are converted */
    sluice_array *planes; /* its values in the file's order */
    sluice_array *values; /* the same in the image's shape */
    host_room team_room;
    int64_t plane_bytes, plane_count, planes_done;
} inflation;

/* As one of `readers` that share the cores and the budget. End it whatever the result. */
sluice_status inflation_start(sluice_context *context, const sluice_image *image, int readers,
                              inflation *flow);

/* Inflates the next planes on this thread, and leaves converting them to a task. */
sluice_status inflation_advance(inflation *flow, sluice_sequence *sequence, int64_t planes);

void inflation_end(const inflation *flow);

/* How much of an array one of `readers` takes at a time, at most. */
int64_t batch_room(sluice_context *context, int readers);

/* And when more would gain nothing. */
#define BATCH_BYTES (32 * MIB)

/* A scratch array whose first axis is the inner one. */
sluice_status scratch_first_axis_inner(sluice_context *context, const sluice_extent *extent,
                                       sluice_array **array);

/* As sluice_dataset_copy(), but in long runs if the two have four axes in opposite orders. */
sluice_status copy_values(sluice_context *context, sluice_array *from, sluice_array *to);

sluice_box box_of_all(const sluice_array *array);

/* Runs on the CPU, whichever devices compute. */
sluice_status submit_on_host(sluice_sequence *sequence, const sluice_task *task);

/* Destroys the sequence, and returns its failure or else `status`, with the message. */
sluice_status sequence_end(sluice_sequence *sequence, sluice_status status);

/* As sluice_array_destroy() for what has been waited for. Keeps sluice_last_error(). */
void array_drop(sluice_array *array);

#endif
