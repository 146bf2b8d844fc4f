#include <sluice/tissue.h>

#include <stddef.h>

const char *sluice_tissue_field_name(sluice_tissue_field field) {
    static const char *const names[SLUICE_FIELD_COUNT] = {"tnf",
                                                          "il1b",
                                                          "il6",
                                                          "il8",
                                                          "il10",
                                                          "tgfb1",
                                                          "fgf",
                                                          "mmp8",
                                                          "collagen",
                                                          "elastin",
                                                          "hyaluronan",
                                                          "collagen_fragments",
                                                          "elastin_fragments",
                                                          "hyaluronan_fragments",
                                                          "stress",
                                                          "ground",
                                                          "bleeding",
                                                          "cell",
                                                          "active",
                                                          "age"};
    return (unsigned)field < SLUICE_FIELD_COUNT ? names[field] : NULL;
}

const char *sluice_tissue_series_name(int column) {
    static const char *const names[SLUICE_SERIES_COUNT - SLUICE_DAMAGE] = {"damage",
                                                                           "cells",
                                                                           "platelets",
                                                                           "neutrophils",
                                                                           "macrophages",
                                                                           "fibroblasts",
                                                                           "active_fibroblasts",
                                                                           "fibroblast_births",
                                                                           "platelet_arrivals",
                                                                           "neutrophil_arrivals",
                                                                           "macrophage_arrivals",
                                                                           "platelet_deaths",
                                                                           "neutrophil_deaths",
                                                                           "macrophage_deaths",
                                                                           "fibroblast_deaths",
                                                                           "new_collagen",
                                                                           "new_elastin",
                                                                           "new_hyaluronan"};
    if (column < SLUICE_DAMAGE)
        return sluice_tissue_field_name((sluice_tissue_field)column);
    return column < SLUICE_SERIES_COUNT ? names[column - SLUICE_DAMAGE] : NULL;
}

const char *sluice_tissue_series_unit(int column) {
    if (column < SLUICE_CHEMICAL_COUNT)
        return "pg/mL";
    if (column <= SLUICE_DAMAGE)
        return "of healthy matrix";
    if (column < SLUICE_FIBROBLAST_BIRTHS)
        return "cells";
    return column < SLUICE_NEW_COLLAGEN ? "cells a tick" : "of healthy matrix a tick";
}

sluice_type sluice_tissue_field_type(sluice_tissue_field field) {
    if (field <= SLUICE_STRESS)
        return SLUICE_F32;
    return field == SLUICE_AGE ? SLUICE_I32 : SLUICE_U8;
}
