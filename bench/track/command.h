#ifndef BENCH_TRACK_COMMAND_H
#define BENCH_TRACK_COMMAND_H

#include <sluice/status.h>

sluice_status track_command(int argc, char **argv);

#endif
