#include "runner.h"

#include "timing.h"

#include <sluice/monitor.h>
#include <stdalign.h>

sluice_status run_by_sluice(void *self, const sluice_blas_call *call, double *seconds) {
    double start = start_clock();
    sluice_status status = sluice_blas_run(self, call);
    *seconds = sluice_seconds() - start;
    return status;
}

const void *one_of(sluice_type type) {
    static const alignas(16) float in_single[2] = {1, 0};
    static const alignas(16) double in_double[2] = {1, 0};
    return is_single(type) ? (const void *)in_single : in_double;
}

sluice_status require_no_info(int info) {
    return info == 0 ? SLUICE_OK : sluice_fail(SLUICE_ERROR_DEVICE, "it set info to %d", info);
}
