/* `sluice generate field`. */
#include "checks.h"
#include "grids.h"

#include <math.h>

static grid generate(const char *shape, const char *options) {
    enter_empty_folder();
    SUCCEED("sluice generate field --shape %s %s --name /x -o a.h5", shape, options);
    return read_grid("a.h5", "/x");
}

static double mean_of(grid field) {
    double sum = 0;
    for (int64_t i = 0; i < field.cells; i++)
        sum += creal(field.values[i]);
    return sum / (double)field.cells;
}

static void values_depend_on_the_seed_alone(void) {
    const char *const shapes[] = {"300007", "517,333", "70,67,41"};
    const char *const kinds[] = {"--zero-mean", "--kind coefficient", "--kind vessels --type f64"};
    for (int i = 0; i < 3; i++)
        for (int kind = 0; kind < (i ? 3 : 2); kind++) {
            char options[128];
            grid first = generate(shapes[i], kinds[kind]);
            snprintf(options, sizeof options, "%s --host-memory 512K --threads 1 --order fortran",
                     kinds[kind]);
            CU_ASSERT(relative_difference(reversed(generate(shapes[i], options)), first) == 0);
            snprintf(options, sizeof options, "%s --seed 1", kinds[kind]);
            CU_ASSERT(relative_difference(generate(shapes[i], options), first) > 0.1);
        }
}

static void source_is_smooth_plus_white_noise(void) {
    grid smooth = generate("200,150", "--noise 0"), noisy = generate("200,150", "--noise 0.5");
    double steepest = 0, square = 0, correlation = 0;
    for (int64_t i = 1; i < smooth.cells; i++) {
        double noise = creal(noisy.values[i] - smooth.values[i]);
        square += noise * noise;
        correlation += noise * creal(noisy.values[i - 1] - smooth.values[i - 1]);
        if (i % 150)
            steepest = fmax(steepest, cabs(smooth.values[i] - smooth.values[i - 1]));
    }
    CU_ASSERT(steepest > 0.01 && steepest < 2 * M_PI * 3 / 150);
    CU_ASSERT_DOUBLE_EQUAL(square / (double)smooth.cells, 0.25 / 3, 0.002);
    CU_ASSERT(fabs(correlation) < 0.02 * square);
    CU_ASSERT_DOUBLE_EQUAL(mean_of(smooth), 0.25, 1e-12);
}

static void zero_mean_holds_on_any_shape(void) {
    for (const char *const *shape = WORDS("1", "3", "2,3", "1,1,2", "1001", "15,16,17"); *shape;
         shape++)
        CU_ASSERT(fabs(mean_of(generate(*shape, "--zero-mean --noise 1"))) < 1e-15);
}

static void coefficient_spans_its_contrast(void) {
    grid k = generate("40,40", "--kind coefficient --contrast 1000 --type f32");
    double low = INFINITY, high = 0;
    for (int64_t i = 0; i < k.cells; i++) {
        low = fmin(low, creal(k.values[i]));
        high = fmax(high, creal(k.values[i]));
    }
    CU_ASSERT(k.is_single && low >= 1 && high <= 1000 && high / low > 30);
}

/* Clears the cells that are joined to `cell` by faces. */
static void clear_part(const grid *mask, int64_t cell) {
    int64_t index[3];
    grid_index(mask, cell, index);
    mask->values[cell] = 0;
    for (int d = 0; d < 3; d++)
        for (int step = -1; step <= 1; step += 2) {
            int64_t next = cell + step * grid_stride(mask, d);
            if (index[d] + step >= 0 && index[d] + step < mask->shape[d] && mask->values[next])
                clear_part(mask, next);
        }
}

static void vessels_are_one_tree(void) {
    for (const char *const *shape = WORDS("16,16,16", "48,40,32", "30,60", "100,90"); *shape;
         shape++) {
        grid mask = generate(*shape, "--kind vessels");
        CU_ASSERT(mean_of(mask) > 0.01 && mean_of(mask) < 0.6);
        int parts = 0;
        for (int64_t i = 0; i < mask.cells; i++)
            if (mask.values[i]) {
                clear_part(&mask, i);
                parts++;
            }
        CU_ASSERT_EQUAL(parts, 1);
    }
}

static void wrong_calls_are_explained(void) {
    enter_empty_folder();
#define FIELD "sluice generate field -o a.h5 "
    ASSERT_REFUSED(2, FIELD, "--shape");
    ASSERT_REFUSED(2, FIELD "--shape 2,2,2,2", "'2,2,2,2'");
    ASSERT_REFUSED(2, FIELD "--shape 9 --kind vessels", "2 or 3 axes");
    ASSERT_REFUSED(2, FIELD "--shape 9 --kind coefficient --zero-mean", "--kind source");
    ASSERT_REFUSED(2, FIELD "--shape 9 --contrast 5", "--kind coefficient");
    ASSERT_REFUSED(2, FIELD "--shape 9 --kind coefficient --contrast 0", "contrast is 0");
    ASSERT_REFUSED(2, FIELD "--shape 9 --noise -1", "noise is -1");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(values_depend_on_the_seed_alone),
        TEST_CASE(source_is_smooth_plus_white_noise),
        TEST_CASE(zero_mean_holds_on_any_shape),
        TEST_CASE(coefficient_spans_its_contrast),
        TEST_CASE(vessels_are_one_tree),
        TEST_CASE(wrong_calls_are_explained),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
