/* A sparse matrix that a kernel streams into the output. */
#ifndef APPS_SPARSE_RESULT_H
#define APPS_SPARSE_RESULT_H

#include "job.h"

#include <sluice/results.h>
#include <sluice/sparse.h>

typedef sluice_status sparse_filling(const sluice_sparse_sink *sink, void *data);

/* Collective. `fill` gives this rank's block of rows, and sets their `indptr`, from 0. Their
 * number is read only afterwards. */
sluice_status job_write_sparse(job *run, const char *group, const sluice_csr_form *form,
                               const int64_t *own_rows, const int64_t *indptr, sparse_filling *fill,
                               void *data);

#endif
