/* dgemm_ and cblas_dgemm, whose width is all that differs between the two libraries. */
#include "entry_points.h"

FAMILY(, , PLAIN_INTEGER_BITS)
