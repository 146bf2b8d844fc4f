/* The tasks of a check. A verdict is bad unless it is 0. With their operands:
 *
 *   expect   adds a pair of panels to the expectation   expectation, a, b, a memo of each
 *   judge    compares the product with that             product, expectation, first verdict
 *   rejudge  likewise, after a bad first verdict        product, expectation, second, first
 *   redo     a tile's product, after a bad one          product, a, b, first verdict
 *   accept   fails if it is still wrong, or adds to c   c, both verdicts, product unless it is c */
#ifndef SLUICE_VERIFY_BODIES_H
#define SLUICE_VERIFY_BODIES_H

#include "../tile/body.h"
#include "steps.h"

enum { EXPECT_EXPECTATION, EXPECT_MEMOS = OPERAND_COUNT, EXPECT_OPERANDS = EXPECT_MEMOS + 2 };
enum { JUDGE_PRODUCT, JUDGE_EXPECTATION, JUDGE_VERDICT, JUDGE_FIRST_VERDICT };
enum { REDO_VERDICT = OPERAND_COUNT };
enum { ACCEPT_C, ACCEPT_VERDICTS, ACCEPT_PRODUCT };

/* The arguments of `redo` are a tile's own. */
typedef struct {
    work job;       /* of `expect`, on one pair of panels; else on all that the check spans */
    matrix product; /* where alpha a b is made */
    bool is_first;  /* pair of panels */
} check_arguments;

extern const sluice_operation verify_expect_operation, verify_judge_operation,
    verify_rejudge_operation, verify_redo_operation, verify_accept_operation;

static inline int64_t part_count(sluice_type type) {
    return is_complex(type) ? 2 : 1;
}

static inline int64_t sketch_bytes(sluice_type type, int64_t lines, int64_t depth) {
    return staging_bytes(SLUICE_F64, (1 + part_count(type)) * divide_up(lines, BAND), depth);
}

static inline int64_t patch_count(const int64_t *shape) {
    return divide_up(shape[ROWS], BAND) * divide_up(shape[COLUMNS], BAND);
}

static inline int64_t expectation_words(sluice_type type, const int64_t *shape) {
    return (1 + part_count(type) * part_count(type)) * patch_count(shape);
}

#endif
