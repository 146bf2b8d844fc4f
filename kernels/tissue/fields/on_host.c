#include <common/teams/host_teams.h>

#include "units.h"
