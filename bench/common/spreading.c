#include "spreading.h"

#include "figures.h"

sluice_status benchmark_fix_settings(benchmark_options *options, sweep *points) {
    sweep_options *lists = &options->sweep;
    lists->no_sweep = true;
    if (!lists->maths)
        lists->maths = 1U << SLUICE_MATH_NATIVE;
    SLUICE_TRY(sweep_expand_one(lists, points));
    sweep_export(points->points);
    return SLUICE_OK;
}

sluice_status benchmark_measure_alone(const benchmark *bench, sluice_settings settings, json_t *row,
                                      row_function *measure, void *self) {
    if (sluice_ranks_index(bench->ranks) == 0) {
        int cores = 0;
        SLUICE_TRY(machine_take_cores(whole_node(own_share()), &cores));
        set_count(row, "cores", cores);
        SLUICE_TRY(measure_in_context(whole_node(settings), row, measure, self));
        SLUICE_TRY(machine_take_cores(own_share(), &cores));
    }
    return sluice_ranks_agree(bench->ranks, SLUICE_OK);
}
