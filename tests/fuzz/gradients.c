/* FSL's bvals, a line "==", and its bvecs; the first part also as an MRtrix table. */
#include "fuzz.h"

#include <math.h>
#include <sluice/diffusion.h>
#include <string.h>

static bool check(sluice_status status, sluice_gradients *gradients) {
    if (!accepted(status))
        return false;
    REQUIRE(gradients->unweighted > 0 && gradients->unweighted < gradients->count);
    for (int64_t volume = 0; volume < gradients->count; volume++) {
        const double *v = gradients->directions + 3 * volume;
        double expected = gradients->b_values[volume] > 0;
        REQUIRE(fabs(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - expected) < 1e-9);
    }
    sluice_gradients_free(gradients);
    return true;
}

bool fuzz(char *bytes, size_t count) {
    (void)count;
    const sluice_image *image = sample_image();
    const char *first = next_part(&bytes, "\n==\n");
    const char *bvals = saved("bvals", first, strlen(first));
    const char *bvecs = saved("bvecs", bytes, strlen(bytes));
    sluice_gradients found;
    return check(sluice_gradients_read_fsl(bvals, bvecs, image, &found), &found) ||
           check(sluice_gradients_read_mrtrix(bvals, image, &found), &found);
}
