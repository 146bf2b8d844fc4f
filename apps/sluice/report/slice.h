/* Evenly spaced elements of a plane of an array. */
#ifndef APPS_SLICE_H
#define APPS_SLICE_H

#include <sluice/datasets.h>

enum { PICTURE_EDGE = 96 };    /* samples */
enum { LONGEST_STRIP = 2048 }; /* elements that are read at once: few enough for any budget */

/* A spectrum is shown as log10 of its magnitude, with frequency 0 in the middle. */
typedef enum {
    NO_SPECTRUM,
    WHOLE_SPECTRUM,
    HALF_SPECTRUM /* its last axis has no negative frequencies */
} spectrum_layout;

/* A vector is one row. */
typedef struct {
    int fixed_axis; /* or -1 */
    int64_t fixed_index;
    bool is_magnitude, is_logarithm;
    int64_t shape[2]; /* of the plane */
    int samples[2];
    int64_t places[2][PICTURE_EDGE]; /* indices, which count from the end if they are negative */
    double values[PICTURE_EDGE][PICTURE_EDGE];
} picture;

/* A result in its own type, since converting it may not fit the host's budget. */
sluice_status open_unconverted(sluice_context *context, const sluice_dataset_info *info,
                               sluice_array **array);

/* Of such an array; the magnitude, if it is complex. */
double strip_value(const sluice_tile *strip, int64_t offset);

/* `array` is of such a type, and has 1 to 3 axes. With 3, the plane cuts the middle of
 * `fixed_axis`; else that is -1. Only short strips are read, however large the array is. */
sluice_status sample_slice(sluice_array *array, spectrum_layout layout, int fixed_axis,
                           picture *image);

#endif
