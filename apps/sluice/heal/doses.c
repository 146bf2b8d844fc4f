#include "doses.h"

#include "names.h"
#include "parse.h"
#include "program.h"
#include "simulation/stored_list.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

#define CHEMICALS "/doses/chemical"
#define HOURS "/doses/hour"
#define AMOUNTS "/doses/amount"

static sluice_status append(dose_list *doses, const char *chemical, double hour, double amount) {
    int column = series_in(chemical, SLUICE_CHEMICAL_COUNT);
    if (column < 0)
        return refuse_series(chemical, SLUICE_CHEMICAL_COUNT);
    if (doses->count == MAX_DOSES)
        return REFUSAL("there are too many doses; give at most %d", MAX_DOSES);
    doses->entries[doses->count++] = (sluice_dose){(sluice_tissue_field)column, hour, amount};
    return SLUICE_OK;
}

sluice_status add_dose(dose_list *doses, const char *text) {
    const char *comma = strchr(text, ',');
    double numbers[2];
    if (!comma || scan_reals(comma + 1, 2, numbers) != 2 || numbers[0] < 0 || numbers[1] < 0)
        return REFUSAL(
            "the dose is '%.80s'; give a chemical, an hour from 0 and an amount in pg/mL "
            "from 0, with points for decimals and no units, such as il10,24,2.5",
            text);
    char chemical[sizeof(bare_name)];
    snprintf(chemical, sizeof chemical, "%.*s", (int)(comma - text), text);
    return append(doses, chemical, numbers[0], numbers[1]);
}

typedef struct {
    const char *chemicals[MAX_DOSES];
    double hours[MAX_DOSES], amounts[MAX_DOSES];
} dose_columns;

static sluice_status write_columns(sluice_output *output, const dose_columns *columns,
                                   int64_t count) {
    SLUICE_TRY(sluice_output_write_strings(output, CHEMICALS, columns->chemicals, count));
    SLUICE_TRY(sluice_output_write_list(output, HOURS, SLUICE_F64, count, columns->hours));
    return sluice_output_write_list(output, AMOUNTS, SLUICE_F64, count, columns->amounts);
}

sluice_status save_doses(sluice_output *output, const sluice_dose *doses, int64_t count) {
    if (count == 0)
        return SLUICE_OK;
    dose_columns *columns = malloc(sizeof *columns);
    if (!columns)
        return out_of_memory();
    for (int64_t i = 0; i < count; i++) {
        columns->chemicals[i] = sluice_tissue_field_name(doses[i].chemical);
        columns->hours[i] = doses[i].hour;
        columns->amounts[i] = doses[i].amount;
    }
    sluice_status status = write_columns(output, columns, count);
    free(columns);
    return status;
}

static sluice_status append_stored(sluice_input *input, char *const *chemicals, int64_t count,
                                   dose_list *doses) {
    double hours[MAX_DOSES], amounts[MAX_DOSES];
    count = least(count, MAX_DOSES); /* longer lists are then refused */
    SLUICE_TRY(load_list(input, HOURS, SLUICE_F64, count, hours));
    SLUICE_TRY(load_list(input, AMOUNTS, SLUICE_F64, count, amounts));
    for (int64_t i = 0; i < count; i++)
        SLUICE_TRY(
            explain(sluice_input_file(input), append(doses, chemicals[i], hours[i], amounts[i])));
    return SLUICE_OK;
}

sluice_status load_doses(sluice_input *input, dose_list *doses) {
    if (sluice_input_find(input, "/doses") == SLUICE_OBJECT_NONE)
        return SLUICE_OK;
    char **chemicals = NULL;
    int64_t count = 0;
    SLUICE_TRY(sluice_input_read_strings(input, CHEMICALS, &chemicals, &count));
    sluice_status status = append_stored(input, chemicals, count, doses);
    free((void *)chemicals);
    return status;
}
