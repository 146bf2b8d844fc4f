#include "packing.h"

#include <out_of_memory.h>
#include <philox.h>
#include <stdlib.h>
#include <string.h>

enum { GROWING_STEPS = 150, STEPS_BETWEEN_LOOKS = 150, MOST_STEPS = 6000 };
static const double first_scale = 0.3, longest_step = 0.6, skin_share = 0.3;

/* Masses and the stiffness of a contact are 1, and a turn is measured along the cell's arm. */
typedef struct {
    vec3 velocity, spin, force, torque;
    matrix3 core;     /* the hull's ellipsoid reaches sqrt(n' core n) along n */
    double travel;    /* a bound on that of any vertex, since the start */
    double listed_at; /* the travel when the contacts were listed */
} body;

typedef struct {
    near_pair pair;
    vec3 normal;
} contact;

typedef struct {
    const packing_order *order;
    pose *poses;
    body *bodies;
    vec3 *centres;
    double *free_until; /* for each vertex, its cell's travel up to which it cannot feel a wall */
    contact *contacts;
    int64_t contact_count, contact_room;
    double scale, arm, wall_gap;
    double energy, worst; /* overlaps: the sum of their squares, and the largest over its gap */
    double step, steering;
} packer;

static double uniform_of(uint32_t word) {
    return (word + 0.5) * 0x1p-32;
}

/* By the quaternion (real, axis), of any length. */
static void rotate(matrix3 *turn, double real, vec3 axis) {
    double factor = 2 / (real * real + dot(axis, axis));
    for (int d = 0; d < 3; d++) {
        vec3 column = vec3_of(turn->rows[0].at[d], turn->rows[1].at[d], turn->rows[2].at[d]);
        vec3 change = cross(axis, plus_times(cross(axis, column), real, column));
        for (int i = 0; i < 3; i++)
            turn->rows[i].at[d] += factor * change.at[i];
    }
}

static pose random_pose(const packing_order *order, int64_t cell) {
    const uint64_t most_draws = 1 << 16;
    uint32_t words[PHILOX_WORDS];
    pose made = {0};
    double best = -INFINITY, enough = fmin(order->outline.rounding, 4 * order->room->grid.spacing);
    for (uint64_t draw = 1; draw < most_draws && best < enough; draw++) {
        philox(order->seed, cell, order->attempt * most_draws + draw, words);
        vec3 centre, inward;
        for (int d = 0; d < 3; d++)
            centre.at[d] = uniform_of(words[d]) * order->room->box.lengths[d];
        double distance = wall_distance_at(order->room, centre, &inward);
        made.centre = distance > best ? centre : made.centre;
        best = fmax(best, distance);
        enough *= 0.999;
    }
    for (int d = 0; d < 3; d++)
        made.turn.rows[(d + (order->axis == ANY_AXIS ? 0 : order->axis)) % 3].at[d] = 1;
    if (order->axis == ANY_AXIS) { /* Shoemake's uniform rotation */
        philox(order->seed, cell, order->attempt * most_draws, words);
        double one = sqrt(uniform_of(words[0])), other = sqrt(1 - one * one);
        double first = 2 * M_PI * uniform_of(words[1]), second = 2 * M_PI * uniform_of(words[2]);
        rotate(&made.turn, one * cos(first),
               vec3_of(one * sin(first), other * cos(second), other * sin(second)));
    }
    return made;
}

/* One step towards the normal at which two hulls would touch if both were scaled alike. Whatever
 * the normal, hulls that do not overlap along it are apart. */
static vec3 better_normal(const matrix3 *one, const matrix3 *other, double roundings, vec3 apart,
                          vec3 normal) {
    double first = 1 / sqrt(dot(normal, applied(one, normal)));
    double second = 1 / sqrt(dot(normal, applied(other, normal)));
    vec3 rows[3];
    for (int d = 0; d < 3; d++) {
        rows[d] = plus_times(times(first, one->rows[d]), second, other->rows[d]);
        rows[d].at[d] += roundings;
    }
    matrix3 inverse = {{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}};
    return unit_along(applied(&inverse, apart));
}

static vec3 between(const packer *own, near_pair pair) {
    return minus(plus(own->poses[pair.second].centre, pair.shift), own->poses[pair.first].centre);
}

static double roundings_of(const packer *own) {
    return own->scale * (2 * own->order->outline.rounding + own->order->gap);
}

static sluice_status add_contact(void *user, near_pair pair) {
    const int first_steps = 6;
    packer *own = user;
    if (own->contact_count == own->contact_room) {
        own->contact_room = 2 * own->contact_room + own->order->count;
        contact *longer = realloc(own->contacts, own->contact_room * sizeof *longer);
        if (!longer)
            return out_of_memory();
        own->contacts = longer;
    }
    const matrix3 *one = &own->bodies[pair.first].core, *other = &own->bodies[pair.second].core;
    vec3 apart = between(own, pair), normal = unit_along(apart);
    for (int i = 0; i < first_steps; i++)
        normal = better_normal(one, other, roundings_of(own), apart, normal);
    double clearance = dot(apart, normal) - sqrt(dot(normal, applied(one, normal))) -
                       sqrt(dot(normal, applied(other, normal))) - roundings_of(own);
    if (clearance < skin_share * own->order->radius)
        own->contacts[own->contact_count++] = (contact){pair, normal};
    return SLUICE_OK;
}

static sluice_status list_contacts(packer *own) {
    const packing_order *order = own->order;
    for (int64_t i = 0; i < order->count; i++) {
        own->centres[i] = own->poses[i].centre;
        own->bodies[i].listed_at = own->bodies[i].travel;
    }
    own->contact_count = 0;
    double reach = own->scale * (2 * order->radius + order->gap) + skin_share * order->radius;
    return visit_near_pairs(&order->room->box, own->centres, order->count, reach, add_contact, own);
}

static void note_overlap(packer *own, double overlap, double gap) {
    own->energy += overlap * overlap;
    own->worst = overlap > own->worst * gap ? overlap / gap : own->worst;
}

static void push_pair(packer *own, contact *touch) {
    body *pair[] = {&own->bodies[touch->pair.first], &own->bodies[touch->pair.second]};
    vec3 apart = between(own, touch->pair), reaches[2];
    vec3 normal = touch->normal =
        better_normal(&pair[0]->core, &pair[1]->core, roundings_of(own), apart, touch->normal);
    double overlap = roundings_of(own) - dot(apart, normal);
    for (int i = 0; i < 2; i++) {
        reaches[i] = applied(&pair[i]->core, normal);
        double height = sqrt(dot(normal, reaches[i]));
        reaches[i] = times(1 / height, reaches[i]);
        overlap += height;
    }
    if (overlap <= 0)
        return;
    note_overlap(own, overlap, own->order->gap);
    for (int i = 0; i < 2; i++) {
        pair[i]->force = plus_times(pair[i]->force, i ? overlap : -overlap, normal);
        pair[i]->torque = plus_times(pair[i]->torque, -overlap, cross(reaches[i], normal));
    }
}

/* The vertices' pushes are averaged, so that a flat contact is no stiffer than any other. Until the
 * cells are nearly apart, a sample of the vertices will do. */
static void push_off_walls(packer *own, int64_t cell, int64_t stride) {
    const packing_order *order = own->order;
    body *moving = &own->bodies[cell];
    vec3 force = {{0}}, torque = {{0}};
    double deepest = 0, depths = 0, *free_until = own->free_until + cell * order->point_count;
    for (int64_t v = 0; v < order->point_count; v += stride) {
        if (moving->travel < free_until[v])
            continue;
        vec3 arm = times(own->scale, applied(&own->poses[cell].turn, order->points[v])), inward;
        double depth = own->wall_gap -
                       wall_distance_at(order->room, plus(own->poses[cell].centre, arm), &inward);
        free_until[v] = moving->travel - depth;
        deepest = depth > deepest ? depth : deepest;
        if (depth > 0) {
            depths += depth;
            force = plus_times(force, depth * depth, inward);
            torque = plus_times(torque, depth * depth, cross(arm, inward));
        }
    }
    if (depths > 0) {
        note_overlap(own, deepest, own->wall_gap);
        moving->force = plus_times(moving->force, 1 / depths, force);
        moving->torque = plus_times(moving->torque, 1 / depths, torque);
    }
}

static sluice_status find_pushes(packer *own, int64_t stride) {
    const packing_order *order = own->order;
    bool lists_are_stale = false;
    own->energy = own->worst = 0;
    for (int64_t i = 0; i < order->count; i++) {
        body *moving = &own->bodies[i];
        moving->force = moving->torque = vec3_of(0, 0, 0);
        moving->core = (matrix3){0};
        for (int d = 0; d < 3; d++)
            add_outer(&moving->core, 1,
                      times(own->scale * order->outline.semi_axes.at[d],
                            applied(&own->poses[i].turn, order->outline.axes.rows[d])));
        lists_are_stale |= 2 * (moving->travel - moving->listed_at) > skin_share * order->radius;
        push_off_walls(own, i, stride);
    }
    if (lists_are_stale)
        SLUICE_TRY(list_contacts(own));
    for (int64_t k = 0; k < own->contact_count; k++)
        push_pair(own, &own->contacts[k]);
    return SLUICE_OK;
}

/* A distance that was read from a grid may fall faster than a vertex moves. */
static sluice_status find_pushes_afresh(packer *own) {
    memset(own->free_until, 0, own->order->count * own->order->point_count * sizeof(double));
    return find_pushes(own, 1);
}

/* The motion is steered towards the forces, and stopped when it goes against them. */
static void move_bodies(packer *own) {
    const packing_order *order = own->order;
    double power = 0, speeds = 0, forces = 0;
    for (body *at = own->bodies; at < own->bodies + order->count; at++) {
        at->torque = times(order->may_turn / own->arm, at->torque);
        power += dot(at->force, at->velocity) + dot(at->torque, at->spin);
        speeds += dot(at->velocity, at->velocity) + dot(at->spin, at->spin);
        forces += dot(at->force, at->force) + dot(at->torque, at->torque);
    }
    bool goes_on = power > 0;
    own->step =
        goes_on ? fmin(1.1 * own->step, longest_step) : fmax(own->step / 2, longest_step / 8);
    own->steering = goes_on ? 0.99 * own->steering : 0.1;
    double kept = goes_on ? 1 - own->steering : 0;
    double gain = own->step + (goes_on ? own->steering * sqrt(speeds / forces) : 0);
    for (int64_t i = 0; i < order->count; i++) {
        body *moving = &own->bodies[i];
        moving->velocity = plus_times(times(kept, moving->velocity), gain, moving->force);
        moving->spin = plus_times(times(kept, moving->spin), gain, moving->torque);
        own->poses[i].centre = plus_times(own->poses[i].centre, own->step, moving->velocity);
        rotate(&own->poses[i].turn, 2, times(own->step / own->arm, moving->spin));
        moving->travel +=
            own->step * (norm(moving->velocity) + norm(moving->spin) * order->radius / own->arm);
    }
}

static sluice_status relax(packer *own, bool *has_room) {
    const double enough = 0.5, least_progress = 0.9;
    const int64_t sampled_vertices = 64;
    const packing_order *order = own->order;
    int64_t stride = (order->point_count / sampled_vertices) | 1;
    double energy_before = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        double scale = fmin(1, first_scale + (1 - first_scale) * step / GROWING_STEPS);
        for (int64_t i = 0; i < order->count; i++)
            own->bodies[i].travel += (scale - own->scale) * (order->radius + order->gap);
        own->scale = scale;
        SLUICE_TRY(find_pushes(own, stride));
        if (!isfinite(own->energy))
            break;
        if (step > GROWING_STEPS && own->worst <= enough) {
            if (stride == 1)
                SLUICE_TRY(find_pushes_afresh(own));
            if ((*has_room = stride == 1 && own->worst <= enough))
                break;
            if (stride > 1)
                energy_before = INFINITY;
            stride = 1;
        }
        if (step > GROWING_STEPS && step % STEPS_BETWEEN_LOOKS == 0) {
            if (own->energy > least_progress * energy_before)
                break;
            energy_before = own->energy;
        }
        move_bodies(own);
    }
    return SLUICE_OK;
}

sluice_status pack_cells(const packing_order *order, pose *poses, bool *has_room) {
    packer own = {order,
                  poses,
                  calloc(order->count, sizeof(body)),
                  calloc(order->count, sizeof(vec3)),
                  calloc(order->count * order->point_count, sizeof(double)),
                  .arm = order->radius * 0.7,
                  .wall_gap = fmin(order->gap, DISTANCE_REACH * order->room->grid.spacing / 2)};
    for (int64_t i = 0; i < order->count; i++)
        poses[i] = random_pose(order, i);
    *has_room = false;
    sluice_status status =
        own.bodies && own.centres && own.free_until ? relax(&own, has_room) : out_of_memory();
    free(own.bodies);
    free(own.centres);
    free(own.free_until);
    free(own.contacts);
    return status;
}
