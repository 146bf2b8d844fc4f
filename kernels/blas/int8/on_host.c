#include <teams/host_teams.h>

#include "residue_kernels.h"
#include "survey_kernels.h"
#include "trial_kernels.h"
