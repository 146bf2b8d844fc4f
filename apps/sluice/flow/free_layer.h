/* The cell-free layer: the mean distance from a point of the wall to the nearest membrane. */
#ifndef APPS_FLOW_FREE_LAYER_H
#define APPS_FLOW_FREE_LAYER_H

#include "study.h"

enum { WALL_POINTS = 1024 };

/* A random sample, of the vessel's wall if there is one, and else of the box's walls. */
typedef struct {
    double points[WALL_POINTS][AXES];
    int64_t seen;
} wall_sample;

sluice_status sample_wall(const flow_study *study, wall_sample *wall);

/* From the cells' positions as they were last read. It uses their spare room. */
double free_layer_of(const flow_study *study, const wall_sample *wall);

#endif
