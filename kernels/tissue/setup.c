#include "setup.h"

#include "world.h"

#include <out_of_memory.h>
#include <stdlib.h>

static const double most_patches = 0x1p40;

static sluice_status check_numbers(const sluice_tissue_setup *setup) {
    const int64_t *shape = setup->shape;
    bool fits = (double)shape[Z] * (double)shape[Y] * (double)shape[X] <= most_patches;
    for (int axis = 0; axis < AXES; axis++)
        fits &= shape[axis] >= 1 && shape[axis] <= SLUICE_MAX_TISSUE_SIDE;
    if (!fits)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the size %lld x %lld x %lld is impossible: each side has 1 to %d patches, "
            "and the world at most 2^40",
            (long long)shape[Z], (long long)shape[Y], (long long)shape[X], SLUICE_MAX_TISSUE_SIDE);
    if (setup->tick < 0 || setup->tick > (setup->resumes ? SLUICE_MAX_TICKS : 0))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a world cannot start at tick %lld: it is 0, or up to %d if it resumes",
                           (long long)setup->tick, SLUICE_MAX_TICKS);
    if (setup->dose_count < 0 || (setup->dose_count > 0 && !setup->doses))
        return sluice_fail(SLUICE_ERROR_INPUT, "there is no list of %lld doses",
                           (long long)setup->dose_count);
    if (setup->parameters &&
        sluice_parameters_table(setup->parameters) != sluice_tissue_parameters())
        return sluice_fail(SLUICE_ERROR_INPUT, "the parameters are those of another model");
    return SLUICE_OK;
}

sluice_status setup_copy(const sluice_tissue_setup *setup, sluice_tissue_setup *copy) {
    *copy = (sluice_tissue_setup){0};
    if (!setup)
        return sluice_fail(SLUICE_ERROR_INPUT, "a world needs a setup");
    SLUICE_TRY(check_numbers(setup));
    sluice_parameters *parameters;
    SLUICE_TRY(setup->parameters
                   ? sluice_parameters_copy(setup->parameters, &parameters)
                   : sluice_parameters_create(sluice_tissue_parameters(), &parameters));
    sluice_dose *doses = calloc(setup->dose_count + 1, sizeof *doses);
    *copy = *setup;
    copy->parameters = parameters;
    copy->doses = doses;
    if (!doses)
        return out_of_memory();
    for (int64_t i = 0; i < setup->dose_count; i++)
        doses[i] = setup->doses[i];
    SLUICE_TRY(model_check(copy));
    return fields_check(copy);
}

void setup_release(sluice_tissue_setup *copy) {
    sluice_parameters_destroy((sluice_parameters *)copy->parameters);
    free((sluice_dose *)copy->doses);
}

sluice_status sluice_tissue_check(const sluice_tissue_setup *setup) {
    sluice_tissue_setup copy;
    sluice_status status = setup_copy(setup, &copy);
    setup_release(&copy);
    return status;
}
