#include "tidying.h"

#include <stdio.h>

sluice_status tidy_after(sluice_status status, tidying *tidy, void *object) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s", sluice_last_error());
    sluice_status tidied = tidy(object);
    return status == SLUICE_OK ? tidied : sluice_fail(status, "%s", message);
}

sluice_status destroy_array(void *array) {
    return sluice_array_destroy(array);
}

sluice_status destroy_after(sluice_status status, sluice_array *array) {
    return tidy_after(status, destroy_array, array);
}
