#include "spread.h"

#include "outline.h"

#include <sluice/fft.h>

enum { USUAL_BANDS = 8, MOST_FACTOR_RATIO = 64 };

static const int64_t least_band_bytes = 4 * MIB, long_write_bytes = MIB;

/* The ranks read a line in runs that are shorter than its smaller factor. */
bool sluice_fft_spreads(const sluice_extent *signal) {
    int long_axes = 0;
    for (int d = 0; d < signal->rank; d++)
        long_axes += signal->shape[d] > 1;
    if (signal->rank > 1 || long_axes == 0)
        return long_axes > 1;
    int64_t factor = even_factor(signal->shape[0]);
    return factor >= LEAST_SPLIT_FACTOR && signal->shape[0] / factor <= MOST_FACTOR_RATIO * factor;
}

static int64_t longest_portion(const fft_spread *spread, int axis) {
    return divide_up(length_of(&spread->middle, axis), spread->parts);
}

/* An axis is transformed on the side where it is whole. A halved one must come first, or last for
 * an inverse. */
static bool can_cut(const fft_problem *problem, const fft_plan *plan, int before, int after) {
    return before != after && length_of(&plan->points, before) > 1 &&
           length_of(&plan->points, after) > 1 &&
           (problem->inverse ? after : before) != fft_halved_axis(problem, plan);
}

/* The slowest axes that give work to the most ranks. */
static void choose_axes(const fft_problem *problem, const fft_plan *plan, fft_spread *spread) {
    static const int places[][2] = {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}};
    int64_t most_busy = 0;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int before = plan->order.axes[places[i][0]], after = plan->order.axes[places[i][1]];
        int64_t busy = least(spread->parts, length_of(&plan->middle, before)) *
                       least(spread->parts, length_of(&plan->middle, after));
        if (can_cut(problem, plan, before, after) && busy > most_busy) {
            most_busy = busy;
            spread->before = before;
            spread->after = after;
        }
    }
}

static int64_t written_run_bytes(const fft_plan *plan, const fft_spread *spread, int cut) {
    int64_t run = longest_portion(spread, cut);
    for (int i = FFT_AXES - 1; plan->order.axes[i] != cut; i--)
        run *= length_of(&plan->middle, plan->order.axes[i]);
    return run * spread->element_bytes;
}

static int64_t layer_bytes(const fft_spread *spread, int axis) {
    return volume_on(&spread->middle, ~(1U << axis)) * spread->element_bytes;
}

/* Ranks that write short runs contend for the stripes of a shared file, and readers do not. But a
 * chunk of the input that several ranks or bands shared would be decoded by each of them. */
static bool prefers_short_reads(const fft_problem *problem, const fft_plan *plan,
                                const fft_spread *spread, int64_t round_bytes) {
    int after = spread->after;
    return !plan->is_split && can_cut(problem, plan, after, spread->before) &&
           written_run_bytes(plan, spread, after) <
               least(long_write_bytes, written_run_bytes(plan, spread, spread->before)) &&
           sluice_array_granule(problem->in, after) <=
               least(longest_portion(spread, after), round_bytes / layer_bytes(spread, after));
}

/* Several bands let the exchange of one overlap the transform of the next. */
static int64_t band_thickness(const fft_spread *spread, int64_t round_bytes) {
    int64_t portion = round_up(longest_portion(spread, spread->before), spread->unit);
    int64_t layer = layer_bytes(spread, spread->before);
    int64_t bytes = least(round_bytes, most(least_band_bytes, portion * layer / USUAL_BANDS));
    return least(portion, most(1, bytes / layer / spread->unit) * spread->unit);
}

/* A message is whole along the axis that was cut, so all that a rank receives in a round is a box.
 */
static cutting cut_messages(const fft_spread *spread, axis_order order, int64_t thickness,
                            int64_t elements) {
    sluice_box whole = spread->middle;
    whole.hi[spread->before] = thickness;
    whole.hi[spread->after] = longest_portion(spread, spread->after);
    cutting cut = {whole, whole, order};
    elements /= thickness;
    for (int i = FFT_AXES - 1; i >= 0; i--) {
        int d = order.axes[i];
        if (d == spread->before)
            continue;
        cut.piece.hi[d] = evened(whole.hi[d], least(whole.hi[d], elements));
        elements /= cut.piece.hi[d];
    }
    return cut;
}

fft_spread fft_spread_for(const fft_problem *problem, int parts, int64_t host_room) {
    fft_plan plan = fft_blank_plan(problem, sluice_array_extent(problem->in)->rank == 1);
    fft_spread spread = {.middle = plan.middle,
                         .element_bytes = sluice_type_size(complex_type(problem)),
                         .parts = parts};
    choose_axes(problem, &plan, &spread);
    int64_t round_bytes = least(usual_tile_bytes, host_room / ROUND_SHARE);
    if (prefers_short_reads(problem, &plan, &spread, round_bytes)) {
        int before = spread.after;
        spread.after = spread.before;
        spread.before = before;
    }
    int64_t elements = most(1, round_bytes / parts / spread.element_bytes);
    spread.unit = least(sluice_array_granule(problem->in, plan.is_split ? 0 : spread.before),
                        least(longest_portion(&spread, spread.before), elements));
    spread.messages = cut_messages(
        &spread, plan.order,
        least(band_thickness(&spread, round_bytes), elements / spread.unit * spread.unit),
        elements);
    return spread;
}

static cutting bands_of(const fft_spread *spread) {
    cutting bands = {spread->middle, spread->middle, spread->messages.order};
    bands.piece.hi[spread->before] =
        spread->parts * length_of(&spread->messages.whole, spread->before);
    return bands;
}

int64_t fft_band_count(const fft_spread *spread) {
    cutting bands = bands_of(spread);
    return piece_count(&bands);
}

static sluice_box band_at(const fft_spread *spread, int64_t band) {
    cutting bands = bands_of(spread);
    return piece_at(&bands, band);
}

static sluice_box portion_on(sluice_box box, int axis, int64_t unit, int parts, int rank) {
    sluice_portion own = sluice_portion_of(length_of(&box, axis), unit, parts, rank);
    box.lo[axis] += own.first;
    box.hi[axis] = box.lo[axis] + own.count;
    return box;
}

sluice_box fft_share_before(const fft_spread *spread, int64_t band, int rank) {
    return portion_on(band_at(spread, band), spread->before, spread->unit, spread->parts, rank);
}

sluice_box fft_share_after(const fft_spread *spread, int rank) {
    return portion_on(spread->middle, spread->after, 1, spread->parts, rank);
}

sluice_box fft_arrival(const fft_spread *spread, int64_t band, int64_t round, int rank) {
    sluice_box share = fft_share_after(spread, rank), box = piece_at(&spread->messages, round);
    sluice_box whole_band = band_at(spread, band);
    box.lo[spread->before] = whole_band.lo[spread->before];
    box.hi[spread->before] = whole_band.hi[spread->before];
    box.lo[spread->after] += share.lo[spread->after];
    box.hi[spread->after] += share.lo[spread->after];
    return common_part(box, &share);
}
