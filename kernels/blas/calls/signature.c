#include "signature.h"

/* In a shape, `s` is the size on the side of A. After a ~ the two are exchanged if the operand is
 * transposed, and `x` and `y` are the lengths of GEMV's vectors. */
static const signature symmetric_product = {
    "ABC", {"ss", "mn", "mn"}, C, HAS_SIDE | HAS_UPLO | HAS_ALPHA};
static const signature rank_k = {"A C", {"nk~", "", "nn"}, C, HAS_UPLO | HAS_TRANS | HAS_ALPHA};
static const signature rank_2k = {"ABC", {"nk~", "nk~", "nn"}, C, HAS_UPLO | HAS_TRANS | HAS_ALPHA};
static const signature triangular = {
    "AB ", {"ss", "mn"}, B, HAS_SIDE | HAS_UPLO | HAS_TRANS | HAS_DIAG | HAS_ALPHA};

static const signature *const signatures[] = {
    [SLUICE_GEMM] = &(const signature){"ABC", {"mk~", "kn~", "mn"}, C, HAS_TRANS | HAS_ALPHA},
    [SLUICE_GEMV] = &(const signature){"Axy", {"mn", "x1", "y1"}, C, HAS_TRANS | HAS_ALPHA},
    [SLUICE_SYMM] = &symmetric_product,
    [SLUICE_HEMM] = &symmetric_product,
    [SLUICE_SYRK] = &rank_k,
    [SLUICE_HERK] = &rank_k,
    [SLUICE_SYR2K] = &rank_2k,
    [SLUICE_HER2K] = &rank_2k,
    [SLUICE_TRMM] = &triangular,
    [SLUICE_TRSM] = &triangular,
    [SLUICE_POTRF] = &(const signature){"A  ", {"nn"}, A, HAS_UPLO | HAS_INFO},
    [SLUICE_POTRS] = &(const signature){"AB ", {"nn", "nk"}, B, HAS_UPLO},
    [SLUICE_GETRF] = &(const signature){"A  ", {"mn"}, A, HAS_PIVOTS | HAS_INFO},
    [SLUICE_GETRS] = &(const signature){"AB ", {"nn", "nk"}, B, HAS_TRANS | HAS_PIVOTS},
    [COPY] = &(const signature){"AB ", {"mn~", "mn"}, B, HAS_TRANS}};

const signature *signature_of(const sluice_blas_call *call) {
    return signatures[call->routine];
}

char signature_size(const sluice_blas_call *call, int index, int axis) {
    const char *shape = signature_of(call)->shapes[index];
    bool is_transposed =
        (call->routine == SLUICE_GEMM && index == B ? call->trans_b : call->trans_a) !=
        SLUICE_NO_TRANS;
    char letter = shape[shape[2] == '~' && is_transposed ? !axis : axis];
    switch (letter) {
    case 's':
        return call->side == SLUICE_RIGHT ? 'n' : 'm';
    case 'x':
    case 'y':
        return is_transposed == (letter == 'x') ? 'm' : 'n';
    case '1':
        return 0;
    default:
        return letter;
    }
}

int64_t signature_length(const sluice_blas_call *call, int index, int axis) {
    char size = signature_size(call, index, axis);
    return size == 'm' ? call->m : size == 'n' ? call->n : size == 'k' ? call->k : 1;
}

sluice_status signature_check_flags(const sluice_blas_call *call) {
    int has = signature_of(call)->has;
    bool is_gemm = call->routine == SLUICE_GEMM;
    const struct {
        const char *name, *type;
        int value, first, last;
        bool applies;
    } flags[] = {
        {"side", "side", call->side, SLUICE_LEFT, SLUICE_RIGHT, has & HAS_SIDE},
        {"uplo", "uplo", call->uplo, SLUICE_UPPER, SLUICE_LOWER, has & HAS_UPLO},
        {is_gemm ? "trans_a" : "trans", "transpose", call->trans_a, SLUICE_NO_TRANS,
         SLUICE_CONJ_TRANS, has & HAS_TRANS},
        {"trans_b", "transpose", call->trans_b, SLUICE_NO_TRANS, SLUICE_CONJ_TRANS, is_gemm},
        {"diag", "diag", call->diag, SLUICE_NON_UNIT, SLUICE_UNIT, has & HAS_DIAG}};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (flags[i].applies && (flags[i].value < flags[i].first || flags[i].value > flags[i].last))
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is %d, which is not a sluice_%s",
                               flags[i].name, flags[i].value, flags[i].type);
    if (call->type < SLUICE_F32 || call->type > SLUICE_C128)
        return sluice_fail(SLUICE_ERROR_INPUT, "the matrices must be f32, f64, c64 or c128");
    bool hermitian = is_hermitian(call->routine);
    if (is_rank_update(call->routine) && is_complex(call->type) &&
        call->trans_a == (hermitian ? SLUICE_TRANS : SLUICE_CONJ_TRANS))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "trans must be SLUICE_NO_TRANS or SLUICE_%sTRANS for a %s result",
                           hermitian ? "CONJ_" : "", hermitian ? "Hermitian" : "complex symmetric");
    return SLUICE_OK;
}
