/* The fields that lie in a patch's word. Both gcc and nvcc compile this. */
#ifndef TISSUE_FIELDS_WORDS_H
#define TISSUE_FIELDS_WORDS_H

#include "../patch.h"

ON_BOTH uint32_t largest_code(sluice_tissue_field field) {
    switch (field) {
    case SLUICE_GROUND:
        return SLUICE_CAPILLARY;
    case SLUICE_CELL:
        return SLUICE_FIBROBLAST;
    case SLUICE_AGE:
        return OLDEST;
    default:
        return 1;
    }
}

ON_BOTH uint32_t code_in(uint32_t word, sluice_tissue_field field) {
    switch (field) {
    case SLUICE_GROUND:
        return ground_of(word);
    case SLUICE_BLEEDING:
        return (word & BLEEDING) != 0;
    case SLUICE_CELL:
        return kind_of(word);
    case SLUICE_ACTIVE:
        return (word & ACTIVE) != 0;
    default:
        return age_of(word);
    }
}

/* Given the fields before this one. */
ON_BOTH bool code_suits(uint32_t word, sluice_tissue_field field, uint32_t code) {
    if (code == 0 || field < SLUICE_CELL)
        return code <= largest_code(field);
    return code <= largest_code(field) &&
           (field == SLUICE_CELL ? ground_of(word) != SLUICE_EPITHELIUM
                                 : kind_of(word) != SLUICE_NO_CELL);
}

/* Given ground that is no lamina loses its native cell. A cell of another kind is new, and at rest.
 */
ON_BOTH uint32_t with_code(uint32_t word, sluice_tissue_field field, uint32_t code) {
    uint32_t staying = word & STAYING_BITS;
    switch (field) {
    case SLUICE_GROUND:
        return ((code == SLUICE_LAMINA ? word : staying) & ~(uint32_t)GROUND_BITS) | code;
    case SLUICE_BLEEDING:
        return code ? word | BLEEDING : word & ~(uint32_t)BLEEDING;
    case SLUICE_CELL:
        return code == (uint32_t)kind_of(word) ? word
                                               : staying | cell_bits((sluice_cell)code, false, 0);
    case SLUICE_ACTIVE:
        return staying | cell_bits(kind_of(word), code != 0, age_of(word));
    default:
        return staying | cell_bits(kind_of(word), (word & ACTIVE) != 0, code);
    }
}

#endif
