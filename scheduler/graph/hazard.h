/* Which unfinished steps read and write which boxes of one piece of memory. */
#ifndef SLUICE_HAZARD_H
#define SLUICE_HAZARD_H

#include "../base/boxmap.h"
#include "step.h"

/* A region's owner is its step. What a failed step wrote stays as poison, with no owner, until it
 * is overwritten. */
typedef struct {
    boxmap reads, writes;
} hazards;

void hazards_init(hazards *memory);

/* Orders `user` after the steps that it conflicts with, and later ones after it. */
void hazards_access(hazards *memory, const sluice_box *box, sluice_access access, step *user);

bool hazards_poisoned(hazards *memory, const sluice_box *box);
void hazards_forgive(hazards *memory, const sluice_box *box); /* removes the poison */
double hazards_expected_end(hazards *memory, const sluice_box *box);

/* Forgets everything. Returns an uncommitted join of the steps that were left, or NULL. */
step *hazards_close(sluice_context *context, hazards *memory);

void hazards_retire(step *finished);

#endif
