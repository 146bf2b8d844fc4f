#include <common/teams/host_teams.h>

#include "voxel_units.h"
