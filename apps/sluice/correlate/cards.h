/* CUDA takes a third of a second to start, which can pass while an input is inflated. */
#ifndef APPS_CORRELATE_CARDS_H
#define APPS_CORRELATE_CARDS_H

#include "job/job.h"

/* Opens the cards on another thread, if the runtime finds that many f32 operations worth it. */
sluice_status open_cards_meanwhile(job *run, double flops);

#endif
