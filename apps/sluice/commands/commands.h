/* The subcommands, a file each. See `subcommand` in program.h. */
#ifndef APPS_COMMANDS_H
#define APPS_COMMANDS_H

#include <sluice/status.h>

sluice_status run_info(int argc, char **argv);
sluice_status run_generate(int argc, char **argv);
sluice_status run_gemm(int argc, char **argv);
sluice_status run_solve(int argc, char **argv);
sluice_status run_fft(int argc, char **argv);
sluice_status run_poisson(int argc, char **argv);
sluice_status run_correlate(int argc, char **argv);
sluice_status run_live(int argc, char **argv);
sluice_status run_states(int argc, char **argv);
sluice_status run_fibres(int argc, char **argv);
sluice_status run_track(int argc, char **argv);
sluice_status run_compare(int argc, char **argv);
sluice_status run_parcellate(int argc, char **argv);
sluice_status run_heal(int argc, char **argv);
sluice_status run_flow(int argc, char **argv);
sluice_status run_import(int argc, char **argv);
sluice_status run_export(int argc, char **argv);

/* The kinds of `sluice generate`. */
sluice_status run_generate_matrix(int argc, char **argv);
sluice_status run_generate_field(int argc, char **argv);
sluice_status run_generate_bold(int argc, char **argv);
sluice_status run_generate_cohort(int argc, char **argv);
sluice_status run_generate_dwi(int argc, char **argv);
sluice_status run_generate_tissue(int argc, char **argv);
sluice_status run_generate_vessel(int argc, char **argv);
sluice_status run_generate_cells(int argc, char **argv);

#endif
