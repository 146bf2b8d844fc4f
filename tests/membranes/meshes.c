#include "rig.h"

static double least_angle(const sluice_mesh *mesh) {
    const vec3 *points = (const vec3 *)mesh->vertices;
    double cosine = -1;
    for (int64_t k = 0; k < 3 * mesh->triangle_count; k++) {
        const int32_t *corners = mesh->triangles + k / 3 * 3;
        vec3 own = points[corners[k % 3]];
        cosine = fmax(cosine, dot(unit_along(minus(points[corners[(k + 1) % 3]], own)),
                                  unit_along(minus(points[corners[(k + 2) % 3]], own))));
    }
    return acos(cosine) * 180 / M_PI;
}

static void spheres_converge(void) {
    for (int64_t n = 1; n <= 17; n++) {
        int64_t count = 10 * n * n + 2;
        sluice_mesh mesh;
        sluice_mesh_size size;
        ASSERT_OK(sluice_mesh_sphere(2e-6, count, &mesh));
        ASSERT_OK(sluice_mesh_check(&mesh, &size));
        CU_ASSERT_DOUBLE_EQUAL(size.area / (16e-12 * M_PI), 1, 3.2 / (double)count);
        CU_ASSERT_DOUBLE_EQUAL(size.volume / (32e-18 * M_PI / 3), 1, 5.8 / (double)count);
        CU_ASSERT_DOUBLE_EQUAL(size.radius, 2e-6, 1e-18);
        CU_ASSERT(least_angle(&mesh) > 53);
        sluice_mesh_free(&mesh);
    }
}

static void red_cells_have_the_size_that_evans_and_fung_give(void) {
    for (int64_t count = 162; count <= 10242; count = 4 * count - 6) {
        sluice_mesh mesh;
        sluice_mesh_size size;
        ASSERT_OK(sluice_mesh_red_cell(red_cell_radius, count, &mesh));
        ASSERT_OK(sluice_mesh_check(&mesh, &size));
        CU_ASSERT_DOUBLE_EQUAL(size.area, 134.1, 0.05 + 650 / (double)count);
        CU_ASSERT_DOUBLE_EQUAL(size.volume, 94.1, 0.05 + 750 / (double)count);
        CU_ASSERT(least_angle(&mesh) > 38);
        sluice_mesh_free(&mesh);
    }
}

static void impossible_shapes_are_refused(void) {
    sluice_mesh mesh;
    ASSERT_FAILS(sluice_mesh_sphere(1, 600, &mesh), SLUICE_ERROR_INPUT, "492 or 642");
    ASSERT_FAILS(sluice_mesh_sphere(1, INT64_MAX, &mesh), SLUICE_ERROR_INPUT, "from 12 to");
    ASSERT_FAILS(sluice_mesh_red_cell(NAN, 642, &mesh), SLUICE_ERROR_INPUT, "radius");
}

/* Two tetrahedra, of which the second is far from the origin. */
static const vec3 corners[] = {{{0, 0, 0}},   {{1, 0, 0}},       {{0, 1, 0}},   {{0, 0, 1}},
                               {{1e6, 0, 0}}, {{1e6 + 2, 0, 0}}, {{1e6, 2, 0}}, {{1e6, 0, 2}}};
#define TETRAHEDRON(a, b, c, d) a, c, b, a, b, d, a, d, c, b, c, d
#define MESH(points, count, ...)                                                                   \
    &(sluice_mesh) {                                                                               \
        count, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t[3]), (const double *)(points),    \
            (int32_t[]) {                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static void either_winding_gives_a_positive_volume(void) {
    const sluice_mesh *meshes[] = {MESH(corners + 4, 4, TETRAHEDRON(0, 1, 2, 3)),
                                   MESH(corners + 4, 4, TETRAHEDRON(1, 0, 2, 3))};
    for (int i = 0; i < 2; i++) {
        sluice_mesh_size size;
        ASSERT_OK(sluice_mesh_check(meshes[i], &size));
        CU_ASSERT_DOUBLE_EQUAL(size.volume, 8. / 6, 1e-14);
        CU_ASSERT_DOUBLE_EQUAL(size.area, 6 + 2 * sqrt(3), 1e-14);
        CU_ASSERT(norm(minus(*(vec3 *)size.centre, vec3_of(1e6 + 0.5, 0.5, 0.5))) < 1e-9);
    }
}

static void check_refusal(const sluice_mesh *mesh, const char *words) {
    ASSERT_FAILS(sluice_mesh_check(mesh, NULL), SLUICE_ERROR_INPUT, words);
}

static void faults_are_named(void) {
    const vec3 lost[] = {corners[0], corners[1], {{0, NAN, 0}}, corners[3]};
    const vec3 flat[] = {corners[0], corners[1], corners[2], {{1, 1, 0}}};
    const vec3 twins[] = {corners[0],   corners[1],   corners[2],  corners[3],
                          {{-1, 0, 0}}, {{0, -1, 0}}, {{0, 0, -1}}};
    check_refusal(NULL, "needs vertices and triangles");
    check_refusal(MESH(corners, 4, 0, 2, 1, 0, 1, 3, 0, 3, 2),
                  "open: the edge between vertices 2 and 1 belongs to triangle 0");
    check_refusal(MESH(corners, 4, TETRAHEDRON(0, 1, 2, 3), 0, 1, 2), "not a manifold: triangles");
    check_refusal(MESH(corners, 4, 0, 1, 2, 0, 1, 3, 0, 3, 2, 1, 2, 3), "wound inconsistently");
    check_refusal(MESH(corners, 4, TETRAHEDRON(1, 2, 3, 4)),
                  "triangle 1 of the mesh names vertex 4");
    check_refusal(MESH(corners, 4, TETRAHEDRON(0, 1, 2, -1)), "vertex -1");
    check_refusal(MESH(corners, 4, TETRAHEDRON(0, 1, 2, 2)),
                  "triangle 2 of the mesh is degenerate");
    check_refusal(MESH(lost, 4, TETRAHEDRON(0, 1, 2, 3)), "vertex 2 of the mesh is not finite");
    check_refusal(MESH(flat, 4, TETRAHEDRON(0, 1, 2, 3)), "no volume");
    check_refusal(MESH(corners, 5, TETRAHEDRON(0, 1, 2, 3)),
                  "vertex 4 of the mesh is in no triangle");
    check_refusal(MESH(twins, 7, TETRAHEDRON(0, 1, 2, 3), TETRAHEDRON(0, 5, 4, 6)),
                  "two sheets meet at vertex 0");
    check_refusal(MESH(corners, 8, TETRAHEDRON(0, 1, 2, 3), TETRAHEDRON(4, 5, 6, 7)),
                  "several pieces");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(spheres_converge), TEST_CASE(red_cells_have_the_size_that_evans_and_fung_give),
        TEST_CASE(impossible_shapes_are_refused), TEST_CASE(either_winding_gives_a_positive_volume),
        TEST_CASE(faults_are_named)};
    return RUN_TESTS(cases);
}
