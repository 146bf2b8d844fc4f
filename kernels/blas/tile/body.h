/* The bodies of all tasks. Their operands are c, a and b, as far as the work has them. */
#ifndef SLUICE_BLAS_BODY_H
#define SLUICE_BLAS_BODY_H

#include "../work.h"

enum { OPERAND_C, OPERAND_A, OPERAND_B, OPERAND_COUNT };

/* Work that a column-major library can do once the `staged` operands have been copied, by columns
 * and with any conjugation applied, to the start of the workspace. */
typedef struct {
    work job;
    bool staged[OPERAND_COUNT];
} tile_arguments;

static inline const matrix *operand_of(const work *job, int index) {
    return index == OPERAND_C ? &job->c : index == OPERAND_A ? &job->a : &job->b;
}

/* The other routines leave part of their tile as it is, or need its values. */
static inline bool accumulates(int routine) {
    return routine == SLUICE_GEMM || is_symmetric_product(routine);
}

static inline int64_t staging_bytes(sluice_type type, int64_t rows, int64_t columns) {
    return round_up(rows * columns * sluice_type_size(type), 256);
}

const sluice_operation *tile_operation(int routine, sluice_type type);

/* For the planning thread, so that a missing library is found before anything is written. */
sluice_status tile_load_libraries(int routine, bool for_host, bool for_cuda);

#endif
