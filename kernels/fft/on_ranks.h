/* A transform that several ranks share. */
#ifndef FFT_ON_RANKS_H
#define FFT_ON_RANKS_H

#include "plan.h"

/* Collective. Returns once every rank has flushed its part of the output. */
sluice_status fft_run_on_ranks(const fft_problem *problem, sluice_ranks *ranks);

#endif
