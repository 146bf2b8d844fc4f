/* The two tasks of a product on INT8 units. The first gathers evidence for the guard. The second
 * reads it on the host, and runs on residues or natively. */
#ifndef SLUICE_INT8_BODIES_H
#define SLUICE_INT8_BODIES_H

#include "../tile/body.h"

/* Both have a findings' tile where a native task has c, then a and b, and then a memo of each. The
 * product has c there, and the findings last. */
enum {
    OPERAND_FINDINGS = OPERAND_C,
    OPERAND_MEMOS = OPERAND_COUNT,
    TRIAL_OPERANDS = OPERAND_MEMOS + 2,
    OPERAND_EVIDENCE = TRIAL_OPERANDS,
    OPERAND_NORMS,
    PRODUCT_OPERANDS
};

typedef struct {
    tile_arguments native;
    int64_t library_workspace;
    bool is_demanded; /* else a task that strays to the CPU is native there */
    bool sums_apart;  /* see trial */
} int8_arguments;

extern const sluice_operation int8_trial_operation, int8_product_operation;

#endif
