/* The series that are correlated, and their confounds. */
#ifndef BENCH_CORRELATE_BOLD_H
#define BENCH_CORRELATE_BOLD_H

#include <sluice/series.h>

enum { LEAST_VOXELS = 16, LEAST_FRAMES = 8, MOST_FRAMES = 16384 };

typedef enum { DATA_NOISE, DATA_PHANTOM, DATA_KIND_COUNT } data_kind;

extern const char *const data_names[DATA_KIND_COUNT];

typedef struct {
    data_kind kind;
    int64_t voxels, frames;
    float *values;            /* a row for each voxel */
    sluice_cleaning cleaning; /* of the rows that clean */
} bold_data;

/* `made` has its kind and sizes. Destroy it after a failure too. */
sluice_status bold_create(bold_data *made);
void bold_destroy(bold_data *bold);

sluice_status bold_wrap(const bold_data *bold, sluice_context *context, sluice_access access,
                        sluice_array **array);

/* Calls `use` with the series as a writable array, in a context of the CPU alone. */
typedef sluice_status bold_use(sluice_context *context, sluice_array *series, const void *self);
sluice_status bold_use_on_cpu(const bold_data *bold, bold_use *use, const void *self);

static inline int64_t bold_bytes(const bold_data *bold) {
    return bold->voxels * bold->frames * (int64_t)sizeof *bold->values;
}

static inline int64_t bold_pairs(const bold_data *bold) {
    return bold->voxels * (bold->voxels - 1) / 2;
}

#endif
