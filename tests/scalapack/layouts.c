/* pdgemm_ and psgemm_ beside ScaLAPACK's own, and beside the sum written out. The elements are
 * small integers, so all three are exact. */
#include "ranks_harness.h"

#include <dlfcn.h>
#include <math.h>
#include <sizes.h>
#include <sluice/scalapack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void gemm_function(const char *, const char *, const int *, const int *, const int *,
                           const void *, const void *, const int *, const int *, const int *,
                           const void *, const int *, const int *, const int *, const void *,
                           void *, const int *, const int *, const int *);
gemm_function pdgemm_, psgemm_;
void Cblacs_get(int grid, int what, int *value);
void Cblacs_gridinit(int *grid, const char *order, int rows, int columns);
void Cblacs_gridmap(int *grid, const int *ranks, int leading, int rows, int columns);
void Cblacs_gridinfo(int grid, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int grid);

static sluice_ranks *world;
static uint64_t seed = 11; /* the same draws on every rank */

typedef struct {
    int handle, shape[2], place[2];
} grid;

typedef struct {
    int size[2], first_block[2], block[2], source[2];
    int start[2]; /* of the sub-matrix, from 1 */
    int gap, salt;
    int descriptor[11], leading, count[2];
    int *globals[2];
    char *data;
    size_t bytes;
} matrix;

typedef struct {
    bool is_single;
    char trans[2];
    int m, n, k;
    double alpha, beta;
    matrix a, b, c;
} trial;

static int draw(int bound) {
    return (int)random_below(&seed, bound);
}

static double value_at(const matrix *x, int row, int column) {
    return (double)((uint32_t)(row * 7919 + column * 104729 + x->salt) * 2654435761U >> 29) - 4;
}

static double element(const trial *t, const char *data, size_t index) {
    return t->is_single ? ((const float *)data)[index] : ((const double *)data)[index];
}

static void set_element(const trial *t, char *data, size_t index, double value) {
    if (t->is_single)
        ((float *)data)[index] = (float)value;
    else
        ((double *)data)[index] = value;
}

static void deal_out(matrix *x, const grid *on, int side) {
    x->globals[side] = malloc((x->size[side] + 1) * sizeof(int));
    x->count[side] = 0;
    for (int i = 0, left = x->first_block[side], owner = x->source[side]; i < x->size[side]; i++) {
        if (x->source[side] < 0 || owner == on->place[side])
            x->globals[side][x->count[side]++] = i;
        if (--left == 0) {
            left = x->block[side];
            owner = (owner + 1) % on->shape[side];
        }
    }
}

static void fill(trial *t, matrix *x, const grid *on) {
    deal_out(x, on, 0);
    deal_out(x, on, 1);
    x->leading = (int)most(1, x->count[0]) + x->gap;
    const int short_form[11] = {1,           on->handle,   x->size[0],   x->size[1], x->block[0],
                                x->block[1], x->source[0], x->source[1], x->leading};
    const int long_form[11] = {
        2,           on->handle,  x->size[0],   x->size[1],   x->first_block[0], x->first_block[1],
        x->block[0], x->block[1], x->source[0], x->source[1], x->leading};
    bool is_regular = memcmp(x->first_block, x->block, sizeof x->block) == 0;
    memcpy(x->descriptor, is_regular ? short_form : long_form, sizeof x->descriptor);
    x->bytes = (size_t)x->leading * (x->count[1] + 1) * (t->is_single ? 4 : 8);
    x->data = memset(malloc(x->bytes), 0xff, x->bytes); /* NaN wherever no element is */
    for (int j = 0; j < x->count[1]; j++)
        for (int i = 0; i < x->count[0]; i++)
            set_element(t, x->data, (size_t)j * x->leading + i,
                        value_at(x, x->globals[0][i], x->globals[1][j]));
}

static void release(matrix *x) {
    free(x->globals[0]);
    free(x->globals[1]);
    free(x->data);
}

static double of_factor(const matrix *x, char trans, int row, int column) {
    bool is_plain = trans == 'N' || trans == 'n';
    return value_at(x, x->start[0] - 1 + (is_plain ? row : column),
                    x->start[1] - 1 + (is_plain ? column : row));
}

/* Writes the answer into `expected`. What beta = 0 must not read becomes NaN. */
static void work_out(trial *t, char *expected) {
    matrix *c = &t->c;
    memcpy(expected, c->data, c->bytes);
    for (int j = 0; j < c->count[1]; j++) {
        for (int i = 0; i < c->count[0]; i++) {
            int row = c->globals[0][i] + 1 - c->start[0],
                column = c->globals[1][j] + 1 - c->start[1];
            if (row < 0 || row >= t->m || column < 0 || column >= t->n)
                continue;
            double sum = 0;
            for (int l = 0; l < t->k; l++)
                sum += of_factor(&t->a, t->trans[0], row, l) *
                       of_factor(&t->b, t->trans[1], l, column);
            size_t at = (size_t)j * c->leading + i;
            set_element(t, expected, at, t->alpha * sum + t->beta * element(t, c->data, at));
            if (t->beta == 0)
                set_element(t, c->data, at, NAN);
        }
    }
}

static bool gives(const trial *t, gemm_function *gemm, const char *expected) {
    const matrix *a = &t->a, *b = &t->b, *c = &t->c;
    char *result = memcpy(malloc(c->bytes), c->data, c->bytes);
    double alpha, beta;
    set_element(t, (char *)&alpha, 0, t->alpha);
    set_element(t, (char *)&beta, 0, t->beta);
    gemm(&t->trans[0], &t->trans[1], &t->m, &t->n, &t->k, &alpha, a->data, &a->start[0],
         &a->start[1], a->descriptor, b->data, &b->start[0], &b->start[1], b->descriptor, &beta,
         result, &c->start[0], &c->start[1], c->descriptor);
    bool is_equal = true;
    for (size_t i = 0; i < c->bytes / (t->is_single ? 4 : 8); i++) {
        double got = element(t, result, i), wanted = element(t, expected, i);
        is_equal &= got == wanted || (isnan(got) && isnan(wanted));
    }
    free(result);
    return is_equal;
}

static void check(trial t, const grid *on) {
    if (on->place[0] < 0)
        return;
    gemm_function *stock, *ours = t.is_single ? psgemm_ : pdgemm_;
    void *library = dlopen(SCALAPACK_LIBRARY, RTLD_LAZY);
    *(void **)&stock = dlsym(library, t.is_single ? "psgemm_" : "pdgemm_");
    CU_ASSERT_FATAL(stock && stock != ours);
    fill(&t, &t.a, on);
    fill(&t, &t.b, on);
    fill(&t, &t.c, on);
    char *expected = malloc(t.c.bytes);
    work_out(&t, expected);
    CU_ASSERT(gives(&t, ours, expected));
    CU_ASSERT(gives(&t, stock, expected));
    free(expected);
    release(&t.a);
    release(&t.b);
    release(&t.c);
    dlclose(library);
}

static grid open_grid(int rows, int columns) {
    grid made = {.shape = {rows, columns}, .place = {-1, -1}};
    Cblacs_get(-1, 0, &made.handle);
    Cblacs_gridinit(&made.handle, draw(2) ? "R" : "C", rows, columns);
    if (made.handle >= 0)
        Cblacs_gridinfo(made.handle, &rows, &columns, &made.place[0], &made.place[1]);
    return made;
}

/* Of every height, and as wide as the ranks allow. Some leave ranks out. */
static void on_each_grid(void (*run)(const grid *)) {
    int count = sluice_ranks_count(world);
    for (int rows = 1; rows <= count; rows++) {
        if (count / rows == 1 && rows < count)
            continue;
        grid on = open_grid(rows, count / rows);
        run(&on);
        if (on.handle >= 0)
            Cblacs_gridexit(on.handle);
    }
}

static matrix regular(char trans, int rows, int columns, int block) {
    bool is_plain = trans == 'N' || trans == 'n';
    return (matrix){.size = {is_plain ? rows : columns, is_plain ? columns : rows},
                    .first_block = {block, block},
                    .block = {block, block},
                    .start = {1, 1},
                    .salt = draw(1000)};
}

static void scramble(matrix *x, const grid *on) {
    bool is_regular = draw(2);
    for (int side = 0; side < 2; side++) {
        x->block[side] = 1 + draw(draw(4) ? 9 : 70);
        x->first_block[side] = is_regular ? x->block[side] : 1 + draw(12);
        x->source[side] = draw(8) ? draw(on->shape[side]) : -1;
        x->start[side] = 1 + draw(14);
        x->size[side] += x->start[side] - 1 + draw(5);
    }
    x->gap = draw(4);
}

static trial trial_of(int m, int n, int k, int block) {
    static const double factors[] = {1, -2, 3, 0, 1, 0.5};
    trial t = {.is_single = draw(3) == 0, .m = m, .n = n, .k = k};
    t.trans[0] = "NnTtC"[draw(5)];
    t.trans[1] = "NnTtc"[draw(5)];
    t.alpha = factors[draw(3)];
    t.beta = factors[draw(6)];
    t.a = regular(t.trans[0], m, k, block);
    t.b = regular(t.trans[1], k, n, block);
    t.c = regular('N', m, n, block);
    return t;
}

static void check_scrambled(trial t, const grid *on) {
    scramble(&t.a, on);
    scramble(&t.b, on);
    scramble(&t.c, on);
    check(t, on);
}

static void small_trials(const grid *on) {
    for (int i = 0; i < 60; i++) {
        int m = draw(40), n = draw(40), k = draw(50);
        trial t = trial_of(m, n, k, 1 + draw(8));
        t.alpha *= i % 15 != 0;
        if (i % 4 == 0)
            check(t, on);
        else
            check_scrambled(t, on);
    }
}

static void random_layouts_equal_scalapack(void) {
    on_each_grid(small_trials);
}

static void deep_trials(const grid *on) {
    for (int i = 0; i < 6; i++) {
        int edge = i % 2 ? 8 : 50; /* the wider ones go through the node's shared memory */
        int m = edge + draw(edge), n = edge + draw(edge), k = 7000 + draw(3000);
        trial t = trial_of(m, n, k, i < 3 ? 4 << draw(3) : 1500);
        if (i % 3 == 2)
            check_scrambled(t, on);
        else
            check(t, on);
    }
}

static void deep_products_go_in_rounds_within_the_budget(void) {
    on_each_grid(deep_trials);
    sluice_device_info host = sluice_device_describe(sluice_scalapack_context(), 0);
    CU_ASSERT(host.counters.peak_bytes <= host.budget && host.budget <= 24 * MIB);
}

static void count_bytes(const grid *on) {
    const int m = 37, n = 29, k = 5003;
    trial t = {.trans = {'N', 'N'}, .m = m, .n = n, .k = k, .alpha = 1};
    t.a = regular('N', m, k, 3);
    t.b = regular('N', k, n, 3);
    t.c = regular('N', m, n, 3);
    int64_t sent = -sluice_scalapack_bytes_sent();
    check(t, on);
    sent += sluice_scalapack_bytes_sent();
    ASSERT_OK(sluice_ranks_reduce(world, SLUICE_SUM, SLUICE_I64, &sent, 1));
    CU_ASSERT_EQUAL(sent, (int64_t)8 * k * (m * (on->shape[1] - 1) + n * (on->shape[0] - 1)));
}

static void each_element_goes_once_to_each_that_needs_it(void) {
    on_each_grid(count_bytes);
}

static void a_thin_product_beside_a_large_factor_is_left_to_scalapack(void) {
    int count = sluice_ranks_count(world);
    grid on = open_grid(1, count);
    int64_t tasks = sluice_context_totals(sluice_scalapack_context()).tasks;
    check(trial_of(1200, 2, 1000, 32), &on);
    tasks = sluice_context_totals(sluice_scalapack_context()).tasks - tasks;
    CU_ASSERT_EQUAL(tasks > 0, count == 1);
    Cblacs_gridexit(on.handle);
}

/* As in a factorisation: three parts of one matrix, whose columns interleave in memory. */
static void update_trailing_part(const grid *on) {
    const int k = 150, n = 90;
    trial t = {.trans = {'N', draw(2) ? 'N' : 'T'}, .m = n, .n = n, .k = k, .alpha = -1, .beta = 1};
    t.c = regular('N', k + n, k + n, 16);
    if (on->place[0] < 0) /* only now, so that all ranks draw alike */
        return;
    fill(&t, &t.c, on);
    t.a = t.b = t.c;
    t.a.start[0] = t.b.start[t.trans[1] == 'N'] = t.c.start[0] = t.c.start[1] = k + 1;
    char *expected = malloc(t.c.bytes), *all = t.c.data;
    work_out(&t, expected);
    pdgemm_(&t.trans[0], &t.trans[1], &n, &n, &k, &t.alpha, all, &t.a.start[0], &t.a.start[1],
            t.c.descriptor, all, &t.b.start[0], &t.b.start[1], t.c.descriptor, &t.beta, all,
            &t.c.start[0], &t.c.start[1], t.c.descriptor);
    CU_ASSERT_EQUAL(memcmp(all, expected, t.c.bytes), 0);
    free(expected);
    release(&t.c);
}

static void the_operands_may_be_parts_of_one_matrix(void) {
    on_each_grid(update_trailing_part);
}

/* Of the panels' memory that this process shares with its node. */
typedef struct {
    int mapped, resident;
} mappings;

static mappings count_mappings(void) {
    mappings found = {0};
    FILE *list = fopen("/proc/self/smaps", "r");
    bool is_of_panels = false;
    for (char line[512]; list && fgets(line, sizeof line, list);) {
        is_of_panels |= strstr(line, "sluice-panels") != NULL;
        if (is_of_panels && strncmp(line, "Rss:", 4) == 0) {
            found.mapped++;
            found.resident += strtol(line + 4, NULL, 10) > 0;
            is_of_panels = false;
        }
    }
    if (list)
        fclose(list);
    return found;
}

static void grids_take_turns_with_memory_and_are_left_in_any_order(void) {
    int count = sluice_ranks_count(world), own = sluice_ranks_index(world);
    const grid both[] = {open_grid(1, count), open_grid(count, 1)};
    for (int i = 0; i < 3; i++) {
        trial t = trial_of(64, 64, 6500, 8);
        t.is_single = false;
        check(t, &both[i % 2]);
    }
    mappings held = count_mappings();
    CU_ASSERT_EQUAL(held.mapped, count > 1 ? 2 : 0);
    CU_ASSERT(held.resident <= 1);
    Cblacs_gridexit(both[own % 2].handle);
    Cblacs_gridexit(both[1 - own % 2].handle);
    CU_ASSERT_EQUAL(count_mappings().mapped, 0);
}

/* Neither is left before MPI_Finalize(). */
static void two_halves_of_the_ranks_work_at_once(void) {
    int count = sluice_ranks_count(world), own = sluice_ranks_index(world), members[count];
    grid mine = {0};
    for (int half = 0; half < 2 && half < count; half++) {
        grid made = {.shape = {1, 0}};
        for (int rank = count - 1 - half; rank >= 0; rank -= 2) {
            made.place[1] = rank == own ? made.shape[1] : made.place[1];
            members[made.shape[1]++] = rank;
        }
        Cblacs_get(-1, 0, &made.handle);
        Cblacs_gridmap(&made.handle, members, 1, 1, made.shape[1]);
        mine = made.handle >= 0 ? made : mine;
    }
    check(trial_of(64, 64, 6500, 8), &mine);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(random_layouts_equal_scalapack),
        TEST_CASE(deep_products_go_in_rounds_within_the_budget),
        TEST_CASE(each_element_goes_once_to_each_that_needs_it),
        TEST_CASE(a_thin_product_beside_a_large_factor_is_left_to_scalapack),
        TEST_CASE(the_operands_may_be_parts_of_one_matrix),
        TEST_CASE(grids_take_turns_with_memory_and_are_left_in_any_order),
        TEST_CASE(two_halves_of_the_ranks_work_at_once)};
    setenv("SLUICE_DEVICES", devices_to_test(argc, argv), true);
    setenv("SLUICE_HOST_MEMORY", "12M", true);
    return run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
}
