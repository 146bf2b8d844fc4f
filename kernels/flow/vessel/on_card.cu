#include <grid/card_loop.h>

#include "hold_cells.h"
#include "shape_cells.h"
