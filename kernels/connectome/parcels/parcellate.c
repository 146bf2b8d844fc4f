#include "borders.h"
#include "layout.h"
#include "sketching.h"
#include "smoothing.h"
#include "ward.h"

#include <connectome/regions/holdings.h>
#include <connectome/regions/passes.h>
#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sluice/monitor.h>
#include <stdlib.h>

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
    if (asked->smoothing < 0 || asked->smoothing > SLUICE_MAX_PARCEL_SMOOTHING)
        return sluice_fail(SLUICE_ERROR_INPUT, "give 0 to %d sweeps of smoothing, not %" PRId64,
                           SLUICE_MAX_PARCEL_SMOOTHING, asked->smoothing);
    for (int64_t i = 0; i < asked->subject_count; i++)
        if (!is_sound(&asked->subjects[i], asked->rows))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s must be a dense or CSR matrix of f32 or i32, with %" PRId64
                               " rows, 1 to 2^31 - 1 columns, and a known weighting",
                               subject_name(&asked->subjects[i]), asked->rows);
    return SLUICE_OK;
}

/* Between distinct members of a set of unit vectors, from the squared length of their mean. */
static double homogeneity_of(const parcel *own) {
    double length = squared_length(own) / ((double)SKETCH_LENGTH * SKETCH_LENGTH),
           members = (double)own->profiles;
    return members > 1 ? fmin((members * length - 1) / (members - 1), 1) : 1;
}

/* Numbers the groups of rows from 1, in the order of their first rows. No group is above `rows`,
 * and `labels` may be `groups`. */
static sluice_status number_groups(const int32_t *groups, int32_t none, int64_t rows,
                                   int32_t *labels) {
    int32_t *numbers = calloc(rows + 1, sizeof *numbers), count = 0;
    if (!numbers)
        return out_of_memory();
    for (int64_t row = 0; row < rows; row++) {
        int32_t group = groups[row];
        if (group != none && numbers[group] == 0)
            numbers[group] = ++count;
        labels[row] = group == none ? 0 : numbers[group];
    }
    free(numbers);
    return SLUICE_OK;
}

static void describe_parcels(const partition *all, sluice_parcels *parcels) {
    parcel whole = {0};
    double weighted = 0;
    for (int64_t i = 0; i < all->parcel_count; i++) {
        const parcel *own = &all->parcels[i];
        for (int bucket = 0; bucket < BUCKETS; bucket++)
            whole.sums[bucket] += own->sums[bucket];
        whole.profiles += own->profiles;
        weighted += (double)own->profiles * homogeneity_of(own);
        if (parcels->sizes)
            parcels->sizes[i] = 0;
        if (parcels->homogeneities)
            parcels->homogeneities[i] = homogeneity_of(own);
    }
    for (int64_t row = 0; parcels->sizes && row < all->rows; row++)
        if (all->labels[row] > 0)
            parcels->sizes[all->labels[row] - 1]++;
    parcels->homogeneity = weighted / (double)whole.profiles;
    parcels->overall_homogeneity = homogeneity_of(&whole);
}

typedef struct {
    partition all;
    const sluice_parcellation *asked;
    int32_t *leaders;
} division;

static int64_t first_for_ward(const sluice_parcellation *asked) {
    return asked->smoothing > 0 ? asked->rows : 0;
}

static sluice_status divide(division job, sketch_access *sketches) {
    const partition *all = &job.all;
    job.all.sketches = sketches;
    if (job.asked->smoothing > 0)
        SLUICE_TRY(smooth_sketches(sketches, all->neighbours, all->rows, job.asked->smoothing));
    SLUICE_TRY(join_clusters(sketches, first_for_ward(job.asked), all->neighbours, all->rows,
                             all->parcel_count, job.leaders));
    SLUICE_TRY(number_groups(job.leaders, NO_ROW, all->rows, all->labels));
    SLUICE_TRY(add_up_parcels(all));
    if (job.asked->nested)
        return SLUICE_OK;
    SLUICE_TRY(settle_borders(all));
    SLUICE_TRY(number_groups(all->labels, 0, all->rows, all->labels));
    return add_up_parcels(all);
}

static sluice_status divide_voxels(const sluice_call *call) {
    sketch_page whole;
    sketch_access access = sketch_access_within(call->tiles[0].data, &whole);
    return divide(*(const division *)call->arguments, &access);
}

static const sluice_operation divide_voxels_operation = {.name = "divide_voxels",
                                                         .cpu = divide_voxels};

static sluice_status divide_in_task(sluice_context *context, const division *job,
                                    sluice_array *sketches) {
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    const task_size size = {.bytes = (double)sluice_array_extent(sketches)->shape[0]};
    sluice_group_begin(sequence, 1U); /* the host */
    SUBMIT(sequence, divide_voxels, job, size, all_of(sketches, SLUICE_READ_WRITE));
    return sluice_sequence_destroy(sequence);
}

/* A task names its data beforehand, but which sketch comes next depends on the last join. So the
 * caller's thread pages through those that do not fit. */
static sluice_status divide_in_pages(sluice_context *context, const division *job,
                                     sluice_array *sketches) {
    sketch_access access;
    SLUICE_TRY(sketch_access_begin(context, sketches, &access));
    sluice_status status = divide(*job, &access);
    sketch_access_end(&access);
    return status;
}

static sluice_status parcellate(holdings *held, const sluice_parcellation *asked,
                                sluice_parcels *parcels) {
    int64_t rows = asked->rows;
    int32_t *neighbours = hold_zeros(held, FACES * rows, sizeof *neighbours);
    int32_t *leaders = hold_zeros(held, rows, sizeof *leaders);
    uint8_t *states = hold_zeros(held, rows, sizeof *states);
    parcel *list = hold_zeros(held, asked->parcel_count, sizeof *list);
    int64_t bytes = (first_for_ward(asked) + rows + rows / 2) * SKETCH_BYTES;
    sluice_array *sketches = hold_scratch(held, vector_extent(SLUICE_U8, bytes));
    SLUICE_TRY(held->status);
    sluice_status status = find_neighbours(asked->voxels, rows, neighbours);
    if (status != SLUICE_OK)
        return sluice_fail(status, "%s: %s", subject_name(asked->subjects), sluice_last_error());
    SLUICE_TRY(sketch_profiles(held->context, asked, sketches, states));
    SLUICE_TRY(find_leaders(asked, neighbours, states, leaders, parcels));
    const division job = {
        {NULL, neighbours, states, parcels->labels, list, rows, asked->parcel_count},
        asked,
        leaders};
    bool fits = bytes <= sluice_device_describe(held->context, 0).tile_room / 2;
    SLUICE_TRY((fits ? divide_in_task : divide_in_pages)(held->context, &job, sketches));
    describe_parcels(&job.all, parcels);
    return SLUICE_OK;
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
