#include "floor.h"

#include "figures.h"

void floor_set_figures(const copy_rates *rates, int cards, int64_t input_bytes,
                       int64_t output_bytes, json_t *row) {
    double up = get_figure(row, "bytes_to_device"), down = get_figure(row, "bytes_from_device");
    double memory = get_figure(row, "least_bytes") / (cards ? cards * rates->card : rates->host);
    if (isnan(memory))
        return;
    /* Every output depends on every input, so one trip up and one down cannot overlap. */
    double in_turn =
        fmin(up, (double)input_bytes) / rates->up + fmin(down, (double)output_bytes) / rates->down;
    double link = cards ? fmax(in_turn, fmax(up / rates->up, down / rates->down)) / cards : 0;
    set_floor(row, fmax(memory, link), link > memory ? "link" : cards ? "card" : "host");
}
