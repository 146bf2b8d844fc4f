/* libsluice_scalapack has ScaLAPACK's pdgemm_ and psgemm_. A program needs this header only to see
 * what they have done. */
#ifndef SLUICE_SCALAPACK_H
#define SLUICE_SCALAPACK_H

#include <sluice/context.h>

/* The context that this process's calls use, until MPI_Finalize(). MPI must have been started. */
SLUICE_API sluice_context *sluice_scalapack_context(void);

/* Of A and B, by this process to others, so far. */
SLUICE_API int64_t sluice_scalapack_bytes_sent(void);

#endif
