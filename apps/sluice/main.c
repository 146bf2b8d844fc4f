#include "commands/commands.h"
#include "program.h"

#include <stdio.h>

static const subcommand commands[] = {
    {"info", "Show the machine's devices, or a file's datasets", run_info},
    {"generate", "Write a seeded sample input of any size", run_generate},
    {"gemm", "Multiply two matrices of any size", run_gemm},
    {"solve", "Solve a linear system of any size", run_solve},
    {"fft", "Fourier-transform a grid of any size", run_fft},
    {"poisson", "Solve a Poisson equation on a grid of any size", run_poisson},
    {"correlate", "Compute functional connectivity by voxel or region", run_correlate},
    {"live", "Replay a time series through a lane that keeps live seed maps", run_live},
    {"states", "Find recurring states of connectivity over a cohort", run_states},
    {"fibres", "Fit tensors and crossing fibres to a diffusion image", run_fibres},
    {"track", "Compute structural connectivity by probabilistic tractography", run_track},
    {"compare", "Test matrices or maps for differences between groups", run_compare},
    {"parcellate", "Divide the voxels into parcels of like connectivity", run_parcellate},
    {"heal", "Simulate wound healing in the vocal fold, in a world of any size", run_heal},
    {"flow", "Simulate blood flow, with vessels and deformable cells", run_flow},
    {"import", "Bring a NIfTI image, a CIFTI file or a table into HDF5", run_import},
    {"export", "Write a result as NIfTI, CIFTI or CSV", run_export},
};

static const subcommand_table table = {
    .placeholder = "COMMAND",
    .doc = "Stream problems that are larger than memory through GPUs and CPU cores.\v"
           "Each command has its own --help. Example:\n"
           "  sluice generate matrix --shape 2000,2000 -o a.h5\n"
           "  sluice gemm a.h5 a.h5 -o c.h5",
    .entries = commands,
    .count = COUNT_OF(commands)};

int main(int argc, char **argv) {
    /* Launchers give each task a terminal. Sent by lines, separate jobs' summaries would mingle. */
    static char summary_buffer[64 << 10];
    setvbuf(stdout, summary_buffer, _IOFBF, sizeof summary_buffer);
    return program_main("sluice", &table, argc, argv);
}
