#include "ram_store.h"

#include <string.h>

static sluice_status serve(ram_store *self, const sluice_store_request *request, bool writing) {
    if (writing ? self->refuses_writes : self->refuses_reads)
        return sluice_fail(SLUICE_ERROR_IO, "the store refuses");
    if (self->scratch_bytes > 0) {
        ram_store **last_user = request->scratch;
        if (*last_user && *last_user != self)
            return sluice_fail(SLUICE_ERROR_IO, "the scratch is another store's");
        memset(request->scratch, 1, (size_t)self->scratch_bytes);
        *last_user = self;
    }
    const sluice_box *box = &request->box;
    int last = self->extent.rank - 1;
    if (request->strides[last] != 1)
        return sluice_fail(SLUICE_ERROR_IO, "the last axis has gaps");
    int64_t volume = 1;
    for (int d = 0; d <= last; d++)
        volume *= box->hi[d] - box->lo[d];
    for (int64_t i = 0; i < volume; i++) {
        double *stored = self->values;
        double *given = request->data;
        for (int64_t d = last, rest = i, stride = 1; d >= 0; stride *= self->extent.shape[d--]) {
            int64_t length = box->hi[d] - box->lo[d];
            stored += (box->lo[d] + rest % length) * stride;
            given += rest % length * request->strides[d];
            rest /= length;
        }
        *(writing ? stored : given) = *(writing ? given : stored);
    }
    return SLUICE_OK;
}

static sluice_status read_box(void *self, const sluice_store_request *request) {
    return serve(self, request, false);
}

static sluice_status write_box(void *self, const sluice_store_request *request) {
    return serve(self, request, true);
}

sluice_store ram_store_open(ram_store *self) {
    return (sluice_store){
        .self = self, .read = read_box, .write = write_box, .scratch_bytes = self->scratch_bytes};
}
