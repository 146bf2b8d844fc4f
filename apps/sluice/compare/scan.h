/* One scan's matrix or map, in any of its forms. */
#ifndef APPS_COMPARE_SCAN_H
#define APPS_COMPARE_SCAN_H

#include "units.h"

#include <sluice/images.h>

/* A value's place is row * columns + column. A map has a row for each place of its space. */
typedef struct {
    sluice_extent extent; /* as it is stored if dense; f32 or f64 */
    int64_t rows, columns;
    bool is_matrix, is_sparse;
    bool is_symmetric;         /* as far as its description tells */
    const sluice_space *space; /* or NULL */
    sluice_space *targets;     /* the voxels of the columns, where they are not the rows' */
} scan_form;

typedef struct {
    char *name; /* with its dataset */
    scan_form form;
    char measure[256]; /* or "" */
    bool is_correlation, is_fisher_z;
    sluice_input *input; /* NULL unless it is HDF5 */
    const char *path;
    sluice_image *image; /* if it is dense; else the next two */
    sluice_csr sparse;
    sluice_space *sparse_space;
} scan;

/* In a bare HDF5 file it is `dataset`; if that is NULL, /matrix or else the one map. Close it even
 * after a failure. */
sluice_status scan_open(const char *name, const char *dataset, const sluice_input_options *options,
                        scan *opened);
void scan_close(scan *opened);

/* Refuses another form, other rows or columns, or another measure. */
sluice_status scan_compare(const scan *own, const scan *first);

/* Whether the columns are the same places as the rows. */
static inline bool joins_own_rows(const scan_form *form) {
    return form->is_matrix && form->rows == form->columns && !form->targets;
}

/* Whether it has one value for each of some voxels. */
static inline bool is_volume(const scan_form *form) {
    return form->space && form->columns == 1 && !form->is_matrix &&
           sluice_space_describe(form->space)->kind == SLUICE_SPACE_GRID;
}

/* False if the row is no voxel. */
bool voxel_of_row(const sluice_space *space, int64_t row, int32_t voxel[3]);

#endif
