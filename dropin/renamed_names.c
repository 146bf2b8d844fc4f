/* The names in the OpenBLAS builds that Python wheels carry. */
#include "entry_points.h"

FAMILY(, 64_, 64)       /* NumPy 1 */
FAMILY(scipy_, 64_, 64) /* NumPy 2 */
FAMILY(scipy_, , 32)    /* SciPy */
