#include "trials.h"

#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *tile, *budget;
    int64_t longest;
    int count;        /* for each routine */
    bool on_int8;     /* real f64 calls, long enough for that arithmetic */
    bool is_verified; /* GEMM and GEMV alone */
} trial_settings;

/* A card that is named twice has half of the budget for each entry, and residues must still fit. */
static const trial_settings settings[] = {{"auto", "auto", 40, 24},
                                          {"7", "auto", 30, 48},
                                          {"16", "48K", 70, 24},
                                          {"auto", "200K", 150, 8},
                                          {"290", "auto", 330, 1},
                                          {"80", "auto", 200, 4, true},
                                          {"67", "2M", 220, 3, true},
                                          {"auto", "auto", 100, 60, .is_verified = true},
                                          {"37", "auto", 100, 40, .is_verified = true},
                                          {"16", "64K", 70, 24, .is_verified = true}};

dense trial_matrix(trial *t, int64_t rows, int64_t columns) {
    bool by_rows =
        t->form == ON_ARRAYS ? random_below(&t->seed, 2) : t->call.layout == SLUICE_ROW_MAJOR;
    return dense_random(t->call.type, rows, columns, by_rows, 3 * random_below(&t->seed, 2),
                        &t->seed);
}

static int64_t some_size(uint64_t *seed, const trial_settings *row) {
    if (row->count == 1 || row->on_int8)
        return row->longest - random_below(seed, 30);
    return random_below(seed, 8) == 0 ? random_below(seed, 2)
                                      : 1 + random_below(seed, row->longest);
}

/* All are exact in f32. */
static sluice_scalar some_factor(uint64_t *seed, bool is_complex) {
    static const sluice_scalar factors[] = {{0, 0},    {1, 0}, {1, 0}, {-1.5, 0.25},
                                            {0.5, -2}, {2, 1}, {-1, 1}};
    sluice_scalar factor = factors[random_below(seed, sizeof factors / sizeof *factors)];
    factor.im *= is_complex;
    return factor;
}

static bool is_hermitian(sluice_routine routine) {
    return routine == SLUICE_HEMM || routine == SLUICE_HERK || routine == SLUICE_HER2K;
}

static trial trial_of(sluice_context *context, sluice_routine routine, uint64_t seed,
                      const trial_settings *row) {
    trial t = {context, seed};
    uint64_t *from = &t.seed;
    sluice_blas_call *call = &t.call;
    t.form = (call_form)random_below(from, 2);
    t.memory = random_below(from, 6) == 0 ? ON_CARD : PAGEABLE;
    call->routine = routine;
    call->type = (sluice_type)(row->on_int8            ? SLUICE_F64
                               : is_hermitian(routine) ? SLUICE_C64 + random_below(from, 2)
                                                       : random_below(from, 4));
    call->layout = (sluice_layout)(SLUICE_ROW_MAJOR + random_below(from, 2));
    call->side = (sluice_side)(SLUICE_LEFT + random_below(from, 2));
    call->uplo = (sluice_uplo)(SLUICE_UPPER + random_below(from, 2));
    call->diag = (sluice_diag)(SLUICE_NON_UNIT + random_below(from, 2));
    call->trans_a = (sluice_transpose)(SLUICE_NO_TRANS + random_below(from, 3));
    call->trans_b = (sluice_transpose)(SLUICE_NO_TRANS + random_below(from, 3));
    call->m = some_size(from, row);
    call->n = some_size(from, row);
    call->k = some_size(from, row);
    call->alpha = some_factor(from, has_imaginary_part(call->type) && routine != SLUICE_HERK);
    call->beta = some_factor(from, has_imaginary_part(call->type) && routine != SLUICE_HERK &&
                                       routine != SLUICE_HER2K);
    return t;
}

/* Gives the sum of the errors. */
static double try_routine(sluice_context *context, size_t row, sluice_routine routine,
                          double (*check)(trial *t)) {
    const char *rounds_text = getenv("TEST_ROUNDS"); /* for a longer search than the usual one */
    long rounds = rounds_text ? strtol(rounds_text, NULL, 10) : 1;
    double sum = 0;
    for (long i = 0; i < rounds * settings[row].count; i++) {
        uint64_t seed = ((row * 16 + routine) << 32 | (uint64_t)i) * 0x9E3779B97F4A7C15U;
        trial t = trial_of(context, routine, seed, &settings[row]);
        double error = check(&t);
        const sluice_blas_call *p = &t.call;
        if (!(error < 30))
            printf("\nerror %g in row %zu, trial %ld: routine %d, form %d, memory %d, type "
                   "%d, flags %d %d %d %d %d %d, %lld x %lld x %lld: %s",
                   error, row, i, routine, t.form, t.memory, p->type, p->layout, p->side, p->uplo,
                   p->trans_a, p->trans_b, p->diag, (long long)p->m, (long long)p->n,
                   (long long)p->k, sluice_last_error());
        CU_ASSERT(error < 30);
        sum += error;
    }
    return sum;
}

static sluice_context *context_for(const char *devices, size_t row, const char *math) {
    sluice_context *context =
        open_context(devices, "tile", settings[row].tile, "device-memory", settings[row].budget,
                     "math", math, "verify", settings[row].is_verified ? "1" : "0", NULL);
    configure_sims(context, (sluice_sim_behaviour){.seed = row, .max_delay_us = 20});
    return context;
}

/* The checks round too, so residuals can be compared only roughly. */
static void try_beside_native(const char *devices, sluice_context *context, size_t row,
                              sluice_routine routine, double (*check)(trial *t)) {
    sluice_context *native = context_for(devices, row, "native");
    double native_error = try_routine(native, row, routine, check);
    CU_ASSERT(sluice_context_totals(native).int8_flops == 0);
    ASSERT_OK(sluice_context_destroy(native));
    sluice_totals before = sluice_context_totals(context);
    double error = try_routine(context, row, routine, check);
    sluice_totals after = sluice_context_totals(context);
    double share = (after.int8_flops - before.int8_flops) / (after.flops - before.flops);
    printf("\n    routine %2d, tile %s: share %.2f, error %.3g, native %.3g ", routine,
           settings[row].tile, share, error, native_error);
    CU_ASSERT(share > 0 && share <= 1);
    CU_ASSERT(error <= 1.5 * native_error);
}

void run_trials(const char *devices, sluice_routine first, sluice_routine last,
                double (*check)(trial *t)) {
    for (size_t row = 0; row < sizeof settings / sizeof *settings; row++) {
        if (settings[row].is_verified && first != SLUICE_GEMM && first != SLUICE_GEMV)
            continue;
        sluice_context *context =
            context_for(devices, row, settings[row].on_int8 ? "int8" : "auto");
        for (sluice_routine routine = first; routine <= last; routine++) {
            if (!settings[row].on_int8)
                try_routine(context, row, routine, check);
            else if (routine != SLUICE_GEMV && !is_hermitian(routine))
                try_beside_native(devices, context, row, routine, check);
        }
        sluice_totals totals = sluice_context_totals(context);
        CU_ASSERT((totals.checks > 0) == settings[row].is_verified && totals.corrections == 0);
        for (int d = 0; d < sluice_device_count(context); d++) {
            sluice_device_info info = sluice_device_describe(context, d);
            CU_ASSERT(info.counters.peak_bytes <= info.budget);
            CU_ASSERT(info.computes || info.counters.tasks == 0);
        }
        ASSERT_OK(sluice_context_destroy(context));
    }
}
