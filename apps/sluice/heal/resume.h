/* What a world's file holds beside its series and state, and what a resumed run may change. */
#ifndef APPS_HEAL_RESUME_H
#define APPS_HEAL_RESUME_H

#include "study.h"

sluice_status save_study(const heal_study *study, sluice_output *output);

typedef struct {
    sluice_parameters *parameters;
    int64_t dose_count;
} stored_choices;

/* Opens --resume, and gives the study its stamp, parameters, doses and fields. */
sluice_status load_resumed_run(heal_study *study, stored_choices *stored);

/* Once the user's settings are in the study too: refuses those that contradict the stored world,
 * and records the others. Repeating what the first run was given changes nothing. */
sluice_status reconcile_with_resumed(heal_study *study, const stored_choices *stored);

/* Lets a checkpoint that is replaced give up its room. The job does so otherwise. */
tidying close_resumed;

#endif
