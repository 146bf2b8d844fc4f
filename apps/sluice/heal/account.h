/* What the summary says of a study, and of one world's run. */
#ifndef APPS_HEAL_ACCOUNT_H
#define APPS_HEAL_ACCOUNT_H

#include "simulation/series.h"
#include "study.h"

void summarise_study(const heal_study *study);
void summarise_world(const heal_study *study, const sluice_tissue *world,
                     const time_series *series);

#endif
