/* Makes one call in any of the forms that the library offers. */
#ifndef TESTS_FORMS_H
#define TESTS_FORMS_H

#include "dense.h"
#include "memory.h"

typedef enum {
    BY_NAME,  /* such as sluice_zherk(); the matrices have the call's layout */
    ON_ARRAYS /* such as sluice_herk_async(); each has its own */
} call_form;

/* `x` is A, B and C, with no data where the routine has none. The written one lies in `memory`.
 * A negative ldb or ldc in `call` makes that increment negative. */
sluice_status call_in_form(sluice_context *context, call_form form, sluice_blas_call call,
                           const dense *x, memory_kind memory);

#endif
