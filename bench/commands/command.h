#ifndef BENCH_COMMANDS_COMMAND_H
#define BENCH_COMMANDS_COMMAND_H

#include <sluice/status.h>

sluice_status commands_command(int argc, char **argv);

#endif
