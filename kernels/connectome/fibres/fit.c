/* One pass over the voxels, a slab at a time. */
#include "scheme.h"

#include <connectome/regions/holdings.h>
#include <connectome/regions/passes.h>
#include <connectome/series/windows.h>
#include <sizes.h>

enum { CELLS_FOR_A_VALUE = 100 };
/* Short enough to show progress and to overlap copies, and long enough to fill a card. */
enum { MOST_SLAB_VOXELS = 1 << 16 };

static sluice_status fit_fibres(executor where) {
    const sluice_tile *signal = where.call->tiles, *fits = signal + 1, *scheme = signal + 2,
                      *tallies = signal + 3;
    fit_parameters given = {*(const fit_settings *)where.call->arguments, rows_of(signal, 0, 0),
                            rows_of(fits, 0, 0), scheme->data, tallies->data};
    return run_teams(where, &fit_voxel_kernel, &given, signal->shape[0],
                     CELLS_FOR_A_VALUE * signal->shape[1]);
}
OPERATION_OF(fit_fibres);

static sluice_status submit_slabs(slab_pass *pass, const fit_settings *settings, double voxel_flops,
                                  sluice_array *signal, sluice_array *fits, sluice_array *scheme,
                                  sluice_array *tallies) {
    for (int64_t slab = 0; slab_pass_next(pass); slab++) {
        /* Each device counts for itself, so that none waits for another. */
        int64_t first_tally = slab % pass->members.count * TALLIES;
        task_size size = {.flops = (double)(pass->end - pass->first) * voxel_flops};
        SLUICE_TRY(
            SUBMIT(pass->sequence, fit_fibres, settings, size, slab_of(pass, signal, SLUICE_READ),
                   slab_of(pass, fits, SLUICE_WRITE), all_of(scheme, SLUICE_READ),
                   planes_of(tallies, first_tally, first_tally + TALLIES, SLUICE_READ_WRITE)));
        SLUICE_TRY(send_slab(pass, signal));
        SLUICE_TRY(send_slab(pass, fits));
    }
    return sluice_flush(pass->sequence, tallies, NULL);
}

static sluice_status run_pass(sluice_context *context, sluice_array *signal, sluice_array *fits,
                              const fit_settings *settings, const float *table,
                              sluice_fibre_summary *summary) {
    enum { MOST_DEVICES = 32 };
    int64_t counts[MOST_DEVICES][TALLIES] = {0};
    int64_t table_length = (int64_t)SCHEME_ROWS * settings->padded_volumes;
    int64_t voxels = sluice_array_extent(signal)->shape[0];
    slab_demand demand = {.in = signal,
                          .row_bytes = (array_bytes(signal) + array_bytes(fits)) / voxels,
                          .fixed_bytes = table_length * (int64_t)sizeof *table,
                          .row_flops = summary->voxel_flops};
    slab_pass pass;
    SLUICE_TRY(slab_pass_begin(context, &demand, &pass));
    pass.slab_rows = least(pass.slab_rows, MOST_SLAB_VOXELS);
    holdings held = {.context = context};
    sluice_array *scheme =
        hold_wrap(&held, vector_extent(SLUICE_F32, table_length), table, SLUICE_READ);
    sluice_array *tallies =
        hold_wrap(&held, vector_extent(SLUICE_I64, (int64_t)pass.members.count * TALLIES), counts,
                  SLUICE_READ_WRITE);
    sluice_status status = held.status;
    if (status == SLUICE_OK)
        status = submit_slabs(&pass, settings, summary->voxel_flops, signal, fits, scheme, tallies);
    SLUICE_TRY(release_holdings(&held, chain_end(&pass, status)));
    for (int device = 0; device < pass.members.count; device++) {
        for (int i = 0; i < SLUICE_VOXEL_OUTCOMES; i++)
            summary->outcomes[i] += counts[device][i];
        for (int k = 0; k < SLUICE_MAX_FIBRES; k++)
            summary->with_fibres[k] += counts[device][SLUICE_VOXEL_OUTCOMES + k];
    }
    return SLUICE_OK;
}

sluice_status sluice_fit_fibres(sluice_context *context, sluice_array *signal,
                                const sluice_fibre_model *model, sluice_array *fits,
                                sluice_fibre_summary *summary) {
    const sluice_extent *in = signal ? sluice_array_extent(signal) : NULL;
    if (!in || in->rank != 2 || in->type > SLUICE_F64 || array_bytes(signal) == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "a fit needs an f32 or f64 array of "
                                               "voxels x volumes with at least one of each");
    SLUICE_TRY(
        check_result("fits", fits, matrix_extent(SLUICE_F32, in->shape[0], SLUICE_FIT_COLUMNS)));
    sluice_fibre_summary made;
    fit_settings settings;
    float table[SCHEME_ROWS * SLUICE_MAX_DIFFUSION_VOLUMES];
    SLUICE_TRY(sluice_plan_fibres(model, in->shape[1], &made));
    tabulate_scheme(model, in->shape[1], &made, &settings, table);
    SLUICE_TRY(run_pass(context, signal, fits, &settings, table, &made));
    if (summary)
        *summary = made;
    return SLUICE_OK;
}
