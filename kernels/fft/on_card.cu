#include <grid/card_loop.h>

#include "moves.h"
