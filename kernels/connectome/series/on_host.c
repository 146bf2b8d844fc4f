#include <common/teams/host_teams.h>

#include "standardise_units.h"
