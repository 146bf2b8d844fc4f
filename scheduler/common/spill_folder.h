/* Where arrays that exceed the budgets go, for every folder of the project. It is not installed. */
#ifndef SLUICE_SPILL_FOLDER_H
#define SLUICE_SPILL_FOLDER_H

#include <stdlib.h>

static inline const char *spill_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

#endif
