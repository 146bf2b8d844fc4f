/* Timed doses of a chemical, from the user and in an output. */
#ifndef APPS_HEAL_DOSES_H
#define APPS_HEAL_DOSES_H

#include <sluice/results.h>
#include <sluice/tissue.h>

enum { MAX_DOSES = 4096 };

typedef struct {
    sluice_dose entries[MAX_DOSES];
    int64_t count;
} dose_list;

/* `text` is CHEMICAL,HOUR,AMOUNT, as --dose and the parameter file give it. */
sluice_status add_dose(dose_list *doses, const char *text);

/* As /doses/chemical, /doses/hour and /doses/amount, or nothing if there are none. */
sluice_status save_doses(sluice_output *output, const sluice_dose *doses, int64_t count);

/* Adds those of the file. */
sluice_status load_doses(sluice_input *input, dose_list *doses);

#endif
