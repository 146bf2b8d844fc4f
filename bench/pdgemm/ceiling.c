#include "ceiling.h"

#include "figures.h"
#include "spreading.h"

typedef struct {
    const cyclic_product *product;
    int repeat;
} ceiling_run;

static sluice_status time_whole(void *self, sluice_context *context, json_t *reference) {
    const ceiling_run *run = self;
    cyclic_product whole = *run->product;
    whole.layout = cyclic_squarest(1, whole.layout.block);
    bool is_lent = whole.own[C].data;
    sluice_status status = is_lent ? SLUICE_OK : product_create(&whole);
    if (status == SLUICE_OK)
        status = product_measure(NULL, context, &whole, run->repeat, reference);
    if (!is_lent)
        product_destroy(&whole);
    json_object_set_new(
        reference, "note",
        json_sprintf("one process, with %.0f cores", get_figure(reference, "cores")));
    return status;
}

sluice_status ceiling_measure_alone(benchmark *bench, const sweep_point *point,
                                    const cyclic_product *product, double *tflops) {
    json_t *reference = json_pack("{s:s, s:s, s:b}", "label",
                                  is_single(product->type) ? "sluice_sgemm" : "sluice_dgemm",
                                  "role", "ceiling", "is_timing", !bench->machine.sets[0].has_sim);
    sluice_status status = sluice_ranks_agree(
        bench->ranks,
        machine_require_room_alone(&bench->machine, product_bytes(product), "not run"));
    if (status == SLUICE_ERROR_INPUT) {
        json_object_set_new(reference, "note", json_string(sluice_last_error()));
        status = SLUICE_OK;
    } else if (status == SLUICE_OK) {
        status = benchmark_measure_alone(bench, sweep_settings(point), reference, time_whole,
                                         &(ceiling_run){product, bench->options->repeat});
    }
    *tflops = get_figure(reference, "tflops");
    benchmark_add_reference(bench, reference);
    return status;
}
