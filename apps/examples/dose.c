/* Heals one wound with and without a dose of IL-10, and compares the two after a day. */
#include <sluice/tissue.h>
#include <stdio.h>

enum { DEPTH = 16, SIDE = 48, TICKS = SLUICE_TICKS_A_DAY };

/* Counts the neutrophils in the slice through the middle of the wound. */
static sluice_status count_in_slice(sluice_context *context, sluice_tissue *world, int *count) {
    uint8_t cells[DEPTH * SIDE] = {0};
    sluice_array *fields[SLUICE_FIELD_COUNT] = {0};
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_U8, 3, {DEPTH, 1, SIDE}}, cells,
                                 NULL, SLUICE_READ_WRITE, &fields[SLUICE_CELL]));
    sluice_status status =
        sluice_tissue_export(world, &(sluice_tissue_sample){.first = {0, SIDE / 2, 0}}, fields);
    sluice_array_destroy(fields[SLUICE_CELL]);
    for (int i = 0; status == SLUICE_OK && i < DEPTH * SIDE; i++)
        *count += cells[i] == SLUICE_NEUTROPHIL;
    return status;
}

static sluice_status heal(sluice_context *context, const sluice_tissue_setup *setup,
                          const char *name) {
    double rows[TICKS][SLUICE_SERIES_COUNT];
    int in_slice = 0;
    sluice_tissue *world = NULL;
    SLUICE_TRY(sluice_tissue_create(context, setup, TICKS, &world));
    sluice_status status = sluice_tissue_advance(world, TICKS, rows);
    if (status == SLUICE_OK)
        status = count_in_slice(context, world, &in_slice);
    sluice_tissue_destroy(world);
    if (status == SLUICE_OK)
        printf("%s: TNF-a %.3g pg/mL, %.0f neutrophils, %d of them in the slice\n", name,
               rows[TICKS - 1][SLUICE_TNF], rows[TICKS - 1][SLUICE_NEUTROPHILS], in_slice);
    return status;
}

static sluice_status compare(sluice_context *context, sluice_parameters *parameters) {
    SLUICE_TRY(sluice_parameters_parse(parameters, "treatment", "speech"));
    SLUICE_TRY(sluice_parameters_set(parameters, "il10.half_life", 12));
    sluice_tissue_setup setup = {.shape = {DEPTH, SIDE, SIDE}, .seed = 1, .parameters = parameters};
    SLUICE_TRY(heal(context, &setup, "untreated"));
    setup.doses = &(sluice_dose){SLUICE_IL10, .hour = 2, .amount = 500};
    setup.dose_count = 1;
    return heal(context, &setup, "with IL-10");
}

int main(void) {
    sluice_context *context = NULL;
    sluice_parameters *parameters = NULL;
    bool failed = sluice_context_create(NULL, &context) ||
                  sluice_parameters_create(sluice_tissue_parameters(), &parameters) ||
                  compare(context, parameters);
    if (failed)
        fprintf(stderr, "dose: %s\n", sluice_last_error());
    sluice_parameters_destroy(parameters);
    sluice_context_destroy(context);
    return failed;
}
