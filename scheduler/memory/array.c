#include "array.h"

#include "../runtime.h"
#include "../window/window.h"

#include <stdlib.h>

#define MAX_ARRAY_BYTES ((int64_t)1 << 60)

sluice_status check_extent(const sluice_extent *extent) {
    int64_t bytes = sluice_type_size(extent->type);
    if (bytes == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not an element type", (int)extent->type);
    if (extent->rank < 1 || extent->rank > AXES)
        return sluice_fail(SLUICE_ERROR_INPUT, "an array has 1 to %d axes, not %d", AXES,
                           extent->rank);
    for (int d = 0; d < extent->rank; d++) {
        if (extent->shape[d] < 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "axis %d has the negative length %lld", d,
                               (long long)extent->shape[d]);
        if (__builtin_mul_overflow(bytes, most(1, extent->shape[d]), &bytes) ||
            bytes > MAX_ARRAY_BYTES)
            return sluice_fail(SLUICE_ERROR_INPUT, "an array holds at most 2^60 bytes");
    }
    return SLUICE_OK;
}

sluice_array *array_new(sluice_context *context, const sluice_extent *extent,
                        const mapping *to_root, const root *particular) {
    root *made = record_new(sizeof *made);
    *made = *particular;
    context->stored_arrays += !made->home.device && !made->is_scratch;
    made->context = context;
    made->id = ++context->next_array_id;
    made->extent = (sluice_extent){.type = extent->type, .rank = extent->rank};
    for (int d = 0; d < extent->rank; d++)
        made->extent.shape[to_root->axes[d]] = extent->shape[d];
    made->element_bytes = sluice_type_size(extent->type);
    made->handles = 1;
    made->home.root = made;
    made->home.box = box_of_shape(extent->rank, made->extent.shape);
    for (int d = 0; d < AXES; d++)
        made->store.granule[d] = most(1, least(made->store.granule[d], made->home.box.hi[d]));
    hazards_init(&made->home.hazards);
    list_init(&made->home.copies);
    boxmap_init(&made->copies);
    boxmap_init(&made->partials);
    boxmap_init(&made->addends);
    boxmap_init(&made->memos);
    boxmap_init(&made->uses);

    sluice_array *array = record_new(sizeof *array);
    *array = (sluice_array){.root = made, .extent = *extent, .to_root = *to_root};
    return array;
}

static mapping slowest_first(const sluice_extent *extent, const int64_t *strides) {
    mapping order = mapping_identity();
    for (int d = 0; d < extent->rank; d++) {
        order.axes[d] = 0;
        for (int other = 0; other < extent->rank; other++) {
            /* Of two axes with one stride, one has length 1, and goes first. */
            bool tie_break = extent->shape[other] != extent->shape[d]
                                 ? extent->shape[other] < extent->shape[d]
                                 : other < d;
            order.axes[d] += strides[other] != strides[d] ? strides[other] > strides[d] : tie_break;
        }
    }
    return order;
}

/* Gives the bytes from the first element to the end of the last. */
static sluice_status check_strides(const sluice_extent *extent, const int64_t *strides,
                                   const mapping *to_root, int64_t *bytes) {
    mapping from_root = mapping_inverse(to_root);
    int64_t element_bytes = sluice_type_size(extent->type);
    int64_t span = 1;
    for (int r = extent->rank - 1; r >= 0; r--) {
        int d = from_root.axes[r];
        int64_t reach = 0;
        if (strides[d] < 1 || (extent->shape[d] > 1 && strides[d] < span))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "axis %d has the stride %lld, but needs at least %lld", d,
                               (long long)strides[d], (long long)span);
        if (__builtin_mul_overflow(strides[d], most(0, extent->shape[d] - 1), &reach) ||
            most(reach, strides[d]) > MAX_ARRAY_BYTES / element_bytes - span)
            return sluice_fail(SLUICE_ERROR_INPUT, "an array spans at most 2^60 bytes");
        span += reach;
    }
    *bytes = span * element_bytes;
    return SLUICE_OK;
}

sluice_status sluice_array_wrap(sluice_context *context, const sluice_extent *extent,
                                const void *data, const int64_t *strides, sluice_access access,
                                sluice_array **array) {
    *array = NULL;
    SLUICE_TRY(check_extent(extent));
    sluice_box whole = box_of_shape(extent->rank, extent->shape);
    bool empty = box_volume(&whole) == 0;
    if (!data && !empty)
        return sluice_fail(SLUICE_ERROR_INPUT, "the array's data is NULL");
    int64_t dense[AXES];
    if (!strides) {
        for (int d = 0; d < AXES; d++)
            whole.hi[d] = most(1, whole.hi[d]);
        box_dense_strides(&whole, dense);
        strides = dense;
    }
    mapping to_root = slowest_first(extent, strides);
    int64_t bytes = 0;
    if (!empty)
        SLUICE_TRY(check_strides(extent, strides, &to_root, &bytes));
    root wrapped = {.writable = access & SLUICE_WRITE, .home.at.data = (char *)data};
    for (int d = 0; d < extent->rank; d++)
        wrapped.home.at.strides[to_root.axes[d]] = strides[d];

    SLUICE_TRY(
        devices_locate(context, data, bytes, &wrapped.home.device, &wrapped.home.pinned_pages));
    context_lock(context);
    *array = array_new(context, extent, &to_root, &wrapped);
    context_unlock(context);
    return SLUICE_OK;
}

void sluice_array_keep_to_triangle(sluice_array *array, bool lower) {
    const device *home = array->root->home.device;
    if (array->extent.rank == 2 && home && !is_card(home))
        array->root->triangle = lower == (array->to_root.axes[0] == 0) ? 1 : -1;
}

void sluice_array_watch(sluice_array *array, bool *changed) {
    array->root->home_changed = changed;
}

void sluice_array_expect_flush(sluice_array *array) {
    array->root->expects_flush = true;
}

static sluice_status array_without_memory(sluice_context *context, const sluice_extent *extent,
                                          const root *particular, sluice_array **array) {
    *array = NULL;
    SLUICE_TRY(check_extent(extent));
    mapping identity = mapping_identity();
    sluice_status status = SLUICE_OK;
    context_lock(context);
    int64_t scratch_bytes = particular->store.scratch_bytes;
    if (scratch_bytes > host_scratch_allowance(context->host_budget)) {
        int64_t ranks = most(1, context->settings.node_ranks); /* the budget is the node's */
        status =
            sluice_fail(SLUICE_ERROR_INPUT,
                        "decoding it takes %lld bytes at a time, so the least host budget that "
                        "works is %lld bytes, not %lld",
                        (long long)scratch_bytes, (long long)scratch_bytes * HOST_SHARES * ranks,
                        (long long)context->host_budget * ranks);
    } else {
        *array = array_new(context, extent, &identity, particular);
    }
    context_unlock(context);
    return status;
}

sluice_status sluice_array_scratch(sluice_context *context, const sluice_extent *extent,
                                   sluice_array **array) {
    return array_without_memory(context, extent, &(root){.writable = true, .is_scratch = true},
                                array);
}

sluice_status sluice_array_from_store(sluice_context *context, const sluice_extent *extent,
                                      const sluice_store *store, sluice_array **array) {
    *array = NULL;
    if (!store->read)
        return sluice_fail(SLUICE_ERROR_INPUT, "a store needs a read function");
    return array_without_memory(context, extent,
                                &(root){.writable = store->write != NULL, .store = *store}, array);
}

sluice_status array_box(const sluice_array *array, const sluice_box *box, sluice_box *on_root) {
    sluice_box own = box_of_shape(array->extent.rank, array->extent.shape);
    for (int d = 0; box && d < array->extent.rank; d++) {
        if (box->lo[d] < 0 || box->lo[d] > box->hi[d] || box->hi[d] > own.hi[d]) {
            sluice_fail(SLUICE_ERROR_INPUT,
                        "the box [%lld, %lld) is not within axis %d of length %lld",
                        (long long)box->lo[d], (long long)box->hi[d], d, (long long)own.hi[d]);
            return SLUICE_ERROR_INPUT;
        }
        own.lo[d] = box->lo[d];
        own.hi[d] = box->hi[d];
    }
    *on_root = box_mapped(&own, &array->to_root);
    return SLUICE_OK;
}

sluice_status sluice_array_view(sluice_array *parent, const sluice_box *box, const int *axes,
                                sluice_array **view) {
    *view = NULL;
    sluice_box on_root;
    SLUICE_TRY(array_box(parent, box, &on_root));
    sluice_array made = *parent;
    unsigned seen = 0;
    for (int d = 0; d < parent->extent.rank; d++) {
        int axis = axes ? axes[d] : d;
        if (axis < 0 || axis >= parent->extent.rank || seen & 1U << axis)
            return sluice_fail(SLUICE_ERROR_INPUT, "a view must name each of the %d axes once",
                               parent->extent.rank);
        seen |= 1U << axis;
        int root_axis = made.to_root.axes[d] = parent->to_root.axes[axis];
        made.to_root.shift[d] = on_root.lo[root_axis];
        made.extent.shape[d] = box_length(&on_root, root_axis);
    }
    *view = memcpy(record_new(sizeof made), &made, sizeof made);
    context_lock(made.root->context);
    made.root->handles++;
    context_unlock(made.root->context);
    return SLUICE_OK;
}

sluice_status sluice_array_destroy(sluice_array *array) {
    if (!array)
        return SLUICE_OK;
    root *gone = array->root;
    sluice_context *context = gone->context;
    free(array);
    context_lock(context);
    if (--gone->handles > 0) {
        context_unlock(context);
        return SLUICE_OK;
    }
    sluice_status status = window_retire(gone);
    hazards_close(context, &gone->home.hazards); /* only poison is left */
    context->stored_arrays -= !gone->home.device && !gone->is_scratch;
    context_unlock(context);
    if (gone->store.close)
        gone->store.close(gone->store.self);
    free(gone);
    return status;
}

const sluice_extent *sluice_array_extent(const sluice_array *array) {
    return &array->extent;
}

static sluice_box whole_on_root(const sluice_array *array) {
    sluice_box whole = box_of_shape(array->extent.rank, array->extent.shape);
    return box_mapped(&whole, &array->to_root);
}

bool sluice_array_overlaps(const sluice_array *first, const sluice_array *second) {
    sluice_box a = whole_on_root(first);
    sluice_box b = whole_on_root(second);
    return first->root == second->root && box_meets(&a, &b);
}

bool sluice_array_same(const sluice_array *first, const sluice_array *second) {
    sluice_box a = whole_on_root(first);
    sluice_box b = whole_on_root(second);
    return first->root == second->root && box_equal(&a, &b) &&
           mapping_equal(&first->to_root, &second->to_root);
}

int64_t sluice_array_granule(const sluice_array *array, int axis) {
    return array->root->store.granule[array->to_root.axes[axis]];
}

int sluice_array_inner_axis(const sluice_array *array) {
    return mapping_inverse(&array->to_root).axes[array->extent.rank - 1];
}

int64_t sluice_array_stride(const sluice_array *array, int axis) {
    return array->root->home.at.strides[array->to_root.axes[axis]];
}

bool sluice_array_is_writable(const sluice_array *array) {
    return array->root->writable;
}
