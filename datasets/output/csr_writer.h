/* What the parts of a sparse matrix's writer share. */
#ifndef DATASETS_CSR_WRITER_H
#define DATASETS_CSR_WRITER_H

#include "output.h"

#include <sluice/results.h>

enum { INDICES, DATA, PARTS };
static const char *const part_names[PARTS] = {"indices", "data"};

typedef struct {
    sluice_type type;
    char *waiting;
    int spool;               /* a descriptor, or -1 */
    file_stretch *stretches; /* of the latest piece */
    int64_t stretch_count;
} part;

struct sluice_csr_writer {
    sluice_output *output;
    char *group;
    sluice_csr_form form;
    part parts[PARTS];
    int64_t count;  /* of the entries before the latest piece */
    int64_t placed; /* on the first of several ranks: those in the file, which `count` leaves out */
    int64_t piece;  /* its length, while it is laid out */
    int64_t chunk;  /* 0 while the entries wait */
    const int64_t *indptr;
    int64_t indptr_origin; /* in the file */
};

static inline int64_t entry_bytes(const sluice_csr_writer *writer) {
    return sluice_type_size(SLUICE_I32) + sluice_type_size(writer->form.type);
}

/* Gives out the chunks of the latest piece, and sets its stretches. */
sluice_status csr_reserve_piece(sluice_csr_writer *writer);

/* On rank 0, gives out the space of all ranks' `spooled` entries, and with the last of them that of
 * the indptr, and sets where they lie. */
sluice_status csr_lay_out_spooled(sluice_csr_writer *writer, int64_t spooled, bool is_last);

/* The latest piece, as an array at the end of this rank's spool. */
sluice_status csr_spool_piece(const sluice_csr_writer *writer, sluice_context *context, part *of,
                              sluice_array **array);

/* Collective. Moves each rank's entries and `indptr` to their place in the output. Without
 * `indptr`, more entries may follow. */
sluice_status csr_join_spools(sluice_csr_writer *writer, int64_t rows, const int64_t *indptr);

#endif
