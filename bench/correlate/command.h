#ifndef BENCH_CORRELATE_COMMAND_H
#define BENCH_CORRELATE_COMMAND_H

#include <sluice/status.h>

sluice_status correlate_command(int argc, char **argv);

#endif
