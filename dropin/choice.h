/* Host or card? Learns from the times of earlier calls of about the same shape. */
#ifndef DROPIN_CHOICE_H
#define DROPIN_CHOICE_H

#include <sluice/blas.h>

typedef struct {
    uint64_t kind; /* equal for calls that should take the same time for each operation */
    sluice_routine routine;
    sluice_type type;
    double flops, bytes;
    int host_threads;
    double card_seconds; /* expected, while it is on the card */
    int others_on_card;  /* when it began */
} job;

typedef enum { USE_HOST, USE_CARD, NEEDS_FORECAST } verdict;

/* `host` tells one BLAS from another. */
uint64_t job_kind(const sluice_blas_call *call, uintptr_t host);

/* The first NEEDS_FORECAST is when starting CUDA has become worth it. */
verdict choice_make(const job *work);

/* INFINITY if no card would take it. */
void choice_note_forecast(const job *work, double seconds);

void choice_note_host(const job *work, double seconds);
void choice_begin_on_card(job *work);

/* INFINITY if it was refused. */
void choice_end_on_card(const job *work, double seconds);

#endif
