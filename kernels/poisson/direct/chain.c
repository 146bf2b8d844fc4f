/* As within a slab (cells/lines.h), faces are removed one by one with no subtraction. */
#include "chain.h"

#include <sizes.h>
#include <sluice/monitor.h>

enum { MODES_TOGETHER = 128 };

static port with_share(port own, double share, port removed) {
    return (port){own.ground + share * removed.ground, own.load + share * removed.load};
}

static port joined(port a, port b) {
    return with_share(a, 1, b);
}

/* Nothing grounds the mean of a singular problem, which is solved apart. */
static double value_of(port alone) {
    return alone.ground > 0 ? alone.load / alone.ground : 0;
}

/* Removes the face between them, so that `before` spans both. */
static removed_face absorb(two_port *before, two_port next) {
    port face = joined(before->high, next.low);
    double inverse = 1 / (face.ground + (before->link + next.link));
    removed_face made = {face.load * inverse, before->link * inverse, next.link * inverse};
    *before = (two_port){with_share(before->low, made.to_first, face),
                         with_share(next.high, made.to_next, face), made.to_first * next.link};
    return made;
}

static port_values solve_ends(const grid_axis *z, two_port whole) {
    if (is_periodic(z)) {
        double u = value_of(joined(whole.low, whole.high));
        return (port_values){u, u};
    }
    bool is_low_free = z->letters[LOW] == 'n', is_high_free = z->letters[HIGH] == 'n';
    double total = whole.low.ground + whole.link;
    port high = is_low_free ? with_share(whole.high, whole.link / total, whole.low)
                            : joined(whole.high, (port){.ground = whole.link});
    double u = is_high_free ? value_of(high) : 0;
    return (port_values){is_low_free ? (whole.low.load + whole.link * u) / total : 0, u};
}

/* Modes are innermost, so that their divisions overlap. */
static void solve_modes(const grid_axis *z, int slab_count, int64_t row, int64_t count,
                        chain_piece *pieces, port_values *u) {
    for (int slab = 1; slab < slab_count; slab++)
        for (int64_t m = 0; m < count; m++)
            pieces[slab * row + m].low_face = absorb(&pieces[m].slab, pieces[slab * row + m].slab);
    for (int64_t m = 0; m < count; m++)
        u[m] = solve_ends(z, pieces[m].slab);
    for (int slab = slab_count - 1; slab > 0; slab--)
        for (int64_t m = 0; m < count; m++) {
            removed_face face = pieces[slab * row + m].low_face;
            double value = face.alone + face.to_first * u[m].low + face.to_next * u[m].high;
            u[slab * row + m] = (port_values){value, u[m].high};
            u[m].high = value;
        }
}

void chain_solve(const geometry *grid, int slab_count, int64_t mode_count, chain_piece *pieces,
                 port_values *u) {
    int team = host_team(sluice_device_describe(grid->context, 0).cores, slab_count * mode_count);
#pragma omp parallel for schedule(static) num_threads(team) if (team > 1)
    for (int64_t first = 0; first < mode_count; first += MODES_TOGETHER)
        solve_modes(&grid->whole_z, slab_count, mode_count,
                    least(MODES_TOGETHER, mode_count - first), pieces + first, u + first);
}
