/* Makes and writes gradient tables. */
#include "gradients.h"

#include "fsl_axes.h"
#include "tables/writer.h"
#include "text.h"

#include <inttypes.h>

enum { MAX_SHELLS = 64, MAX_DIRECTIONS = 4096 };

sluice_status gradients_allocate(int64_t count, sluice_gradients *gradients) {
    *gradients = (sluice_gradients){.count = count,
                                    .b_values = calloc(count, sizeof(double)),
                                    .directions = calloc(count, 3 * sizeof(double))};
    return gradients->b_values && gradients->directions ? SLUICE_OK : out_of_memory();
}

void sluice_gradients_free(sluice_gradients *gradients) {
    free(gradients->b_values);
    free(gradients->directions);
    *gradients = (sluice_gradients){0};
}

static sluice_status check_shells(const double *shells, int shell_count, int64_t directions) {
    if (shell_count < 1 || shell_count > MAX_SHELLS || directions < 1 ||
        directions > MAX_DIRECTIONS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "give 1 to %d shells of 1 to %d directions, not %d of %" PRId64,
                           MAX_SHELLS, MAX_DIRECTIONS, shell_count, directions);
    for (int shell = 0; shell < shell_count; shell++)
        if (!(shells[shell] > SLUICE_UNWEIGHTED_B && shells[shell] <= MAX_B))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "a shell cannot have b = %g; give s/mm^2 above %d, such as 1000",
                               shells[shell], SLUICE_UNWEIGHTED_B);
    return SLUICE_OK;
}

sluice_status sluice_gradients_create(const double *shells, int shell_count, int64_t directions,
                                      sluice_gradients *gradients) {
    *gradients = (sluice_gradients){0};
    SLUICE_TRY(check_shells(shells, shell_count, directions));
    sluice_status status = gradients_allocate(1 + shell_count * directions, gradients);
    if (status != SLUICE_OK) {
        sluice_gradients_free(gradients);
        return status;
    }
    gradients->unweighted = 1;
    /* A golden spiral over half the sphere, which each shell turns further. */
    for (int64_t i = 0; i < shell_count * directions; i++) {
        double height = ((double)(i % directions) + 0.5) / (double)directions;
        double angle = (double)i * M_PI * (3 - sqrt(5)), radius = sqrt(1 - height * height);
        gradients->b_values[1 + i] = shells[i / directions];
        memcpy(gradients->directions + 3 * (1 + i),
               (double[]){radius * cos(angle), radius * sin(angle), height}, 3 * sizeof(double));
    }
    return SLUICE_OK;
}

static void put_fsl_row(sluice_table_writer *writer, const sluice_gradients *gradients,
                        const nifti_dmat33 *from_world, int axis) {
    for (int64_t volume = 0; volume < gradients->count; volume++) {
        double direction[3];
        memcpy(direction, gradients->directions + 3 * volume, sizeof direction);
        turn_direction(from_world, direction);
        sluice_table_put_f64(writer, direction[axis]);
    }
    sluice_table_end_row(writer);
}

sluice_status sluice_gradients_write(const sluice_gradients *gradients, sluice_gradient_form form,
                                     const double *affine, sluice_new_file *file,
                                     const char *path) {
    sluice_table_writer *writer = NULL;
    SLUICE_TRY(table_writer_create(file, path, ' ', &writer));
    for (int axis = 0; form == SLUICE_FSL_BVECS && axis < 3; axis++) {
        const nifti_dmat33 from_world = nifti_dmat33_inverse(fsl_axes_of_affine(affine));
        put_fsl_row(writer, gradients, &from_world, axis);
    }
    for (int64_t volume = 0; form != SLUICE_FSL_BVECS && volume < gradients->count; volume++) {
        for (int axis = 0; form == SLUICE_MRTRIX_TABLE && axis < 3; axis++)
            sluice_table_put_f64(writer, gradients->directions[3 * volume + axis]);
        sluice_table_put_f64(writer, gradients->b_values[volume]);
        if (form == SLUICE_MRTRIX_TABLE || volume + 1 == gradients->count)
            sluice_table_end_row(writer);
    }
    return sluice_table_writer_finish(writer);
}
