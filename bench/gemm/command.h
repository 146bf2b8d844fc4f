#ifndef BENCH_GEMM_COMMAND_H
#define BENCH_GEMM_COMMAND_H

#include <sluice/status.h>

sluice_status gemm_command(int argc, char **argv);

#endif
