#include "layout.h"
#include "sketching.h"
#include "ward.h"

#include <connectome/regions/holdings.h>
#include <inttypes.h>
#include <math.h>

enum { MOST_ROWS = 1 << 28 };

static bool has_extent(const sluice_array *array, int rank, int64_t length, int64_t columns) {
    const sluice_extent *extent = array ? sluice_array_extent(array) : NULL;
    return extent && (extent->type == SLUICE_F32 || extent->type == SLUICE_I32) &&
           extent->rank == rank && extent->shape[0] == length &&
           (rank == 1 || extent->shape[1] == columns);
}

static bool is_sound(const sluice_profiles *matrix, int64_t rows) {
    const int64_t *indptr = matrix->indptr;
    if (matrix->columns < 1 || matrix->columns > INT32_MAX ||
        (matrix->weighting != SLUICE_WEIGH_ROOTS && matrix->weighting != SLUICE_WEIGH_VALUES))
        return false;
    if (!indptr)
        return !matrix->upper && !matrix->indices &&
               has_extent(matrix->data, 2, rows, matrix->columns);
    for (int64_t row = 0; row < rows; row++)
        if (indptr[row + 1] < indptr[row])
            return false;
    return indptr[0] == 0 && (!matrix->upper || matrix->columns == rows) &&
           (indptr[rows] == 0 || (has_extent(matrix->data, 1, indptr[rows], 0) &&
                                  has_extent(matrix->indices, 1, indptr[rows], 0) &&
                                  sluice_array_extent(matrix->indices)->type == SLUICE_I32));
}

static sluice_status check(const sluice_parcellation *asked) {
    if (asked->subject_count < 1 || asked->subject_count > SLUICE_MAX_PARCEL_SUBJECTS ||
        asked->rows < 1 || asked->rows > MOST_ROWS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a parcellation takes 1 to %d subjects and 1 to 2^28 rows, not %" PRId64
                           " and %" PRId64,
                           SLUICE_MAX_PARCEL_SUBJECTS, asked->subject_count, asked->rows);
    if (asked->parcel_count < 1 || asked->parcel_count > asked->rows)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%" PRId64 " voxels cannot make %" PRId64
                           " parcels; ask for 1 to %" PRId64,
                           asked->rows, asked->parcel_count, asked->rows);
    for (int64_t i = 0; i < asked->subject_count; i++)
        if (!is_sound(&asked->subjects[i], asked->rows))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s must be a dense or CSR matrix of f32 or i32, with %" PRId64
                               " rows, 1 to 2^31 - 1 columns, and a known weighting",
                               subject_name(&asked->subjects[i]), asked->rows);
    return SLUICE_OK;
}

/* Between distinct members of a set of unit vectors, from the squared length of their mean. */
static double mean_cosine(double squares, int64_t count) {
    double length = squares / ((double)SKETCH_LENGTH * SKETCH_LENGTH), members = (double)count;
    return count > 1 ? fmin((members * length - 1) / (members - 1), 1) : 1;
}

typedef struct {
    int64_t leader, size, profiles;
} parcel;

static void number_parcels(const int32_t *leaders, const uint8_t *states, int64_t rows,
                           int32_t *labels, parcel *list) {
    for (int64_t row = 0; row < rows; row++)
        labels[row] = 0;
    for (int32_t row = 0, count = 0; row < rows; row++) {
        if (leaders[row] == NO_ROW)
            continue;
        if (labels[leaders[row]] == 0)
            labels[leaders[row]] = ++count;
        labels[row] = labels[leaders[row]];
        parcel *own = &list[labels[row] - 1];
        own->leader = leaders[row];
        own->size++;
        own->profiles += states[row] == ROW_LIVE;
    }
}

static sluice_status describe_parcels(sketch_access *sketches, const parcel *list, int64_t count,
                                      sluice_parcels *parcels) {
    double sums[BUCKETS] = {0}, weighted = 0, squares = 0;
    int64_t profiles = 0;
    for (int64_t i = 0; i < count; i++) {
        int16_t *mean = NULL;
        SLUICE_TRY(reach_sketch(sketches, list[i].leader, SLUICE_READ, &mean));
        double own_squares = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            own_squares += mean[bucket] * mean[bucket];
            sums[bucket] += (double)(list[i].profiles * mean[bucket]);
        }
        double homogeneity = mean_cosine(own_squares, list[i].profiles);
        weighted += (double)list[i].profiles * homogeneity;
        profiles += list[i].profiles;
        if (parcels->sizes)
            parcels->sizes[i] = list[i].size;
        if (parcels->homogeneities)
            parcels->homogeneities[i] = homogeneity;
    }
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        squares += sums[bucket] * sums[bucket];
    parcels->homogeneity = weighted / (double)profiles;
    parcels->overall_homogeneity = mean_cosine(squares / (double)(profiles * profiles), profiles);
    return SLUICE_OK;
}

static sluice_status parcellate(holdings *held, const sluice_parcellation *asked,
                                sluice_parcels *parcels) {
    int64_t rows = asked->rows;
    int32_t *neighbours = hold_zeros(held, FACES * rows, sizeof *neighbours);
    int32_t *leaders = hold_zeros(held, rows, sizeof *leaders);
    uint8_t *states = hold_zeros(held, rows, sizeof *states);
    parcel *list = hold_zeros(held, asked->parcel_count, sizeof *list);
    sluice_array *sketches = hold_scratch(held, vector_extent(SLUICE_U8, rows * SKETCH_BYTES));
    SLUICE_TRY(held->status);
    SLUICE_TRY(find_neighbours(asked->voxels, rows, neighbours));
    SLUICE_TRY(sketch_profiles(held->context, asked, sketches, states));
    SLUICE_TRY(find_leaders(asked, neighbours, states, leaders, parcels));
    sketch_access access;
    SLUICE_TRY(sketch_access_begin(held->context, sketches, &access));
    sluice_status status = join_clusters(&access, neighbours, rows, asked->parcel_count, leaders);
    if (status == SLUICE_OK) {
        number_parcels(leaders, states, rows, parcels->labels, list);
        status = describe_parcels(&access, list, asked->parcel_count, parcels);
    }
    sketch_access_end(&access);
    return status;
}

sluice_status sluice_parcellate(sluice_context *context, const sluice_parcellation *parcellation,
                                sluice_parcels *parcels) {
    if (!context || !parcellation || !parcellation->subjects || !parcellation->voxels || !parcels ||
        !parcels->labels)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a parcellation needs a context, subjects, voxels and room for labels");
    SLUICE_TRY(check(parcellation));
    holdings held = {.context = context};
    return release_holdings(&held, parcellate(&held, parcellation, parcels));
}
