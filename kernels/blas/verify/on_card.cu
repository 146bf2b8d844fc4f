#include <teams/card_teams.h>

#include "kernels.h"
