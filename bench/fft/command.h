#ifndef BENCH_FFT_COMMAND_H
#define BENCH_FFT_COMMAND_H

#include <sluice/status.h>

sluice_status fft_command(int argc, char **argv);

#endif
