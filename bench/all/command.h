#ifndef BENCH_ALL_COMMAND_H
#define BENCH_ALL_COMMAND_H

#include <sluice/status.h>

sluice_status all_command(int argc, char **argv);

#endif
