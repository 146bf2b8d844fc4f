/* Results as CSV or TSV. */
#ifndef APPS_EXPORT_CSV_H
#define APPS_EXPORT_CSV_H

#include "job/job.h"

#include <sluice/images.h>
#include <sluice/tables.h>

typedef enum {
    TABLE_OF_MAPS,     /* a line for each row, which starts with where that is */
    TABLE_OF_SERIES,   /* a line for each frame, and a column for each region */
    TABLE_OF_MATRICES, /* region by region; of three axes, one matrix after another */
} table_shape;

sluice_status write_dense_table(sluice_table_writer *table, const sluice_image_layout *layout,
                                table_shape shape, sluice_context *context, sluice_array *values);

/* A line for each entry. */
sluice_status write_edge_table(job *run, sluice_table_writer *table, const sluice_space *space,
                               const sluice_space *targets, const sluice_csr *matrix);

#endif
