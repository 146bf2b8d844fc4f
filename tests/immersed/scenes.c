#include "scenes.h"

#include <stdlib.h>

/* Shares the pull among the vertices that lie farthest towards one end. */
static void pull_end(const scene *plot, const sluice_mesh *mesh, double side, double *forces) {
    int64_t held = 0;
    for (int64_t v = 0; v < mesh->vertex_count; v++) {
        int64_t beyond = 0;
        for (int64_t other = 0; other < mesh->vertex_count; other++)
            beyond +=
                side * (mesh->vertices[other * AXES + X] - mesh->vertices[v * AXES + X]) > 1e-9;
        if ((double)beyond < plot->pulled_share * (double)mesh->vertex_count) {
            forces[v * AXES + X] = side * plot->pull;
            held++;
        }
    }
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        if (side * forces[v * AXES + X] > 0)
            forces[v * AXES + X] /= (double)held;
}

sluice_status open_scene(sluice_context *context, const scene *plot, const outcome *resumed,
                         sluice_flow **flow) {
    sluice_suspension cells = plot->cells;
    ASSERT_OK(plot->sphere_radius > 0
                  ? sluice_mesh_sphere(plot->sphere_radius, plot->vertex_count, &cells.mesh)
                  : sluice_mesh_red_cell(RED_RADIUS, plot->vertex_count, &cells.mesh));
    double positions[MOST_NUMBERS], forces[MOST_NUMBERS] = {0};
    int64_t each = plot->vertex_count * AXES;
    for (int64_t i = 0; i < cells.count * each; i++)
        positions[i] = cells.mesh.vertices[i % each] + plot->centres[i / each][i % AXES];
    cells.positions = resumed ? resumed->positions : positions;
    cells.guess = resumed ? resumed->guess : NULL;
    if (plot->pull != 0) {
        pull_end(plot, &cells.mesh, -1, forces);
        pull_end(plot, &cells.mesh, 1, forces);
        cells.external_forces = forces;
    }
    scenario fluid = plot->fluid;
    fluid.setup.cells = &cells;
    if (plot->shear_rate != 0) {
        double speed = plot->shear_rate * (double)fluid.setup.shape[Z] * fluid.setup.spacing / 2;
        fluid.setup.walls[Z] = (sluice_walls){true, {{[X] = -speed}, {[X] = speed}}};
        fluid.setup.start = SLUICE_IN_SHEAR;
    }
    sluice_status status = open_flow(context, &fluid, resumed ? &resumed->fluid : NULL, flow);
    sluice_mesh_free(&cells.mesh);
    return status;
}

outcome *run_scene(sluice_context *context, const scene *plot, const outcome *resumed,
                   int64_t steps, double until) {
    const int64_t steps_between_looks = 10;
    outcome *end = calloc(1, sizeof *end);
    if (!end)
        abort();
    sluice_flow *flow;
    sluice_cell_measures first[MOST_CELLS];
    ASSERT_OK(open_scene(context, plot, resumed, &flow));
    ASSERT_OK(sluice_flow_read_cells(flow, NULL, NULL, first));
    for (; steps > 0 && sluice_flow_now(flow).time < until; steps -= steps_between_looks) {
        ASSERT_OK(sluice_flow_advance(
            flow, steps < steps_between_looks ? steps : steps_between_looks, until));
        ASSERT_OK(sluice_flow_read_cells(flow, end->positions, end->guess, end->cells));
        for (int64_t i = 0; i < plot->cells.count; i++) {
            end->area_drift = fmax(end->area_drift, fabs(end->cells[i].area / first[i].area - 1));
            end->volume_drift =
                fmax(end->volume_drift, fabs(end->cells[i].volume / first[i].volume - 1));
        }
    }
    end->numbers = plot->cells.count * plot->vertex_count * AXES;
    end->fluid = take_snapshot(context, &plot->fluid, flow);
    CU_ASSERT(end->fluid.measures.divergence < 1e-11);
    sluice_flow_destroy(flow);
    ASSERT_OK(sluice_context_destroy(context));
    return end;
}

void outcome_free(outcome *end) {
    snapshot_free(&end->fluid);
    free(end);
}
