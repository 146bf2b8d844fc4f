#include "tables.h"

static sluice_status free_table(void *table) {
    sluice_table_free(table);
    return SLUICE_OK;
}

sluice_status job_read_table(job *run, const char *role, const char *path, sluice_header header,
                             const sluice_table **table) {
    sluice_table *read = NULL;
    JOB_ALLOCATE(run, read, 1);
    *table = read;
    SLUICE_TRY(job_defer(run, free_table, read));
    SLUICE_TRY(sluice_table_read(path, header, read));
    const int64_t shape[] = {read->rows, read->columns};
    job_summarise_input(run, role, &(file_content){path, NULL, 2, shape, "table", NULL});
    return job_spare_file(run, path);
}
