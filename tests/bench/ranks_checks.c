/* The checks that span ranks must fail a result that is wrong on one of them. */
#include "correlate/verify.h"
#include "pdgemm/product.h"
#include "ranks_harness.h"

#include <math.h>

static sluice_ranks *world;
static const blacs_calls *blacs;

static bool is_last(void) {
    return sluice_ranks_index(world) == sluice_ranks_count(world) - 1;
}

/* `self` points to what is added to an element of the last rank. */
static sluice_status multiply_with_mistake(void *self, const sluice_blas_call *call,
                                           double *seconds) {
    SLUICE_TRY(product_by_pblas(blacs, BY_STOCK, world, call, seconds));
    ((double *)call->c)[call->ldc + 2] += is_last() ? *(double *)self : 0;
    return SLUICE_OK;
}

static sluice_status time_with_mistake(const char *size, double mistake) {
    cyclic_product product = {
        .type = SLUICE_F64, .beta = 2, .layout = cyclic_squarest(sluice_ranks_count(world), 7)};
    product.layout.ranks = world;
    ASSERT_OK(shape_parse(size, &product.shape));
    ASSERT_OK(product_create(&product));
    blacs->open_grid(&product.layout);
    json_t *result = json_object();
    sluice_status status = product_time(&product, multiply_with_mistake, &mistake, 2, result);
    json_decref(result);
    blacs->close_grid();
    product_destroy(&product);
    return status;
}

static void one_wrong_element_fails_a_product(void) {
    static const char *const sizes[] = {"31x45x23", "31x45x23:nt", "45x31x3:tn", "31x23x45:tt"};
    ASSERT_OK(blacs_load(&blacs));
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        ASSERT_OK(time_with_mistake(sizes[i], 0));
        ASSERT_FAILS(time_with_mistake(sizes[i], 1e-9), SLUICE_ERROR_DEVICE, "result is wrong");
        ASSERT_FAILS(time_with_mistake(sizes[i], NAN), SLUICE_ERROR_DEVICE, "result is wrong");
    }
}

/* Every row is sampled, and every pair kept. Ranks take the rows in turn. */
static sluice_status verify_pairs(bool loses_one) {
    enum { VOXELS = 20 };
    bold_data bold = {.kind = DATA_NOISE, .voxels = VOXELS, .frames = 16};
    row_sample sample;
    ASSERT_OK(bold_create(&bold));
    ASSERT_OK(sample_create(&bold, AS_GIVEN, &sample));
    int64_t indptr[VOXELS + 1] = {0};
    int32_t indices[VOXELS * VOXELS];
    float data[VOXELS * VOXELS];
    sluice_sparse_entries entries = {.indices = indices, .data = data};
    for (int row = 0; row < VOXELS; row++) {
        bool is_own = row % sluice_ranks_count(world) == sluice_ranks_index(world);
        bool skips = loses_one && is_last() && entries.count == 0;
        for (int column = row + 1 + skips; is_own && column < VOXELS; column++) {
            indices[entries.count] = column;
            data[entries.count++] = (float)sample_row(&sample, row)[column];
        }
        indptr[row + 1] = entries.count;
    }
    double error = 0;
    sluice_status status =
        verify_upper(&sample, &(csr_matrix){indptr, &entries, world}, -2, &error);
    sample_destroy(&sample);
    bold_destroy(&bold);
    return status;
}

static void one_lost_edge_fails_a_matrix(void) {
    ASSERT_OK(verify_pairs(false));
    ASSERT_FAILS(verify_pairs(true), SLUICE_ERROR_DEVICE, "1 edges missing");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(one_wrong_element_fails_a_product),
        TEST_CASE(one_lost_edge_fails_a_matrix),
    };
    return run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
}
