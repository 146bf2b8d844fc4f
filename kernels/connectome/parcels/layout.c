#include "layout.h"

#include "kernels.h"

#include <connectome/regions/holdings.h>
#include <inttypes.h>
#include <order.h>
#include <out_of_memory.h>
#include <stdlib.h>

enum { AXIS_BITS = 21, MOST_INDEX = 2000000, ISLAND_SHARE = 10 };

typedef struct {
    int64_t key;
    int32_t row;
} place;

static sluice_status refuse_voxel(const int32_t *voxels, int64_t row, const char *problem) {
    const int32_t *voxel = voxels + 3 * row;
    return sluice_fail(SLUICE_ERROR_INPUT, "the voxel (%d, %d, %d) of row %" PRId64 " %s", voxel[0],
                       voxel[1], voxel[2], row, problem);
}

static sluice_status sort_places(const int32_t *voxels, int64_t rows, place *places) {
    for (int32_t row = 0; row < rows; row++) {
        places[row].row = row;
        for (int axis = 0; axis < 3; axis++) {
            int32_t index = voxels[3 * row + axis];
            if (index < 0 || index > MOST_INDEX)
                return refuse_voxel(voxels, row, "must have indices from 0 to 2,000,000");
            places[row].key = places[row].key << AXIS_BITS | index;
        }
    }
    qsort(places, rows, sizeof *places, by_rising_integer);
    for (int64_t i = 1; i < rows; i++)
        if (places[i].key == places[i - 1].key)
            return refuse_voxel(voxels, places[i].row, "has another row too; list each once");
    return SLUICE_OK;
}

sluice_status find_neighbours(const int32_t *voxels, int64_t rows, int32_t *neighbours) {
    place *places = calloc(rows, sizeof *places);
    if (!places)
        return out_of_memory();
    sluice_status status = sort_places(voxels, rows, places);
    for (int face = 0; face < FACES && status == SLUICE_OK; face++) {
        int64_t step = (face % 2 ? 1 : -1) * (INT64_C(1) << AXIS_BITS * (face / 2));
        for (int64_t i = 0, other = 0; i < rows; i++) {
            int64_t wanted = places[i].key + step;
            while (other < rows - 1 && places[other].key < wanted)
                other++;
            neighbours[FACES * places[i].row + face] =
                places[other].key == wanted ? places[other].row : NO_ROW;
        }
    }
    free(places);
    return status;
}

/* Breadth first: the marks of the rows in the queue spread to all they reach that have none.
 * Returns the queue's new length. */
static int64_t spread(const int32_t *neighbours, int32_t *queue, int64_t length, int32_t *marks) {
    for (int64_t next = 0; next < length; next++)
        for (int face = 0; face < FACES; face++) {
            int32_t other = neighbours[FACES * queue[next] + face];
            if (other != NO_ROW && marks[other] == NO_ROW) {
                marks[other] = marks[queue[next]];
                queue[length++] = other;
            }
        }
    return length;
}

/* Connected parts go by their first rows. */
typedef struct {
    int32_t *of_row, *profiles;
    int64_t total; /* of the profiles */
} part_list;

static void find_parts(const int32_t *neighbours, const uint8_t *states, int64_t rows,
                       int32_t *queue, part_list *parts) {
    for (int64_t row = 0; row < rows; row++)
        parts->of_row[row] = NO_ROW;
    for (int32_t row = 0; row < rows; row++) {
        if (parts->of_row[row] == NO_ROW) {
            queue[0] = parts->of_row[row] = row;
            spread(neighbours, queue, 1, parts->of_row);
        }
        parts->profiles[parts->of_row[row]] += states[row] == ROW_LIVE;
        parts->total += states[row] == ROW_LIVE;
    }
}

/* A part with no more profiles than this is an island. */
static int64_t largest_island(const sluice_parcellation *asked, const part_list *parts) {
    int64_t largest = (parts->total - 1) / (ISLAND_SHARE * asked->parcel_count), lost = 0;
    for (int64_t row = 0; row < asked->rows; row++)
        lost += parts->profiles[row] <= largest ? parts->profiles[row] : 0;
    return lost * ISLAND_SHARE <= parts->total ? largest : 0;
}

static sluice_status lead(holdings *held, const sluice_parcellation *asked,
                          const int32_t *neighbours, const uint8_t *states, int32_t *leaders,
                          sluice_parcels *parcels) {
    int64_t rows = asked->rows, wanted = asked->parcel_count;
    int32_t *queue = hold_zeros(held, rows, sizeof *queue);
    part_list parts = {.of_row = hold_zeros(held, rows, sizeof(int32_t)),
                       .profiles = hold_zeros(held, rows, sizeof(int32_t))};
    SLUICE_TRY(held->status);
    find_parts(neighbours, states, rows, queue, &parts);
    if (parts.total < wanted)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "only %" PRId64 " of the %" PRId64 " voxels have a connection, too few "
                           "for %" PRId64 " parcels; ask for fewer, or keep more of the matrix",
                           parts.total, rows, wanted);
    int64_t island_limit = largest_island(asked, &parts), length = 0;
    parcels->empty_rows = rows - parts.total;
    parcels->parts = parcels->islands = parcels->island_rows = 0;
    for (int32_t row = 0; row < rows; row++) {
        bool is_island = parts.profiles[parts.of_row[row]] <= island_limit;
        parcels->island_rows += is_island;
        *(is_island ? &parcels->islands : &parcels->parts) += parts.of_row[row] == row;
        leaders[row] = NO_ROW;
        if (!is_island && states[row] == ROW_LIVE)
            queue[length++] = leaders[row] = row;
    }
    spread(neighbours, queue, length, leaders);
    if (parcels->parts <= wanted)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the voxels form %" PRId64 " parts that share no face, which %" PRId64
                       " contiguous parcel%s cannot cover; ask for more parcels, or make the "
                       "matrix with a mask that is in one piece",
                       parcels->parts, wanted, wanted == 1 ? "" : "s");
}

sluice_status find_leaders(const sluice_parcellation *asked, const int32_t *neighbours,
                           const uint8_t *states, int32_t *leaders, sluice_parcels *parcels) {
    holdings held = {0};
    return release_holdings(&held, lead(&held, asked, neighbours, states, leaders, parcels));
}
