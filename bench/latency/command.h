#ifndef BENCH_LATENCY_COMMAND_H
#define BENCH_LATENCY_COMMAND_H

#include <sluice/status.h>

sluice_status latency_command(int argc, char **argv);

#endif
