/* Arguments, checked and reported as by the reference BLAS. */
#ifndef DROPIN_ARGUMENTS_H
#define DROPIN_ARGUMENTS_H

#include "route.h"

#include <sluice/blas.h>

/* `first` plus the letter's place in `letters`, in either case; 0 if it is not there. */
__attribute__((pure)) int flag_of_letter(const char *letter, const char *letters, int first);

/* The number that xerbla gets for the first wrong argument, or 0. */
int first_bad_argument(const sluice_blas_call *call, interface_kind interface);

/* Whether the executable defines the xerbla of this name's interface. */
bool program_handles_errors(const entry_point *entry);

/* False if the call is left to the host, to report in its own way. May not return. */
bool report_bad_argument(const route *way, const sluice_blas_call *call, int number);

/* Sets an element of the caller's integer array. */
void store_integer(const entry_point *entry, void *array, int64_t index, int64_t value);

#endif
