#ifndef BENCH_POISSON_COMMAND_H
#define BENCH_POISSON_COMMAND_H

#include <sluice/status.h>

sluice_status poisson_command(int argc, char **argv);

#endif
