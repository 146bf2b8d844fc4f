/* What the summary says of a scheme and of a fit. */
#ifndef APPS_FIBRES_ACCOUNT_H
#define APPS_FIBRES_ACCOUNT_H

#include "job/summary.h"

#include <sluice/diffusion.h>
#include <sluice/fibres.h>

void summarise_fit(summary *said, const sluice_gradients *gradients, const sluice_space_info *space,
                   int fibres_asked, const sluice_fibre_summary *fit);

#endif
