/* The tile cache: buffers in a device's arena, and which of them to give up for a new one. */
#ifndef SLUICE_CACHE_H
#define SLUICE_CACHE_H

#include "array.h"

typedef enum {
    ROOM_IF_FREE,
    ROOM_BY_EVICTION,
    ROOM_PACKED /* at the lowest address, so that all that fits in sum also fits in place */
} room_policy;

typedef struct {
    device *device;
    room_policy policy;
    double lead_seconds; /* how long before its task the memory should be free */
} room_request;

int64_t tile_bytes(const root *array, const sluice_box *box, bool dense);
bool buffer_is_dense(const buffer *holder, const sluice_box *box);
bool used_in_place(const root *array, const device *user, const sluice_box *box, bool dense);
place buffer_place(const buffer *holder, const sluice_box *box);

/* A box that was put together from many pieces is found again without a look at each. */
buffer *cache_assembled(const root *array, const device *user, const sluice_box *box);

/* These return a pinned buffer, or NULL if there is none or no room. */
buffer *cache_find(root *array, device *user, const sluice_box *box, bool dense);
buffer *cache_new_tile(const room_request *request, root *array, const sluice_box *box, bool dense);
buffer *cache_new_buffer(const room_request *request, const sluice_box *box, int64_t bytes);
buffer *cache_workspace(const room_request *request, int64_t slice_bytes, int slices);

/* An unpinned buffer is freed once nothing in it is valid. */
void buffer_unpin(buffer *holder);
void buffer_free_if_unused(buffer *holder);

void cache_drop_workspace(device *owner);

/* Evicts every buffer that reaches beyond `offset` and is not pinned. */
void cache_evict_beyond(device *owner, int64_t offset);

#endif
