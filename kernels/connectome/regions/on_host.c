#include <common/teams/host_teams.h>

#include "centrality_units.h"
#include "matrix_units.h"
#include "means_units.h"
#include "rows_units.h"
#include "states_units.h"
