/* Seeded random programs must give what a plain loop over shadow copies gives. In one of five
 * a sim is lost on the way, and then whatever is not refused must still be right.
 * Usage: test_random_graphs DEVICES [COUNT [FIRST_SEED]] */
#include "harness.h"
#include "mix.h"
#include "ram_store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 5, SEQUENCES = 2, STEPS = 120 };
enum { WRAPPED, PADDED, PINNED, ON_SIM, STORED, SCRATCH, KINDS };

static const char *devices;
static int64_t graph_count = 60;
static int64_t first_seed = 1;
static int64_t graphs_done;

/* All arrays of a graph have one shape, so that any of them can be another's `in`. */
typedef struct {
    int kind;
    sluice_array *array;
    sluice_tile home, shadow;
    ram_store store;
} subject;

typedef struct {
    uint64_t random;
    sluice_context *context;
    sluice_sequence *sequences[SEQUENCES];
    sluice_extent extent;
    subject subjects[ARRAYS];
    int64_t longest_edge, wrong;
    bool loses_device;
} graph;

static bool succeeds(const graph *g, sluice_status status) {
    if (!g->loses_device || status != SLUICE_ERROR_DEVICE)
        ASSERT_OK(status);
    return status == SLUICE_OK;
}

static int64_t below(graph *g, int64_t bound) {
    return random_below(&g->random, bound);
}

static void shuffle_axes(graph *g, int *axes) {
    for (int d = 0; d < g->extent.rank; d++) {
        int other = (int)below(g, d + 1);
        axes[d] = d;
        axes[d] = axes[other];
        axes[other] = d;
    }
}

/* Axis d of the tile is axis order[d] of its memory. */
static sluice_tile allocate(const graph *g, const int *order, int64_t padding) {
    sluice_tile tile = {.type = SLUICE_F64, .rank = g->extent.rank};
    memcpy(tile.shape, g->extent.shape, sizeof tile.shape);
    int64_t span = 1 + padding / 3;
    for (int place = tile.rank - 1; place >= 0; place--) {
        for (int d = 0; d < tile.rank; d++) {
            if (order[d] == place) {
                tile.strides[d] = span;
                span = span * tile.shape[d] + padding;
            }
        }
    }
    tile.data = calloc((size_t)span, sizeof(double));
    return tile;
}

static sluice_tile part_of(sluice_tile tile, const sluice_box *box) {
    for (int d = 0; d < tile.rank; d++) {
        tile.data = (double *)tile.data + box->lo[d] * tile.strides[d];
        tile.shape[d] = box->hi[d] - box->lo[d];
        tile.origin[d] = box->lo[d];
    }
    return tile;
}

static void copy_tile(const sluice_tile *to, const sluice_tile *from) {
    for (int64_t i = 0; i < tile_volume(to); i++)
        *tile_element(to, i) = *tile_element(from, i);
}

static void compare(graph *g, const sluice_tile *found, const sluice_tile *expected) {
    for (int64_t i = 0; i < tile_volume(found); i++)
        g->wrong += *tile_element(found, i) != *tile_element(expected, i);
}

static void open_without_memory(graph *g, subject *made, const int *order) {
    made->store = (ram_store){.values = made->home.data,
                              .extent = g->extent,
                              .scratch_bytes = below(g, 2) * (256 + below(g, 60000))};
    for (int d = 0; d < g->extent.rank; d++)
        made->store.extent.shape[order[d]] = g->extent.shape[d];
    sluice_store store = ram_store_open(&made->store);
    for (int d = 0; d < g->extent.rank; d++)
        store.granule[d] = below(g, 2) * below(g, 40);
    sluice_array *root = NULL;
    ASSERT_OK(made->kind == SCRATCH
                  ? sluice_array_scratch(g->context, &made->store.extent, &root)
                  : sluice_array_from_store(g->context, &made->store.extent, &store, &root));
    ASSERT_OK(sluice_array_view(root, NULL, order, &made->array));
    ASSERT_OK(sluice_array_destroy(root));
}

static void open_subject(graph *g, subject *made) {
    int order[SLUICE_MAX_RANK] = {0, 1, 2};
    made->kind = (int)below(g, KINDS);
    made->shadow = allocate(g, order, 0);
    if (below(g, 2))
        shuffle_axes(g, order);
    made->home = allocate(g, order, made->kind < STORED && made->kind != WRAPPED ? below(g, 4) : 0);
    for (int64_t i = 0; i < tile_volume(&made->shadow); i++)
        *tile_element(&made->shadow, i) = (double)below(g, MIX_MODULUS);
    copy_tile(&made->home, &made->shadow);
    if (made->kind >= STORED) {
        open_without_memory(g, made, order);
        return;
    }
    int last = sluice_device_count(g->context) - 1;
    bool claims =
        made->kind >= PINNED && sluice_device_describe(g->context, last).kind == SLUICE_SIM;
    if (claims)
        ASSERT_OK(
            sluice_sim_claim(g->context, last, made->home.data, 1 << 24, made->kind == ON_SIM));
    ASSERT_OK(sluice_array_wrap(g->context, &g->extent, made->home.data, made->home.strides,
                                SLUICE_READ_WRITE, &made->array));
    if (claims)
        ASSERT_OK(sluice_sim_claim(g->context, last, NULL, 0, made->kind == ON_SIM));
}

/* Half of the boxes come from a grid, so that they recur. */
static sluice_box random_box(graph *g) {
    sluice_box box = {0};
    int64_t edge = below(g, 2) ? g->longest_edge >> below(g, 2) : 0;
    for (int d = 0; d < g->extent.rank; d++) {
        int64_t length = g->extent.shape[d];
        box.lo[d] = edge ? below(g, length) / edge * edge : below(g, length);
        box.hi[d] = box.lo[d] + (edge ? edge : 1 + below(g, g->longest_edge));
        box.hi[d] = box.hi[d] < length ? box.hi[d] : length;
    }
    return box;
}

static sluice_operand random_operand(graph *g, int index, sluice_access access) {
    static const double betas[] = {0, 1, 1, -1, 2};
    return (sluice_operand){.array = g->subjects[index].array,
                            .box = random_box(g),
                            .access = access,
                            .dense = below(g, 6) == 0,
                            .beta = {.re = betas[below(g, 5)]}};
}

static const sluice_tile *shadow_of(const graph *g, const sluice_array *array) {
    const subject *each = g->subjects;
    while (each->array != array)
        each++;
    return &each->shadow;
}

static void run_both_ways(graph *g, sluice_sequence *sequence, const sluice_operand *operands,
                          int count) {
    mix_arguments arguments;
    sluice_task task = mix_task(operands, count, below(g, 1000), &arguments);
    task.priority = (int)below(g, 3);
    task.cost = (sluice_cost){.flops = (double)(below(g, 3) * below(g, 1000000000)),
                              .cuda_workspace = below(g, 2) * below(g, 1024)};
    task.is_voted = arguments.salt % 16 == 0;
    succeeds(g, sluice_submit(sequence, &task));
    sluice_tile tiles[MIX_MAX_TILES];
    for (int t = 0; t < count; t++) {
        tiles[t] = part_of(*shadow_of(g, operands[t].array), &operands[t].box);
        tiles[t].beta = operands[t].beta;
        if (operands[t].in) {
            sluice_tile in = part_of(*shadow_of(g, operands[t].in), &operands[t].box);
            copy_tile(&tiles[t], &in);
        }
    }
    mix_on_host(&(sluice_call){.tiles = tiles, .tile_count = count, .arguments = &arguments});
}

/* Arrays `first` and the next may be written; the other three are read, and may overlap. */
static void random_task(graph *g, sluice_sequence *sequence, int first, sluice_operand written) {
    sluice_operand operands[MIX_MAX_TILES] = {written};
    int count = 1;
    if (below(g, 5) == 0)
        operands[count++] = random_operand(g, (first + 1) % ARRAYS, 2 + below(g, 3));
    for (int64_t reads = below(g, 3); reads > 0; reads--)
        operands[count++] = random_operand(g, (int)(first + 2 + below(g, 3)) % ARRAYS, SLUICE_READ);
    run_both_ways(g, sequence, operands, count);
}

static void random_sum(graph *g, sluice_sequence *sequence, int first) {
    sluice_operand sum = random_operand(g, first, SLUICE_ACCUMULATE);
    if (below(g, 2))
        sum.in = g->subjects[(first + 2 + below(g, 3)) % ARRAYS].array;
    sluice_group_begin(sequence, below(g, 2) ? SLUICE_ANY_DEVICE : ~1U);
    for (int64_t terms = 1 + below(g, 3); terms > 0; terms--) {
        random_task(g, sequence, first, sum);
        if (below(g, 4) == 0) { /* something that may disturb the sum or its `in` */
            int other = (int)below(g, ARRAYS);
            random_task(g, sequence, other, random_operand(g, other, SLUICE_READ_WRITE));
        }
        sum.in = NULL;
        sum.beta.re = 1;
    }
    if (below(g, 4))
        succeeds(g, (below(g, 2) ? sluice_flush : sluice_evict)(sequence, sum.array, &sum.box));
    sluice_group_end(sequence);
}

static void hold(graph *g, const subject *held, const sluice_box *box, sluice_access access) {
    sluice_tile tile;
    sluice_hold *handle = NULL;
    sluice_tile shadow = box ? part_of(held->shadow, box) : held->shadow;
    if (!succeeds(g, sluice_array_acquire(held->array, box, access, &tile, &handle)))
        return;
    if (access & SLUICE_READ)
        compare(g, &tile, &shadow);
    if (access & SLUICE_WRITE) {
        *tile_element(&shadow, 0) = (double)below(g, MIX_MODULUS);
        copy_tile(&tile, &shadow);
    }
    sluice_array_release(handle);
}

static void random_step(graph *g) {
    sluice_sequence *sequence = g->sequences[below(g, SEQUENCES)];
    int first = (int)below(g, ARRAYS);
    sluice_operand target = random_operand(g, first, 2 + below(g, 3));
    int64_t what = below(g, 40);
    if (what < 22) {
        random_task(g, sequence, first, target);
    } else if (what < 32) {
        random_sum(g, sequence, first);
    } else if (what < 34) {
        succeeds(g, sluice_spill(sequence, target.array, &target.box));
    } else if (what < 36) {
        succeeds(g, (what % 2 ? sluice_flush : sluice_evict)(sequence, target.array, &target.box));
    } else if (what < 38) {
        succeeds(g, sluice_discard(sequence, target.array, &target.box));
        target.access = SLUICE_WRITE;
        run_both_ways(g, sequence, &target, 1);
    } else if (what == 38) {
        hold(g, &g->subjects[first], &target.box, 1 + below(g, 3));
    } else {
        sluice_sequence_use_streams(sequence, 1 + (int)below(g, 4));
        succeeds(g, sluice_sequence_wait(sequence));
    }
}

static void open_graph(graph *g) {
    static const int64_t edges[] = {4000, 68, 16};
    static const int64_t streams[] = {SLUICE_AUTO, SLUICE_AUTO, 0, 1, 4};
    g->extent = (sluice_extent){.type = SLUICE_F64, .rank = 1 + (int)below(g, 3)};
    int64_t edge = edges[g->extent.rank - 1];
    int64_t tile_bytes = sizeof(double);
    g->longest_edge = edge / (2 + below(g, 3));
    for (int d = 0; d < g->extent.rank; d++) {
        g->extent.shape[d] = below(g, 8) ? edge - below(g, edge / 2) : 1;
        tile_bytes *= g->longest_edge;
    }
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    settings.streams = streams[below(g, 5)];
    settings.movers = 1 + below(g, 3);
    settings.reproducible = below(g, 6) == 0;
    settings.timeline = below(g, 2);
    if (below(g, 4))
        settings.device_memory =
            2 * (MIX_MAX_TILES * (tile_bytes + 256) + 1024) * (1 + below(g, 2));
    if (below(g, 2))
        settings.host_memory = 256 << 10;
    ASSERT_OK(sluice_context_create(&settings, &g->context));
    configure_sims(g->context,
                   (sluice_sim_behaviour){.seed = g->random, .max_delay_us = (int)below(g, 200)});
}

static void doom_a_sim(graph *g) {
    int doomed = 1 + (int)below(g, 2);
    sluice_sim_behaviour behaviour = {.seed = g->random,
                                      .max_delay_us = 50,
                                      .fault = SLUICE_SIM_LOSE_DEVICE,
                                      .fault_after = below(g, 500)};
    g->loses_device = sluice_sim_configure(g->context, doomed, &behaviour) == SLUICE_OK ||
                      sluice_sim_configure(g->context, 1, &behaviour) == SLUICE_OK;
}

static void check_budgets(sluice_context *context) {
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info info = sluice_device_describe(context, i);
        CU_ASSERT(info.counters.peak_bytes <= info.budget);
    }
}

static int64_t wrong_elements(int64_t seed) {
    graph g = {.random = (uint64_t)seed * 0x9E3779B97F4A7C15U};
    open_graph(&g);
    for (subject *each = g.subjects; each < g.subjects + ARRAYS; each++) {
        open_subject(&g, each);
        if (each->kind == SCRATCH)
            hold(&g, each, NULL, SLUICE_WRITE);
    }
    for (int i = 0; i < SEQUENCES; i++)
        ASSERT_OK(sluice_sequence_create(g.context, &g.sequences[i]));
    if (seed % 5 == 0)
        doom_a_sim(&g);
    for (int i = 0; i < STEPS; i++)
        random_step(&g);
    for (subject *each = g.subjects; each < g.subjects + ARRAYS; each++) {
        if (each->kind == SCRATCH)
            hold(&g, each, NULL, SLUICE_READ);
        for (int looks = g.loses_device ? 8 : 0; looks > 0; looks--) {
            sluice_box box = random_box(&g);
            hold(&g, each, &box, SLUICE_READ);
        }
        if (succeeds(&g, sluice_array_destroy(each->array)) && each->kind != SCRATCH)
            compare(&g, &each->home, &each->shadow);
        free(each->home.data);
        free(each->shadow.data);
    }
    for (int i = 0; i < SEQUENCES; i++)
        succeeds(&g, sluice_sequence_destroy(g.sequences[i]));
    check_budgets(g.context);
    CU_ASSERT_EQUAL(sluice_context_totals(g.context).corrections, 0);
    ASSERT_OK(sluice_context_destroy(g.context));
    return g.wrong;
}

static void graphs_equal_their_sequential_result(void) {
    for (; graphs_done < graph_count; graphs_done++) {
        int64_t seed = first_seed + graphs_done;
        int64_t wrong = wrong_elements(seed);
        if (wrong > 0)
            printf("\nseed %lld: %lld wrong elements\n", (long long)seed, (long long)wrong);
        CU_ASSERT_EQUAL(wrong, 0);
    }
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "sim";
    if (argc > 2)
        graph_count = strtoll(argv[2], NULL, 10);
    if (argc > 3)
        first_seed = strtoll(argv[3], NULL, 10);
    if (strstr(devices, "cuda") && !mix.cuda)
        skip_tests("the test's kernel was not built");
    require_devices(devices);
    static const test_case cases[] = {TEST_CASE(graphs_equal_their_sequential_result)};
    int status = RUN_TESTS(cases);
    if (graphs_done < graph_count)
        printf("stopped in seed %lld\n", (long long)first_seed + graphs_done);
    return status;
}
