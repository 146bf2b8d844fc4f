/* One pass over each subject's matrix, which leaves a sketch of each voxel's profile. */
#ifndef CONNECTOME_SKETCHING_H
#define CONNECTOME_SKETCHING_H

#include <sluice/parcels.h>

static inline const char *subject_name(const sluice_profiles *subject) {
    return subject->name ? subject->name : "a matrix";
}

/* `sketches` is u8, with SKETCH_BYTES for each row. `states` gets ROW_EMPTY or ROW_LIVE for each.
 */
sluice_status sketch_profiles(sluice_context *context, const sluice_parcellation *asked,
                              sluice_array *sketches, uint8_t *states);

#endif
