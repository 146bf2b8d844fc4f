#include "scenes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const int64_t shapes[SHAPES][AXES] = {{101, 11, 13}, {7, 127, 17}, {29, 5, 131},
                                      {1, 67, 19},   {71, 1, 23},  {13, 61, 1},
                                      {1, 1, 97},    {89, 1, 1},   {1, 1, 1}};

scene default_scene(const int64_t shape[AXES], uint64_t seed) {
    scene made = {.setup = {.shape = {shape[Z], shape[Y], shape[X]}, .seed = seed},
                  .given = state_without_fields(shape)};
    ASSERT_OK(sluice_parameters_create(sluice_tissue_parameters(), &made.parameters));
    made.setup.parameters = made.parameters;
    return made;
}

scene lively_scene(const int64_t shape[AXES], uint64_t seed) {
    static const sluice_dose doses[] = {{SLUICE_IL8, 0, 300},   {SLUICE_IL6, 0, 300},
                                        {SLUICE_TGFB1, 0, 900}, {SLUICE_FGF, 0.4, 300},
                                        {SLUICE_TNF, 2.2, 50},  {SLUICE_IL10, 6.5, 5}};
    scene made = default_scene(shape, seed);
    made.setup.doses = doses;
    made.setup.dose_count = sizeof doses / sizeof *doses;
    scene_set(&made,
              "patch_size=15 treatment=resonant epithelium.thickness=0 capillary.spacing=45 "
              "harm.bleeds=60000 platelet.lifespan=1.5 neutrophil.lifespan=2 macrophage.lifespan=3 "
              "neutrophil.recruitment=40 macrophage.recruitment=40 macrophage.switch=0.5 "
              "neutrophil.speed=90 macrophage.speed=45 fibroblast.speed=30 cells.longest_step=3 "
              "fibroblast.density=60000 fibroblast.activation=1 fibroblast.division=1 "
              "fibroblast.confluence=10 fibroblast.active_lifespan=4");
    for (int c = 0; c < SLUICE_CHEMICAL_COUNT; c++)
        set_spread(&made, c, 0.4 * c);
    return made;
}

scene inert_scene(const int64_t shape[AXES], uint64_t seed) {
    scene made = default_scene(shape, seed);
    scene_set(&made, "patch_size=15 injury=none epithelium.thickness=0 capillary.spacing=inf "
                     "fibroblast.density=0 fibroblast.division=0 fibroblast.activation=0 "
                     "fibroblast.deactivation=0 macrophage.switch=0");
    const sluice_parameter_table *table = sluice_tissue_parameters();
    for (const sluice_parameter *entry = table->entries; entry < table->entries + table->count;
         entry++) {
        if (strcmp(entry->unit, "ag/h") == 0 || strstr(entry->name, ".baseline") ||
            strstr(entry->name, ".diffusion"))
            ASSERT_OK(sluice_parameters_set(made.parameters, entry->name, 0));
        if (strcmp(entry->unit, "h") == 0 && strstr(entry->name, "life"))
            ASSERT_OK(sluice_parameters_set(made.parameters, entry->name, INFINITY));
    }
    return made;
}

void scene_free(scene *gone) {
    sluice_parameters_destroy(gone->parameters);
    state_free(&gone->given);
    free(gone->wound);
}

void scene_set(scene *of, const char *settings) {
    char name[64], value[32];
    for (int used = 0; sscanf(settings, " %63[^=]=%31s%n", name, value, &used) == 2;
         settings += used)
        ASSERT_OK(sluice_parameters_parse(of->parameters, name, value));
}

void set_chemical(scene *of, int chemical, const char *name, double value) {
    char whole[64];
    snprintf(whole, sizeof whole, "%s.%s", sluice_tissue_field_name(chemical), name);
    ASSERT_OK(sluice_parameters_set(of->parameters, whole, value));
}

void set_spread(scene *of, int chemical, double sigma) {
    const double tick_seconds = 1800;
    int size = 0;
    ASSERT_OK(sluice_parameters_find(sluice_tissue_parameters(), "patch_size", &size));
    double length = sigma * sluice_parameters_values(of->parameters)[size];
    set_chemical(of, chemical, "diffusion", length * length / (2 * tick_seconds));
}
