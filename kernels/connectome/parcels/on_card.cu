#include <connectome/teams/card_teams.h>

#include "sketch_units.h"
