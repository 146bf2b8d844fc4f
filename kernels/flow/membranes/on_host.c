#include <common/teams/host_teams.h>

#include "contact_units.h"
#include "force_units.h"
#include "measure_units.h"
