#include "model.h"

#include <array_parts.h>
#include <exact_sums.h>
#include <sizes.h>

/* Rough costs of a vertex, in flops and in values visited. */
enum { FORCE_FLOPS = 2000, CONTACT_FLOPS = 500, PIECE_CELLS = 100 * PIECE_VERTICES };
enum { MOST_AXIS_BINS = 1 << 24, MOST_PUSHES = 256 };

static int64_t pieces_of(int64_t count) {
    return divide_up(count, PIECE_VERTICES);
}

int64_t force_workspace(int64_t vertex_count, int64_t cell_count) {
    return cell_count * (vertex_count * (int64_t)sizeof(vec3) +
                         pieces_of(vertex_count) * (int64_t)sizeof(area_and_volume));
}

/* Contact needs less: a link and up to four slots for each vertex. */
int64_t membranes_room(const sluice_mesh *mesh, int64_t count) {
    return table_bytes(mesh) + force_workspace(mesh->vertex_count, count);
}

static sluice_operand cells_of(sluice_array *array, sluice_access access) {
    sluice_operand part = all_of(array, access);
    part.dense = true;
    return part;
}

static int64_t cells_in(const sluice_array *positions) {
    return sluice_array_extent(positions)->shape[0];
}

static int64_t vertices_in(const membranes *own, const sluice_array *positions) {
    return cells_in(positions) * own->rest.mesh.vertex_count;
}

static sluice_cost cost_of(int64_t vertices, double flops, int64_t workspace) {
    return (sluice_cost){flops * (double)vertices, 4 * sizeof(vec3) * (double)vertices,
                         .cpu_workspace = workspace, .cuda_workspace = workspace};
}

sluice_status find_forces(executor where, force_parameters given, int64_t cell_count) {
    given.pieces = pieces_of(given.mesh.vertex_count);
    given.curvatures = where.call->workspace;
    given.sums = (area_and_volume *)(given.curvatures + cell_count * given.mesh.vertex_count);
    int64_t units = cell_count * given.pieces;
    SLUICE_TRY(run_teams(where, &find_curvatures_kernel, &given, units, PIECE_CELLS));
    return run_teams(where, &gather_forces_kernel, &given, units, PIECE_CELLS);
}

/* The tiles of this and of the measures are the tables, the positions and the result. */
static sluice_status membrane_forces(executor where) {
    const membranes *own = where.call->arguments;
    const sluice_tile *tiles = where.call->tiles;
    force_parameters given = {tables_at(tiles[0].data, &own->rest.mesh),
                              own->stuff,
                              own->box,
                              own->facts.contact,
                              .positions = tiles[1].data,
                              .forces = tiles[2].data};
    return find_forces(where, given, tiles[1].shape[0]);
}
OPERATION_OF(membrane_forces);

static sluice_status cell_measures(executor where) {
    const membranes *own = where.call->arguments;
    const sluice_tile *tiles = where.call->tiles;
    measure_parameters given = {tables_at(tiles[0].data, &own->rest.mesh), tiles[1].data,
                                tiles[2].data};
    return run_teams(where, &measure_cell_kernel, &given, tiles[1].shape[0],
                     pieces_of(given.mesh.vertex_count) * PIECE_CELLS);
}
OPERATION_OF(cell_measures);

static sluice_status submit_on_mesh(const membranes *own, sluice_sequence *sequence,
                                    const sluice_operation *operation, sluice_array *positions,
                                    sluice_array *result, int64_t workspace) {
    sluice_operand operands[] = {all_of(own->tables, SLUICE_READ), cells_of(positions, SLUICE_READ),
                                 cells_of(result, SLUICE_WRITE)};
    return sluice_submit(sequence, &(sluice_task){operation, operands, 3, own, sizeof *own,
                                                  .cost = cost_of(vertices_in(own, positions),
                                                                  FORCE_FLOPS, workspace)});
}

sluice_status membranes_forces(const membranes *own, sluice_sequence *sequence,
                               sluice_array *positions, sluice_array *forces) {
    return submit_on_mesh(own, sequence, &membrane_forces_operation, positions, forces,
                          force_workspace(own->rest.mesh.vertex_count, cells_in(positions)));
}

sluice_status membranes_measure(const membranes *own, sluice_sequence *sequence,
                                sluice_array *positions, sluice_array *measures) {
    return submit_on_mesh(own, sequence, &cell_measures_operation, positions, measures, 0);
}

static sluice_status cell_contact(executor where) {
    contact_parameters given = *(const contact_parameters *)where.call->arguments;
    const sluice_tile *tiles = where.call->tiles;
    given.forces = tiles[0].data;
    given.positions = tiles[1].data;
    given.heads = where.call->workspace;
    given.links = given.heads + given.slot_count;
    SLUICE_TRY(
        run_teams(where, &empty_slots_kernel, &given, pieces_of(given.slot_count), PIECE_VERTICES));
    SLUICE_TRY(
        run_teams(where, &fill_slots_kernel, &given, pieces_of(given.count), PIECE_CELLS / 10));
    return run_teams(where, &push_apart_kernel, &given, pieces_of(given.count), PIECE_CELLS);
}
OPERATION_OF(cell_contact);

/* Gives the slots' bits to the axes in turn, until each bin has a slot or there are enough. */
static void cut_into_bins(contact_parameters *given) {
    for (int d = 0; d < 3; d++) {
        double length = given->box.lengths[d];
        given->bins[d] =
            (int32_t)fmin(fmax(length / (2 * given->contact.range), 1), MOST_AXIS_BINS);
        given->bins_per_length[d] = given->bins[d] / length;
    }
    given->slot_count = 1;
    for (int turn = 0; turn < 3 * 30 && given->slot_count <= 2 * given->count; turn++)
        if (1 << given->slot_bits[turn % 3] < given->bins[turn % 3]) {
            given->slot_bits[turn % 3]++;
            given->slot_count *= 2;
        }
}

static bool can_meet_itself(const membranes *own) {
    const double longest_stretch = 3;
    for (int d = 0; d < 3; d++)
        if (!own->box.has_walls[d] &&
            own->box.lengths[d] < 2 * own->rest.size.radius * longest_stretch)
            return true;
    return false;
}

sluice_status membranes_add_contact(const membranes *own, sluice_sequence *sequence,
                                    sluice_array *positions, sluice_array *forces) {
    contact_parameters given = {own->box,
                                own->facts.contact,
                                rounding_for(MOST_PUSHES * own->facts.contact.strength),
                                .meets_itself = can_meet_itself(own),
                                .vertex_count = own->rest.mesh.vertex_count,
                                .count = vertices_in(own, positions)};
    if (given.count == given.vertex_count && !given.meets_itself)
        return SLUICE_OK;
    cut_into_bins(&given);
    sluice_operand operands[] = {cells_of(forces, SLUICE_READ_WRITE),
                                 cells_of(positions, SLUICE_READ)};
    int64_t workspace = (given.slot_count + given.count) * (int64_t)sizeof(int32_t);
    return sluice_submit(sequence,
                         &(sluice_task){&cell_contact_operation, operands, 2, &given, sizeof given,
                                        .cost = cost_of(given.count, CONTACT_FLOPS, workspace)});
}
