#ifndef APPS_FLOW_DOMAIN_H
#define APPS_FLOW_DOMAIN_H

#include "study.h"

/* Once any vessel's file is described: all of the setup that is numbers. */
sluice_status settle_domain(flow_study *study);

/* Of the centre of a cell of the grid. */
static inline double place_of(const sluice_flow_setup *setup, int64_t index) {
    return ((double)index + 0.5) * setup->spacing;
}

/* The built-in tube at one place along x. */
typedef struct {
    double radius, slant; /* the wall's length for each unit of x */
} tube_section;

tube_section tube_section_at(const flow_study *study, double x);
double off_tube_axis(const flow_study *study, double z, double y);

/* Of a point from the wall, positive inside. */
static inline double tube_distance(tube_section section, double off_axis) {
    return (section.radius - off_axis) / section.slant;
}

#endif
