#include <common/teams/card_teams.h>

#include "card_split.h"
#include "dense_units.h"
#include "list_units.h"
#include "select_units.h"
