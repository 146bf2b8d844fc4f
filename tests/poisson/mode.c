/* One Fourier mode in f32, which on a card has more than 2^31 cells. No field is ever in memory:
 * one store computes f, and another checks u. */
#include "support/rig.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { EDGE_ON_A_CARD = 1296, EDGE_ELSEWHERE = 54 };

static const char *devices;

typedef struct {
    float waves[3][EDGE_ON_A_CARD];
    float eigenvalue;
    _Atomic int64_t written, wrong;
} mode;

static float *row_of(const sluice_store_request *request, int64_t plane, int64_t row) {
    return (float *)request->data + (plane - request->box.lo[0]) * request->strides[0] +
           (row - request->box.lo[1]) * request->strides[1];
}

static sluice_status compute_f(void *self, const sluice_store_request *request) {
    const mode *wanted = self;
    const int64_t *lo = request->box.lo, *hi = request->box.hi;
    for (int64_t i = lo[0]; i < hi[0]; i++)
        for (int64_t j = lo[1]; j < hi[1]; j++) {
            float *f = row_of(request, i, j);
            float factor = wanted->eigenvalue * wanted->waves[0][i] * wanted->waves[1][j];
            for (int64_t k = lo[2]; k < hi[2]; k++)
                f[k - lo[2]] = factor * wanted->waves[2][k];
        }
    return SLUICE_OK;
}

static sluice_status check_u(void *self, const sluice_store_request *request) {
    mode *wanted = self;
    const int64_t *lo = request->box.lo, *hi = request->box.hi;
    int64_t wrong = 0;
    for (int64_t i = lo[0]; i < hi[0]; i++)
        for (int64_t j = lo[1]; j < hi[1]; j++) {
            const float *u = row_of(request, i, j);
            float factor = wanted->waves[0][i] * wanted->waves[1][j];
            for (int64_t k = lo[2]; k < hi[2]; k++)
                wrong += !(fabsf(u[k - lo[2]] - factor * wanted->waves[2][k]) < 1e-4F);
        }
    wanted->wrong += wrong;
    wanted->written += (hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
    return SLUICE_OK;
}

static sluice_status refuse_to_read(void *self, const sluice_store_request *request) {
    (void)self;
    return sluice_fail(SLUICE_ERROR_IO, "u was read at plane %lld", (long long)request->box.lo[0]);
}

static void check_mode(const char *device_memory) {
    static const int periods[] = {5, 7, 11};
    int64_t edge = strstr(devices, "cuda") ? EDGE_ON_A_CARD : EDGE_ELSEWHERE;
    mode wanted = {0};
    for (int axis = 0; axis < 3; axis++) {
        double step = 2 * M_PI * periods[axis] / (double)edge;
        wanted.eigenvalue -= (float)(2 - 2 * cos(step));
        for (int64_t i = 0; i < edge; i++)
            wanted.waves[axis][i] = (float)cos(step * (double)i + 0.3);
    }
    sluice_context *context =
        open_context(devices, device_memory ? "device-memory" : NULL, device_memory, NULL);
    sluice_poisson_problem problem = {.grid = {SLUICE_F32, 3, {edge, edge, edge}},
                                      .boundaries = "pp,pp,pp"};
    sluice_store source = {.self = &wanted, .read = compute_f};
    sluice_store sink = {.self = &wanted, .read = refuse_to_read, .write = check_u};
    sluice_array *f = NULL, *u = NULL;
    sluice_poisson *plan = NULL;
    ASSERT_OK(sluice_array_from_store(context, &problem.grid, &source, &f));
    ASSERT_OK(sluice_array_from_store(context, &problem.grid, &sink, &u));
    ASSERT_OK(sluice_poisson_create(context, &problem, &plan));
    ASSERT_OK(sluice_poisson_solve_arrays(plan, f, u, NULL, NULL));
    CU_ASSERT_EQUAL(wanted.written, edge * edge * edge);
    CU_ASSERT_EQUAL(wanted.wrong, 0);
    sluice_poisson_destroy(plan);
    ASSERT_OK(sluice_array_destroy(u));
    ASSERT_OK(sluice_array_destroy(f));
    ASSERT_OK(sluice_context_destroy(context));
}

static void with_all_of_the_card(void) {
    check_mode(NULL);
}

static void with_less_than_a_field(void) {
    check_mode(strstr(devices, "cuda") ? "4G" : "600K");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(with_all_of_the_card),
                                      TEST_CASE(with_less_than_a_field)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
