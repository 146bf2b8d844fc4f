#include "account.h"

#include <inttypes.h>

static void summarise_scheme(summary *said, const sluice_gradients *gradients,
                             const sluice_fibre_summary *fit) {
    summary_line(said, "volumes", "%" PRId64 " at b = 0, and %" PRId64 " in %" PRId64 " directions",
                 gradients->unweighted, gradients->count - gradients->unweighted, fit->directions);
    summary_line(said, "tensor", "from the %" PRId64 " volumes with b up to %g",
                 fit->tensor_volumes, fit->tensor_b);
    summary_field(said, "unweighted_volumes", json_integer(gradients->unweighted));
    summary_field(said, "directions", json_integer(fit->directions));
    summary_field(said, "tensor_volumes", json_integer(fit->tensor_volumes));
    summary_field(said, "tensor_b", json_real(fit->tensor_b));
}

static void count_voxels(summary *said, const char *key, int64_t count, const char *words) {
    if (count > 0)
        summary_line(said, "", "%" PRId64 " %s", count, words);
    summary_field(said, key, json_integer(count));
}

void summarise_fit(summary *said, const sluice_gradients *gradients, const sluice_space_info *space,
                   int fibres_asked, const sluice_fibre_summary *fit) {
    summarise_scheme(said, gradients, fit);
    const int64_t *outcomes = fit->outcomes, *with = fit->with_fibres;
    int64_t fitted = outcomes[SLUICE_VOXEL_FITTED] + outcomes[SLUICE_VOXEL_MENDED];
    int64_t voxels = space->rows + space->background;
    summary_line(said, "voxels", "%" PRId64 " of %" PRId64 " fitted", fitted, voxels);
    summary_field(said, "voxels", json_integer(voxels));
    summary_field(said, "voxels_fitted", json_integer(fitted));
    count_voxels(said, "mended_voxels", outcomes[SLUICE_VOXEL_MENDED],
                 "of those have values that are zero, negative or not finite");
    count_voxels(said, "background_voxels", space->background, "left out as zero throughout");
    count_voxels(said, "noise_voxels", outcomes[SLUICE_VOXEL_NOISE],
                 "left out as noise; give --mask to choose for yourself");
    count_voxels(said, "unusable_voxels", outcomes[SLUICE_VOXEL_UNUSABLE],
                 "left out for too few positive, finite values");
    summary_line(said, "fibres", "one in %" PRId64 " voxels, two in %" PRId64 ", three in %" PRId64,
                 with[0], with[1], with[2]);
    if (fit->most_fibres < fibres_asked)
        summary_line(said, "", "at most %d in a voxel: %" PRId64 " directions are too few for more",
                     fit->most_fibres, fit->directions);
    summary_field(said, "voxels_with_fibres", json_shape(SLUICE_MAX_FIBRES, with));
    summary_field(said, "most_fibres", json_integer(fit->most_fibres));
}
