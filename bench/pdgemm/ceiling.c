#include "ceiling.h"

#include "cleanup.h"
#include "figures.h"

#include <omp.h>
#include <sluice/monitor.h>

static sluice_status time_in_context(sluice_context *context, cyclic_product *whole, int repeat,
                                     json_t *reference) {
    if (!whole->own[C].data)
        SLUICE_TRY(product_create(whole));
    sluice_blas_call call = product_call(whole);
    double seconds = 0;
    SLUICE_TRY(run_by_sluice(context, &call, &seconds));
    return product_time(whole, run_by_sluice, context, repeat, reference);
}

static sluice_status time_alone(const benchmark *bench, const sweep_point *point,
                                const cyclic_product *product, json_t *reference) {
    cyclic_product whole = *product;
    whole.layout = cyclic_squarest(1, product->layout.block);
    sluice_settings settings = whole_node(sweep_settings(point));
    sluice_context *context = NULL;
    SLUICE_TRY(sluice_context_create(&settings, &context));
    int cores = sluice_device_describe(context, 0).cores;
    omp_set_num_threads(cores);
    sluice_status status = time_in_context(context, &whole, bench->options->repeat, reference);
    omp_set_num_threads(bench->machine.cores);
    if (!product->own[C].data)
        product_destroy(&whole);
    json_object_set_new(reference, "note", json_sprintf("one process, with %d cores", cores));
    if (!bench->machine.sets[0].has_sim)
        set_figure(reference, "tflops",
                   shape_teraflops(&whole.shape, get_figure(reference, "seconds")));
    return first_failure(status, sluice_context_destroy(context));
}

sluice_status ceiling_measure_alone(benchmark *bench, const sweep_point *point,
                                    const cyclic_product *product, double *tflops) {
    json_t *reference =
        json_pack("{s:s, s:s}", "label", is_single(product->type) ? "sluice_sgemm" : "sluice_dgemm",
                  "role", "ceiling");
    sluice_status status = SLUICE_OK;
    if (machine_require_room(&bench->machine, product_bytes(product), "not run") != SLUICE_OK)
        json_object_set_new(reference, "note", json_string(sluice_last_error()));
    else if (sluice_ranks_index(bench->ranks) == 0)
        status = time_alone(bench, point, product, reference);
    *tflops = get_figure(reference, "tflops");
    benchmark_add_reference(bench, reference);
    return sluice_ranks_agree(bench->ranks, status);
}
