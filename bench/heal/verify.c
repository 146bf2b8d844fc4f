#include "verify.h"

#include <inttypes.h>
#include <isa-l/crc64.h>
#include <math.h>
#include <stddef.h>

static sluice_status refuse(int column, int64_t row, const char *defect) {
    return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: in row %" PRId64 " of the series, %s %s",
                       row, sluice_tissue_series_name(column), defect);
}

static sluice_status check_tick(const double *before, const double *after, int64_t row) {
    static const struct {
        sluice_tissue_series count, gains, losses;
    } kinds[] = {{SLUICE_PLATELETS, SLUICE_PLATELET_ARRIVALS, SLUICE_PLATELET_DEATHS},
                 {SLUICE_NEUTROPHILS, SLUICE_NEUTROPHIL_ARRIVALS, SLUICE_NEUTROPHIL_DEATHS},
                 {SLUICE_MACROPHAGES, SLUICE_MACROPHAGE_ARRIVALS, SLUICE_MACROPHAGE_DEATHS},
                 {SLUICE_FIBROBLASTS, SLUICE_FIBROBLAST_BIRTHS, SLUICE_FIBROBLAST_DEATHS}};
    double cells = 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        int count = kinds[i].count;
        if (after[count] != before[count] + after[kinds[i].gains] - after[kinds[i].losses])
            return refuse(count, row, "do not balance");
        cells += after[count];
    }
    return cells == after[SLUICE_CELLS] ? SLUICE_OK
                                        : refuse(SLUICE_CELLS, row, "are not the sum of the kinds");
}

sluice_status check_balance(const series_row *rows, int64_t count, double *least_cells) {
    for (int64_t row = 0; row < count; row++) {
        for (int column = 0; column < SLUICE_SERIES_COUNT; column++)
            if (!isfinite(rows[row].values[column]))
                return refuse(column, row, "is not finite");
        if (row > 0)
            SLUICE_TRY(check_tick(rows[row - 1].values, rows[row].values, row));
        *least_cells = fmin(*least_cells, rows[row].values[SLUICE_CELLS]);
    }
    return SLUICE_OK;
}

sluice_status check_same_bits(series_record *record, const series_row *rows, int64_t count) {
    uint64_t checksum = crc64_ecma_refl(0, (const unsigned char *)rows, count * sizeof *rows);
    if (record->is_set && checksum != record->checksum)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: the series has other bits than that of the first call");
    *record = (series_record){true, checksum};
    return SLUICE_OK;
}
