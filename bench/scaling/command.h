#ifndef BENCH_SCALING_COMMAND_H
#define BENCH_SCALING_COMMAND_H

#include <sluice/status.h>

sluice_status scaling_command(int argc, char **argv);

#endif
