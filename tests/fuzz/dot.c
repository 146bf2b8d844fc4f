/* The seeds, the targets and the entries of an FSL matrix, with lines "==" between them. */
#include "fuzz.h"

#include <sluice/diffusion.h>
#include <string.h>

bool fuzz(char *bytes, size_t count) {
    const sluice_image *grid = sample_image();
    char *entries = bytes;
    const char *seeds = next_part(&entries, "\n==\n"), *targets = next_part(&entries, "\n==\n");
    saved("coords_for_m", seeds, strlen(seeds));
    saved("tract_space_coords_for_m", targets, strlen(targets));
    sluice_dot matrix;
    if (!accepted(sluice_dot_open(saved("m.dot", entries, bytes + count - entries), grid, &matrix)))
        return false;
    sluice_output *output = NULL;
    REQUIRE(sluice_output_create(scratch_path("m.h5"), NULL, &output) == SLUICE_OK);
    bool is_read = accepted(sluice_dot_import(fuzz_context(), &matrix, output));
    REQUIRE(!is_read || matrix.entries <= matrix.form.rows * matrix.form.columns);
    sluice_output_abandon(output);
    sluice_dot_close(&matrix);
    return is_read;
}
