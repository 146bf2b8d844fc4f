/* Scenes as worlds on the devices under test. */
#ifndef TESTS_TISSUE_RUNS_H
#define TESTS_TISSUE_RUNS_H

#include "scenes.h"

typedef double series_row[SLUICE_SERIES_COUNT];

extern const char *devices;

/* From the program's first argument. */
void choose_devices(int count, char **arguments);

bool uses_cards(void);

/* The budget is that of where the world lives: the cards, or else the host. */
sluice_context *open_with_budget(const char *listed, int64_t bytes);
sluice_context *open_with_tile(const char *listed, int64_t bytes, int64_t tile);

/* The list without a CPU that would stand in for cards that are too small. */
const char *devices_without_fallback(void);

/* That the settings take. */
int64_t smallest_budget(void);

/* As a refusal names it, if there is one. */
int64_t least_budget(const scene *of);

sluice_status try_world(sluice_context *context, const scene *of, sluice_tissue **world);
sluice_tissue *make_world(sluice_context *context, const scene *of);

/* Into the fields that `into` has. */
sluice_status try_export(sluice_context *context, sluice_tissue *world,
                         const sluice_tissue_sample *sample, state *into);
state take_state(sluice_context *context, sluice_tissue *world, const int64_t shape[AXES]);

typedef struct {
    state last;
    series_row *rows; /* from the start on */
    int64_t ticks;
    sluice_tissue_plan plan;
} outcome;

/* Both destroy the context. The outcome needs freeing after a failure too. */
sluice_status try_run(sluice_context *context, const scene *of, int64_t ticks, outcome *result);
outcome run_on(sluice_context *context, const scene *of, int64_t ticks);

/* On one thread of the CPU, with no other setting. */
outcome run_plainly(const scene *of, int64_t ticks);
void outcome_free(outcome *gone);

/* Bit for bit. They print the first difference. */
bool same_rows(series_row *first, series_row *second, int64_t count);
bool same_outcomes(const outcome *first, const outcome *second);

#endif
