#include <common/teams/card_teams.h>

#include "contact_units.h"
#include "force_units.h"
#include "measure_units.h"
