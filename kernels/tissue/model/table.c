#include "table.h"

#include <math.h>
#include <stddef.h>

static const char *const injuries[] = {
    [SURGICAL] = "surgical", [PHONOTRAUMA] = "phonotrauma", [NO_INJURY] = "none", NULL};
static const char *const treatments[] = {
    [REST] = "rest", [RESONANT] = "resonant", [SPEECH] = "speech", NULL};
static const char *const shapes[] = {
    [ELLIPSOID] = "ellipsoid", [BOX] = "box", [CYLINDER] = "cylinder", [WEDGE] = "wedge", NULL};

#define NUMBER(index, name, unit, standard, least, most, provenance, meaning)                      \
    {name, unit, standard, least, most, SLUICE_##provenance, false, meaning, NULL},
#define COUNT(index, name, unit, standard, least, most, provenance, meaning)                       \
    {name, unit, standard, least, most, SLUICE_##provenance, true, meaning, NULL},
#define LAST_OF(words) ((int)(sizeof(words) / sizeof *(words)) - 2)
#define CHOICE(index, name, words, meaning)                                                        \
    {name, "", 0, 0, LAST_OF(words), SLUICE_CHOSEN, true, meaning, words},

const sluice_parameter_table *sluice_tissue_parameters(void) {
    static const sluice_parameter entries[] = {TISSUE_PARAMETERS(NUMBER, COUNT, CHOICE)};
    static const sluice_parameter_table table = {entries, PARAMETER_COUNT};
    return &table;
}
