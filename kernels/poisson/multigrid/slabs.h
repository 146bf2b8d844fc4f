/* How each level is cut for a run, and the sweeps over it. */
#ifndef POISSON_SLABS_H
#define POISSON_SLABS_H

#include "hierarchy.h"

typedef struct {
    multigrid *plan;
    const poisson_run *run;
    bool streams; /* the finest level's arrays leave the device after each sweep */
    /* The state of the scratch source. It is made anew in each sweep if the arrays stream. */
    bool needs_source, has_source, has_means, source_is_centred;
} multigrid_run;

sluice_status multigrid_choose_crew(const multigrid *plan, poisson_run *run);

/* Cuts every level. */
multigrid_run multigrid_run_begin(multigrid *plan, const poisson_run *run);

typedef struct {
    multigrid_run *within;
    const multigrid_level *level;
    stage_list stages;
    bool has_faces;
} sweep;

void sweep_begin(sweep *over, multigrid_run *within, int level_index);
sluice_status sweep_submit(const sweep *over);

/* A stage with the level's stencil and TABLES. Its frame is COARSE if it writes that, and else
 * FIELD or RESULT. */
void sweep_add(sweep *over, const kernel *cells, double factor, double next_factor,
               sluice_stage_operand operands[VIEW_COUNT]);

/* Operands for it. */
sluice_stage_operand cells_of(const sweep *over, sluice_array *array, sluice_access access);
sluice_stage_operand with_halo(const sweep *over, sluice_array *array);
sluice_stage_operand coarse_cells_of(const sweep *over, sluice_array *array, sluice_access access);
sluice_stage_operand sums_of(const sweep *over, sluice_array *sums);

/* This one may first add the stage that makes them. */
sluice_stage_operand faces_of(sweep *over);

/* The same operand, whose values are of no use after this sweep. */
sluice_stage_operand spent(const sweep *over, sluice_stage_operand used);

/* Of the latest sweep over the finest level that wrote them. */
sluice_status read_sums(const multigrid_run *within, sluice_array *sums, tally *total);

#endif
