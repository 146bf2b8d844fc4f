#ifndef BENCH_TASKS_COMMAND_H
#define BENCH_TASKS_COMMAND_H

#include <sluice/status.h>

sluice_status tasks_command(int argc, char **argv);

#endif
