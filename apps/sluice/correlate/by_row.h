/* Results for the input's own rows: sparse and dense matrices, and maps, whole and by window. */
#ifndef APPS_CORRELATE_BY_ROW_H
#define APPS_CORRELATE_BY_ROW_H

#include "analysis.h"

static inline bool correlates_all_pairs(const analysis *study) {
    return !study->by_region && is_given(study->asked, MATRICES);
}

static inline bool stores_row_matrix(const analysis *study) {
    return correlates_all_pairs(study) &&
           (!is_given(study->asked, ONLY(DEGREE)) || is_given(study->asked, ONLY(KEEP_MATRIX)));
}

/* Of `series` against itself. */
sluice_pairs pairs_of(const analysis *study, sluice_series *series);

sluice_status correlate_by_row(const analysis *study);

#endif
