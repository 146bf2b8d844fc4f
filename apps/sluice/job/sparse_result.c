#include "sparse_result.h"

sluice_status job_write_sparse(job *run, const char *group, const sluice_csr_form *form,
                               const int64_t *own_rows, const int64_t *indptr, sparse_filling *fill,
                               void *data) {
    sluice_csr_writer *writer = NULL;
    SLUICE_TRY(sluice_csr_writer_create(job_output(run), group, form, &writer));
    sluice_status status = fill(&(sluice_sparse_sink){writer, sluice_csr_writer_extend}, data);
    if (status == SLUICE_OK)
        return sluice_csr_writer_finish_rows(writer, *own_rows, indptr);
    sluice_csr_writer_abandon(writer);
    return status;
}
