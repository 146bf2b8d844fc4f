#ifndef BENCH_BLAS_COMMAND_H
#define BENCH_BLAS_COMMAND_H

#include <sluice/status.h>

sluice_status blas_command(int argc, char **argv);

#endif
