#include <teams/card_teams.h>

#include "residue_kernels.h"
#include "survey_kernels.h"
#include "trial_kernels.h"
