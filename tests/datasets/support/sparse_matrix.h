/* A matrix of `total` known entries, with WIDTH in each row but the last. */
#ifndef TESTS_DATASETS_SPARSE_MATRIX_H
#define TESTS_DATASETS_SPARSE_MATRIX_H

#include "reading.h"

#include <sluice/results.h>

enum { WIDTH = 1000 };

sluice_csr_writer *start_matrix(sluice_output *output, const char *group, sluice_type type,
                                int64_t total);

/* Of the entries from `first`. */
void add_piece(sluice_csr_writer *writer, int64_t first, int64_t count);

sluice_status open_matrix(const char *file, const char *group, sluice_csr *matrix);

/* In out.h5. */
void assert_matrix(const char *group, sluice_type type, int64_t total);

#endif
