#include "account.h"

#include "text.h"

#include <inttypes.h>
#include <math.h>

static short_text format_spacing(double spacing, const double *widths, int64_t length) {
    short_text result;
    double low = INFINITY, high = 0;
    for (int64_t i = 0; widths && i < length; i++) {
        low = fmin(low, widths[i]);
        high = fmax(high, widths[i]);
    }
    if (widths)
        snprintf(result.text, sizeof result.text, "stretched, with widths from %g to %g", low,
                 high);
    else
        snprintf(result.text, sizeof result.text, "spacing %.15g", spacing);
    return result;
}

static void summarise_axis(summary *said, const poisson_arguments *poisson,
                           const poisson_inputs *inputs, int axis) {
    const double *widths = axis == inputs->slowest_axis ? inputs->of[WIDTHS].values : NULL;
    const char *letters = letters_of(&poisson->walls, axis);
    int64_t length = inputs->grid.shape[axis];
    json_t *entry = json_pack("{sI ss# so}", "length", (json_int_t)length, "bc", letters, SIDES,
                              "spacing", widths ? json_null() : json_real(poisson->spacing[axis]));
    char label[16], values[SIDES][48] = {"", ""};
    for (int side = 0; side < SIDES; side++) {
        const face_argument *face = &poisson->walls.faces[axis][side];
        if (face->is_given)
            json_object_set_new(entry, side_names[side],
                                face->dataset ? json_text(face->dataset)
                                              : json_real(face->constant));
        if (face->is_given && !face->dataset)
            snprintf(values[side], sizeof values[side], ", %s face %.15g", side_names[side],
                     face->constant);
    }
    snprintf(label, sizeof label, "axis %c", '0' + axis);
    summary_line(said, label, "%" PRId64 " cell%s, %.2s, %s%s%s", length, length == 1 ? "" : "s",
                 letters, format_spacing(poisson->spacing[axis], widths, length).text, values[0],
                 values[1]);
    summary_append(said, "axes", entry);
}

void summarise_problem(summary *said, const poisson_arguments *poisson,
                       const poisson_inputs *inputs) {
    for (int axis = 0; axis < inputs->grid.rank; axis++)
        summarise_axis(said, poisson, inputs, axis);
    if (poisson->shift != 0)
        summary_line(said, "shift", "%.15g", poisson->shift);
    summary_field(said, "shift", json_real(poisson->shift));
}

static void summarise_cycles(summary *said) {
    enum { IN_A_LINE = 10 };
    const json_t *residuals = json_object_get(said->fields, CYCLE_RESIDUALS);
    size_t count = json_array_size(residuals);
    for (size_t first = 0; first < count; first += IN_A_LINE) {
        char line[IN_A_LINE * 16];
        int used = 0;
        for (size_t i = first; i < count && i < first + IN_A_LINE; i++)
            used += snprintf(line + used, sizeof line - used, "%s%.1e", used ? " " : "",
                             json_real_value(json_array_get(residuals, i)));
        summary_line(said, first ? "" : "by cycle", "%s", line);
    }
    if (count == 0)
        summary_field(said, CYCLE_RESIDUALS, json_array());
}

void summarise_outcome(summary *said, const sluice_poisson_outcome *outcome) {
    bool is_direct = outcome->method == SLUICE_POISSON_FFT;
    const char *stop = outcome->stopped_at_rounding ? "rounding" : "tolerance";
    if (is_direct)
        summary_line(said, "method", "fft (direct)");
    else
        summary_line(said, "method", "multigrid%s, %" PRId64 " cycle%s, stopped at %s%s",
                     outcome->conjugate_gradients ? " within conjugate gradients" : "",
                     outcome->cycles, outcome->cycles == 1 ? "" : "s",
                     outcome->stopped_at_rounding ? "" : "the ", stop);
    summary_line(said, "residual", "%.3g, relative to f in the 2-norm", outcome->residual);
    summarise_cycles(said);
    if (outcome->singular_parts > 0)
        summary_line(said, "singular",
                     "u has a mean of 0 on %" PRId64 " connected part%s; a mean of %s%.6g was "
                     "removed from f",
                     outcome->singular_parts, outcome->singular_parts == 1 ? "" : "s",
                     outcome->singular_parts == 1 ? "" : "up to ", outcome->removed_mean);
    summary_field(said, "method", json_string(poisson_methods[outcome->method]));
    summary_field(said, "conjugate_gradients", json_boolean(outcome->conjugate_gradients));
    summary_field(said, "residual", json_number_or_null(outcome->residual));
    summary_field(said, "cycles", json_integer(outcome->cycles));
    summary_field(said, "stopped_at", is_direct ? json_null() : json_string(stop));
    summary_field(said, "singular_parts", json_integer(outcome->singular_parts));
    summary_field(said, "removed_mean", json_number_or_null(outcome->removed_mean));
}
