#include <connectome/teams/host_teams.h>

#include "units.h"
