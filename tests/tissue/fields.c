/* Arrays into a world, and out of it. */
#include "kernels/memory.h"
#include "support/runs.h"

#include <stdlib.h>
#include <string.h>

/* No two patches or fields are alike, and every code is there. */
static scene marked_scene(const int64_t shape[AXES]) {
    scene made = default_scene(shape, 1);
    uint64_t random = 1;
    made.setup.resumes = true;
    for (int c = 0; c < SLUICE_CHEMICAL_COUNT; c++)
        set_spread(&made, c, 1);
    for (int64_t i = 0; i < made.given.patches; i++) {
        for (int field = 0; field <= SLUICE_STRESS; field++)
            state_set(&made.given, field, i, (double)(i * 16 + field));
        int64_t ground = random_below(&random, 3);
        int64_t cell = ground == SLUICE_EPITHELIUM ? 0 : random_below(&random, 5);
        state_set(&made.given, SLUICE_GROUND, i, (double)ground);
        state_set(&made.given, SLUICE_BLEEDING, i, (double)random_below(&random, 2));
        state_set(&made.given, SLUICE_CELL, i, (double)cell);
        state_set(&made.given, SLUICE_ACTIVE, i, (double)random_below(&random, cell ? 2 : 1));
        state_set(&made.given, SLUICE_AGE, i, (double)random_below(&random, cell ? 2048 : 1));
    }
    return made;
}

static state first_state(const scene *of) {
    outcome result = run_on(open_context(devices, "tile", "19", NULL), of, 0);
    free(result.rows);
    return result.last;
}

static void every_patch_comes_back_as_it_was_given(void) {
    for (int s = 0; s < SHAPES; s++) {
        scene marked = marked_scene(shapes[s]);
        state cut = first_state(&marked);
        outcome squeezed =
            run_on(open_with_budget(devices, least_budget(&marked) * (s < LONG_SHAPES ? 3 : 1)),
                   &marked, 0);
        CU_ASSERT(same_states(&cut, &marked.given) && same_states(&squeezed.last, &marked.given));
        state_free(&cut);
        outcome_free(&squeezed);
        scene_free(&marked);
    }
}

static void check_sample(const state *whole, const sluice_tissue_sample *sample,
                         const state *taken) {
    int64_t wrong = 0;
    for (int64_t i = 0; i < taken->patches; i++) {
        int64_t at[AXES];
        for (int axis = 0; axis < AXES; axis++)
            at[axis] = sample->first[axis] + state_position(taken, i, axis) *
                                                 (sample->step[axis] ? sample->step[axis] : 1);
        for (int field = 0; field < SLUICE_FIELD_COUNT; field++)
            wrong +=
                state_value(taken, field, i) != state_value(whole, field, state_index(whole, at));
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static void samples_take_the_patches_that_they_name(void) {
    uint64_t random = 2;
    for (int s = 0; s < SHAPES; s++) {
        scene marked = marked_scene(shapes[s]);
        sluice_context *context = open_context(devices, "tile", "7", NULL);
        sluice_tissue *world = make_world(context, &marked);
        for (int trial = 0; trial < 8; trial++) {
            sluice_tissue_sample sample;
            int64_t counts[AXES];
            for (int axis = 0; axis < AXES; axis++) {
                int64_t step = sample.step[axis] = random_below(&random, trial % 2 ? 4 : 20);
                sample.first[axis] = random_below(&random, shapes[s][axis]);
                counts[axis] =
                    1 + random_below(&random, 1 + (shapes[s][axis] - 1 - sample.first[axis]) /
                                                      (step ? step : 1));
            }
            state taken = state_to_fill(counts);
            ASSERT_OK(try_export(context, world, &sample, &taken));
            check_sample(&marked.given, &sample, &taken);
            state_free(&taken);
        }
        sluice_tissue_destroy(world);
        ASSERT_OK(sluice_context_destroy(context));
        scene_free(&marked);
    }
}

static void a_slice_of_a_streamed_world_moves_only_its_own_bytes(void) {
    scene marked = marked_scene((int64_t[]){17, 211, 19});
    sluice_context *context = open_with_tile(devices, 1 << 20, 8);
    sluice_tissue *world = make_world(context, &marked);
    CU_ASSERT(sluice_tissue_describe(world).streams);
    state whole = take_state(context, world, marked.setup.shape);
    for (int axis = 0; axis < AXES; axis++) {
        int64_t counts[AXES] = {17, 211, 19};
        sluice_tissue_sample sample = {.first = {0}};
        counts[axis] = 1;
        sample.first[axis] = 9;
        state slice = state_to_fill(counts);
        sluice_context_reset_counters(context);
        ASSERT_OK(try_export(context, world, &sample, &slice));
        check_sample(&whole, &sample, &slice);
        sluice_totals moved = sluice_context_totals(context);
        CU_ASSERT(moved.bytes_to_device + moved.bytes_read <=
                  slice.patches * 4 * SLUICE_FIELD_COUNT);
        CU_ASSERT(axis != Y || moved.tasks == SLUICE_FIELD_COUNT);
        state_free(&slice);
    }
    state_free(&whole);
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    scene_free(&marked);
}

/* The scene's elastin comes from `in` and goes to `out`. It destroys both. */
static void pass_through(sluice_context *context, const scene *of, sluice_array *in,
                         sluice_array *out) {
    sluice_tissue_setup setup = of->setup;
    sluice_tissue *world = NULL;
    setup.fields[SLUICE_ELASTIN] = in;
    ASSERT_OK(sluice_tissue_create(context, &setup, 1, &world));
    ASSERT_OK(sluice_array_destroy(in));
    state found = take_state(context, world, of->setup.shape);
    CU_ASSERT(same_field(&found, &of->given, SLUICE_ELASTIN));
    ASSERT_OK(sluice_tissue_export(world, NULL,
                                   (sluice_array *[SLUICE_FIELD_COUNT]){[SLUICE_ELASTIN] = out}));
    ASSERT_OK(sluice_array_destroy(out));
    sluice_tissue_destroy(world);
    state_free(&found);
}

static void arrays_may_have_any_strides_and_lie_in_any_memory(void) {
    for (int trial = 0; trial < 12; trial++) {
        scene marked = marked_scene(shapes[trial % 2]);
        sluice_extent extent = state_extent(&marked.given, SLUICE_ELASTIN);
        int64_t strides[AXES],
            dense[AXES] = {extent.shape[Y] * extent.shape[X], extent.shape[X], 1},
            span = trial / 6 + 1;
        for (int i = 0; i < AXES; i++) {
            int axis = (trial / 2 + i) % AXES;
            strides[axis] = span;
            span = span * extent.shape[axis] + 3;
        }
        size_t bytes = 2 * span * sizeof(float);
        float *both = calloc(bytes, 1);
        sluice_copy_strided(&extent, both, strides, marked.given.fields[SLUICE_ELASTIN], dense);
        memory_kind kind = (memory_kind)(trial % 3);
        sluice_context *context = open_context(devices, "tile", "19", NULL);
        float *placed = (float *)memory_place(context, (char *)both, bytes, kind);
        sluice_array *in = NULL, *out = NULL;
        ASSERT_OK(sluice_array_wrap(context, &extent, placed, strides, SLUICE_READ, &in));
        ASSERT_OK(
            sluice_array_wrap(context, &extent, placed + span, strides, SLUICE_READ_WRITE, &out));
        pass_through(context, &marked, in, out);
        memory_bring_back(context, (char *)both, (char *)placed, bytes, kind);
        CU_ASSERT(memcmp((char *)both, (char *)(both + span), bytes / 2) == 0);
        ASSERT_OK(sluice_context_destroy(context));
        free(both);
        scene_free(&marked);
    }
}

static sluice_status read_file(void *self, const sluice_store_request *request) {
    return sluice_flat_file_read(self, request);
}

static sluice_status write_file(void *self, const sluice_store_request *request) {
    return sluice_flat_file_write(self, request);
}

static void arrays_may_be_files(void) {
    for (int s = 0; s < 2; s++) {
        scene marked = marked_scene(shapes[s]);
        int64_t bytes = state_bytes(&marked.given, SLUICE_ELASTIN);
        FILE *file = tmpfile();
        CU_ASSERT_FATAL(file && fwrite(marked.given.fields[SLUICE_ELASTIN], bytes, 1, file) == 1 &&
                        fflush(file) == 0);
        sluice_context *context = open_context(devices, "tile", "19", NULL);
        sluice_flat_file halves[2];
        sluice_array *arrays[2];
        for (int h = 0; h < 2; h++) {
            halves[h] = (sluice_flat_file){fileno(file), h * bytes,
                                           state_extent(&marked.given, SLUICE_ELASTIN), "file"};
            sluice_store store = {
                .self = &halves[h], .read = read_file, .write = write_file, .granule = {4, 5, 6}};
            ASSERT_OK(sluice_array_from_store(context, &halves[h].extent, &store, &arrays[h]));
        }
        pass_through(context, &marked, arrays[0], arrays[1]);
        CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_read, bytes);
        CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_written, bytes);
        CU_ASSERT(fread(marked.given.fields[SLUICE_TNF], bytes, 1, file) == 1);
        CU_ASSERT(memcmp(marked.given.fields[SLUICE_TNF], marked.given.fields[SLUICE_ELASTIN],
                         bytes) == 0);
        fclose(file);
        ASSERT_OK(sluice_context_destroy(context));
        scene_free(&marked);
    }
}

static void a_field_given_as_it_would_be_changes_nothing(void) {
    scene made = default_scene(shapes[1], 3);
    scene_set(&made, "injury=none");
    state healthy = first_state(&made);
    scene_set(&made, "injury=surgical");
    state injured = first_state(&made);
    CU_ASSERT(state_sum(&injured, SLUICE_COLLAGEN) < state_sum(&healthy, SLUICE_COLLAGEN));
    for (int field = SLUICE_MMP8; field < SLUICE_FIELD_COUNT; field++) {
        made.given.fields[field] = healthy.fields[field];
        state found = first_state(&made);
        CU_ASSERT(same_states(&found, &injured));
        made.given.fields[field] = NULL;
        state_free(&found);
    }
    state_free(&healthy);
    state_free(&injured);
    scene_free(&made);
}

static void given_ground_displaces_native_cells_and_given_cells_are_new(void) {
    scene made = inert_scene(shapes[0], 4);
    scene_set(&made, "fibroblast.density=200000");
    state native = first_state(&made);
    for (int64_t i = 0; i < made.given.patches; i++)
        state_set(&made.given, SLUICE_GROUND, i, (double)(i % 3));
    state found = first_state(&made);
    int64_t wrong = 0;
    for (int64_t i = 0; i < found.patches; i++)
        wrong += state_value(&found, SLUICE_CELL, i) !=
                 (i % 3 ? 0 : state_value(&native, SLUICE_CELL, i));
    CU_ASSERT(wrong == 0 && state_sum(&found, SLUICE_CELL) > 0);
    state_free(&found);

    state_set(&made.given, SLUICE_CELL, 300, SLUICE_MACROPHAGE);
    found = first_state(&made);
    CU_ASSERT(same_field(&found, &made.given, SLUICE_CELL));
    CU_ASSERT(state_sum(&found, SLUICE_AGE) == 0 && state_sum(&found, SLUICE_ACTIVE) == 0);
    state_free(&found);
    state_free(&native);
    scene_free(&made);
}

static void a_given_wound_or_stress_hurts_the_given_matrix(void) {
    for (int by_stress = 0; by_stress < 2; by_stress++) {
        scene made = inert_scene(shapes[1], 5);
        scene_set(&made, "injury=phonotrauma phonotrauma.severity=1");
        state_set_all(&made.given, SLUICE_COLLAGEN, 2);
        for (int64_t i = 0; i < made.given.patches; i++)
            state_set(&made.given, SLUICE_STRESS, i, (double)(i % 5) / 4);
        if (!by_stress) {
            made.wound = made.given.fields[SLUICE_STRESS];
            made.given.fields[SLUICE_STRESS] = NULL;
        }
        state found = first_state(&made);
        int64_t wrong = 0;
        for (int64_t i = 0; i < found.patches; i++)
            wrong += state_value(&found, SLUICE_COLLAGEN, i) != 2 - (double)(i % 5) / 2;
        CU_ASSERT_EQUAL(wrong, 0);
        state_free(&found);
        scene_free(&made);
    }
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(every_patch_comes_back_as_it_was_given),
        TEST_CASE(samples_take_the_patches_that_they_name),
        TEST_CASE(a_slice_of_a_streamed_world_moves_only_its_own_bytes),
        TEST_CASE(arrays_may_have_any_strides_and_lie_in_any_memory),
        TEST_CASE(arrays_may_be_files),
        TEST_CASE(a_field_given_as_it_would_be_changes_nothing),
        TEST_CASE(given_ground_displaces_native_cells_and_given_cells_are_new),
        TEST_CASE(a_given_wound_or_stress_hurts_the_given_matrix)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
