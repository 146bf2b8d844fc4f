#include <common/teams/host_teams.h>

#include "sketch_units.h"
