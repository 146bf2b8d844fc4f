#include "all/command.h"
#include "blas/command.h"
#include "chain/command.h"
#include "commands/command.h"
#include "correlate/command.h"
#include "fft/command.h"
#include "flow/command.h"
#include "gemm/command.h"
#include "heal/command.h"
#include "latency/command.h"
#include "pdgemm/command.h"
#include "poisson/command.h"
#include "program.h"
#include "scaling/command.h"
#include "tasks/command.h"
#include "track/command.h"

int main(int argc, char **argv) {
    static const subcommand workloads[] = {
        {"all", "One headline row for each workload", all_command},
        {"gemm", "Matrix products, beside cuBLAS, cuBLASXt or OpenBLAS", gemm_command},
        {"blas", "Level 3, GEMV, Cholesky and LU, beside cuBLAS, cuSOLVER and cuBLASXt",
         blas_command},
        {"chain", "Ten dependent products that stay on the card", chain_command},
        {"pdgemm", "Matrix products on ranks, beside stock ScaLAPACK", pdgemm_command},
        {"poisson", "Direct and multigrid Poisson solves, beside CuPy and SciPy", poisson_command},
        {"fft", "Complex and real Fourier transforms, beside cuFFT and SciPy", fft_command},
        {"correlate", "Correlations between voxels, beside PyTorch and NumPy", correlate_command},
        {"track", "Fibres, tractography and parcels, beside MRtrix3", track_command},
        {"heal", "Ticks of the wound-healing model, beside CuPy and SciPy", heal_command},
        {"flow", "Steps of a vortex or of red cells in shear, beside CuPy and NumPy", flow_command},
        {"latency", "Live frames in lanes, alone and beside DGEMMs", latency_command},
        {"commands", "Every command of sluice, from file to file", commands_command},
        {"scaling", "Strong and weak scaling on ranks, and a projection", scaling_command},
        {"tasks", "The cost of scheduling a task", tasks_command}};
    const subcommand_table table = {
        .placeholder = "WORKLOAD",
        .doc = "Measures Sluice over a sweep of settings, beside ceilings and peers from the same "
               "run.\v"
               "Each workload has its own --help. Example:\n"
               "  sluice-bench gemm --size 256 --repeat 1",
        .entries = workloads,
        .count = COUNT_OF(workloads)};
    return program_main("sluice-bench", &table, argc, argv);
}
