#include "families.h"

#include "harness.h"

#include <random.h>
#include <string.h>

static uint64_t position_of(element e, uint64_t stream) {
    return random_start(e.seed * 8 + stream * 2 + e.of_b) + ((uint64_t)e.line << 24) +
           (uint64_t)e.at;
}

static double draw(element e, uint64_t stream) {
    return random_real(position_of(e, stream));
}

static element moved_to(element e, int64_t at) {
    e.at = at;
    return e;
}

/* Numbers in [-1, 1) that a whole line shares, or one place of all lines of both operands. */
static double draw_for_line(element e) {
    return draw(moved_to(e, 0), 2);
}

static double draw_for_place(element e) {
    return draw((element){.at = e.at, .seed = e.seed}, 3);
}

static bool is_odd_one(element e) {
    return e.line == odd_line(e.lines) && e.at == e.length / 3;
}

static double spread(element e, double p) {
    return draw(e, 0) / 2 * (p == 0 ? 1 : exp(p * random_normal(position_of(e, 1))));
}

/* Unlike those of draw(), the small ones have 53 bits too. */
static double plain(element e) {
    return draw(e, 0) / 3;
}

static double normal(element e, double mean) {
    return mean + random_normal(position_of(e, 1));
}

static double positive(element e, double least) {
    return least + fabs(plain(e));
}

static double constant_a(element e, double constant) {
    return e.of_b ? positive(e, 0) : constant;
}

static double constant_lines(element e, double mean) {
    return mean + draw_for_line(e) / 3;
}

static double single_precision(element e, double mean) {
    return (float)normal(e, mean);
}

static double integers(element e, double largest) {
    return rint(largest * draw(e, 0));
}

static double integer_a(element e, double largest) {
    return e.of_b ? plain(e) : integers(e, largest);
}

static double singles_times_integers(element e, double largest) {
    return e.of_b ? integers(e, largest) : single_precision(e, 0);
}

/* Sums in floating point are exact, or nearly so. */
static double fixed_point_times_signs(element e, double bits) {
    return e.of_b ? copysign(1, draw(e, 0)) : integers(e, exp2(bits));
}

static double constant_integers(element e, double largest) {
    return integers(moved_to(e, 0), largest);
}

/* Roundings that repeat add up, and these are in a line that a sample may miss. */
static double one_constant_row(element e, double constant) {
    return !e.of_b && e.line == odd_line(e.lines) ? constant : positive(e, 0);
}

static double periodic(element e, double period) {
    return plain(moved_to(e, e.at % (int64_t)period));
}

static double scaled_lines(element e, double orders) {
    return ldexp(plain(e), (int)(orders / 2 * draw_for_line(e)));
}

/* The products keep their size. */
static double scaled_against(element e, double orders) {
    return ldexp(plain(e), (int)((e.of_b ? -orders : orders) / 2 * draw_for_place(e)));
}

static double scaled_alike(element e, double orders) {
    return ldexp(plain(e), (int)(orders / 2 * draw_for_place(e)));
}

/* Small terms come first, which is the best order for a sum in floating point. */
static double growing(element e, double orders) {
    return plain(e) * exp2(orders * (double)e.at / (double)e.length);
}

/* The term at `e` is minus that at `twin`, but for a relative `defect`. */
static double opposite_of(element e, int64_t twin, double defect) {
    double value = plain(moved_to(e, twin));
    return twin == e.at ? value : (e.of_b ? -value : value) * (1 + defect * draw(e, 1));
}

static double halves(element e, double defect) {
    return opposite_of(e, e.at % (e.length / 2), defect);
}

/* Partial sums stay small, so a sum in floating point is at its most accurate. */
static double pairs(element e, double defect) {
    return opposite_of(e, e.at & ~1, defect);
}

static double pairs_then_a_tail(element e, double tail) {
    return (double)(e.length - e.at) <= tail ? plain(e) : pairs(e, 1e-9);
}

static double alternating(element e, double mean) {
    return positive(e, mean) * (e.of_b && e.at % 2 ? -1 : 1);
}

static double cosine(element e) {
    int64_t phase = (2 * e.at + 1) * e.line % (4 * e.length);
    return cos(M_PI * (double)phase / (double)(2 * e.length));
}

static double cosines(element e, double scale) {
    return scale * cosine(e);
}

static double cosines_of_signals(element e, double width) {
    double x = ((double)e.at / (double)e.length - 0.5 + draw_for_line(e) / 4) / width;
    return e.of_b ? 1 / (1 + x * x) : cosine(e);
}

/* The operands' diagonals run from corner to corner, whatever their shapes. */
static int64_t past_diagonal(element e) {
    return e.at - e.line * e.length / e.lines;
}

static double triangular(element e, double side_of_b) {
    return (double)past_diagonal(e) * (e.of_b ? side_of_b : 1) <= 0 ? plain(e) : 0;
}

static double banded_a(element e, double reach) {
    return e.of_b || fabs((double)past_diagonal(e)) <= reach ? plain(e) : 0;
}

static double identity(element e, double is_b) {
    return e.of_b == (is_b != 0) ? e.at == e.line % e.length : spread(e, 2);
}

static double sparse(element e, double density) {
    return fabs(draw(e, 1)) < density ? plain(e) : 0;
}

static double few_products(element e, double count) {
    return sparse(e, sqrt(count / (double)e.length));
}

/* Both operands are dense, but never in the same places, save `shared`. */
static double disjoint(element e, double shared) {
    return (double)e.at < shared || e.at % 2 == e.of_b ? plain(e) : 0;
}

static double zero_lines(element e, double share) {
    return fabs(draw_for_line(e)) < share ? 0 : plain(e);
}

static double padded(element e, double used) {
    return (double)e.line < used * (double)e.lines && (double)e.at < used * (double)e.length
               ? plain(e)
               : 0;
}

static double one_in_a(element e, double value) {
    return !e.of_b && is_odd_one(e) ? value : plain(e);
}

static double one_in_b(element e, double value) {
    return e.of_b && is_odd_one(e) ? value : plain(e);
}

static double heavy_diagonal(element e, double weight) {
    return past_diagonal(e) == 0 ? weight : plain(e);
}

/* The huge element meets only zeros, so the rest of its line must keep every bit. */
static double huge_against_zeros(element e, double huge) {
    return e.of_b && e.at == e.length / 3 ? 0 : one_in_a(e, huge);
}

/* One entry is (huge, 1) . (0, 1 / huge). */
static double lone_product(element e, double huge) {
    if (e.line != odd_line(e.lines))
        return plain(e);
    return e.at > 1 ? 0 : e.of_b ? (double)e.at / huge : e.at ? 1 : huge;
}

static element permuted(element e) {
    const int64_t prime = 1000003;
    return moved_to(e, e.at * prime % e.length);
}

static double permuted_pairs(element e, double defect) {
    return pairs(permuted(e), defect);
}

static double permuted_growth(element e, double orders) {
    return growing(permuted(e), orders);
}

static double permuted_triangles(element e, double side_of_b) {
    return triangular(permuted(e), side_of_b);
}

/* Results are a little under 2^exponent. */
static double results_near(element e, double exponent) {
    return positive(e, 0.6) * exp2(exponent / 2) / sqrt((double)e.length);
}

static double signed_terms_near(element e, double exponent) {
    return ldexp(plain(e), (int)exponent / 2);
}

static double one_line_overflows(element e, double exponent) {
    return results_near(e, exponent) * (e.line == odd_line(e.lines) ? 64 : 1);
}

static double a_near(element e, double exponent) {
    return ldexp(positive(e, 1), e.of_b ? (int)(-0.9 * exponent) : (int)exponent);
}

/* It takes the most moduli, with which the unit of the odd entry is at its smallest. */
static double zero_line_against_tiny(element e, double exponent) {
    if (e.line != odd_line(e.lines))
        return ldexp(pairs(e, 0.1), e.of_b ? (int)exponent + 4 : 20);
    return e.of_b ? copysign(1.05, plain(e)) * exp2(exponent) / sqrt((double)e.length) : 0;
}

const family families[] = {
    {"p = 0", spread, 0, ALL_OF_IT, AT_LENGTH},
    {"p = 0.5", spread, 0.5, ALL_OF_IT},
    {"p = 1", spread, 1, ALL_OF_IT, AT_LENGTH},
    {"p = 1.5", spread, 1.5},
    {"p = 2", spread, 2, ANY_SHARE, AT_LENGTH},
    {"p = 4", spread, 4},
    {"p = 8", spread, 8},
    {"normal", normal, 0, ALL_OF_IT, AT_LENGTH},
    {"positive", positive, 0, ALL_OF_IT, AT_LENGTH},
    {"1/3 times positive", constant_a, 1.0 / 3, ANY_SHARE, AT_LENGTH},
    {"0.7 times positive", constant_a, 0.7},
    {"constant lines", constant_lines, 1},
    {"f32 values", single_precision, 0},
    {"A times its transpose", normal, 0, ALL_OF_IT, B_IS_A | AT_LENGTH},
    {"small integers", integers, 9, ALL_OF_IT, EXACT},
    {"integers of 17 bits", integers, 1 << 17, ALL_OF_IT, EXACT | AT_LENGTH},
    {"integers of 26 bits", integers, 1 << 26, ALL_OF_IT},
    {"-1, 0 and 1 times reals", integer_a, 1},
    {"f32 values times integers", singles_times_integers, 9, ANY_SHARE, AT_LENGTH},
    {"46 bits times signs", fixed_point_times_signs, 46, ANY_SHARE, AT_LENGTH},
    {"50 bits times signs", fixed_point_times_signs, 50},
    {"constant integers", constant_integers, 1 << 17, ALL_OF_IT, EXACT},
    {"one constant row", one_constant_row, 0.1, ANY_SHARE, AT_LENGTH},
    {"a period of 50", periodic, 50},
    {"rows and columns scaled", scaled_lines, 600, ALL_OF_IT, AT_LENGTH},
    {"k scaled against, 600", scaled_against, 600},
    {"k scaled against, 8", scaled_against, 8},
    {"k scaled alike, 600", scaled_alike, 600},
    {"k scaled alike, 8", scaled_alike, 8},
    {"growing along k", growing, 30, ANY_SHARE, AT_LENGTH},
    {"halves cancel", halves, 0},
    {"halves nearly cancel", halves, 1e-9},
    {"pairs cancel", pairs, 0},
    {"pairs nearly cancel", pairs, 1e-9, ANY_SHARE, AT_LENGTH},
    {"pairs cancel to 3%", pairs, 0.03},
    {"pairs cancel, then a tail", pairs_then_a_tail, 16, ANY_SHARE, AT_LENGTH},
    {"alternating signs", alternating, 30},
    {"A times its inverse", spread, 0, ANY_SHARE, B_INVERTS_A},
    {"orthogonal cosines", cosines, 1},
    {"cosines of smooth signals", cosines_of_signals, 0.1, ANY_SHARE, AT_LENGTH},
    {"lower times upper", triangular, 1},
    {"lower times lower", triangular, -1},
    {"diagonal", banded_a, 0, NONE_OF_IT},
    {"banded", banded_a, 40},
    {"identity times B", identity, false, ANY_SHARE, EXACT},
    {"A times identity", identity, true, ANY_SHARE, EXACT},
    {"3 products an entry", few_products, 3, NONE_OF_IT},
    {"60 products an entry", few_products, 60},
    {"dense, but 2 products", disjoint, 2, NONE_OF_IT},
    {"half zero", sparse, 0.5, ANY_SHARE, AT_LENGTH},
    {"a tenth zero", sparse, 0.9},
    {"zero lines", zero_lines, 0.2},
    {"all zero", zero_lines, 2, ANY_SHARE, EXACT},
    {"padded with zeros", padded, 0.7},
    {"one entry of 2^8", one_in_b, 0x1.23456789abcdfp8},
    {"one entry of 2^200", one_in_a, 0x1.23456789abcdfp200},
    {"heavy diagonals", heavy_diagonal, 1000.1},
    {"2^12 against zeros", huge_against_zeros, 0x1p12},
    {"2^60 against zeros", huge_against_zeros, 0x1p60, NONE_OF_IT},
    {"(2^60, 1) . (0, 2^-60)", lone_product, 0x1p60, NONE_OF_IT},
    {"permuted pairs", permuted_pairs, 1e-9},
    {"permuted growth", permuted_growth, 30},
    {"permuted triangles", permuted_triangles, 1},
    {"results near 2^1018", results_near, 1018, ALL_OF_IT},
    {"results near 2^-886", results_near, -886, ALL_OF_IT},
    {"A near 2^890", a_near, 890, ALL_OF_IT},
    {"A near 2^-899", a_near, -899, ALL_OF_IT},
    {"zero line, norm of 2^-898", zero_line_against_tiny, -898},
    {"zero line, norm of 2^-900", zero_line_against_tiny, -900},
    {"results near overflow", results_near, 1024},
    {"one line overflows", one_line_overflows, 1023},
    {"results near underflow", results_near, -1020},
    {"terms near underflow", signed_terms_near, -1016},
    {"subnormal results", signed_terms_near, -1050},
    {"A near overflow", a_near, 1023},
    {"A near underflow", a_near, -1022},
    {"A subnormal", a_near, -1040, NONE_OF_IT},
    {"one subnormal", one_in_b, 0x1p-1060, NONE_OF_IT},
    {"one infinity", one_in_a, -INFINITY, NONE_OF_IT},
    {"infinity against zeros", huge_against_zeros, INFINITY, NONE_OF_IT},
    {"one NaN", one_in_b, NAN, NONE_OF_IT},
    {NULL}};

const family *family_named(const char *name) {
    const family *kind = families;
    while (kind->name && strcmp(kind->name, name) != 0)
        kind++;
    CU_ASSERT_PTR_NOT_NULL_FATAL(kind->name);
    return kind;
}

void family_fill(const family *kind, dense x, bool of_b, uint64_t seed) {
#pragma omp parallel for
    for (int64_t line = 0; line < x.rows; line++)
        for (int64_t at = 0; at < x.columns; at++)
            *dense_f64(x, line, at) =
                kind->value((element){of_b, line, x.rows, at, x.columns, seed}, kind->parameter);
}
