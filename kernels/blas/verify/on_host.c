#include <teams/host_teams.h>

#include "kernels.h"
