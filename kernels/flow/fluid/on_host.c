#include <grid/host_loop.h>

#include "fields.h"
#include "momentum.h"
