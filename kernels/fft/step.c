/* A chunk is loaded into the workspace, transformed and stored. Either copy is left out where the
 * tile already lies as the transform wants it. */
#include "step.h"

#include "move_parameters.h"

#include <math.h>

extern const kernel fft_move_complex_kernel, fft_move_real_part_kernel, fft_widen_kernel,
    fft_clear_kernel, fft_mirror_kernel, fft_twiddle_kernel;

enum { BUFFER_ALIGNMENT = 256 };

/* Memory that holds a box. */
typedef struct {
    char *data;
    int64_t reals; /* in an element */
    sluice_box box;
    int64_t strides[FFT_AXES]; /* in reals */
} patch;

typedef struct {
    executor where;
    const fft_step *step;
    patch tiles[MOST_STEP_TILES];
    const patch *sources_end, *targets, *targets_end;
    cutting chunks;
    bool interleaved;
    axis_order layout;     /* of a chunk in the workspace */
    int64_t staging_bytes; /* of a lane; the library's own workspace follows */
} step_run;

static int64_t real_bytes(const fft_step *step) {
    return step->single ? sizeof(float) : sizeof(double);
}

static char *address_of(const fft_step *step, const patch *memory, const sluice_box *box) {
    int64_t offset = 0;
    for (int d = 0; d < FFT_AXES; d++)
        offset += (box->lo[d] - memory->box.lo[d]) * memory->strides[d];
    return memory->data + offset * real_bytes(step);
}

static patch dense_patch(void *data, int64_t reals, sluice_box box, axis_order layout) {
    patch made = {.data = data, .reals = reals, .box = box};
    int64_t stride = reals;
    for (int i = FFT_AXES - 1; i >= 0; stride *= length_of(&box, layout.axes[i--]))
        made.strides[layout.axes[i]] = stride;
    return made;
}

/* Points `dense` into `tile` if its elements lie there in the same way. */
static bool alias(const step_run *run, patch *dense, const patch *tile) {
    sluice_box held = common_part(dense->box, &tile->box);
    if (tile->reals != dense->reals || volume_of(&held) != volume_of(&dense->box))
        return false;
    for (int d = 0; d < FFT_AXES; d++)
        if (length_of(&held, d) > 1 && tile->strides[d] != dense->strides[d])
            return false;
    char *first = address_of(run->step, tile, &held);
    if (run->where.on_card && (uintptr_t)first % (2 * real_bytes(run->step)) != 0)
        return false;
    dense->data = first;
    return true;
}

static view view_on(const fft_step *step, const patch *memory, const sluice_box *box,
                    axis_order order) {
    view made = {.data = address_of(step, memory, box)};
    for (int i = 0; i < FFT_AXES; i++) {
        made.shape[i] = length_of(box, order.axes[i]);
        made.strides[i] = memory->strides[order.axes[i]];
        made.origin[i] = box->lo[order.axes[i]];
    }
    return made;
}

static frame frame_on(const fft_step *step, const patch *from, const patch *to,
                      const sluice_box *box, axis_order order) {
    frame made = {.at = {view_on(step, from, box, order), view_on(step, to, box, order)}};
    for (int i = 0; i < FFT_AXES; i++)
        made.shape[i] = made.at[SOURCE].shape[i];
    return made;
}

static sluice_status apply(const step_run *run, const kernel *cells, frame tiles,
                           const void *parameters) {
    return kernel_run(run->where, cells, run->step->single, &tiles, parameters);
}

/* Copies what both hold of `box`, in the order in which `tile`, one of the two, lies. */
static sluice_status move(const step_run *run, const patch *from, const patch *to,
                          const patch *tile, sluice_box box, double scale) {
    box = common_part(common_part(box, &from->box), &to->box);
    if (volume_of(&box) == 0)
        return SLUICE_OK;
    const kernel *cells = to->reals == 1     ? &fft_move_real_part_kernel
                          : from->reals == 1 ? &fft_widen_kernel
                                             : &fft_move_complex_kernel;
    return apply(run, cells, frame_on(run->step, from, to, &box, order_of(&box, tile->strides)),
                 &(move_parameters){scale});
}

/* A real signal has only the Hermitian part of the frequencies 0 and n / 2, and NumPy drops the
 * rest. What cuFFT does with it is undefined. */
static sluice_status load_own_mirrors(const step_run *run, const patch *to) {
    const fft_step *step = run->step;
    int64_t length = length_of(&step->box, step->halved);
    for (int64_t frequency = 0; 2 * frequency <= length; frequency += divide_up(length, 2)) {
        sluice_box plane = to->box;
        plane.lo[step->halved] = frequency;
        plane.hi[step->halved] = frequency + 1;
        axis_order order = order_of(&plane, to->strides);
        mirror_parameters given = {.scale = step->scale};
        for (int i = 0; i < FFT_AXES; i++)
            if (has_axis(step->axes, order.axes[i]))
                given.periods[i] = length_of(&plane, order.axes[i]);
        SLUICE_TRY(
            apply(run, &fft_mirror_kernel, frame_on(step, run->tiles, to, &plane, order), &given));
    }
    return SLUICE_OK;
}

/* The signal is the real part of the transform of this half alone, with each frequency counted
 * twice unless it is its own mirror. */
static sluice_status load_one_side(const step_run *run, const patch *to) {
    const fft_step *step = run->step;
    int64_t points = step->rows * length_of(&step->box, 1);
    SLUICE_TRY(apply(run, &fft_clear_kernel, frame_on(step, to, to, &to->box, run->layout),
                     &(move_parameters){0}));
    for (const patch *tile = run->tiles; tile < run->sources_end; tile++) {
        SLUICE_TRY(move(run, tile, to, tile, to->box, 2 * step->scale));
        for (int64_t frequency = 0; 2 * frequency <= points; frequency += divide_up(points, 2)) {
            int64_t i = frequency % step->rows, j = frequency / step->rows;
            SLUICE_TRY(
                move(run, tile, to, tile, (sluice_box){{i, j, 0}, {i + 1, j + 1, 1}}, step->scale));
        }
    }
    return SLUICE_OK;
}

static sluice_status load(const step_run *run, const patch *to) {
    if (run->step->is_one_sided)
        return load_one_side(run, to);
    SLUICE_TRY(move(run, run->tiles, to, run->tiles, to->box, run->step->scale));
    return run->step->kind == COMPLEX_TO_REAL ? load_own_mirrors(run, to) : SLUICE_OK;
}

static sluice_status twiddle(const step_run *run, const patch *lines) {
    const fft_step *step = run->step;
    frame tiles = frame_on(step, lines, lines, &lines->box, (axis_order){{2, 1, 0}});
    twiddle_parameters given = {step->rows * tiles.shape[Y],
                                step->kind == COMPLEX_FORWARD ? -1 : 1};
    tiles.shape[Y] = divide_up(tiles.shape[Y], TWIDDLE_RUN);
    return apply(run, &fft_twiddle_kernel, tiles, &given);
}

/* Its rank is 0 if each axis has one point. */
static transform transform_of(const fft_step *step, axis_order layout, int64_t batch) {
    transform job = {.kind = step->kind, .single = step->single, .batch = batch};
    for (int i = 0; i < FFT_AXES; i++)
        if (has_axis(step->axes, layout.axes[i]) && length_of(&step->box, layout.axes[i]) > 1)
            job.lengths[job.rank++] = length_of(&step->box, layout.axes[i]);
    return job;
}

static int64_t buffer_bytes(const fft_step *step, const sluice_box *box, int64_t reals) {
    return round_up(volume_on(box, step->axes) * step->batch * reals * real_bytes(step),
                    BUFFER_ALIGNMENT);
}

/* The signal follows the spectrum. A card transforms complex data in place, to save memory; FFTW is
 * faster out of place. */
static int64_t signal_offset(const fft_step *step, bool on_card) {
    sluice_box frequencies = halved_on(step->box, step->halved);
    return on_card && step->halved == NO_AXIS ? 0 : buffer_bytes(step, &frequencies, 2);
}

static int64_t signal_reals(const fft_step *step) {
    return step->halved == NO_AXIS ? 2 : 1;
}

static int64_t staging_bytes(const fft_step *step, bool on_card) {
    return signal_offset(step, on_card) + buffer_bytes(step, &step->box, signal_reals(step));
}

static sluice_status run_chunk(const step_run *run, sluice_box chunk, char *staging) {
    const fft_step *step = run->step;
    patch spectrum = dense_patch(staging, 2, halved_on(chunk, step->halved), run->layout);
    patch signal = dense_patch(staging + signal_offset(step, run->where.on_card),
                               signal_reals(step), chunk, run->layout);
    patch in = step->kind == REAL_TO_COMPLEX ? signal : spectrum;
    patch out = step->kind == REAL_TO_COMPLEX ? spectrum : signal;
    transform job = transform_of(step, run->layout, volume_on(&chunk, ~step->axes));
    job.interleaved = run->interleaved;

    bool stores = !alias(run, &out, run->targets);
    bool must_load = step->kind == COMPLEX_TO_REAL || step->is_one_sided || job.rank == 0;
    bool loads = must_load || !alias(run, &in, run->tiles);
    if (loads)
        SLUICE_TRY(load(run, job.rank > 0 ? &in : &out));
    if (job.rank > 0)
        SLUICE_TRY(transform_run(run->where, &job, in.data, out.data, staging + run->staging_bytes,
                                 run->where.call->workspace_bytes - run->staging_bytes));
    if (step->rows > 0)
        SLUICE_TRY(twiddle(run, &out));
    double scale = loads ? 1 : step->scale;
    if (!stores)
        return scale == 1 ? SLUICE_OK : move(run, &out, &out, &out, chunk, scale);
    for (const patch *tile = run->targets; tile < run->targets_end; tile++)
        SLUICE_TRY(move(run, &out, tile, tile, chunk, scale));
    return SLUICE_OK;
}

/* The workspace follows the source's order as far as the libraries allow: the transformed axes
 * are adjacent, and a halved one is last. */
static void arrange(step_run *run) {
    const fft_step *step = run->step;
    axis_order order = order_of(&step->box, run->tiles->strides);
    run->interleaved = step->halved == NO_AXIS && !has_axis(step->axes, order.axes[X]);
    int placed = 0;
    for (int turn = 0; turn < 3; turn++)
        for (int i = 0; i < FFT_AXES; i++) {
            int d = order.axes[i];
            if (turn == (d == step->halved ? 2 : has_axis(step->axes, d) != run->interleaved))
                run->layout.axes[placed++] = d;
        }
    run->chunks = (cutting){step->box, step->box, order};
    int64_t batch = step->batch;
    for (int i = FFT_AXES - 1; i >= 0; i--) {
        int d = order.axes[i];
        if (has_axis(step->axes, d))
            continue;
        int64_t length = least(batch, length_of(&step->box, d));
        run->chunks.piece.hi[d] = step->box.lo[d] + length;
        batch /= length;
    }
}

static void start_run(step_run *run, executor where) {
    const fft_step *step = where.call->arguments;
    int count = where.call->tile_count;
    *run = (step_run){.where = where,
                      .step = step,
                      .staging_bytes = staging_bytes(step, where.on_card),
                      .sources_end = run->tiles + step->source_count,
                      .targets = run->tiles + (count > 1 ? step->source_count : 0),
                      .targets_end = run->tiles + count};
    for (int i = 0; i < count; i++) {
        const sluice_tile *tile = &where.call->tiles[i];
        patch *made = &run->tiles[i];
        *made = (patch){.data = tile->data,
                        .reals = sluice_type_size(tile->type) / real_bytes(step),
                        .box = step->places[i]};
        for (int d = 0; d < tile->rank; d++)
            made->strides[d] = tile->strides[d] * made->reals;
    }
    arrange(run);
}

static sluice_status run_lane(const step_run *run, int64_t lane, int64_t lanes) {
    char *staging = (char *)run->where.call->workspace + lane * run->staging_bytes;
    int64_t count = piece_count(&run->chunks);
    for (int64_t i = lane * count / lanes; i < (lane + 1) * count / lanes; i++)
        SLUICE_TRY(run_chunk(run, piece_at(&run->chunks, i), staging));
    return SLUICE_OK;
}

static sluice_status run_on_card(const sluice_call *call) {
    step_run run;
    start_run(&run, (executor){call, true});
    return run_lane(&run, 0, 1);
}

static sluice_status run_on_host(const sluice_call *call) {
    sluice_call one_thread = *call;
    one_thread.threads = 1;
    step_run run;
    start_run(&run, (executor){&one_thread, false});
    int team = host_team(call->threads, volume_of(&run.step->box));
    int64_t lanes =
        least(least(team, piece_count(&run.chunks)), call->workspace_bytes / run.staging_bytes);
    if (lanes == 1)
        return run_lane(&run, 0, 1);
    int failures = 0;
#pragma omp parallel for schedule(static, 1) num_threads(team) reduction(+ : failures)
    for (int64_t lane = 0; lane < lanes; lane++)
        failures += run_lane(&run, lane, lanes) != SLUICE_OK;
    return failures ? sluice_fail(SLUICE_ERROR_MEMORY, "no memory to plan a transform") : SLUICE_OK;
}

const sluice_operation fft_operation = {.name = "fft", TRANSFORM_BODIES(run_on_host, run_on_card)};

sluice_cost fft_step_cost(const fft_step *step, int64_t lanes) {
    transform job = transform_of(step, (axis_order){{0, 1, 2}}, step->batch);
    double reals = (double)volume_of(&step->box) * (double)signal_reals(step);
    return (sluice_cost){.flops = 2.5 * reals * log2((double)transform_points(&job)),
                         .bytes = 2 * reals * (double)(real_bytes(step) * most(1, job.rank)),
                         .single_precision = step->single,
                         .cpu_workspace = lanes * staging_bytes(step, false),
                         .cuda_workspace = staging_bytes(step, true) + transform_workspace(&job)};
}
