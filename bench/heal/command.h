#ifndef BENCH_HEAL_COMMAND_H
#define BENCH_HEAL_COMMAND_H

#include <sluice/status.h>

sluice_status heal_command(int argc, char **argv);

#endif
