#ifndef BENCH_PDGEMM_COMMAND_H
#define BENCH_PDGEMM_COMMAND_H

#include <sluice/status.h>

sluice_status pdgemm_command(int argc, char **argv);

#endif
