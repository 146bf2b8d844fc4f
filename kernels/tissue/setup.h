#ifndef TISSUE_SETUP_H
#define TISSUE_SETUP_H

#include <sluice/tissue.h>

/* Checks `setup`, and gives the copy parameters and doses of its own. Release it in any case. */
sluice_status setup_copy(const sluice_tissue_setup *setup, sluice_tissue_setup *copy);
void setup_release(sluice_tissue_setup *copy);

#endif
