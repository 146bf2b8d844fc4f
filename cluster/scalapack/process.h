/* What a process keeps between calls. */
#ifndef SCALAPACK_PROCESS_H
#define SCALAPACK_PROCESS_H

#include "product.h"

/* Finds the communicator of the BLACS grid, and runs the product. A failure ends the job, since
 * ScaLAPACK's interface cannot return one. */
void process_multiply(const char *routine, int blacs_grid, cyclic_product *product);

#endif
