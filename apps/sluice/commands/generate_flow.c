/* The kinds of `sluice generate` that make inputs for flow, from its own parameters. */
#include "commands.h"
#include "flow/account.h"
#include "flow/cell_files.h"
#include "flow/grids.h"
#include "flow/slabs.h"
#include "flow/suspension.h"
#include "program.h"
#include "simulation/state.h"

static sluice_status fill_mask(const flow_study *study, sluice_array *mask) {
    const int64_t *shape = study->setup.shape;
    for (int64_t k = 0; k < shape[AXIS_Z]; k++) {
        sluice_tile from, to;
        sluice_hold *reading = NULL, *writing = NULL;
        SLUICE_TRY(acquire_slab(study->vessel, 0, k, k + 1, SLUICE_READ, &from, &reading));
        sluice_status status = acquire_slab(mask, 0, k, k + 1, SLUICE_WRITE, &to, &writing);
        for (int64_t j = 0; status == SLUICE_OK && j < shape[AXIS_Y]; j++)
            for (int64_t i = 0; i < shape[AXIS_X]; i++)
                ((uint8_t *)to.data)[j * to.strides[AXIS_Y] + i * to.strides[AXIS_X]] =
                    *tile_value(&from, 0, j, i) > 0;
        sluice_array_release(writing);
        sluice_array_release(reading);
        SLUICE_TRY(status);
    }
    return SLUICE_OK;
}

static sluice_status generate_vessel(job *run, const void *arguments) {
    flow_study *study = NULL;
    SLUICE_TRY(prepare_flow_study(run, arguments, &study));
    if (value_of(study, FLOW_GEOMETRY) != TUBE)
        return REFUSAL(
            "only a tube can be generated; leave out the geometry, the mask and the wall");
    const int64_t *shape = study->setup.shape;
    sluice_extent extent = {SLUICE_F64, AXES, {shape[AXIS_Z], shape[AXIS_Y], shape[AXIS_X]}};
    sluice_array *wall = NULL, *mask = NULL;
    SLUICE_TRY(job_start(run, study->stamp.seed));
    summarise_flow_study(study);
    SLUICE_TRY(
        sluice_output_set_real(job_output(run), "/", SPACING_ATTRIBUTE, study->setup.spacing));
    SLUICE_TRY(job_add_result(run, "/wall", &extent, &wall));
    extent.type = SLUICE_U8;
    SLUICE_TRY(job_add_result(run, "/mask", &extent, &mask));
    SLUICE_TRY(make_flow_vessel(study));
    SLUICE_TRY(copy_grid(run, study->vessel, 1, wall));
    return fill_mask(study, mask);
}

static sluice_status generate_cells(job *run, const void *arguments) {
    flow_study *study = NULL;
    SLUICE_TRY(prepare_flow_study(run, arguments, &study));
    if (!study->setup.cells)
        return REFUSAL("this flow has no cells; set cell.shape, and haematocrit or cell.count");
    SLUICE_TRY(job_start(run, study->stamp.seed));
    SLUICE_TRY(make_flow_vessel(study));
    SLUICE_TRY(make_suspension(study));
    summarise_flow_study(study);
    const sluice_suspension *cells = study->setup.cells;
    job_summarise_result(run, CELLS_GROUP "/positions", 3,
                         (int64_t[]){cells->count, cells->mesh.vertex_count, AXES}, "f64");
    return save_cells(study, false, job_output(run));
}

static const struct argp_option options[] = {
    {"mask", OPTION_FLOW_KEY + MASK_FILE, "FILE[:/D]", 0, "A vessel: 0 where it is solid", 0},
    {"wall", OPTION_FLOW_KEY + WALL_FILE, "FILE[:/D]", 0, "Or the distance from its wall", 0},
    {"mesh", OPTION_FLOW_KEY + MESH_FILE, "FILE[:/GROUP]", 0, "A cell's vertices and triangles", 0},
    {"case", OPTION_FLOW_KEY + CASE_KEY, "NAME", 0, "A case of flow; vessel by default", 0},
    {"seed", OPTION_FLOW_KEY + SEEDING_KEY, "N", 0, "The seed; 0 by default", 0},
    {"size", OPTION_FLOW_KEY + GRID_KEY, "N|Z,Y,X", 0, "Cells across the tube, or on each axis", 0},
    {"shape", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"set", OPTION_FLOW_SET, "KEY=VALUE", 0, "Set a parameter of flow", 0},
    {0}};

enum { OPTIONS_OF_CELLS_ALONE = 4 };

sluice_status run_generate_vessel(int argc, char **argv) {
    static const struct argp parser = {
        .options = options + OPTIONS_OF_CELLS_ALONE,
        .parser = parse_flow_setting,
        .args_doc = "[PARAMS.ini] -o FILE",
        .doc = "Write a periodic tube along x, as the /mask and the /wall that sluice flow takes. "
               "Its diameter, length and narrowing are parameters.\vExample:\n"
               "  sluice generate vessel --set narrowing=0.3 -o vessel.h5\n"
               "  sluice flow --case poiseuille --wall vessel.h5 --steps 10 -o plasma.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate_vessel};
    return flow_job_main(&kind, flow_case_names[CASE_VESSEL], argc, argv);
}

sluice_status run_generate_cells(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_flow_setting,
        .args_doc = "[PARAMS.ini] -o FILE",
        .doc = "Write the mesh and the seeded cells with which a flow would start, as its --mesh "
               "and --cells take them.\vExample:\n"
               "  sluice generate cells --set haematocrit=0.1 -o cells.h5\n"
               "  sluice flow --case vessel --cells cells.h5 --steps 10 -o blood.h5"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE, generate_cells};
    return flow_job_main(&kind, flow_case_names[CASE_VESSEL], argc, argv);
}
