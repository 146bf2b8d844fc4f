#include <common/teams/host_teams.h>

#include "dense_units.h"
#include "list_units.h"
#include "select_units.h"
