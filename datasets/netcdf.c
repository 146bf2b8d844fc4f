/* netCDF-4 variables, and the CF conventions for packed and missing values. */
#include "attributes.h"
#include "inspect.h"
#include "text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_bare_dimension(hid_t dataset) {
    static const char marker[] = "This is a netCDF dimension but not a netCDF variable";
    return strncmp(attribute_read_text(dataset, "NAME").text, marker, sizeof marker - 1) == 0;
}

/* Other HDF5 files use names such as scale_factor for other things. */
static bool is_netcdf_variable(hid_t dataset) {
    static const char *const markers[] = {"DIMENSION_LIST", "REFERENCE_LIST", "_Netcdf4Dimid",
                                          "_Netcdf4Coordinates", "_FillValue"};
    for (size_t i = 0; i < sizeof markers / sizeof markers[0]; i++)
        if (attribute_exists(dataset, markers[i]))
            return true;
    return H5Aexists_by_name(dataset, "/", "_NCProperties", H5P_DEFAULT) > 0;
}

static void begin_remark(inspection *found) {
    APPEND(found->info.note, "%s", found->info.note[0] ? ", " : "netCDF: ");
}

static void read_coefficient(inspection *found, const char *name, double *value) {
    if (!attribute_exists(found->object, name))
        return;
    if (attribute_read_numbers(found->object, name, value, 1) != 1 || !isfinite(*value))
        REFUSE(found, "has a %s that is not one finite number; mend it, or use --raw", name);
}

static void read_missing(inspection *found, const char *name) {
    packing *packed = &found->packed;
    double values[MAX_MISSING_VALUES];
    int64_t room = MAX_MISSING_VALUES - packed->missing_count;
    int64_t count = attribute_read_numbers(found->object, name, values, room);
    if (count > room) {
        REFUSE(found, "has more than %d missing values; use --raw", MAX_MISSING_VALUES);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        double value = values[i];
        if (isnan(value))
            continue;
        /* The attribute may be of a wider type than the variable, or signed like its storage. */
        if (found->format.kind == NUMBER_F32)
            value = (float)value;
        if (packed->as_unsigned && value < 0)
            value += ldexp(1, (int)(8 * found->format.size));
        packed->missing[packed->missing_count++] = value;
        begin_remark(found);
        APPEND(found->info.note, "%s %g read as NaN", name, value);
    }
}

void inspect_netcdf(inspection *found) {
    hid_t dataset = found->object;
    packing *packed = &found->packed;
    if (is_bare_dimension(dataset))
        RULE_OUT(found, "is a netCDF dimension, which has no values; name a variable");
    if (found->info.options.raw || found->info.problem[0])
        return;
    if (!is_netcdf_variable(dataset)) {
        if (attribute_exists(dataset, "scale_factor") || attribute_exists(dataset, "add_offset"))
            APPEND(found->info.note, "not netCDF: scale_factor and add_offset are not applied");
        return;
    }
    packed->as_unsigned = is_signed_integer(found->format.kind) &&
                          strcasecmp(attribute_read_text(dataset, "_Unsigned").text, "true") == 0;
    if (packed->as_unsigned) {
        begin_remark(found);
        APPEND(found->info.note, "read as unsigned");
    }
    packed->scale = 1;
    read_coefficient(found, "scale_factor", &packed->scale);
    read_coefficient(found, "add_offset", &packed->offset);
    packed->scaled = packed->scale != 1 || packed->offset != 0;
    if (packed->scaled) {
        begin_remark(found);
        APPEND(found->info.note, "unpacked with scale_factor %g and add_offset %g", packed->scale,
               packed->offset);
    }
    read_missing(found, "_FillValue");
    read_missing(found, "missing_value");
    if (found->format.is_complex && packing_changes_values(packed))
        REFUSE(found, "is complex, but has netCDF's attributes for real values; use --raw");
}
