#include "commands.h"
#include "program.h"

static const subcommand kinds[] = {
    {"matrix", "A random or identity matrix, for gemm", run_generate_matrix},
    {"field", "A source, a coefficient or a mask, for poisson and fft", run_generate_field},
    {"bold", "A brain with planted networks and states, for correlate", run_generate_bold},
    {"dwi", "Diffusion MRI of known bundles, for fibres and track", run_generate_dwi},
    {"cohort", "Such scans of two groups, and a design for compare", run_generate_cohort},
    {"tissue", "A healthy world, a wound and a stress field, for heal", run_generate_tissue},
    {"vessel", "A tube, which may narrow, for flow", run_generate_vessel},
    {"cells", "A mesh and seeded red cells, for flow", run_generate_cells},
};

static const subcommand_table table = {.placeholder = "KIND",
                                       .doc = "Write a seeded sample input of any size.\v"
                                              "Each kind has its own --help. Example:\n"
                                              "  sluice generate matrix --shape 2000,2000 -o a.h5",
                                       .entries = kinds,
                                       .count = COUNT_OF(kinds)};

sluice_status run_generate(int argc, char **argv) {
    return subcommand_dispatch(&table, argc, argv);
}
