#include "trial.h"

#include "harness.h"

#include <complex.h>
#include <math.h>
#include <sluice/store.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef long double complex exact;

typedef struct {
    layout given;
    sluice_extent extent;
    int64_t strides[3], first, count;
    size_t bytes;
    char *memory, *before, *placed;
    sluice_box box;            /* within the file */
    int axes[SLUICE_MAX_RANK]; /* of the file */
    sluice_flat_file file;
} operand;

static int64_t volume_of(const sluice_extent *extent) {
    return extent->shape[0] * extent->shape[1] * extent->shape[2];
}

static bool is_real(const operand *of) {
    return of->extent.type == SLUICE_F32 || of->extent.type == SLUICE_F64;
}

static bool is_single(const operand *of) {
    return of->extent.type == SLUICE_F32 || of->extent.type == SLUICE_C64;
}

static int64_t offset_of(const operand *of, int64_t index) {
    int64_t offset = of->first;
    for (int d = 2; d >= 0; index /= of->extent.shape[d--])
        offset += index % of->extent.shape[d] * of->strides[d];
    return offset * sluice_type_size(of->extent.type);
}

static exact element_of(const operand *of, int64_t index) {
    const void *at = of->memory + offset_of(of, index);
    if (is_real(of))
        return is_single(of) ? *(const float *)at : *(const double *)at;
    return is_single(of) ? *(const float complex *)at : *(const double complex *)at;
}

static void fill_with_noise(operand *of, uint64_t seed) {
    for (size_t i = 0; i < of->bytes / (is_single(of) ? sizeof(float) : sizeof(double)); i++) {
        double value = (double)random_below(&seed, 2000001) / 1e6 - 1;
        if (is_single(of))
            ((float *)of->memory)[i] = (float)value;
        else
            ((double *)of->memory)[i] = value;
    }
}

static operand operand_open(const trial *t, layout given, bool real, bool halved, uint64_t seed) {
    static const sluice_type types[2][2] = {{SLUICE_C128, SLUICE_C64}, {SLUICE_F64, SLUICE_F32}};
    operand made = {.given = given, .extent = {types[real][t->single], t->rank, {1, 1, 1}}};
    made.file = (sluice_flat_file){.extent = made.extent, .name = "operand"};
    made.count = given.stored ? 1 : 1 + given.gap;
    for (int place = t->rank - 1; place >= 0; place--) {
        int turned = (place + given.order / 2) % t->rank;
        int d = given.order % 2 ? t->rank - 1 - turned : turned;
        made.extent.shape[d] = halved && d == t->rank - 1 ? t->shape[d] / 2 + 1 : t->shape[d];
        made.axes[d] = place;
        made.box.lo[place] = given.ghosts;
        made.box.hi[place] = given.ghosts + made.extent.shape[d];
        made.strides[d] = made.count;
        made.first += given.ghosts * made.count;
        made.count *= made.file.extent.shape[place] = made.box.hi[place] + given.ghosts;
    }
    made.bytes = (size_t)(made.count * sluice_type_size(made.extent.type));
    made.memory = calloc(1, made.bytes);
    fill_with_noise(&made, seed);
    made.before = memcpy(malloc(made.bytes), made.memory, made.bytes);
    return made;
}

static sluice_status read_file(void *file, const sluice_store_request *request) {
    return sluice_flat_file_read(file, request);
}

static sluice_status write_file(void *file, const sluice_store_request *request) {
    return sluice_flat_file_write(file, request);
}

static char *first_placed(const operand *of) {
    return of->placed + offset_of(of, 0);
}

static void lend(sluice_context *context, operand *of) {
    if (!of->given.stored) {
        of->placed = memory_place(context, of->memory, of->bytes, of->given.memory);
        return;
    }
    of->file.descriptor = memfd_create("operand", 0);
    CU_ASSERT_FATAL(pwrite(of->file.descriptor, of->memory, of->bytes, 0) == (ssize_t)of->bytes);
}

static void take_back(sluice_context *context, operand *of) {
    if (!of->given.stored) {
        memory_bring_back(context, of->memory, of->placed, of->bytes, of->given.memory);
        return;
    }
    CU_ASSERT(pread(of->file.descriptor, of->memory, of->bytes, 0) == (ssize_t)of->bytes);
    close(of->file.descriptor);
}

static sluice_array *array_of(sluice_context *context, operand *of) {
    sluice_array *whole = NULL, *array = NULL;
    if (!of->given.stored) {
        ASSERT_OK(sluice_array_wrap(context, &of->extent, first_placed(of), of->strides,
                                    SLUICE_READ_WRITE, &array));
        return array;
    }
    sluice_store store = {
        .self = &of->file, .read = read_file, .write = write_file, .granule = {2, 3, 4}};
    ASSERT_OK(sluice_array_from_store(context, &of->file.extent, &store, &whole));
    ASSERT_OK(sluice_array_view(whole, &of->box, of->axes, &array));
    ASSERT_OK(sluice_array_destroy(whole));
    return array;
}

static sluice_status call(sluice_context *context, sluice_ranks *ranks, sluice_direction direction,
                          operand *in, operand *out) {
    if (!ranks && !in->given.stored && !out->given.stored)
        return sluice_fft(context, direction, &in->extent, first_placed(in), in->strides,
                          &out->extent, first_placed(out), out->strides);
    sluice_array *from = array_of(context, in), *to = in == out ? NULL : array_of(context, out);
    sluice_status status =
        ranks ? sluice_fft_on_ranks(context, ranks, direction, from, to ? to : from)
              : sluice_fft_arrays(context, direction, from, to ? to : from);
    ASSERT_OK(sluice_array_destroy(from));
    ASSERT_OK(sluice_array_destroy(to));
    return status;
}

/* Takes over what the other ranks wrote. No byte may have changed on two of them. */
static void merge_copies(sluice_ranks *ranks, operand *out) {
    size_t count = (size_t)sluice_ranks_count(ranks);
    char *all = malloc(count * out->bytes);
    ASSERT_OK(sluice_ranks_gather(ranks, out->memory, (int64_t)out->bytes, all));
    bool has_two_writers = false;
    for (size_t i = 0; i < out->bytes; i++)
        for (size_t rank = 0, writers = 0; rank < count; rank++)
            if (all[rank * out->bytes + i] != out->before[i]) {
                out->memory[i] = all[rank * out->bytes + i];
                has_two_writers |= ++writers > 1;
            }
    CU_ASSERT(!has_two_writers);
    free(all);
}

static exact root_of_unity(int64_t power, int64_t length, bool inverse) {
    long double angle = (inverse ? 2 : -2) * M_PIl * (long double)power / (long double)length;
    return (cosl(angle) + sinl(angle) * I) / (inverse ? (long double)length : 1);
}

/* Replaces `*values` by the first `wanted` terms of the transform of `length` points along an
 * axis. Frequencies that the axis lacks are the conjugates of their mirrors. */
static void transform_axis(exact **values, sluice_extent *extent, int axis, int64_t length,
                           int64_t wanted, bool inverse, int64_t every) {
    int64_t given = extent->shape[axis], inner = 1;
    for (int d = axis + 1; d < 3; d++)
        inner *= extent->shape[d];
    extent->shape[axis] = wanted;
    exact *roots = malloc((size_t)length * sizeof *roots);
    exact *sums = calloc((size_t)volume_of(extent), sizeof *sums);
    for (int64_t j = 0; j < length; j++)
        roots[j] = root_of_unity(j, length, inverse);
    for (int64_t i = 0; i < volume_of(extent); i += every) {
        const exact *line = *values + i / inner / wanted * given * inner + i % inner;
        for (int64_t j = 0, k = i / inner % wanted; j < length; j++)
            sums[i] += roots[j * k % length] *
                       (j < given ? line[j * inner] : conjl(line[(length - j) * inner]));
    }
    free(roots);
    free(*values);
    *values = sums;
}

/* Of a long line, only a sample is checked. */
static int64_t sampling_step(const trial *t) {
    return t->rank == 1 && t->shape[0] > 1000 ? t->shape[0] / 23 | 1 : 1;
}

static exact *expected_of(const trial *t, const operand *in, const operand *out, bool inverse) {
    sluice_extent extent = in->extent;
    exact *values = calloc((size_t)volume_of(&extent), sizeof *values);
    for (int64_t i = 0; i < volume_of(&extent); i++)
        values[i] = element_of(in, i);
    for (int d = 0; d < t->rank; d++)
        transform_axis(&values, &extent, d, t->shape[d], out->extent.shape[d], inverse,
                       sampling_step(t));
    return values;
}

static void check_result(const trial *t, operand *out, const exact *expected, bool inverse) {
    long double error = 0, points = 1;
    for (int d = 0; d < t->rank; d++)
        points *= (long double)t->shape[d];
    for (int64_t i = 0; i < volume_of(&out->extent); i++) {
        exact wanted = is_real(out) ? creall(expected[i]) : expected[i];
        long double miss = i % sampling_step(t) ? 0 : cabsl(element_of(out, i) - wanted);
        error = miss > error || isnan(miss) ? miss : error;
        memcpy(out->memory + offset_of(out, i), out->before + offset_of(out, i),
               (size_t)sluice_type_size(out->extent.type));
    }
    error *= inverse ? sqrtl(points) : 1 / sqrtl(points);
    bool is_right = error < (t->single ? 4e-6 : 1e-14);
    if (!is_right)
        printf("\nform %d of %lld x %lld x %lld is off by %Lg\n", t->form, (long long)t->shape[0],
               (long long)t->shape[1], (long long)t->shape[2], error);
    CU_ASSERT(is_right);
}

sluice_status trial_run(sluice_context *context, const trial *t) {
    bool inverse = t->form % 2, in_place = t->form == FFT_IN_PLACE || t->form == IFFT_IN_PLACE;
    bool from_real = t->form >= FFT_OF_REAL && t->form != IRFFT;
    operand sides[] = {operand_open(t, t->in, from_real, t->form == IRFFT, 1),
                       operand_open(t, t->out, t->form == IRFFT, t->form == RFFT, 2)};
    operand *in = sides, *out = sides + !in_place;
    bool checks = sluice_ranks_index(t->ranks) == 0;
    exact *expected = checks ? expected_of(t, in, out, inverse) : NULL;
    for (operand *side = in; side <= out; side++)
        lend(context, side);
    sluice_status status =
        call(context, t->ranks, inverse ? SLUICE_INVERSE : SLUICE_FORWARD, in, out);
    for (operand *side = in; side <= out; side++)
        take_back(context, side);
    if (status == SLUICE_OK && t->ranks)
        merge_copies(t->ranks, out);
    if (status == SLUICE_OK && checks)
        check_result(t, out, expected, inverse);
    for (operand *side = sides; side < sides + 2; side++) {
        CU_ASSERT((side == out && !checks) || memcmp(side->memory, side->before, side->bytes) == 0);
        free(side->memory);
        free(side->before);
    }
    free(expected);
    return status;
}

static layout random_layout(uint64_t *seed) {
    layout made = {0};
    made.order = (int)random_below(seed, 6);
    made.ghosts = (int)random_below(seed, 3);
    made.gap = random_below(seed, 6) == 0;
    made.stored = random_below(seed, 4) == 0;
    made.memory = (memory_kind)random_below(seed, 3);
    return made;
}

trial random_trial(uint64_t *seed, const int64_t *longest) {
    trial t = {.rank = 1 + (int)random_below(seed, 3)};
    t.form = (fft_form)random_below(seed, FORM_COUNT);
    t.single = random_below(seed, 2);
    for (int d = 0; d < t.rank; d++)
        t.shape[d] = 1 + random_below(seed, longest[t.rank - 1]);
    t.in = random_layout(seed);
    t.out = random_layout(seed);
    return t;
}
