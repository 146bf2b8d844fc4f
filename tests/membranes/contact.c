/* Contact, against a search of all pairs. Cells at rest have no other forces. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 92 };

static double push_at(sluice_contact law, double distance) {
    if (distance < 0)
        return law.strength * (1 - 2 * distance / law.range);
    return law.strength * pow(fmax(1 - distance / law.range, 0), 2);
}

static vec3 expected_force(const rig *own, const flow_box *box, int64_t v) {
    sluice_contact law = membranes_describe(own->model)->contact;
    vec3 force = {{0}}, point = own->points[v];
    for (int64_t other = 0; other < own->cells.count * SIZE; other++) {
        vec3 direct = minus(point, own->points[other]), apart = direct;
        for (int d = 0; d < 3; d++)
            if (!box->has_walls[d])
                apart.at[d] -= (double)box->shape[d] * round(apart.at[d] / (double)box->shape[d]);
        if (norm(apart) < law.range && (other / SIZE != v / SIZE || norm(minus(apart, direct)) > 0))
            force = plus_times(force, push_at(law, norm(apart)), unit_along(apart));
    }
    for (int d = 0; d < 3; d++)
        if (box->has_walls[d])
            force.at[d] +=
                push_at(law, point.at[d]) - push_at(law, (double)box->shape[d] - point.at[d]);
    return force;
}

/* The cells lie within `spread` of the origin, which is a corner of the box. */
static void check_contact(flow_box box, int64_t count, double spread, double range) {
    rig own = rig_of(false, 2, SIZE, count);
    own.cells.contact.range = range;
    uint64_t state = 3;
    for (int64_t cell = 0; cell < count; cell++)
        move_cell(&own, cell, times(spread, random_vector(&state)));
    ASSERT_OK(rig_start(&own, &box));
    size_t bytes = count * SIZE * sizeof(vec3);
    vec3 *whole = malloc(bytes);
    if (!whole)
        abort();
    find_rig_forces(&own);
    memcpy(whole, own.forces, bytes);
    find_rig_forces(&own);
    CU_ASSERT(memcmp((char *)whole, (char *)own.forces, bytes) == 0);
    double total = 0, error = 0;
    for (int64_t v = 0; v < count * SIZE; v++) {
        vec3 expected = expected_force(&own, &box, v);
        total += norm(expected);
        error += norm(minus(whole[v], expected));
    }
    CU_ASSERT(total > 1 && error < 1e-9 * total);
    free(whole);
    rig_free(&own);
}

static void in_a_periodic_box_from_many_periods_away(void) {
    check_contact((flow_box){{13, 14, 17}, .spacing = 1}, 12, 100, 0);
}

static void between_walls_and_beyond_them(void) {
    check_contact((flow_box){{7, 14, 9}, {true, false, true}, 1}, 12, 6, 0);
}

static void in_a_box_with_far_more_bins_than_slots(void) {
    check_contact((flow_box){{5000, 3001, 977}, .spacing = 1}, 12, 4, 0);
}

static void with_every_vertex_in_a_few_bins(void) {
    check_contact((flow_box){{9, 17, 25}, .spacing = 1}, 8, 1, 4);
}

static void of_a_cell_with_its_own_image(void) {
    check_contact((flow_box){{20, 20, 5}, .spacing = 1}, 1, 1, 1.5);
}

static void a_vertex_that_is_lost_harms_only_its_own_cell(void) {
    rig own = rig_of(false, 2, SIZE, 2);
    move_cell(&own, 1, vec3_of(0, 0, 4.1));
    ASSERT_OK(rig_start(&own, &(flow_box){{20, 20, 20}, .spacing = 1}));
    own.points[0] = vec3_of(NAN, INFINITY, -1e300);
    own.points[1] = vec3_of(1e300, -1e19, 3e9);
    find_rig_forces(&own);
    for (int v = SIZE; v < 2 * SIZE; v++)
        CU_ASSERT(is_finite_point(own.forces[v]));
    rig_free(&own);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(in_a_periodic_box_from_many_periods_away),
                                      TEST_CASE(between_walls_and_beyond_them),
                                      TEST_CASE(in_a_box_with_far_more_bins_than_slots),
                                      TEST_CASE(with_every_vertex_in_a_few_bins),
                                      TEST_CASE(of_a_cell_with_its_own_image),
                                      TEST_CASE(a_vertex_that_is_lost_harms_only_its_own_cell)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
