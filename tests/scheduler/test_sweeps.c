/* Random sweeps against the same stages run in turn on the whole grid. */
#include "harness.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { FIELDS = 3, STAGES = 7, MOST_PLANES = 40, WIDTH = 5, MODULUS = 1021 };

static const char *devices;

typedef struct {
    int axis, neighbours;
    int64_t radius;
} blur_arguments;

static double *cell_at(const sluice_tile *tile, int axis, int64_t plane, int64_t across) {
    return (double *)tile->data + plane * tile->strides[axis] + across * tile->strides[!axis];
}

/* Of a neighbour that is so many slabs away. They differ, so that the order of the tiles counts. */
static double weight_of(int away) {
    return away + SLUICE_MAX_NEIGHBOURS + 1;
}

/* The tiles are the target, the source, and its two halos or its pairs of neighbours. */
static sluice_status blur(const sluice_call *call) {
    const blur_arguments *given = call->arguments;
    const sluice_tile *tiles = call->tiles;
    int64_t planes = tiles->shape[given->axis], radius = given->radius;
    for (int64_t k = 0; k < planes; k++) {
        for (int64_t i = 0; i < WIDTH; i++) {
            double *target = cell_at(tiles, given->axis, k, i), sum = *target;
            for (int64_t at = k - radius; at <= k + radius; at++)
                sum += (double)(at - k + 5) *
                       *(at < 0         ? cell_at(&tiles[2], given->axis, at + radius, i)
                         : at >= planes ? cell_at(&tiles[3], given->axis, at - planes, i)
                                        : cell_at(&tiles[1], given->axis, at, i));
            for (int n = 0; n < 2 * given->neighbours; n++) {
                const sluice_tile *other = &tiles[2 + n];
                sum += weight_of(n % 2 ? n / 2 + 1 : -n / 2 - 1) *
                       *cell_at(other, given->axis, k % other->shape[given->axis], i);
            }
            *target = !isnan(sum) ? (double)((int64_t)sum % MODULUS) : -1;
        }
    }
    return SLUICE_OK;
}

static const sluice_operation blurring = {.name = "blur", .cpu = blur};

typedef double field[MOST_PLANES][WIDTH];

static void blur_whole(field target, field source, int64_t planes, int64_t radius, bool periodic) {
    for (int64_t k = 0; k < planes; k++) {
        for (int64_t i = 0; i < WIDTH; i++) {
            for (int64_t at = k - radius; at <= k + radius; at++) {
                int64_t period = periodic ? planes : radius;
                int64_t from = at < 0 ? at + period : at >= planes ? at - period : at;
                target[k][i] += (double)(at - k + 5) * source[from][i];
            }
            target[k][i] = (double)((int64_t)target[k][i] % MODULUS);
        }
    }
}

static void add_neighbours(field target, field source, const sluice_sweep *sweep, int neighbours) {
    const int64_t count = sweep->slab_count, *cuts = sweep->cuts;
    for (int64_t slab = 0; slab < count; slab++) {
        for (int away = -neighbours; away <= neighbours; away++) {
            int64_t at = slab + away, wall = at < 0 ? 0 : at < count ? at : count - 1;
            int64_t other = sweep->periodic ? (at + neighbours * count) % count : wall;
            int64_t thickness = cuts[other + 1] - cuts[other];
            for (int64_t k = 0; away != 0 && k < cuts[slab + 1] - cuts[slab]; k++)
                for (int64_t i = 0; i < WIDTH; i++)
                    target[cuts[slab] + k][i] +=
                        weight_of(away) * source[cuts[other] + k % thickness][i];
        }
    }
}

static sluice_array *wrap_field(sluice_context *context, field data, int64_t planes, int axis) {
    sluice_extent extent = {SLUICE_F64, 2, {0}};
    int64_t strides[2];
    extent.shape[axis] = planes, strides[axis] = WIDTH;
    extent.shape[!axis] = WIDTH, strides[!axis] = 1;
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_wrap(context, &extent, data, strides, SLUICE_READ_WRITE, &array));
    return array;
}

static void run_sweep(sluice_context *context, const sluice_sweep *sweep) {
    sluice_sequence *sequence;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    ASSERT_OK(sluice_submit_sweep(sequence, sweep));
    ASSERT_OK(sluice_sequence_destroy(sequence));
}

static int count_wrong(field found, field wanted) {
    int wrong = 0;
    for (int k = 0; k < MOST_PLANES; k++)
        for (int i = 0; i < WIDTH; i++)
            wrong += found[k][i] != wanted[k][i];
    return wrong;
}

static void try_random_sweep(sluice_context *context, uint64_t *seed) {
    int64_t widest = 1 + random_below(seed, 3), cuts[9] = {0};
    sluice_stage stages[STAGES];
    sluice_sweep sweep = {stages,
                          STAGES,
                          1 + random_below(seed, 8),
                          cuts,
                          random_below(seed, 2),
                          (uint32_t)random_below(seed, 8)};
    for (int64_t i = 0; i < sweep.slab_count; i++)
        cuts[i + 1] = cuts[i] + widest + random_below(seed, 3);
    int64_t planes = cuts[sweep.slab_count];
    int axis = (int)random_below(seed, 2);
    field found[FIELDS], wanted[FIELDS];
    sluice_array *arrays[FIELDS];
    for (int f = 0; f < FIELDS; f++) {
        for (int i = 0; i < MOST_PLANES * WIDTH; i++)
            found[f][i / WIDTH][i % WIDTH] = (double)random_below(seed, MODULUS);
        arrays[f] = wrap_field(context, found[f], planes, axis);
    }
    memcpy(wanted, found, sizeof found);

    static const sluice_fate fates[] = {SLUICE_KEEP, SLUICE_FLUSH, SLUICE_EVICT, SLUICE_SPILL};
    sluice_stage_operand operands[STAGES][2];
    blur_arguments arguments[STAGES];
    for (int s = 0; s < STAGES; s++) {
        int64_t to = random_below(seed, FIELDS), from = (to + 1 + random_below(seed, 2)) % FIELDS;
        int64_t radius = random_below(seed, widest + 1);
        int neighbours = radius > 0 ? 0 : (int)random_below(seed, SLUICE_MAX_NEIGHBOURS + 1);
        arguments[s] = (blur_arguments){axis, neighbours, radius};
        operands[s][0] = (sluice_stage_operand){arrays[to], SLUICE_READ_WRITE, axis,
                                                .fate = fates[random_below(seed, 4)]};
        operands[s][1] = (sluice_stage_operand){arrays[from], SLUICE_READ,  axis,      cuts,
                                                radius,       SLUICE_EVICT, neighbours};
        add_neighbours(wanted[to], wanted[from], &sweep, neighbours);
        stages[s] =
            (sluice_stage){&blurring, operands[s], 2, &arguments[s], sizeof *arguments, {0}};
        blur_whole(wanted[to], wanted[from], planes, radius, sweep.periodic);
    }
    sluice_context_reset_counters(context);
    run_sweep(context, &sweep);
    CU_ASSERT_EQUAL(sluice_context_totals(context).tasks, STAGES * sweep.slab_count);
    for (int f = 0; f < FIELDS; f++) {
        ASSERT_OK(sluice_array_destroy(arrays[f]));
        CU_ASSERT_EQUAL(count_wrong(found[f], wanted[f]), 0);
    }
}

static void a_sweep_is_its_stages_in_turn(void) {
    sluice_context *context = open_context(devices, "device-memory", "6K", NULL);
    uint64_t seed = 1;
    for (int trial = 0; trial < 150; trial++)
        try_random_sweep(context, &seed);
    ASSERT_OK(sluice_context_destroy(context));
}

static const int64_t *every_plane(void) {
    static int64_t cuts[MOST_PLANES + 1];
    for (int i = 0; i <= MOST_PLANES; i++)
        cuts[i] = i;
    return cuts;
}

static void a_slab_crosses_the_link_once_for_all_stages(void) {
    sluice_context *context = open_context("sim", "device-memory", "12K", NULL);
    static field data[2];
    sluice_array *arrays[] = {wrap_field(context, data[0], MOST_PLANES, 0),
                              wrap_field(context, data[1], MOST_PLANES, 0)};
    const blur_arguments arguments = {.radius = 1};
    sluice_stage_operand operands[STAGES][2];
    sluice_stage stages[STAGES];
    for (int s = 0; s < STAGES; s++) {
        operands[s][0] =
            (sluice_stage_operand){arrays[s % 2], SLUICE_READ_WRITE, .fate = SLUICE_EVICT};
        operands[s][1] = (sluice_stage_operand){arrays[!(s % 2)], SLUICE_READ, .radius = 1,
                                                .fate = SLUICE_EVICT};
        stages[s] = (sluice_stage){&blurring, operands[s], 2, &arguments, sizeof arguments, {0}};
    }
    run_sweep(context, &(sluice_sweep){stages, STAGES, MOST_PLANES, every_plane(), false, 0});
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT_EQUAL(totals.bytes_to_device, (int64_t)sizeof data);
    CU_ASSERT_EQUAL(totals.bytes_from_device, (int64_t)sizeof data);
    ASSERT_OK(sluice_array_destroy(arrays[0]));
    ASSERT_OK(sluice_array_destroy(arrays[1]));
    ASSERT_OK(sluice_context_destroy(context));
}

/* Gives each cell its plane's number. */
static sluice_status number(const sluice_call *call) {
    for (int64_t i = 0; i < WIDTH; i++)
        *cell_at(call->tiles, 0, 0, i) = (double)call->tiles->origin[0];
    return SLUICE_OK;
}

static void spill_between_stages(bool periodic, sluice_fate fate) {
    static const sluice_operation numbering = {.name = "number", .cpu = number};
    sluice_context *context = open_context("sim", NULL);
    field found = {0}, wanted = {0}, numbers;
    sluice_array *scratch, *result = wrap_field(context, found, MOST_PLANES, 0);
    ASSERT_OK(sluice_array_scratch(context, sluice_array_extent(result), &scratch));
    const blur_arguments arguments = {.neighbours = 3};
    const sluice_stage_operand operands[] = {
        {scratch, SLUICE_WRITE, .fate = SLUICE_KEEP},
        {result, SLUICE_READ_WRITE, .fate = SLUICE_EVICT},
        {scratch, SLUICE_READ, .fate = fate, .neighbours = arguments.neighbours}};
    const sluice_stage stages[] = {{&numbering, operands, 1, NULL, 0, {0}},
                                   {&blurring, operands + 1, 2, &arguments, sizeof arguments, {0}}};
    const sluice_sweep sweep = {stages, 2, MOST_PLANES, every_plane(), periodic, 0};
    run_sweep(context, &sweep);
    int64_t downloaded = (int64_t)sizeof found * (fate == SLUICE_SPILL ? 2 : 1);
    /* A sequence does not wait for its spills. */
    for (int i = 0; i < 20000 && sluice_context_totals(context).bytes_from_device < downloaded; i++)
        usleep(1000);
    CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_from_device, downloaded);

    sluice_tile held;
    sluice_hold *hold;
    ASSERT_OK(sluice_array_acquire(scratch, NULL, SLUICE_READ, &held, &hold));
    CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_from_device, 2 * (int64_t)sizeof found);
    for (int k = 0; k < MOST_PLANES; k++) {
        for (int i = 0; i < WIDTH; i++) {
            numbers[k][i] = k;
            CU_ASSERT_EQUAL(*cell_at(&held, 0, k, i), k);
        }
    }
    sluice_array_release(hold);
    ASSERT_OK(sluice_array_destroy(scratch));
    ASSERT_OK(sluice_array_destroy(result));
    add_neighbours(wanted, numbers, &sweep, arguments.neighbours);
    blur_whole(wanted, numbers, MOST_PLANES, 0, periodic);
    CU_ASSERT_EQUAL(count_wrong(found, wanted), 0);
    ASSERT_OK(sluice_context_destroy(context));
}

static void spilt_scratch_reaches_the_host_once(void) {
    for (int periodic = 0; periodic < 2; periodic++) {
        spill_between_stages(periodic, SLUICE_SPILL);
        spill_between_stages(periodic, SLUICE_KEEP);
    }
}

static void refuse(sluice_context *context, sluice_stage_operand used, const char *words) {
    const sluice_stage stage = {.operation = &blurring, .operands = &used, .operand_count = 1};
    sluice_sequence *sequence;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_submit_sweep(sequence, &(sluice_sweep){&stage, 1, 2, (int64_t[]){0, 3, 5}, false, 0});
    ASSERT_FAILS(sluice_sequence_destroy(sequence), SLUICE_ERROR_INPUT, words);
}

static void wrong_operands_fail_the_sequence(void) {
    sluice_context *context = open_context(devices, NULL);
    static field data;
    sluice_array *array = wrap_field(context, data, 5, 0);
    refuse(context, (sluice_stage_operand){array, SLUICE_READ, .radius = 3}, "slab 1");
    refuse(context, (sluice_stage_operand){array, SLUICE_READ_WRITE, .radius = 1}, "radius");
    refuse(context, (sluice_stage_operand){array, SLUICE_WRITE, .neighbours = 1}, "cut and read");
    refuse(context, (sluice_stage_operand){array, SLUICE_READ, .neighbours = 9}, "at most 8");
    refuse(context, (sluice_stage_operand){array, SLUICE_READ, .neighbours = -1}, "at most 8");
    refuse(context, (sluice_stage_operand){array, SLUICE_READ, .radius = 1, .neighbours = 1},
           "none with a radius");
    refuse(context, (sluice_stage_operand){array, SLUICE_READ, .axis = 2}, "axis 2");
    refuse(context, (sluice_stage_operand){NULL, SLUICE_READ, .axis = 0}, "array");
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_sweep_is_its_stages_in_turn),
        TEST_CASE(a_slab_crosses_the_link_once_for_all_stages),
        TEST_CASE(spilt_scratch_reaches_the_host_once),
        TEST_CASE(wrong_operands_fail_the_sequence),
    };
    devices = argc > 1 ? argv[1] : "sim";
    return RUN_TESTS(cases);
}
