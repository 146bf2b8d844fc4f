#include "arguments.h"

#include "messages.h"
#include "shape.h"
#include "signatures.h"

#include <stddef.h>
#include <string.h>

/* Referring to these also makes the linker export a program's own. */
#define IF_DEFINED __attribute__((weak, visibility("default")))
IF_DEFINED void xerbla_(const char *routine, const int64_t *number, size_t routine_length);
IF_DEFINED void cblas_xerbla(int64_t number, const char *routine, const char *format, ...);
IF_DEFINED extern int RowMajorStrg;

enum { MAX_ARGUMENTS = 13, OPENBLAS_CONJ_NO_TRANS = 114 };

#define FIELD(name) offsetof(sluice_blas_call, name)
#define FIELD_OF(kind, name) FIELD(name)
#define FIELDS(ROUTINE) [SLUICE_##ROUTINE] = {ROUTINE##_SIGNATURE(FIELD_OF, , )}

static const unsigned char fields_in_order[][MAX_ARGUMENTS] = {
    FIELDS(GEMM),  FIELDS(SYMM), FIELDS(HEMM), FIELDS(SYRK),  FIELDS(HERK), FIELDS(SYR2K),
    FIELDS(HER2K), FIELDS(TRMM), FIELDS(TRSM), FIELDS(POTRF), FIELDS(GETRF)};

/* toupper() would follow the program's locale. */
static char upper_case(char letter) {
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

int flag_of_letter(const char *letter, const char *letters, int first) {
    for (int i = 0; letters[i]; i++)
        if (letters[i] == upper_case(*letter))
            return first + i;
    return 0;
}

static bool is_rank_update(const sluice_blas_call *call) {
    return call->routine == SLUICE_SYRK || call->routine == SLUICE_HERK ||
           call->routine == SLUICE_SYR2K || call->routine == SLUICE_HER2K;
}

static bool is_valid_transpose(const sluice_blas_call *call, sluice_transpose trans) {
    if (trans == SLUICE_NO_TRANS)
        return true;
    if (!is_rank_update(call) || call->type == SLUICE_F32 || call->type == SLUICE_F64)
        return trans == SLUICE_TRANS || trans == SLUICE_CONJ_TRANS;
    bool is_hermitian = call->routine == SLUICE_HERK || call->routine == SLUICE_HER2K;
    return trans == (is_hermitian ? SLUICE_CONJ_TRANS : SLUICE_TRANS);
}

/* For a matrix that is rows x columns after `trans`. */
static int64_t least_leading(const sluice_blas_call *call, sluice_transpose trans, int64_t rows,
                             int64_t columns) {
    bool by_columns = (call->layout == SLUICE_COL_MAJOR) == (trans == SLUICE_NO_TRANS);
    return most(1, by_columns ? rows : columns);
}

static int64_t least_lda(const sluice_blas_call *call, call_shape shape) {
    if (call->routine == SLUICE_GEMM || is_rank_update(call))
        return least_leading(call, call->trans_a, shape.m, shape.k);
    return most(1, call->routine == SLUICE_GETRF ? shape.m : shape.k);
}

static int64_t least_ldb(const sluice_blas_call *call, call_shape shape) {
    if (call->routine == SLUICE_GEMM)
        return least_leading(call, call->trans_b, shape.k, shape.n);
    return is_rank_update(call) ? least_lda(call, shape)
                                : least_leading(call, SLUICE_NO_TRANS, shape.m, shape.n);
}

static bool is_valid(const sluice_blas_call *call, call_shape shape, size_t field) {
    switch (field) {
    case FIELD(side):
        return call->side == SLUICE_LEFT || call->side == SLUICE_RIGHT;
    case FIELD(uplo):
        return call->uplo == SLUICE_UPPER || call->uplo == SLUICE_LOWER;
    case FIELD(diag):
        return call->diag == SLUICE_NON_UNIT || call->diag == SLUICE_UNIT;
    case FIELD(trans_a):
        return is_valid_transpose(call, call->trans_a);
    case FIELD(trans_b):
        return is_valid_transpose(call, call->trans_b);
    case FIELD(m):
        return call->m >= 0;
    case FIELD(n):
        return call->n >= 0;
    case FIELD(k):
        return call->k >= 0;
    case FIELD(lda):
        return call->lda >= least_lda(call, shape);
    case FIELD(ldb):
        return call->ldb >= least_ldb(call, shape);
    case FIELD(ldc):
        return call->ldc >= least_leading(call, SLUICE_NO_TRANS, shape.m, shape.n);
    default:
        return true;
    }
}

/* The reference numbers the sizes of a row-major call as in the transposed call that it makes. */
static size_t transposed_field(const sluice_blas_call *call, size_t field) {
    if (!is_rank_update(call) && (field == FIELD(m) || field == FIELD(n)))
        return FIELD(m) + FIELD(n) - field;
    if (call->routine == SLUICE_GEMM && (field == FIELD(lda) || field == FIELD(ldb)))
        return FIELD(lda) + FIELD(ldb) - field;
    return field;
}

int first_bad_argument(const sluice_blas_call *call, interface_kind interface) {
    bool by_rows = call->layout == SLUICE_ROW_MAJOR;
    if (!by_rows && call->layout != SLUICE_COL_MAJOR)
        return 1;
    call_shape shape = shape_of(call);
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        size_t field = fields_in_order[call->routine][i];
        if (!is_valid(call, shape, by_rows ? transposed_field(call, field) : field))
            return i + 1 + (interface == CBLAS_INTERFACE);
    }
    return 0;
}

bool program_handles_errors(const entry_point *entry) {
    uintptr_t handler =
        entry->interface == CBLAS_INTERFACE ? (uintptr_t)cblas_xerbla : (uintptr_t)xerbla_;
    loaded_object program;
    return strcmp(entry->name, entry->plain_name) == 0 && object_by_number(0, &program) &&
           handler - program.range.start < program.range.length;
}

void store_integer(const entry_point *entry, void *array, int64_t index, int64_t value) {
    if (entry->integer_bits == 64)
        ((int64_t *)array)[index] = value;
    else
        ((int32_t *)array)[index] = (int32_t)value;
}

static void call_fortran_handler(const entry_point *entry, int64_t number) {
    char routine[] = "      ";
    for (int i = 0; entry->plain_name[i] != '_'; i++)
        routine[i] = upper_case(entry->plain_name[i]);
    xerbla_(routine, &number, strlen(routine));
}

bool report_bad_argument(const route *way, const sluice_blas_call *call, int number) {
    bool host_may_accept = (int)call->trans_a == OPENBLAS_CONJ_NO_TRANS ||
                           (int)call->trans_b == OPENBLAS_CONJ_NO_TRANS;
    if (way->host.function && (host_may_accept || !way->program_handles_errors))
        return false;
    if (call->info)
        store_integer(way->entry, call->info, 0, -number);
    if (!way->program_handles_errors) {
        say("%s: argument %d is not valid", way->entry->name, number);
    } else if (way->entry->interface == FORTRAN_INTERFACE) {
        call_fortran_handler(way->entry, number);
    } else {
        if (&RowMajorStrg) /* by which the reference's handlers undo the transposition */
            RowMajorStrg = call->layout == SLUICE_ROW_MAJOR;
        cblas_xerbla(number, way->entry->name, "");
    }
    return true;
}
