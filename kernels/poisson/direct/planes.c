#include "planes.h"

#include <grid/transform.h>
#include <omp.h>
#include <sizes.h>

enum { ALIGNMENT = 256, HOST_CHUNK_BYTES = 64 << 10 };

typedef struct {
    plane_basis bases;
    bool is_complex, single;
    bool inverse;
} plane_arguments;

/* A chunk of planes in the workspace. */
typedef struct {
    transform fft;
    int64_t signal_bytes, frequency_bytes, library_bytes;
} chunk;

static chunk chunk_of(const plane_arguments *given, int64_t planes, bool on_card) {
    int64_t rows = given->bases.y.period, columns = given->bases.x.period;
    int64_t bytes = given->single ? 4 : 8;
    chunk made = {.fft = {.kind = given->inverse ? COMPLEX_TO_REAL : REAL_TO_COMPLEX,
                          .single = given->single,
                          .rank = rows > 1 ? 2 : 1,
                          .lengths = {rows > 1 ? rows : columns, columns},
                          .batch = planes}};
    made.signal_bytes = round_up(planes * rows * columns * bytes, ALIGNMENT);
    if (!given->is_complex)
        made.frequency_bytes =
            round_up(planes * transform_frequencies(&made.fft) * 2 * bytes, ALIGNMENT);
    if (on_card)
        made.library_bytes = round_up(transform_workspace(&made.fft), ALIGNMENT);
    return made;
}

static int64_t chunk_bytes(const plane_arguments *given, int64_t planes, bool on_card) {
    chunk parts = chunk_of(given, planes, on_card);
    return parts.signal_bytes + parts.frequency_bytes + parts.library_bytes;
}

/* As even as they can be, since each size needs a plan. */
static int64_t planes_that_fit(const plane_arguments *given, int64_t planes, int64_t room,
                               bool on_card) {
    return evened(planes, most(1, room / chunk_bytes(given, 1, on_card)));
}

static view from_plane(const sluice_tile *tile, int64_t first) {
    view part = view_of(tile);
    part.data = (char *)part.data + first * part.strides[Z] * sluice_type_size(tile->type);
    return part;
}

/* Whether the FFT can take the cells as they lie. */
static bool is_signal(const plane_arguments *given, const view *cells, int64_t planes) {
    return given->is_complex && (cells->shape[Y] == 1 || cells->strides[Y] == cells->shape[X]) &&
           (planes == 1 || cells->strides[Z] == cells->shape[Y] * cells->shape[X]) &&
           (uintptr_t)cells->data % (given->single ? 8 : 16) == 0;
}

static sluice_status transform_chunk(executor where, int64_t first, int64_t planes, char *room) {
    const plane_arguments *given = where.call->arguments;
    const sluice_tile *operands = where.call->tiles;
    const basis *y = &given->bases.y, *x = &given->bases.x;
    chunk parts = chunk_of(given, planes, where.on_card);
    frame cells = {.shape = {planes, given->inverse ? y->length : y->period,
                             given->inverse ? x->length : x->period},
                   .at = {[SPECTRUM] = from_plane(&operands[SPECTRUM], first),
                          [MODE_TABLES] = view_of(&operands[MODE_TABLES]),
                          [CELLS] = from_plane(&operands[CELLS], first),
                          [SIGNAL] = dense_view(room, planes, y->period, x->period),
                          [FREQUENCIES] = dense_view(room + parts.signal_bytes, planes, y->period,
                                                     2 * (x->period / 2 + 1))}};
    frame frequencies = cells;
    frequencies.shape[Y] = y->period / 2 + 1;
    frequencies.shape[X] = x->period / 2 + 1;
    bool moves_cells = !is_signal(given, &cells.at[CELLS], planes), inverse = given->inverse;
    void *signal = cells.at[moves_cells ? SIGNAL : CELLS].data;
    void *spectrum = cells.at[given->is_complex ? SPECTRUM : FREQUENCIES].data;

    if (inverse ? !given->is_complex : moves_cells)
        SLUICE_TRY(kernel_run(where, inverse ? &combine_kernel : &gather_kernel, given->single,
                              inverse ? &frequencies : &cells, &given->bases));
    SLUICE_TRY(
        transform_run(where, &parts.fft, inverse ? spectrum : signal, inverse ? signal : spectrum,
                      room + parts.signal_bytes + parts.frequency_bytes, parts.library_bytes));
    if (inverse ? moves_cells : !given->is_complex)
        SLUICE_TRY(kernel_run(where, inverse ? &scatter_kernel : &separate_kernel, given->single,
                              inverse ? &cells : &frequencies, &given->bases));
    return SLUICE_OK;
}

static sluice_status planes_on_card(const sluice_call *call) {
    int64_t planes = call->tiles[SPECTRUM].shape[Z];
    int64_t step = planes_that_fit(call->arguments, planes, call->workspace_bytes, true);
    for (int64_t first = 0; first < planes; first += step)
        SLUICE_TRY(transform_chunk((executor){call, true}, first, least(step, planes - first),
                                   call->workspace));
    return SLUICE_OK;
}

/* Each thread takes whole chunks, which stay in its cache. */
static sluice_status planes_on_host(const sluice_call *call) {
    const int64_t *shape = call->tiles[SPECTRUM].shape;
    int64_t planes = shape[Z];
    int64_t step = planes_that_fit(call->arguments, planes,
                                   least(HOST_CHUNK_BYTES, call->workspace_bytes), false);
    int64_t slice = chunk_bytes(call->arguments, step, false);
    int team = host_team((int)least(call->threads, call->workspace_bytes / slice),
                         planes * shape[Y] * shape[X]);
    sluice_call alone = *call;
    alone.threads = 1;
    bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(team) if (team > 1) reduction(|| : failed)
    for (int64_t first = 0; first < planes; first += step)
        if (transform_chunk((executor){&alone, false}, first, least(step, planes - first),
                            (char *)call->workspace + omp_get_thread_num() * slice) != SLUICE_OK)
            failed = true;
    return failed ? sluice_fail(SLUICE_ERROR_MEMORY, "no memory to plan a transform") : SLUICE_OK;
}

const sluice_operation to_modes = {.name = "to modes",
                                   TRANSFORM_BODIES(planes_on_host, planes_on_card)};
const sluice_operation from_modes = {.name = "from modes",
                                     TRANSFORM_BODIES(planes_on_host, planes_on_card)};

sluice_cost planes_cost(const geometry *grid, const modes *own, int device, int64_t planes,
                        int64_t room) {
    const plane_arguments given = {own->bases, own->is_complex, grid->single, false};
    const double passes = own->is_complex ? 4 : 8;
    sluice_cost cost = {.bytes = passes * (double)(planes * own->bases.y.period) *
                                 (double)(own->bases.x.period * real_bytes(grid)),
                        .single_precision = grid->single};
    int64_t plane = chunk_bytes(&given, 1, false);
    if (device == 0) {
        int64_t cores = sluice_device_describe(grid->context, 0).cores;
        cost.cpu_workspace = most(plane, least(room, cores * most(plane, HOST_CHUNK_BYTES)));
    } else {
        cost.cpu_workspace = plane;
        cost.cuda_workspace =
            planes_that_fit(&given, planes, room, true) * chunk_bytes(&given, 1, true);
    }
    return cost;
}

sluice_status planes_submit(const poisson_run *run, const modes *own, int64_t turn,
                            sluice_operand spectrum, sluice_operand cells, int64_t room) {
    const plane_arguments given = {own->bases, own->is_complex, run->grid->single,
                                   cells.access == SLUICE_WRITE};
    int device = run->crew.smallest;
    cells.dense = own->is_complex && !run_has_in_place(run, cells.array);
    const sluice_operand operands[] = {[SPECTRUM] = spectrum,
                                       [MODE_TABLES] = all_of(own->tables.array, SLUICE_READ),
                                       [CELLS] = cells};
    sluice_group_begin(run->sequence, crew_turn(&run->crew, turn));
    sluice_status status =
        sluice_submit(run->sequence,
                      &(sluice_task){.operation = given.inverse ? &from_modes : &to_modes,
                                     .operands = operands,
                                     .operand_count = CELLS + 1,
                                     .arguments = &given,
                                     .argument_bytes = sizeof given,
                                     .cost = planes_cost(run->grid, own, device,
                                                         cells.box.hi[0] - cells.box.lo[0], room)});
    sluice_group_end(run->sequence);
    return status;
}
