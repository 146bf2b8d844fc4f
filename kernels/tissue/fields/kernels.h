/* What the kernels that fill and export a world are given. Both gcc and nvcc compile this. */
#ifndef TISSUE_FIELDS_KERNELS_H
#define TISSUE_FIELDS_KERNELS_H

#include "../layout.h"
#include "../model/model.h"

#include <assert.h>
#include <common/teams/teams.h>

enum { WOUND = SLUICE_FIELD_COUNT, INPUTS };

/* A tile on the axes (z, y, x), whatever the layout. */
typedef struct {
    void *data;
    int64_t strides[AXES];
    int64_t field_stride; /* of a part */
} patch_view;

/* The patches that a task visits. A unit is a line of them along x. */
typedef struct {
    int64_t first[AXES], shape[AXES];
} patch_range;

/* A patch's place as one number, which sorts as its row-major index does. */
enum { PLACE_BITS = 20 };
static_assert(SLUICE_MAX_TISSUE_SIDE <= 1 << PLACE_BITS, "a place holds any index");

#define NO_PLACE INT64_MAX

typedef struct {
    int64_t places[INPUTS]; /* of each input's first bad value */
    int64_t value;          /* the bits of one of them */
} fault_list;

/* A tile of one of the inputs. */
typedef struct {
    patch_range range;
    patch_view values;
    fault_list *faults;
    float largest;    /* of a level */
    bool notes_value; /* only that, for a range of one patch */
} given_values;

typedef struct {
    anatomy model;
    given_values wound; /* with no data: the model's injury */
    patch_view parts[PARTS];
    bool starts_healthy, injures;
} shaping;

typedef struct {
    sluice_tissue_field field;
    given_values given;
    patch_view part;
} overlaying;

typedef struct {
    sluice_tissue_field field;
    patch_range range; /* of the copy */
    patch_view copy;
    patch_view part; /* whose strides include the sample's steps */
} sampling;

#ifndef __CUDACC__
extern const team_kernel shape_line_kernel, overlay_line_kernel, sample_line_kernel;
#endif

#endif
