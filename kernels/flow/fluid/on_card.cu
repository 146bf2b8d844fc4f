#include <grid/card_loop.h>

#include "fields.h"
#include "momentum.h"
