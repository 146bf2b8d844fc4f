#include <common/teams/card_teams.h>

#include "point_units.h"
#include "row_units.h"
#include "visit_units.h"
