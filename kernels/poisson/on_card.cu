#include <grid/card_loop.h>

#include "cells/lines.h"
#include "cells/ports.h"
#include "cells/problem.h"
#include "cells/spectrum.h"
#include "cells/transfers.h"
#include "cells/vectors.h"

#include "cells/card_smoother.h"
