#include "estimate.h"

#include "../memory/cache.h"
#include "../runtime.h"

#include <math.h>
#include <sluice/estimate.h>
#include <stdlib.h>

static const double card_start_seconds = 0.4;  /* a CUDA context and its libraries */
static const double short_task_seconds = 5e-4; /* below this, a timing shows overhead, not rate */
static const double long_task_seconds = 0.2;
static const double transfer_latency_seconds = 3e-5;
static const double row_overhead_bytes = 512; /* a new row costs a cache miss and a TLB miss */

/* What one operation takes on one device, against its nominal time. Tasks of unlike arithmetic
 * intensity are kept apart: a library may be good at square products and poor at skinny ones. */
struct calibration {
    calibration *next;
    const sluice_operation *operation;
    int intensity;
    double nominal, measured; /* sums that fade */
    double overhead;
};

static int intensity_of(const sluice_cost *cost) {
    return (cost->flops > 4 * cost->bytes) + (cost->flops > 32 * cost->bytes);
}

static calibration *calibration_of(const device *runner, const sluice_operation *operation,
                                   const sluice_cost *cost) {
    calibration *known = runner->calibrations;
    while (known && (known->operation != operation || known->intensity != intensity_of(cost)))
        known = known->next;
    return known;
}

static double nominal_seconds(const device *runner, const sluice_cost *cost) {
    const hardware *rates = &runner->hardware;
    if (cost->int8_ops > 0) /* conversions run between the products, not beside them */
        return rates->launch_seconds + cost->int8_ops / rates->int8_rate +
               cost->bytes / rates->memory_rate;
    return rates->launch_seconds + fmax(cost->flops / rates->flop_rate[cost->single_precision],
                                        cost->bytes / rates->memory_rate);
}

double estimate_task(const device *runner, const sluice_operation *operation,
                     const sluice_cost *cost) {
    double seconds = nominal_seconds(runner, cost);
    const calibration *known = calibration_of(runner, operation, cost);
    return known ? seconds * known->measured / known->nominal + known->overhead : seconds;
}

void estimate_learn(device *runner, const item *task, double measured_seconds) {
    /* A check that waits on a card beside a product is charged that product's time. */
    bool is_blurred = runner->context->settings.verify && is_card(runner);
    if (!follows_measurements(runner->context) || task->forgoes_int8 || is_blurred)
        return;
    calibration *known = calibration_of(runner, task->operation, &task->cost);
    double nominal = nominal_seconds(runner, &task->cost);
    if (!known) {
        known = record_new(sizeof *known);
        *known = (calibration){.next = runner->calibrations,
                               .operation = task->operation,
                               .intensity = intensity_of(&task->cost),
                               .nominal = 0.02,
                               .measured = 0.02};
        runner->calibrations = known;
        if (nominal < long_task_seconds) /* a first run also loads code and starts threads */
            return;
    }
    if (nominal < short_task_seconds) {
        /* One stall must not make a device look slow: it would then never be tried again. */
        double extra = fmin(fmax(0, measured_seconds - nominal), 4 * (known->overhead + nominal));
        known->overhead += 0.1 * (extra - known->overhead);
        return;
    }
    double kept = 1 / (1 + 4 * nominal);
    double plausible = 4 * nominal * known->measured / known->nominal;
    known->nominal = kept * known->nominal + nominal;
    known->measured = kept * known->measured + fmin(measured_seconds, plausible);
}

void estimate_forget(device *runner) {
    while (runner->calibrations) {
        calibration *gone = runner->calibrations;
        runner->calibrations = gone->next;
        free(gone);
    }
}

double estimate_home_rate(const root *array, const device *user, direction way) {
    const device *holder = array->home.device;
    if (!holder && array->store.read)
        return pool_rate(&user->file_movers, way);
    if (!holder) /* scratch that has never reached a file */
        holder = host_of(array->context);
    if (holder == user)
        return user->hardware.memory_rate / 2;
    if (!is_card(user))
        return pool_rate(&holder->movers, way == UPWARD ? DOWNWARD : UPWARD);
    return pool_rate(&user->movers, way) / (is_card(holder) ? 2 : 1);
}

double estimate_home_seconds(const root *array, const device *user, const sluice_box *box,
                             direction way) {
    double bytes = (double)array->element_bytes;
    for (int d = 0; d < array->extent.rank; d++)
        bytes *= (double)least(round_up(box_length(box, d), array->store.granule[d]),
                               array->extent.shape[d]);
    if (array->home.device && !buffer_is_dense(&array->home, box))
        bytes += row_overhead_bytes * (double)box_volume(box) /
                 (double)box_length(box, array->extent.rank - 1);
    return transfer_latency_seconds + bytes / estimate_home_rate(array, user, way);
}

static bool is_worth_cards(const sluice_context *context, double cpu_seconds) {
    return context->settings.reproducible ||
           context->cpu_seconds_for_cards + cpu_seconds > card_start_seconds;
}

void estimate_expect(sluice_context *context, double cpu_seconds) {
    if (is_worth_cards(context, cpu_seconds))
        devices_open_cards(context);
}

void sluice_expect_work(sluice_context *context, const sluice_operation *operation,
                        const sluice_cost *cost) {
    context_lock(context);
    if (operation->cuda &&
        is_worth_cards(context, operation->cpu ? estimate_task(host_of(context), operation, cost)
                                               : INFINITY)) {
        devices_start_cards(context);
        devices_open_cards(context);
    }
    for (int i = 1; i < context->device_count; i++)
        device_check_room(context->devices[i], cost->bytes);
    context_unlock(context);
}

double sluice_estimate_task(sluice_context *context, int device_index,
                            const sluice_operation *operation, const sluice_cost *cost) {
    context_lock(context);
    double seconds = has_device(context, device_index)
                         ? estimate_task(context->devices[device_index], operation, cost)
                         : NAN;
    context_unlock(context);
    return seconds;
}

sluice_tile_estimate sluice_estimate_tile(const sluice_array *array, int device_index,
                                          const int64_t *shape, bool dense) {
    const root *whole = array->root;
    sluice_box own = box_of_shape(array->extent.rank, shape);
    sluice_box box = box_mapped(&own, &array->to_root);
    sluice_tile_estimate estimate = {0};
    context_lock(whole->context);
    const device *user =
        has_device(whole->context, device_index) ? whole->context->devices[device_index] : NULL;
    if (user && box_volume(&box) > 0 && !used_in_place(whole, user, &box, dense))
        estimate = (sluice_tile_estimate){
            .bytes = tile_bytes(whole, &box, dense),
            .fetch_seconds = estimate_home_seconds(whole, user, &box, UPWARD),
            .flush_seconds = estimate_home_seconds(whole, user, &box, DOWNWARD)};
    context_unlock(whole->context);
    return estimate;
}

int64_t sluice_budget_for(sluice_context *context, int device_index, int64_t tile_room) {
    context_lock(context);
    const device *target =
        has_device(context, device_index) ? context->devices[device_index] : NULL;
    int64_t budget = target ? device_budget_for(target, tile_room + target->set_aside) : 0;
    context_unlock(context);
    return budget;
}
