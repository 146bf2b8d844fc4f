#include <common/teams/card_teams.h>

#include "voxel_units.h"
