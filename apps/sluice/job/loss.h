/* A job whose card is lost. CUDA then fails on every card of the process, so the CPU is left. */
#ifndef APPS_LOSS_H
#define APPS_LOSS_H

#include "job.h"

/* Whether a job that has failed with `status` can be done again on the CPU. */
bool can_go_on_without_cards(const job *run, sluice_status status);

#endif
