/* The brain is a ball that has been pressed into shape. Its regions are boxes in a cube onto which
 * the ball is mapped volume for volume, so they are contiguous and of about one size. */
#include "phantom.h"

#include <math.h>
#include <sizes.h>

enum { AXES = 3 };

/* False outside the brain, which is narrower at the front and the top, and flatter below. */
static bool place_in_cube(const int64_t *shape, const int64_t *index, double *place) {
    double at[AXES];
    for (int d = 0; d < AXES; d++)
        at[d] = (double)(2 * index[d] + 1 - shape[d]) / (double)shape[d];
    double y = at[1] / 0.94;
    double z = (at[2] + 0.15) / (at[2] > -0.15 ? 1.05 : 0.75);
    double x = at[0] / (0.88 - 0.12 * y - 0.08 * at[2]);
    if (x * x + y * y + z * z >= 1)
        return false;
    double across = y / sqrt(1 - x * x);
    place[0] = (2 + 3 * x - x * x * x) / 4;
    place[1] = 0.5 + (across * sqrt(1 - across * across) + asin(across)) / M_PI;
    place[2] = (1 + z / sqrt(1 - x * x - y * y)) / 2;
    return true;
}

/* Between networks while there are several, so that each of them is a box too. */
static int64_t middle_region(const sluice_phantom *phantom, int64_t first, int64_t end) {
    int64_t first_network = network_of(phantom, first), last_network = network_of(phantom, end - 1);
    if (first_network == last_network)
        return (first + end) / 2;
    return divide_up((first_network + last_network + 1) / 2 * phantom->regions, phantom->networks);
}

int64_t region_at(const sluice_phantom *phantom, int rank, const int64_t *shape,
                  const int64_t *index) {
    if (rank == 1)
        return index[0] * phantom->regions / shape[0];
    double place[AXES], sides[AXES] = {(double)shape[0], (double)shape[1], (double)shape[2]};
    if (!place_in_cube(shape, index, place))
        return -1;
    int64_t first = 0, end = phantom->regions;
    while (end - first > 1) {
        int axis = sides[1] > sides[0];
        axis = sides[2] > sides[axis] ? 2 : axis;
        int64_t middle = middle_region(phantom, first, end);
        double cut = (double)(middle - first) / (double)(end - first);
        bool below = place[axis] < cut;
        place[axis] = below ? place[axis] / cut : (place[axis] - cut) / (1 - cut);
        sides[axis] *= below ? cut : 1 - cut;
        *(below ? &end : &first) = middle;
    }
    return first;
}
