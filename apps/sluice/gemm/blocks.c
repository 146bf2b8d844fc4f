#include "blocks.h"

#include <math.h>
#include <sizes.h>

enum { ROWS, COLUMNS };

/* Cutting between chunks then costs a rank at most one part in as many of further work. */
enum { LEAST_CHUNKS_A_SIDE = 16 };

/* A CPU does about as many multiply-adds in the time that one element takes from a disk. */
#define PRODUCTS_AN_ELEMENT 4096.0

/* The multiple at which an axis is cut into `parts`. Tiles start at a block's corner, so if that is
 * within a chunk, each of them decodes chunks that its neighbours decode too. */
static int64_t unit_of(const shared_product *product, int axis, int64_t parts) {
    int64_t chunk = product->factor_granule[axis];
    bool has_many = product->shape[axis] / parts >= LEAST_CHUNKS_A_SIDE * chunk;
    return product->is_chunked[axis] && has_many ? chunk : 1;
}

/* Where an axis that has `parts` is cut, after `share` in `whole` of its length. */
static int64_t cut_at(const shared_product *product, int axis, int64_t parts, int64_t share,
                      int64_t whole) {
    int64_t length = product->shape[axis];
    return least(length, round_up(divide_up(length * share, whole), unit_of(product, axis, parts)));
}

sluice_box block_of_rank(const shared_product *product, int bands, int rank) {
    int64_t ranks = product->ranks, band = (int64_t)rank * bands / ranks;
    int64_t first = divide_up(band * ranks, bands), end = divide_up((band + 1) * ranks, bands);
    int64_t members = end - first, own = rank - first;
    return (sluice_box){{cut_at(product, ROWS, bands, first, ranks),
                         cut_at(product, COLUMNS, members, own, members)},
                        {cut_at(product, ROWS, bands, end, ranks),
                         cut_at(product, COLUMNS, members, own + 1, members)}};
}

/* With the granules that its ends reach into. */
static double length_moved(const shared_product *product, int axis, const int64_t *sides,
                           const int64_t *granule) {
    return granule[axis] ? (double)least(product->shape[axis], sides[axis] + granule[axis] - 1) : 0;
}

/* In elements moved, of the largest block in a band of `members`. */
static double cost_of_block(const shared_product *product, int bands, int64_t members) {
    const int64_t sides[] = {cut_at(product, ROWS, bands, members, product->ranks),
                             cut_at(product, COLUMNS, members, 1, members)};
    double depth = (double)product->depth, factors = 0, result = 1, addend = 1;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        factors += depth * length_moved(product, axis, sides, product->factor_granule);
        result *= length_moved(product, axis, sides, product->result_granule);
        addend *= length_moved(product, axis, sides, product->addend_granule);
    }
    return factors + result + addend +
           depth * (double)sides[ROWS] * (double)sides[COLUMNS] / PRODUCTS_AN_ELEMENT;
}

int best_band_count(const shared_product *product) {
    int best = 1;
    double least_cost = INFINITY;
    for (int bands = 1; bands <= product->ranks; bands++) {
        double cost = fmax(cost_of_block(product, bands, product->ranks / bands),
                           cost_of_block(product, bands, divide_up(product->ranks, bands)));
        if (cost <= least_cost) {
            least_cost = cost;
            best = bands;
        }
    }
    return best;
}

sluice_box block_within(const shared_product *product, const sluice_box *part, int rank) {
    shared_product narrow = *product;
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        narrow.shape[axis] = part->hi[axis] - part->lo[axis];
    sluice_box block = block_of_rank(&narrow, best_band_count(&narrow), rank);
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        block.lo[axis] += part->lo[axis];
        block.hi[axis] += part->lo[axis];
    }
    return block;
}
