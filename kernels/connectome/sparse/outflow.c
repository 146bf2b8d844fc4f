#include "outflow.h"

sluice_status outflow_wait(outflow *flow) {
    sluice_sequence_report(flow->sequence, sluice_array_destroy(flow->indices));
    sluice_status status = sluice_sequence_report(flow->sequence, sluice_array_destroy(flow->data));
    flow->indices = flow->data = NULL;
    return status;
}

static bool is_list(const sluice_array *array, sluice_type type, int64_t count) {
    const sluice_extent *extent = array ? sluice_array_extent(array) : NULL;
    return extent && extent->type == type && extent->rank == 1 && extent->shape[0] == count;
}

sluice_status outflow_extend(outflow *flow, int64_t count) {
    SLUICE_TRY(outflow_wait(flow));
    SLUICE_TRY(flow->sink->extend(flow->sink->self, sluice_sequence_context(flow->sequence), count,
                                  &flow->indices, &flow->data));
    if (is_list(flow->indices, SLUICE_I32, count) && is_list(flow->data, flow->type, count))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the sink must give i32 indices and %s data, as many of each as asked",
                       flow->type == SLUICE_F32 ? "f32" : "i32");
}

sluice_status outflow_send(const outflow *flow) {
    sluice_evict(flow->sequence, flow->indices, NULL);
    return sluice_evict(flow->sequence, flow->data, NULL);
}
