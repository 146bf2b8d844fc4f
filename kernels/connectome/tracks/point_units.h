/* Streamlines as points. */
#include "walker.h"

ELEMENTAL void store_point(const point_parameters *given, const walker *own, float *points) {
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++)
        points[3 * own->steps + d] = dot(given->to_world[d], own->at) + given->to_world[d][3];
}

ELEMENTAL void trace(const point_parameters *given, int64_t unit) {
    const terrain *land = &given->land;
    int64_t left = given->streamlines - unit * CARD_LANES;
    FOR_SHARE (i, left < CARD_LANES ? left : (int64_t)CARD_LANES) {
        int64_t index = unit * CARD_LANES + i, number = given->first + index;
        float *points = given->points + 3 * index * (land->most_steps + 1);
        int32_t *lengths = given->lengths + 2 * index;
        walker own;
        bool is_walking = start_walk(land, land->seeds[number / land->samples],
                                     (uint32_t)(number % land->samples), &own);
        store_point(given, &own, points);
        lengths[0] = 0;
        while (is_walking) {
            int outcome = take_step(land, &own);
            if (outcome & MOVED)
                store_point(given, &own, points);
            if (outcome & HALF_ENDED) {
                lengths[0] = own.is_returning ? lengths[0] : own.steps;
                is_walking = turn_back(land, &own);
            }
        }
        lengths[1] = is_accepted(land, &own) ? own.steps : -1;
    }
}
TEAM_KERNEL(trace, point_parameters);
