#include "report_film.h"

#include "program.h"

#include <math.h>
#include <sizes.h>
#include <string.h>

enum { Z, Y, X, AXES };
enum { MAX_SAMPLES = 128 * 128, MAX_EDGE = 512 }; /* of a view */
enum { SEARCH_EDGE = 64 };
enum { MAX_CODES = VIEW_COUNT * LAYER_COUNT * MAX_SAMPLES };

static const sluice_tissue_field fragments[] = {SLUICE_COLLAGEN_FRAGMENTS, SLUICE_ELASTIN_FRAGMENTS,
                                                SLUICE_HYALURONAN_FRAGMENTS};

typedef struct {
    float levels[SLUICE_STRESS][MAX_SAMPLES];
    uint8_t ground[MAX_SAMPLES], cell[MAX_SAMPLES], active[MAX_SAMPLES];
} view_fields;

typedef struct film_buffers {
    view_fields views[VIEW_COUNT];
    uint8_t codes[MAX_CODES];
} film_buffers;

static int64_t samples_in(const int64_t *shape) {
    return shape[Z] * shape[Y] * shape[X];
}

/* Fills the places that are not NULL. */
static sluice_status export_to(const film *frames, sluice_tissue *world, const film_view *view,
                               void *const places[SLUICE_FIELD_COUNT]) {
    sluice_array *arrays[SLUICE_FIELD_COUNT] = {0};
    sluice_extent extent = {.rank = AXES};
    memcpy(extent.shape, view->shape, sizeof view->shape);
    sluice_status status = SLUICE_OK;
    for (int field = 0; field < SLUICE_FIELD_COUNT && status == SLUICE_OK; field++) {
        extent.type = sluice_tissue_field_type(field);
        if (places[field])
            status = sluice_array_wrap(job_context(frames->pace.run), &extent, places[field], NULL,
                                       SLUICE_READ_WRITE, &arrays[field]);
    }
    if (status == SLUICE_OK)
        status = sluice_tissue_export(world, &view->sample, arrays);
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++)
        status = destroy_after(status, arrays[field]);
    return status;
}

static void spread_samples(film_view *view, int axis, int64_t side, int64_t step) {
    view->sample.step[axis] = step;
    view->shape[axis] = divide_up(side, step);
    view->sample.first[axis] = first_sample(side, step);
}

/* The place with half of the weight on either side, or -1 if there is none. */
static int64_t weighted_median(const double *weights, int64_t count) {
    double rest = 0, passed = 0;
    for (int64_t i = 0; i < count; i++)
        rest += weights[i];
    for (int64_t i = 0; i < count; i++)
        if ((passed += weights[i]) > rest / 2)
            return i;
    return -1;
}

/* From a coarse copy: the median z and y of the damage that is above its mean. */
static sluice_status find_wound(const film *frames, sluice_tissue *world, int64_t centre[X]) {
    film_view coarse = {0};
    for (int axis = 0; axis < AXES; axis++)
        spread_samples(&coarse, axis, frames->shape[axis],
                       most(divide_up(frames->shape[axis], SEARCH_EDGE), 1));
    int64_t count = samples_in(coarse.shape);
    float *damage = NULL;
    JOB_ALLOCATE(frames->pace.run, damage, count);
    SLUICE_TRY(export_to(frames, world, &coarse,
                         (void *[SLUICE_FIELD_COUNT]){[SLUICE_COLLAGEN_FRAGMENTS] = damage}));
    double total = 0, weights[X][SEARCH_EDGE] = {{0}};
    for (int64_t i = 0; i < count; i++)
        total += damage[i];
    for (int64_t i = 0; i < count; i++) {
        int64_t line = i / coarse.shape[X];
        double excess = fmax(damage[i] - total / (double)count, 0);
        weights[Z][line / coarse.shape[Y]] += excess;
        weights[Y][line % coarse.shape[Y]] += excess;
    }
    for (int axis = Z; axis < X; axis++) {
        int64_t median = weighted_median(weights[axis], coarse.shape[axis]);
        centre[axis] = median < 0 ? frames->shape[axis] / 2
                                  : coarse.sample.first[axis] + median * coarse.sample.step[axis];
    }
    return SLUICE_OK;
}

static film_view view_across(const int64_t *shape, int fixed_axis, int64_t index) {
    int down = fixed_axis == Z ? Y : Z;
    int64_t step = sample_step(shape[down], shape[X], MAX_EDGE, MAX_SAMPLES);
    film_view view = {.fixed_axis = fixed_axis, .shape = {1, 1, 1}};
    view.sample.first[fixed_axis] = index;
    spread_samples(&view, down, shape[down], step);
    spread_samples(&view, X, shape[X], step);
    return view;
}

static double level_at(const view_fields *fields, int layer, int64_t i) {
    if (layer != DAMAGE_LAYER)
        return fields->levels[layer][i];
    double mean = 0;
    for (size_t kind = 0; kind < COUNT_OF(fragments); kind++)
        mean += fields->levels[fragments[kind]][i] / 3.0;
    return mean;
}

static sluice_status read_view(const film *frames, sluice_tissue *world, int view, double *tops) {
    view_fields *fields = &frames->buffers->views[view];
    void *places[SLUICE_FIELD_COUNT] = {[SLUICE_GROUND] = fields->ground,
                                        [SLUICE_CELL] = fields->cell,
                                        [SLUICE_ACTIVE] = fields->active};
    for (int field = 0; field < SLUICE_STRESS; field++)
        places[field] = fields->levels[field];
    SLUICE_TRY(export_to(frames, world, &frames->views[view], places));
    for (int layer = 0; layer < CELL_LAYER; layer++)
        for (int64_t i = 0; i < samples_in(frames->views[view].shape); i++) {
            double level = level_at(fields, layer, i);
            if (level > tops[layer] && isfinite(level))
                tops[layer] = level;
        }
    return SLUICE_OK;
}

static uint8_t code_at(const view_fields *fields, int layer, int64_t i, const double *tops) {
    if (layer == CELL_LAYER) {
        if (fields->cell[i] == SLUICE_FIBROBLAST && fields->active[i])
            return ACTIVE_FIBROBLAST;
        return fields->cell[i] ? BEFORE_CELLS + fields->cell[i] : fields->ground[i];
    }
    double share = level_at(fields, layer, i) / tops[layer];
    if (!(share > 0))
        return 0;
    return (uint8_t)lrint(TOP_CODE * fmin(share, 1));
}

static sluice_status pack_frame(film *frames, film_frame *frame) {
    film_buffers *buffers = frames->buffers;
    size_t count = 0;
    for (int view = 0; view < VIEW_COUNT; view++)
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            for (int64_t i = 0; i < samples_in(frames->views[view].shape); i++)
                buffers->codes[count++] = code_at(&buffers->views[view], layer, i, frame->tops);
    return reel_pack(&frames->pace, buffers->codes, count, &frame->codes);
}

static sluice_status take_frame(film *frames, sluice_tissue *world, int64_t tick) {
    film_frame *frame = &frames->frames[frames->frame_count];
    if (frames->frame_count++ > 0)
        *frame = frame[-1];
    frame->tick = tick;
    for (int view = 0; view < VIEW_COUNT; view++)
        SLUICE_TRY(read_view(frames, world, view, frame->tops));
    return pack_frame(frames, frame);
}

int64_t film_next_tick(const film *frames) {
    return frames ? frames->pace.next_tick : INT64_MAX;
}

sluice_status film_visit(film *frames, sluice_tissue *world) {
    int64_t tick = sluice_tissue_tick(world);
    if (tick < film_next_tick(frames))
        return SLUICE_OK;
    SLUICE_TRY(take_frame(frames, world, tick));
    reel_move_on(&frames->pace, tick);
    return SLUICE_OK;
}

sluice_status film_start(job *run, sluice_tissue *world, const sluice_tissue_setup *setup,
                         int64_t last_tick, film **frames) {
    *frames = NULL;
    if (!job_options(run)->report)
        return SLUICE_OK;
    int64_t tick = sluice_tissue_tick(world), centre[X];
    film *made = NULL;
    JOB_ALLOCATE(run, made, 1);
    made->pace = reel_start(run, tick, last_tick, sluice_tissue_describe(world).ticks_a_trip);
    memcpy(made->shape, setup->shape, sizeof made->shape);
    JOB_ALLOCATE(run, made->buffers, 1);
    SLUICE_TRY(find_wound(made, world, centre));
    made->views[0] = view_across(made->shape, Y, centre[Y]);
    made->views[1] = view_across(made->shape, Z, centre[Z]);
    *frames = made;
    return film_visit(made, world);
}
