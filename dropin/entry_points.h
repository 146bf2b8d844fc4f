/* Stamps out a family of exported names. Each entry point tests the size and calls the host BLAS;
 * all else is in dispatch.c. */
#ifndef DROPIN_ENTRY_POINTS_H
#define DROPIN_ENTRY_POINTS_H

#include "arguments.h"
#include "dispatch.h"
#include "signatures.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types */

#define FORTRAN_PARAMETER(kind, name) void *name
#define FORTRAN_FIELD(kind, name) .name = FORTRAN_##kind(name)
#define FORTRAN_TRANS(letter) flag_of_letter(letter, "NTCR", SLUICE_NO_TRANS)
#define FORTRAN_UPLO(letter) flag_of_letter(letter, "UL", SLUICE_UPPER)
#define FORTRAN_DIAG(letter) flag_of_letter(letter, "NU", SLUICE_NON_UNIT)
#define FORTRAN_SIDE(letter) flag_of_letter(letter, "LR", SLUICE_LEFT)
#define FORTRAN_SIZE(size) (integer_bits == 64 ? *(int64_t *)size : *(int32_t *)size)
#define FORTRAN_DATA(data) data
#define FORTRAN_F32(scalar)                                                                        \
    { *(float *)scalar, 0 }
#define FORTRAN_F64(scalar)                                                                        \
    { *(double *)scalar, 0 }
#define FORTRAN_C64(scalar)                                                                        \
    { ((float *)scalar)[0], ((float *)scalar)[1] }
#define FORTRAN_C128(scalar)                                                                       \
    { ((double *)scalar)[0], ((double *)scalar)[1] }
#define FORTRAN_PARAMETERS(...) __VA_ARGS__
#define FORTRAN_LAYOUT SLUICE_COL_MAJOR
/* Fortran takes a length for each letter, which callers in C leave out. */
#define FORTRAN_HOST_PARAMETERS(...) __VA_ARGS__, size_t, size_t, size_t, size_t
#define FORTRAN_HOST_ARGUMENTS(...) __VA_ARGS__, 1, 1, 1, 1

/* Sizes are taken as the whole register or stack slot that carries them, so that they reach the
 * host intact even if it and its caller use the other width. */
#define CBLAS_PARAMETER(kind, name) CBLAS_TYPE_##kind name
#define CBLAS_TYPE_TRANS sluice_transpose
#define CBLAS_TYPE_UPLO sluice_uplo
#define CBLAS_TYPE_DIAG sluice_diag
#define CBLAS_TYPE_SIDE sluice_side
#define CBLAS_TYPE_SIZE int64_t
#define CBLAS_TYPE_DATA void *
#define CBLAS_TYPE_F32 float
#define CBLAS_TYPE_F64 double
#define CBLAS_TYPE_C64 void *
#define CBLAS_TYPE_C128 void *
#define CBLAS_FIELD(kind, name) .name = CBLAS_##kind(name)
#define CBLAS_TRANS(flag) flag
#define CBLAS_UPLO(flag) flag
#define CBLAS_DIAG(flag) flag
#define CBLAS_SIDE(flag) flag
#define CBLAS_SIZE(size) (integer_bits == 64 ? size : (int32_t)size)
#define CBLAS_DATA(data) data
#define CBLAS_F32(scalar)                                                                          \
    { scalar, 0 }
#define CBLAS_F64(scalar)                                                                          \
    { scalar, 0 }
#define CBLAS_C64 FORTRAN_C64
#define CBLAS_C128 FORTRAN_C128
#define CBLAS_PARAMETERS(...) sluice_layout layout, __VA_ARGS__
#define CBLAS_LAYOUT layout
#define CBLAS_HOST_PARAMETERS CBLAS_PARAMETERS
#define CBLAS_HOST_ARGUMENTS(...) layout, __VA_ARGS__

#define ARGUMENT(kind, name) name

#define CALL(API, ROUTINE, TYPE, ALPHA, BETA)                                                      \
    {                                                                                              \
        .routine = SLUICE_##ROUTINE, .type = SLUICE_##TYPE, .layout = API##_LAYOUT,                \
        ROUTINE##_SIGNATURE(API##_FIELD, ALPHA, BETA)                                              \
    }

/* The call is spelled out twice so that the compiler keeps only the sizes of the first. */
#define ENTRY_POINT(API, symbol, plain, dot, bits, ROUTINE, TYPE, ALPHA, BETA)                     \
    SLUICE_API void symbol(API##_PARAMETERS(ROUTINE##_SIGNATURE(API##_PARAMETER, ALPHA, BETA)));   \
    void symbol(API##_PARAMETERS(ROUTINE##_SIGNATURE(API##_PARAMETER, ALPHA, BETA))) {             \
        enum { integer_bits = bits };                                                              \
        typedef void host_function(                                                                \
            API##_HOST_PARAMETERS(ROUTINE##_SIGNATURE(API##_PARAMETER, ALPHA, BETA)));             \
        static entry_point self = {#symbol, #plain, #dot, API##_INTERFACE, bits, NULL};            \
        const route *way = route_for(&self, __builtin_return_address(0));                          \
        host_function *host = (host_function *)way->host.function;                                 \
        if (way->policy == PASS_ALL ||                                                             \
            (way->policy == PASS_SMALL &&                                                          \
             is_small(&(sluice_blas_call)CALL(API, ROUTINE, TYPE, ALPHA, BETA)))) {                \
            host(API##_HOST_ARGUMENTS(ROUTINE##_SIGNATURE(ARGUMENT, ALPHA, BETA)));                \
            return;                                                                                \
        }                                                                                          \
        request asked = {.way = way, .call = CALL(API, ROUTINE, TYPE, ALPHA, BETA)};               \
        if (dispatch(&asked))                                                                      \
            return;                                                                                \
        host(API##_HOST_ARGUMENTS(ROUTINE##_SIGNATURE(ARGUMENT, ALPHA, BETA)));                    \
        dispatch_after_host(&asked);                                                               \
    }

#define LAPACK_ROUTINE(prefix, suffix, bits, name, ...)                                            \
    ENTRY_POINT(FORTRAN, prefix##name##_##suffix, name##_, prefix##ddot_##suffix, bits, __VA_ARGS__)
#define BLAS_ROUTINE(prefix, suffix, bits, name, ...)                                              \
    LAPACK_ROUTINE(prefix, suffix, bits, name, __VA_ARGS__)                                        \
    ENTRY_POINT(CBLAS, prefix##cblas_##name##suffix, cblas_##name, prefix##ddot_##suffix, bits,    \
                __VA_ARGS__)

/* A row is the family, the name, the routine, and the types of the matrices, alpha and beta. */
#define ROUTINES_OF_TYPE(letter, TYPE, prefix, suffix, bits)                                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##gemm, GEMM, TYPE, TYPE, TYPE)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##symm, SYMM, TYPE, TYPE, TYPE)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##syrk, SYRK, TYPE, TYPE, TYPE)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##syr2k, SYR2K, TYPE, TYPE, TYPE)                     \
    BLAS_ROUTINE(prefix, suffix, bits, letter##trmm, TRMM, TYPE, TYPE, TYPE)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##trsm, TRSM, TYPE, TYPE, TYPE)                       \
    LAPACK_ROUTINE(prefix, suffix, bits, letter##potrf, POTRF, TYPE, TYPE, TYPE)                   \
    LAPACK_ROUTINE(prefix, suffix, bits, letter##getrf, GETRF, TYPE, TYPE, TYPE)
#define HERMITIAN_ROUTINES(letter, TYPE, REAL, prefix, suffix, bits)                               \
    BLAS_ROUTINE(prefix, suffix, bits, letter##hemm, HEMM, TYPE, TYPE, TYPE)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##herk, HERK, TYPE, REAL, REAL)                       \
    BLAS_ROUTINE(prefix, suffix, bits, letter##her2k, HER2K, TYPE, TYPE, REAL)

#define FAMILY(prefix, suffix, bits)                                                               \
    ROUTINES_OF_TYPE(s, F32, prefix, suffix, bits)                                                 \
    ROUTINES_OF_TYPE(d, F64, prefix, suffix, bits)                                                 \
    ROUTINES_OF_TYPE(c, C64, prefix, suffix, bits)                                                 \
    ROUTINES_OF_TYPE(z, C128, prefix, suffix, bits)                                                \
    HERMITIAN_ROUTINES(c, C64, F32, prefix, suffix, bits)                                          \
    HERMITIAN_ROUTINES(z, C128, F64, prefix, suffix, bits)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
