/* A sparse matrix that a kernel streams into the output. */
#ifndef APPS_SPARSE_RESULT_H
#define APPS_SPARSE_RESULT_H

#include "job.h"

#include <sluice/results.h>
#include <sluice/sparse.h>

typedef sluice_status sparse_filling(const sluice_sparse_sink *sink, void *data);

/* `fill` also sets `indptr`. */
sluice_status job_write_sparse(job *run, const char *group, const sluice_csr_form *form,
                               const int64_t *indptr, sparse_filling *fill, void *data);

#endif
