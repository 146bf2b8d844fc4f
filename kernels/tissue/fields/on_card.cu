#include <common/teams/card_teams.h>

#include "units.h"
