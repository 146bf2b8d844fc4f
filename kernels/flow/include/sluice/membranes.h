/* The deformable cells of <sluice/flow.h>: their mesh, their material and their places. A point is
 * (z, y, x), in a box that runs from 0 to shape * spacing. Link with libsluice_grids. */
#ifndef SLUICE_MEMBRANES_H
#define SLUICE_MEMBRANES_H

#include <sluice/flow.h>

/* A closed surface at rest. Its triangles are all wound the same way, whichever that is. */
typedef struct {
    int64_t vertex_count, triangle_count;
    const double *vertices;   /* (vertex, 3) */
    const int32_t *triangles; /* (triangle, 3), counted from 0 */
} sluice_mesh;

/* Both are centred on 0, and have 10 n^2 + 2 vertices, such as 162, 642 or 2562. The red cell is
 * that of Evans and Fung, whose radius is 3.91 um, and its axis is z. */
SLUICE_API sluice_status sluice_mesh_sphere(double radius, int64_t vertex_count, sluice_mesh *mesh);
SLUICE_API sluice_status sluice_mesh_red_cell(double radius, int64_t vertex_count,
                                              sluice_mesh *mesh);

/* Only for what those two made. A mesh of zeros is fine. */
SLUICE_API void sluice_mesh_free(sluice_mesh *mesh);

typedef struct {
    double area, volume;
    double centre[3]; /* of the volume */
    double radius;    /* from there to the farthest vertex */
    double mean_edge;
} sluice_mesh_size;

/* Refuses a mesh that is not one closed surface, and names the edge, triangle or vertex. `size` may
 * be NULL. */
SLUICE_API sluice_status sluice_mesh_check(const sluice_mesh *mesh, sluice_mesh_size *size);

/* Energies for each unit of area at rest, with principal stretches a and b, and J = a b. Under both
 * a small shear meets the modulus Gs. Ramanujan and Pozrikidis's E is 3 Gs. */
typedef enum {
    SLUICE_SKALAK,     /* Gs / 4 ((a^2 - 1)^2 + (b^2 - 1)^2 + C (J^2 - 1)^2) */
    SLUICE_NEO_HOOKEAN /* Gs / 2 (a^2 + b^2 + 1 / J^2 - 3) */
} sluice_membrane_law;

typedef struct {
    sluice_membrane_law law;
    double shear_modulus;   /* Gs, a force over a length */
    double area_modulus;    /* Skalak's alone: Gs (1 + 2 C), so at least Gs */
    double bending_modulus; /* an energy, or 0 */
    bool keeps_area;        /* the whole membrane's, as a red cell does and a capsule does not */
    bool keeps_volume;
} sluice_membrane;

/* A vertex at a distance d from one of another cell, or from a wall, is pushed away with the force
 * strength (1 - d / range)^2. What is 0 is chosen from the mesh and the material. */
typedef struct {
    double range, strength;
} sluice_contact;

/* Cells of one mesh and one material. */
struct sluice_suspension {
    sluice_mesh mesh;
    sluice_membrane membrane;
    sluice_contact contact;
    double inner_viscosity; /* dynamic; 0 means the plasma's */
    int64_t count;
    /* Each is (cell, vertex, 3). A cell stays in one piece as it crosses a periodic side, so it may
     * lie outside the box. */
    const double *positions;
    const double *guess;           /* extrapolated to the next step, for a resume; or NULL */
    const double *external_forces; /* constant; or NULL */
};

/* Of one cell. It holds nothing but doubles. */
typedef struct {
    double area, volume;
    double centre[3];
    double extent[3];    /* along the box's axes */
    double semi_axes[3]; /* of the ellipsoid with the same moments, from the longest down */
    double deformation;  /* Taylor's: (longest - shortest) / (longest + shortest) */
    /* Of the longest axis, in radians from x towards z or y, whichever it leans to more. */
    double inclination;
    double stretch; /* the largest principal stretch of any triangle */
} sluice_cell_measures;

typedef struct {
    double haematocrit; /* the cells' share of the fluid's volume, to the nearest cell */
    int64_t count;      /* if the haematocrit is 0 */
    uint64_t seed;
    /* The mesh's z axis lies along the box's axis `axis`. Otherwise cells are turned at random, as
     * far as the crowding allows. */
    bool aligned;
    int axis;
} sluice_seeding;

/* Places copies of `mesh` in the fluid of `setup`, of which it reads the shape, spacing, walls and
 * vessel. If they do not fit, the message gives the most that do. The caller frees `*positions`
 * with free(). */
SLUICE_API sluice_status sluice_seed_cells(const sluice_flow_setup *setup, const sluice_mesh *mesh,
                                           const sluice_seeding *seeding, int64_t *count,
                                           double **positions);

/* Refuses, by their indices, cells of setup->cells that overlap or that reach into a wall.
 * sluice_flow_create() does this unless the flow resumes. */
SLUICE_API sluice_status sluice_check_places(const sluice_flow_setup *setup);

#endif
