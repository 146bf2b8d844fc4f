/* The vendors' libraries are loaded on first use: they are large, some start threads, and a host
 * need not have them. A handle of our own also keeps another BLAS in the program from answering. */
#ifndef SLUICE_BLAS_SYMBOLS_H
#define SLUICE_BLAS_SYMBOLS_H

#include <late_symbols.h>
#include <sluice/blas.h>
#include <stdio.h>

enum { TYPE_COUNT = SLUICE_C128 + 1, LIBRARY_ROUTINES = SLUICE_GETRS + 1 };

/* The four types of a routine differ only in what their pointers point to. */
typedef void (*any_function)(void);
typedef any_function routine_table[LIBRARY_ROUTINES][TYPE_COUNT];

/* clang-format off */
#define FOR_ROUTINES(X) \
    X(SLUICE_GEMM, "gemm") X(SLUICE_GEMV, "gemv") X(SLUICE_SYMM, "symm") X(SLUICE_HEMM, "hemm") \
    X(SLUICE_SYRK, "syrk") X(SLUICE_HERK, "herk") X(SLUICE_SYR2K, "syr2k") \
    X(SLUICE_HER2K, "her2k") X(SLUICE_TRMM, "trmm") X(SLUICE_TRSM, "trsm") \
    X(SLUICE_POTRF, "potrf") X(SLUICE_GETRF, "getrf")
/* clang-format on */

/* A name is the prefix, one of the four letters, the routine and the suffix. */
static inline void look_up_routines(void *library, const char *prefix, const char *letters,
                                    const char *suffix, routine_table table) {
#define NAME_OF(routine, name) [routine] = (name),
    static const char *const names[LIBRARY_ROUTINES] = {FOR_ROUTINES(NAME_OF)};
#undef NAME_OF
    for (int routine = 0; routine < LIBRARY_ROUTINES; routine++) {
        for (int type = 0; type < TYPE_COUNT && names[routine]; type++) {
            char name[40];
            snprintf(name, sizeof name, "%s%c%s%s", prefix, letters[type], names[routine], suffix);
            *(void **)&table[routine][type] = dlsym(library, name);
        }
    }
}

#endif
