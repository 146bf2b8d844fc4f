/* Tries tilings against the model, for the cards and for the CPU, and takes the fastest. */
#include "gemm_plan.h"

#include "gemm_problem.h"
#include "survey.h"

#include <math.h>

enum { MAX_SIZES = 32, USUAL_LEAST_TILE = 256 };

static const double least_cpu_share = 0.04; /* below this, its cores are worth more as movers */

/* Of the native plan's time: the most that one for INT8 units may take, and the most if the guard
 * then turns all of the data away. */
static const double most_int8_time = 0.92;
static const double most_refused_time = 1.03;

typedef struct {
    tiling tiles;
    prediction time;
} choice;

/* The times that a tiling has to beat. */
typedef struct {
    double seconds, refused_seconds;
} rivals;

static const rivals unrivalled = {INFINITY, INFINITY};

static prediction predict_against(const tiling *tiles, rivals to_beat) {
    prediction time = tiling_predict(tiles, to_beat.seconds);
    if (time.seconds < to_beat.seconds && isfinite(to_beat.refused_seconds)) {
        tiling refused = *tiles;
        refused.task_seconds = tiles->refused_seconds;
        refused.panels[ROWS].conversion_seconds = refused.panels[COLUMNS].conversion_seconds = 0;
        if (tiling_predict(&refused, INFINITY).seconds > to_beat.refused_seconds)
            time.seconds = INFINITY;
    }
    if (time.seconds >= to_beat.seconds)
        time.seconds = INFINITY;
    return time;
}

static tiling square_tiling(const gemm_problem *problem, const crew *members, int64_t edge) {
    return tiling_of(problem, members, (int64_t[]){edge, edge, edge});
}

/* Rounds up to the largest granule of the stores that is no larger, or else to what kernels like.
 */
static int64_t rounded_size(const gemm_problem *problem, int axis, int64_t size) {
    const work *job = problem->job;
    int64_t granules[] = {
        matrix_granule(problem->factor[axis == COLUMNS], axis != ROWS),
        matrix_granule(axis == DEPTH ? problem->factor[COLUMNS] : job->c, axis == COLUMNS),
        axis == DEPTH ? 1 : matrix_granule(matrix_of(job->addend), axis)};
    int64_t unit = size_unit(size);
    int64_t largest = 1;
    for (size_t i = 0; i < sizeof granules / sizeof *granules; i++)
        if (granules[i] <= size && granules[i] > largest)
            largest = granules[i];
    if (largest >= unit / 2)
        unit = largest;
    size = round_up(size, unit);
    return least(size, problem->shape[axis]);
}

typedef struct {
    int count;
    int64_t of[MAX_SIZES];
} sizes;

/* Even cuts into 1, 2, 3, 4, 6, 8... parts, largest first; of a very long axis, only powers of 2.
 */
static sizes sizes_along(const gemm_problem *problem, int axis, int64_t shortest) {
    int64_t length = problem->shape[axis];
    bool is_depth = axis == DEPTH || (axis == ROWS && problem->tied_axis == DEPTH);
    int64_t longest = is_depth && problem->in_int8 ? USUAL_DEEPEST_PANEL
                      : axis == DEPTH              ? LONGEST_TILE
                                                   : longest_tile(problem->job->routine);
    sizes list = {.count = 1, .of = {even_cut(length, longest)}};
    for (int64_t power = 2; length / power >= shortest; power *= 2) {
        for (int64_t parts = power; parts <= power * 3 / 2; parts += power / 2) {
            int64_t size = rounded_size(problem, axis, divide_up(length, parts));
            bool wanted = length / parts >= shortest && (parts == power || size < shortest << 8);
            if (wanted && size < list.of[list.count - 1]) {
                list.count -= list.count == MAX_SIZES;
                list.of[list.count++] = size;
            }
        }
    }
    return list;
}

/* Where files are the limit, the model sees no harm in panels that fill the device. But progress
 * would then stand still, and a failure would wait for those that are being fetched. */
static bool is_needlessly_deep(const tiling *tiles) {
    return tiles->size[DEPTH] > USUAL_DEEPEST_PANEL &&
           tiles->panels[ROWS].bytes + tiles->panels[COLUMNS].bytes > GIB;
}

static choice search(const gemm_problem *problem, const crew *members, int64_t shortest,
                     rivals to_beat) {
    sizes along[3];
    for (int axis = ROWS; axis <= DEPTH; axis++)
        along[axis] = sizes_along(problem, axis == problem->tied_axis ? ROWS : axis, shortest);
    panel_estimate panels[2][MAX_SIZES][MAX_SIZES];
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        for (int i = 0; i < along[axis].count; i++)
            for (int l = 0; l < along[DEPTH].count; l++)
                panels[axis][i][l] =
                    estimate_panel(problem, members, axis, along[axis].of[i], along[DEPTH].of[l]);
    choice best = {.time.seconds = INFINITY};
    for (int i = 0; i < along[ROWS].count; i++) {
        for (int j = 0; j < along[COLUMNS].count; j++) {
            tiling tiles = {.size = {along[ROWS].of[i], along[COLUMNS].of[j]}};
            tiles.block = estimate_block(problem, members, tiles.size);
            for (int l = 0; l < along[DEPTH].count; l++) {
                tiles.size[DEPTH] = along[DEPTH].of[l];
                if (tiles.size[problem->tied_axis] != tiles.size[ROWS])
                    continue;
                tiles.panels[ROWS] = panels[ROWS][i][l];
                tiles.panels[COLUMNS] = panels[COLUMNS][j][l];
                if (is_needlessly_deep(&tiles))
                    continue;
                cost_tasks(problem, members, &tiles);
                prediction time = predict_against(&tiles, to_beat);
                if (isfinite(time.seconds)) {
                    best = (choice){tiles, time};
                    to_beat.seconds = time.seconds;
                }
            }
        }
    }
    return best;
}

/* Square tiles of `edge`, halved until they fit. */
static choice shrink_to_fit(const gemm_problem *problem, const crew *members, int64_t edge) {
    int64_t shortest = least_tile(edge);
    for (;; edge = most(edge / 2, shortest)) {
        choice next = {.tiles = square_tiling(problem, members, edge)};
        next.time = tiling_predict(&next.tiles, INFINITY);
        if (isfinite(next.time.seconds) || edge == shortest)
            return next;
    }
}

static bool has_coarse_granules(const gemm_problem *problem) {
    const matrix operands[] = {problem->factor[ROWS], problem->factor[COLUMNS], problem->job->c};
    for (int i = 0; i < 3; i++)
        if (most(matrix_granule(operands[i], ROWS), matrix_granule(operands[i], COLUMNS)) >
            USUAL_LEAST_TILE)
            return true;
    return false;
}

static choice choose_for(const gemm_problem *problem, const crew *members, int64_t fixed,
                         rivals to_beat) {
    if (members->count == 0)
        return (choice){.time.seconds = INFINITY};
    if (fixed > 0)
        return shrink_to_fit(problem, members, fixed);
    /* Short edges are tried only where a file wants long ones on another axis, or the usual tiles
     * leave no room to overlap. */
    int64_t shortest = has_coarse_granules(problem) ? 2 * LEAST_TILE : USUAL_LEAST_TILE;
    for (; shortest > LEAST_TILE; shortest /= 2) {
        tiling smallest = square_tiling(problem, members, 2 * shortest);
        if (tiling_least_room(&smallest) <= smallest.room)
            break;
    }
    choice best = search(problem, members, shortest, to_beat);
    return isfinite(best.time.seconds) ? best : shrink_to_fit(problem, members, LEAST_TILE);
}

/* An operand is cut alike in every call. The tiles of thin ones are joined, in pairs that nest. */
static choice choose_shared(const gemm_problem *problem, const crew *members) {
    int64_t edge = shared_edge(members, problem->job->type);
    int64_t size[3];
    for (int axis = ROWS; axis <= DEPTH; axis++)
        size[axis] = even_cut(problem->shape[axis], edge);
    for (int axis = ROWS; axis <= DEPTH; axis++) {
        int64_t across = most(size[(axis + 1) % 3], size[(axis + 2) % 3]);
        bool is_tied = problem->tied_axis != ROWS && (axis == ROWS || axis == problem->tied_axis);
        while (!is_tied && size[axis] < problem->shape[axis] &&
               8 * size[axis] * across <= edge * edge)
            size[axis] *= 2;
    }
    if (problem->in_int8 && problem->tied_axis != DEPTH)
        size[DEPTH] = least(DEEP_RUN * size[DEPTH], USUAL_DEEPEST_PANEL);
    choice made = {.tiles = tiling_of(problem, members, size)};
    made.time = tiling_predict(&made.tiles, INFINITY);
    return made;
}

/* The CPU helps only cards that are held back by their arithmetic: otherwise it would take the
 * movers' cores and memory bandwidth. */
static double share_for_cpu(const gemm_problem *problem, const crew *host, const choice *cards,
                            const choice *cpu) {
    const double least_seconds = 5e-3;
    double share = cards->time.seconds / (cards->time.seconds + cpu->time.seconds);
    if (problem->job->routine != SLUICE_GEMM ||
        !(share >= least_cpu_share && share <= 1 - least_cpu_share) ||
        cards->time.seconds > 1.2 * cards->time.compute_seconds ||
        cards->time.seconds < least_seconds)
        return 0;
    const int64_t *size = cards->tiles.size;
    tiling part = tiling_of(
        problem, host,
        (int64_t[]){size[ROWS], 1 + (int64_t)(share * (double)size[COLUMNS]), size[DEPTH]});
    return 2 * tiling_least_room(&part) <= part.room ? share : 0;
}

static choice choose_on(const gemm_problem *problem, const survey *seen, const crew *members,
                        rivals to_beat) {
    return seen->stays_on_cards && !seen->fixed_tile && members == &seen->cards
               ? choose_shared(problem, members)
               : choose_for(problem, members, seen->fixed_tile, to_beat);
}

/* The time is INFINITY if the native plan should stand. */
static choice choose_in_int8(gemm_problem problem, const survey *seen, const crew *members,
                             double native_seconds) {
    const choice none = {.time.seconds = INFINITY};
    const int64_t whole[] = {problem.shape[ROWS], problem.shape[COLUMNS],
                             least(problem.shape[DEPTH], USUAL_DEEPEST_PANEL)};
    if (!int8_is_open_to(problem.context, problem.job) ||
        !int8_is_worth_planning(problem.context, members->smallest, whole))
        return none;
    bool is_demanded = int8_is_demanded(problem.context);
    if (!is_demanded && seen->stays_on_cards && !seen->has_room_for_residues)
        return none;
    /* Where operands stay on the cards, the model's transfers do not happen. */
    rivals to_beat = {most_int8_time * native_seconds, most_refused_time * native_seconds};
    if (is_demanded || seen->stays_on_cards)
        to_beat = unrivalled;
    problem.in_int8 = true;
    choice made = choose_on(&problem, seen, members, to_beat);
    if (isfinite(made.time.seconds))
        made.time = predict_against(&made.tiles, to_beat);
    return int8_takes(problem.context, members->smallest, made.tiles.size) ? made : none;
}

/* Sending a matrix to a card takes the cores longer than multiplying a vector by it. */
static bool is_matrix_vector_for_host(const blas_run *run, const gemm_problem *problem) {
    const sluice_settings *settings = sluice_context_settings(run->context);
    if (run->is_async || settings->tile != SLUICE_AUTO || settings->reproducible ||
        !sluice_device_describe(run->context, 0).computes)
        return false;
    matrix large = problem->factor[problem->shape[ROWS] == 1 ? COLUMNS : ROWS];
    return least(problem->shape[ROWS], problem->shape[COLUMNS]) == 1 && large.array &&
           matrix_estimate(large, 0).bytes == 0;
}

sluice_status gemm_choose_plan(blas_run *run, const work *job) {
    const gemm_problem problem = problem_of(run->context, job);
    bool is_for_host = is_matrix_vector_for_host(run, &problem);
    if (!is_for_host)
        survey_announce(run, job);
    survey seen = survey_for(run, job);
    int64_t fixed = seen.fixed_tile;
    choice on_cards = choose_on(&problem, &seen, &seen.cards, unrivalled);
    on_cards.time.seconds += card_latency_seconds;
    bool is_settled = seen.stays_on_cards && isfinite(on_cards.time.seconds);
    choice on_host = is_settled ? (choice){.time.seconds = INFINITY}
                                : choose_on(&problem, &seen, &seen.host, unrivalled);
    if (!isfinite(on_host.time.seconds) && !isfinite(on_cards.time.seconds)) {
        tiling smallest = square_tiling(&problem, preferred_crew(&seen), least_tile(fixed));
        return survey_refuse(run, &seen, job, tiling_least_room(&smallest));
    }

    if (is_for_host && isfinite(on_host.time.seconds))
        on_cards.time.seconds = INFINITY;

    /* With fixed tiles, placement alone decides where each block goes. */
    double share = fixed ? 0 : share_for_cpu(&problem, &seen.host, &on_cards, &on_host);
    bool shared = share > 0 || (fixed && !is_settled && isfinite(on_cards.time.seconds));
    bool uses_cards = shared || on_cards.time.seconds < on_host.time.seconds;
    const choice *best = uses_cards ? &on_cards : &on_host;
    const crew *members = uses_cards ? &seen.cards : &seen.host;
    const choice in_int8 =
        choose_in_int8(problem, &seen, members, best->time.seconds * (1 - share));
    if (isfinite(in_int8.time.seconds)) {
        SLUICE_TRY(survey_open_int8(run, members, job));
        best = &in_int8;
        shared = false;
        share = 0;
    }
    run->product = (sluice_gemm_plan){.block_rows = best->tiles.size[ROWS],
                                      .block_columns = best->tiles.size[COLUMNS],
                                      .panel_depth = best->tiles.size[DEPTH],
                                      .order = best->time.order,
                                      .streams = uses_cards ? seen.cards.info.streams : 0,
                                      .devices = (uses_cards ? seen.cards.mask : 0) |
                                                 (shared || !uses_cards ? seen.host.mask : 0),
                                      .cpu_share = share,
                                      .workspace_bytes = best->tiles.workspace_bytes,
                                      .seconds = best->time.seconds * (1 - share)};
    return survey_conclude(run, &seen, job, run->product.devices, run->product.seconds);
}
