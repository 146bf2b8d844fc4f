/* Each process keeps its part of C. Round after round it gathers wide panels of A and B, and hands
 * their product to the runtime, which works on it while the next round is gathered. Only the
 * calling thread uses MPI, so any thread level will do. */
#include "gathering.h"

#include "../requests.h"

#include <crew.h>
#include <sluice/matrix.h>

enum {
    LEAST_PANEL = 512,
    USUAL_PANEL = 4096,
    DEEP_PANEL = 16384 /* repays sending C over a card's link, or cutting it into residues */
};
#define LEAST_ROUND_BYTES (32 * MIB)

typedef struct {
    gathering work;
    sluice_array *c;
    int64_t depth; /* of all of the product */
    int64_t round_depth;
    int owners; /* the panels that a deep round is cut into */
} product_state;

/* The arrays show every matrix transposed, so the factors change places. */
static sluice_product on_arrays(const product_state *state, const panel_arrays *arrays) {
    const cyclic_product *product = state->work.product;
    return (sluice_product){.trans_a =
                                product->transposed[COLUMNS] ? SLUICE_TRANS : SLUICE_NO_TRANS,
                            .trans_b = product->transposed[ROWS] ? SLUICE_TRANS : SLUICE_NO_TRANS,
                            .alpha = product->alpha,
                            .beta = product->beta,
                            .a = arrays->factors[COLUMNS],
                            .b = arrays->factors[ROWS],
                            .c = state->c};
}

static sluice_status destroy_panels(panel_arrays *arrays, int count) {
    for (int i = 0; i < count; i++) {
        SLUICE_TRY(sluice_array_destroy(arrays[i].factors[ROWS]));
        SLUICE_TRY(sluice_array_destroy(arrays[i].factors[COLUMNS]));
        arrays[i] = (panel_arrays){0};
    }
    return SLUICE_OK;
}

static sluice_status unwritten_panel(const product_state *state, int64_t depth,
                                     panel_arrays *arrays) {
    const cyclic_product *product = state->work.product;
    for (int side = ROWS; side <= COLUMNS; side++) {
        sluice_extent extent = {product->type, 2, {depth, depth}};
        extent.shape[!outer_axis(product, side)->side] = local_length(product, side);
        SLUICE_TRY(sluice_array_scratch(state->work.context, &extent, &arrays->factors[side]));
    }
    return SLUICE_OK;
}

/* Where A and B deal out the depth alike, over few processes, each one's blocks make a panel of
 * their own. That one then needs no copy at home. */
static int owners_to_part(const cyclic_product *product) {
    const cyclic_axis *a = inner_axis(product, ROWS), *b = inner_axis(product, COLUMNS);
    bool are_alike = a->source != EVERYONE && b->source != EVERYONE &&
                     a->processes == b->processes && a->block == b->block &&
                     block_end(a, 0) == block_end(b, 0);
    return are_alike && a->processes <= MOST_PANELS ? a->processes : 1;
}

/* The plan of the whole product also opens the cards, if it is worth that. */
static sluice_status wanted_panel_depth(const product_state *state, int64_t *depth) {
    const cyclic_product *product = state->work.product;
    sluice_context *context = state->work.context;
    int64_t line_bytes = (local_length(product, ROWS) + local_length(product, COLUMNS)) *
                         sluice_type_size(product->type);
    *depth = most(USUAL_PANEL, LEAST_ROUND_BYTES / line_bytes);
    if (state->depth <= *depth)
        return SLUICE_OK;
    panel_arrays whole = {0};
    SLUICE_TRY(unwritten_panel(state, state->depth, &whole));
    sluice_product all = on_arrays(state, &whole);
    sluice_gemm_plan plan;
    SLUICE_TRY(sluice_gemm_explain(context, &all, &plan));
    crew cards = crew_of(context, true);
    int64_t result_bytes = local_length(product, ROWS) * local_length(product, COLUMNS) *
                           sluice_type_size(product->type);
    bool c_stays = result_bytes + ROUNDS_AT_ONCE * *depth * line_bytes <= cards.info.tile_room;
    bool is_native = sluice_context_settings(context)->math == SLUICE_MATH_NATIVE;
    if (plan.devices & cards.mask && !(c_stays && is_native))
        *depth = most(*depth, DEEP_PANEL);
    return destroy_panels(&whole, 1);
}

static sluice_status own_round_depth(const product_state *state, int64_t *depth) {
    int64_t leaving, arriving;
    SLUICE_TRY(bytes_for_depth(&state->work, &leaving, &arriving));
    *depth = state->depth;
    if (leaving + arriving == 0)
        return SLUICE_OK;
    if (state->c)
        SLUICE_TRY(wanted_panel_depth(state, depth));
    /* The rest of the budget is left to the runtime's own tiles. */
    int64_t room = sluice_device_describe(state->work.context, 0).tile_room / 4 * 3;
    int64_t fitting = room / ROUNDS_AT_ONCE / (leaving + arriving);
    *depth = most(1, least(state->depth, least(*depth * state->owners, fitting)));
    return SLUICE_OK;
}

static sluice_status prepare_rounds(product_state *state) {
    state->owners = owners_to_part(state->work.product);
    SLUICE_TRY(own_round_depth(state, &state->round_depth));
    SLUICE_TRY(mpi_checked(MPI_Allreduce(MPI_IN_PLACE, &state->round_depth, 1, MPI_INT64_T, MPI_MIN,
                                         state->work.product->grid.communicator)));
    return open_boxes(&state->work, state->round_depth == state->depth ? 1 : ROUNDS_AT_ONCE,
                      state->round_depth);
}

/* The last round stays one deep panel, behind which C has the time to come home. */
static int panels_of_round(const product_state *state, int64_t first, int64_t end, panel *panels) {
    bool is_parted = state->owners > 1 && end < state->depth &&
                     end - first >= (int64_t)state->owners * LEAST_PANEL;
    int count = 0;
    for (int owner = 0; owner < (is_parted ? state->owners : 1); owner++) {
        panels[count] = (panel){first, end, is_parted ? owner : EVERYONE};
        count += panel_depth(state->work.product, panels[count]) > 0;
    }
    return count;
}

/* Nothing can be multiplied until the first round is there, so rounds start short and double. */
static int64_t end_of_round(const product_state *state, int64_t first) {
    int64_t shortest = most(state->round_depth / 4, (int64_t)state->owners * LEAST_PANEL);
    return least(state->depth, first + least(state->round_depth, most(shortest, first)));
}

static sluice_status multiply_in_rounds(product_state *state) {
    panel_arrays rounds[ROUNDS_AT_ONCE][MOST_PANELS] = {0};
    sluice_sequence *sequence;
    SLUICE_TRY(sluice_sequence_create(state->work.context, &sequence));
    if (state->c)
        sluice_array_expect_flush(state->c);
    /* C's way home is planned while the last panels are still being multiplied. */
    sluice_sequence_look_ahead(sequence, 1);
    double beta = state->work.product->beta;
    for (int64_t first = 0, round = 0; first < state->depth; round++) {
        panel_arrays *arrays = rounds[round % ROUNDS_AT_ONCE];
        SLUICE_TRY(destroy_panels(arrays, MOST_PANELS));
        panel panels[MOST_PANELS];
        int64_t end = end_of_round(state, first);
        int count = panels_of_round(state, first, end, panels);
        SLUICE_TRY(gather_round(&state->work, round, panels, count, arrays));
        for (int i = 0; i < count && state->c; i++) {
            sluice_product part = on_arrays(state, &arrays[i]);
            SLUICE_TRY(sluice_gemm_async(sequence, part.trans_a, part.trans_b,
                                         (sluice_scalar){.re = part.alpha}, part.a, part.b,
                                         (sluice_scalar){.re = beta}, part.c));
            beta = 1;
        }
        first = end;
    }
    if (state->c)
        sluice_flush(sequence, state->c, NULL);
    SLUICE_TRY(sluice_sequence_destroy(sequence));
    for (int i = 0; i < ROUNDS_AT_ONCE; i++)
        SLUICE_TRY(destroy_panels(rounds[i], MOST_PANELS));
    return SLUICE_OK;
}

/* A blocking call is planned as a whole, and does not send C to a card for a thin update. */
static sluice_status multiply_at_once(product_state *state) {
    panel_arrays arrays = {0};
    SLUICE_TRY(state->depth == 0 ? unwritten_panel(state, 0, &arrays)
                                 : gather_round(&state->work, 0,
                                                &(panel){0, state->depth, EVERYONE}, 1, &arrays));
    sluice_product all = on_arrays(state, &arrays);
    if (state->c)
        SLUICE_TRY(sluice_gemm(state->work.context, &all));
    return destroy_panels(&arrays, 1);
}

static sluice_status wrap_result(sluice_context *context, const cyclic_product *product,
                                 sluice_array **c) {
    int64_t first[2], shape[2];
    for (int side = ROWS; side <= COLUMNS; side++) {
        first[side] = local_index(&product->c.axes[side], 0, product->grid.place[side]);
        shape[side] = local_length(product, side);
    }
    return wrap_block(context, product->type, &product->c, first, shape, SLUICE_READ_WRITE, c);
}

static sluice_status multiply(product_state *state) {
    const cyclic_product *product = state->work.product;
    if (has_part_of_c(product, product->grid.place))
        SLUICE_TRY(wrap_result(state->work.context, product, &state->c));
    if (state->depth > 0)
        SLUICE_TRY(prepare_rounds(state));
    SLUICE_TRY(state->depth == state->round_depth ? multiply_at_once(state)
                                                  : multiply_in_rounds(state));
    SLUICE_TRY(await_readers(&state->work));
    return sluice_array_destroy(state->c);
}

sluice_status product_run(sluice_context *context, const cyclic_product *product,
                          int64_t *bytes_sent) {
    product_state state = {.depth = product->alpha == 0 ? 0 : inner_axis(product, ROWS)->length};
    sluice_status status = gathering_begin(context, product, &state.work);
    if (status == SLUICE_OK)
        status = multiply(&state);
    *bytes_sent += state.work.bytes_sent;
    gathering_end(&state.work);
    return status;
}
