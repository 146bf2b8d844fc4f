#include "problem.h"

#include "runner.h"
#include "units.h"

#include <stdio.h>
#include <string.h>

const char *const routine_names[] = {"gemm",  "gemv", "symm", "hemm",  "syrk",  "herk",  "syr2k",
                                     "her2k", "trmm", "trsm", "potrf", "potrs", "getrf", "getrs"};
const char *const type_names[] = {"s", "d", "c", "z"};
const char *const layout_names[] = {"row", "column"};
const char *const side_names[] = {"left", "right"};
const char *const uplo_names[] = {"upper", "lower"};
const char *const trans_names[] = {"n", "t", "c"};
const char *const diag_names[] = {"non-unit", "unit"};

enum { SIDE = 1, UPLO = 2, TRANS = 4, DIAG = 8, WIDTH = 16, COMPLEX_ONLY = 32 };

static const struct {
    int traits, output;
} routines[ROUTINE_COUNT] = {[SLUICE_GEMM] = {TRANS | WIDTH, C},
                             [SLUICE_GEMV] = {TRANS | WIDTH, C},
                             [SLUICE_SYMM] = {SIDE | UPLO | WIDTH, C},
                             [SLUICE_HEMM] = {SIDE | UPLO | WIDTH | COMPLEX_ONLY, C},
                             [SLUICE_SYRK] = {UPLO | TRANS | WIDTH, C},
                             [SLUICE_HERK] = {UPLO | TRANS | WIDTH | COMPLEX_ONLY, C},
                             [SLUICE_SYR2K] = {UPLO | TRANS | WIDTH, C},
                             [SLUICE_HER2K] = {UPLO | TRANS | WIDTH | COMPLEX_ONLY, C},
                             [SLUICE_TRMM] = {SIDE | UPLO | TRANS | DIAG | WIDTH, B},
                             [SLUICE_TRSM] = {SIDE | UPLO | TRANS | DIAG | WIDTH, B},
                             [SLUICE_POTRF] = {UPLO, A},
                             [SLUICE_POTRS] = {UPLO | WIDTH, B},
                             [SLUICE_GETRF] = {0, A},
                             [SLUICE_GETRS] = {TRANS | WIDTH, B}};

static bool has(const blas_problem *problem, int trait) {
    return routines[problem->routine].traits & trait;
}

bool problem_normalise(blas_problem *problem) {
    problem->side = has(problem, SIDE) ? problem->side : SLUICE_LEFT;
    problem->uplo = has(problem, UPLO) ? problem->uplo : SLUICE_LOWER;
    problem->diag = has(problem, DIAG) ? problem->diag : SLUICE_NON_UNIT;
    problem->size.width = has(problem, WIDTH) ? problem->size.width : problem->size.order;
    if (!has(problem, TRANS) || problem->trans == SLUICE_NO_TRANS)
        problem->trans = SLUICE_NO_TRANS;
    else if (has(problem, COMPLEX_ONLY))
        problem->trans = SLUICE_CONJ_TRANS;
    else if (!is_complex(problem->type) || problem->routine == SLUICE_SYRK ||
             problem->routine == SLUICE_SYR2K)
        problem->trans = SLUICE_TRANS;
    return is_complex(problem->type) || !has(problem, COMPLEX_ONLY);
}

bool problem_equals(const blas_problem *first, const blas_problem *second) {
    return first->routine == second->routine && first->type == second->type &&
           first->size.order == second->size.order && first->size.width == second->size.width &&
           first->layout == second->layout && first->side == second->side &&
           first->uplo == second->uplo && first->trans == second->trans &&
           first->diag == second->diag;
}

bool problem_has_peer(const blas_problem *problem) {
    return problem->routine != SLUICE_GEMV && !is_solver(problem->routine);
}

int problem_output(const blas_problem *problem) {
    return routines[problem->routine].output;
}

static generated flipped_if(bool flips, generated matrix) {
    return flips ? (generated){.rows = matrix.columns, .columns = matrix.rows} : matrix;
}

static void shape_operands(const blas_problem *problem, generated *operands) {
    int64_t order = problem->size.order, width = problem->size.width;
    bool transposed = problem->trans != SLUICE_NO_TRANS;
    const generated square = {.rows = order, .columns = order};
    const generated triangle = {.rows = order, .columns = order, .triangle = problem->uplo};
    const generated panel = {.rows = order, .columns = width};
    switch (problem->routine) {
    case SLUICE_GEMM:
        operands[A] = flipped_if(transposed, panel);
        operands[B] = flipped_if(true, panel);
        operands[C] = square;
        break;
    case SLUICE_GEMV:
        operands[A] = panel;
        operands[B] = (generated){.rows = transposed ? order : width, .columns = 1};
        operands[C] = (generated){.rows = transposed ? width : order, .columns = 1};
        break;
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        operands[A] = triangle;
        operands[B] = operands[C] = flipped_if(problem->side == SLUICE_RIGHT, panel);
        break;
    case SLUICE_SYRK:
    case SLUICE_HERK:
        operands[A] = flipped_if(transposed, panel);
        operands[C] = triangle;
        break;
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
        operands[A] = operands[B] = flipped_if(transposed, panel);
        operands[C] = triangle;
        break;
    default: /* the solves get made-up factors, and LU a matrix on which it has to pivot */
        operands[A] = has(problem, UPLO) ? triangle : square;
        operands[A].dominant = problem->routine != SLUICE_GETRF;
        if (has(problem, WIDTH))
            operands[B] = flipped_if(problem->side == SLUICE_RIGHT, panel);
    }
}

void problem_operands(const blas_problem *problem, generated operands[OPERAND_COUNT]) {
    memset(operands, 0, OPERAND_COUNT * sizeof *operands);
    shape_operands(problem, operands);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        operands[i].type = problem->type;
        operands[i].seed = i;
        operands[i].row_major =
            problem->layout == SLUICE_ROW_MAJOR && (problem->routine != SLUICE_GEMV || i == A);
        operands[i].leading = line_length(&operands[i]);
    }
}

sluice_blas_call problem_call(const blas_problem *problem,
                              const generated operands[OPERAND_COUNT]) {
    bool has_vectors = problem->routine == SLUICE_GEMV;
    const generated *sized = &operands[has(problem, SIDE) ? B : A];
    bool by_operand = has_vectors || has(problem, SIDE);
    return (sluice_blas_call){.routine = problem->routine,
                              .type = problem->type,
                              .layout = problem->layout,
                              .side = problem->side,
                              .uplo = problem->uplo,
                              .trans_a = problem->trans,
                              .trans_b = SLUICE_NO_TRANS,
                              .diag = problem->diag,
                              .m = by_operand ? sized->rows : problem->size.order,
                              .n = by_operand ? sized->columns : problem->size.order,
                              .k = problem->size.width,
                              .alpha = {1, 0},
                              .beta = {1, 0},
                              .a = operands[A].data,
                              .b = operands[B].data,
                              .c = operands[C].data,
                              .lda = operands[A].leading,
                              .ldb = has_vectors ? 1 : operands[B].leading,
                              .ldc = has_vectors ? 1 : operands[C].leading};
}

int64_t problem_bytes(const blas_problem *problem) {
    generated operands[OPERAND_COUNT];
    problem_operands(problem, operands);
    return generated_bytes(&operands[A]) + generated_bytes(&operands[B]) +
           generated_bytes(&operands[C]);
}

double problem_flops(const blas_problem *problem) {
    generated operands[OPERAND_COUNT];
    problem_operands(problem, operands);
    const sluice_blas_call call = problem_call(problem, operands);
    return sluice_blas_flops(&call);
}

json_t *problem_describe(const blas_problem *problem) {
    const struct {
        int trait;
        const char *key, *value;
    } choices[] = {{SIDE, "side", side_names[problem->side - SLUICE_LEFT]},
                   {UPLO, "uplo", uplo_names[problem->uplo - SLUICE_UPPER]},
                   {TRANS, "trans", trans_names[problem->trans - SLUICE_NO_TRANS]},
                   {DIAG, "diag", diag_names[problem->diag - SLUICE_NON_UNIT]}};
    const char *routine = routine_names[problem->routine], *type = type_names[problem->type];
    const char *layout = layout_names[problem->layout - SLUICE_ROW_MAJOR];
    const int64_t edges[] = {problem->size.order, problem->size.width};
    json_t *described =
        json_pack("{s:s, s:s, s:s, s:I, s:I}", "routine", routine, "type", type, "layout", layout,
                  "n", (json_int_t)edges[0], "k", (json_int_t)edges[1]);
    char chosen[80] = "";
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (has(problem, choices[i].trait)) {
            json_object_set_new(described, choices[i].key, json_string(choices[i].value));
            size_t used = strlen(chosen);
            snprintf(chosen + used, sizeof chosen - used, " %s=%s", choices[i].key,
                     choices[i].value);
        }
    json_object_set_new(described, "title",
                        json_sprintf("%s%s %s%s, %s, %s-major", type, routine,
                                     format_shape(2, edges).text, chosen,
                                     format_bytes(problem_bytes(problem)).text, layout));
    return described;
}
