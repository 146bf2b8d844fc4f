#include <common/teams/host_teams.h>

#include "inside.h"
#include "transfers.h"
#include "vertices.h"
