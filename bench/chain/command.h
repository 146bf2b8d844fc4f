#ifndef BENCH_CHAIN_COMMAND_H
#define BENCH_CHAIN_COMMAND_H

#include <sluice/status.h>

sluice_status chain_command(int argc, char **argv);

#endif
