/* The body that counts a vote. A median lies between the two sound values, however small the third
 * one's error, so the tolerance only decides what is reported. */
#include "vote.h"

#include <math.h>
#include <string.h>

typedef struct {
    const sluice_tile *tiles;
    sluice_type part_type; /* a complex element has two parts */
    int64_t part_bytes;
    bool writes;
    double largest; /* of the finite medians */
    /* Distances from the median: the greatest of any value, and of the nearer one. */
    double dissent, discord;
} count;

static double value_at(const count *so_far, const char *part) {
    return so_far->part_type == SLUICE_F32 ? *(const float *)part : *(const double *)part;
}

static bool is_before(double a, double b) {
    return a < b || (isnan(b) && !isnan(a));
}

static double distance(double a, double b) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a - b) ? INFINITY : fabs(a - b);
}

static int choose_number(count *so_far, char *const *parts) {
    double values[VOTERS];
    for (int run = 0; run < VOTERS; run++)
        values[run] = value_at(so_far, parts[run]);
    int low = is_before(values[1], values[0]);
    int high = !low;
    int median = is_before(values[2], values[low])    ? low
                 : is_before(values[high], values[2]) ? high
                                                      : 2;
    double first = distance(values[median], values[(median + 1) % VOTERS]);
    double second = distance(values[median], values[(median + 2) % VOTERS]);
    so_far->dissent = fmax(so_far->dissent, fmax(first, second));
    so_far->discord = fmax(so_far->discord, fmin(first, second));
    if (isfinite(values[median]))
        so_far->largest = fmax(so_far->largest, fabs(values[median]));
    return median;
}

static int choose_integer(count *so_far, char *const *parts) {
    int chosen = 0;
    int agreements = 0;
    for (int run = 0; run < VOTERS; run++) {
        if (memcmp(parts[run], parts[(run + 1) % VOTERS], (size_t)so_far->part_bytes) == 0) {
            chosen = run;
            agreements++;
        }
    }
    if (agreements < VOTERS)
        so_far->dissent = INFINITY;
    if (agreements == 0)
        so_far->discord = INFINITY;
    return chosen;
}

static void count_element(count *so_far, const int64_t *index) {
    int64_t bytes = sluice_type_size(so_far->tiles->type);
    char *parts[VOTERS + 1];
    for (int i = 0; i <= VOTERS; i++) {
        parts[i] = so_far->tiles[i].data;
        for (int d = 0; d < so_far->tiles->rank; d++)
            parts[i] += index[d] * so_far->tiles[i].strides[d] * bytes;
    }
    for (; bytes > 0; bytes -= so_far->part_bytes) {
        int chosen = so_far->part_type <= SLUICE_F64 ? choose_number(so_far, parts)
                                                     : choose_integer(so_far, parts);
        if (so_far->writes)
            memcpy(parts[VOTERS], parts[chosen], (size_t)so_far->part_bytes);
        for (int i = 0; i <= VOTERS; i++)
            parts[i] += so_far->part_bytes;
    }
}

static bool advance(const sluice_tile *tile, int64_t *index) {
    for (int d = tile->rank - 1; d >= 0; d--) {
        if (++index[d] < tile->shape[d])
            return true;
        index[d] = 0;
    }
    return false;
}

static void count_all(count *so_far) {
    int64_t index[SLUICE_MAX_RANK] = {0};
    do
        count_element(so_far, index);
    while (advance(so_far->tiles, index));
}

/* The result may be the caller's own memory, so it is written only once the vote stands. */
static sluice_status count_vote(const sluice_call *call) {
    const vote_terms *terms = call->arguments;
    sluice_type type = call->tiles->type;
    type = type == SLUICE_C64 ? SLUICE_F32 : type == SLUICE_C128 ? SLUICE_F64 : type;
    count made = {.tiles = call->tiles, .part_type = type, .part_bytes = sluice_type_size(type)};
    count_all(&made);
    double allowed = terms->tolerance * made.largest;
    if (made.discord > allowed)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "no two of three runs of %s agree: a device is faulty, or they round "
                           "differently by more than the vote's tolerance of %g",
                           terms->name, terms->tolerance);
    *call->verdict = made.dissent > allowed ? SLUICE_CORRECTED : SLUICE_FOUND_SOUND;
    made.writes = true;
    count_all(&made);
    return SLUICE_OK;
}

const sluice_operation vote_count_operation = {.name = "vote", .cpu = count_vote};
