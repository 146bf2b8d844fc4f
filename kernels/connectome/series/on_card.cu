#include <common/teams/card_teams.h>

#include "standardise_units.h"
