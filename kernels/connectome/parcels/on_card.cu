#include <common/teams/card_teams.h>

#include "sketch_units.h"
