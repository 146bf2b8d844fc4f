#include <common/teams/card_teams.h>

#include "inside.h"
#include "transfers.h"
#include "vertices.h"
