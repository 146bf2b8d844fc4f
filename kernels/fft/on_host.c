#include <grid/host_loop.h>

#include "moves.h"
