#include "state_table.h"

#include "program.h"

#include <inttypes.h>
#include <patterns.h>
#include <string.h>

typedef struct {
    char **names;
    int64_t count;
    int64_t *lines; /* that each has in the table */
    sluice_extent extent;
    double *values;
} by_subject;

bool is_by_subject(sluice_input *input, const char *path) {
    return matches("/states/occupancy|/states/dwell|/states/dwell_seconds|/states/visits|"
                   "/states/transitions|/states/sequence",
                   path) &&
           sluice_input_find(input, "/states/subjects") == SLUICE_OBJECT_DATASET;
}

static sluice_status read_results(job *run, sluice_input *input, const char *path,
                                  by_subject *read) {
    sluice_extent windows, *extent = &read->extent;
    SLUICE_TRY(sluice_input_read_strings(input, "/states/subjects", &read->names, &read->count));
    SLUICE_TRY(job_own_memory(run, (void *)read->names));
    SLUICE_TRY(sluice_input_read(input, "/states/windows", 1, SLUICE_I64, &windows,
                                 (void **)&read->lines));
    SLUICE_TRY(job_own_memory(run, read->lines));
    SLUICE_TRY(sluice_input_read(input, path, SLUICE_ANY_RANK, SLUICE_F64, extent,
                                 (void **)&read->values));
    SLUICE_TRY(job_own_memory(run, read->values));
    int64_t left = extent->shape[0];
    bool fits = windows.shape[0] == read->count && extent->rank <= 3;
    for (int64_t i = 0; fits && i < read->count; i++) {
        int64_t taken = extent->rank == 1 ? read->lines[i] : 1;
        fits = taken >= 0 && taken <= left;
        left -= fits ? taken : 0;
        read->lines[i] = extent->rank == 3 ? extent->shape[1] : taken;
    }
    if (fits && left == 0)
        return SLUICE_OK;
    return REFUSAL("%s:%s does not fit /states/subjects and /states/windows; find the states again",
                   sluice_input_file(input), path);
}

sluice_status write_state_table(job *run, sluice_table_writer *table, sluice_input *input,
                                const char *path) {
    by_subject read = {0};
    SLUICE_TRY(read_results(run, input, path, &read));
    int rank = read.extent.rank;
    int64_t columns = rank == 1 ? 1 : read.extent.shape[rank - 1];
    job_summarise_result(run, NULL, rank, read.extent.shape, "by subject");
    sluice_table_put_text(table, "subject");
    if (rank != 2)
        sluice_table_put_text(table, rank == 1 ? "window" : "from");
    for (int64_t state = 0; state < columns; state++) {
        char heading[64];
        snprintf(heading, sizeof heading, "%s_%" PRId64, rank == 3 ? "to" : basename(path), state);
        sluice_table_put_text(table, rank == 1 ? "state" : heading);
    }
    SLUICE_TRY(sluice_table_end_row(table));
    const double *value = read.values;
    for (int64_t subject = 0; subject < read.count; subject++)
        for (int64_t line = 0; line < read.lines[subject]; line++) {
            sluice_table_put_text(table, read.names[subject]);
            if (rank != 2)
                sluice_table_put_integer(table, line);
            for (int64_t state = 0; state < columns; state++)
                sluice_table_put_f64(table, *value++);
            SLUICE_TRY(sluice_table_end_row(table));
        }
    return SLUICE_OK;
}
