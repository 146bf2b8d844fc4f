#include <connectome/teams/card_teams.h>

#include "units.h"
