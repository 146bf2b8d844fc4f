#ifndef SLUICE_PLAN_H
#define SLUICE_PLAN_H

#include "item.h"

/* Turns an item that has left the window into steps, which end it. */
void plan_item(sluice_context *context, item *next);

#endif
