#ifndef BENCH_FLOW_COMMAND_H
#define BENCH_FLOW_COMMAND_H

#include <sluice/status.h>

sluice_status flow_command(int argc, char **argv);

#endif
