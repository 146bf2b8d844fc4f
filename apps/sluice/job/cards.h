/* CUDA takes a third of a second to start, which can pass while an input is inflated. */
#ifndef APPS_CARDS_H
#define APPS_CARDS_H

#include "job.h"

/* Opens the cards on another thread, if the runtime finds that many f32 operations worth it. */
sluice_status open_cards_meanwhile(job *run, double flops);

/* Waits for that, so that the work's first steps go to the card too. */
void await_cards(job *run, double flops);

/* The same, and loads cuBLAS meanwhile. */
void await_cards_for_products(job *run, double flops);

#endif
