/* MATLAB v7.3 variables: column-major, and marked by a MATLAB_class attribute. */
#include "attributes.h"
#include "boxes.h"
#include "inspect.h"
#include "text.h"

#include <string.h>

bool is_matlab_internal(const char *path) {
    return strncmp(path, "/#refs#", 7) == 0 || strncmp(path, "/#subsystem#", 12) == 0;
}

bool is_matlab_sparse(hid_t object) {
    return attribute_exists(object, "MATLAB_sparse");
}

static bool is_numeric_class(const char *class) {
    static const char *const numeric[] = {"double", "single", "logical", "int8",   "int16", "int32",
                                          "int64",  "uint8",  "uint16",  "uint32", "uint64"};
    for (size_t i = 0; i < sizeof numeric / sizeof numeric[0]; i++)
        if (strcmp(class, numeric[i]) == 0)
            return true;
    return false;
}

static const char *cure_for(const char *class) {
    if (strcmp(class, "sparse") == 0)
        return "save full(x) instead";
    if (strcmp(class, "struct") == 0)
        return "name one of its fields, as FILE:/variable/field";
    if (strcmp(class, "cell") == 0)
        return "save its contents as variables, or cell2mat(x)";
    return "save it as a numeric array";
}

static void name_stored_type(sluice_dataset_info *info, const char *class) {
    info->stored_type[0] = '\0';
    APPEND(info->stored_type, "MATLAB %s", class);
}

/* An empty array is stored as the list of its lengths, in MATLAB's order. */
static void inspect_empty(inspection *found, const char *class) {
    sluice_dataset_info *info = &found->info;
    int64_t rank = shape_elements(info->rank, info->shape);
    int64_t shape[SLUICE_MAX_FILE_RANK];
    if (rank < 1 || rank > SLUICE_MAX_FILE_RANK ||
        H5Dread(found->object, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, shape) < 0 ||
        shape_elements((int)rank, shape) != 0) {
        info->content = SLUICE_CONTENT_UNKNOWN;
        REFUSE(found, "is marked MATLAB_empty but holds no empty shape; save it again");
        return;
    }
    info->rank = (int)rank;
    memset(info->shape, 0, sizeof info->shape);
    memcpy(info->shape, shape, rank * sizeof shape[0]);
    shape_reverse(info->rank, info->shape);
    info->type = strcmp(class, "single") == 0 ? SLUICE_F32 : SLUICE_F64;
    name_stored_type(info, class);
}

void inspect_matlab(inspection *found) {
    attribute_text attribute = attribute_read_text(found->object, "MATLAB_class");
    const char *class = attribute.text;
    if (!class[0])
        return;
    if (is_matlab_sparse(found->object))
        class = "sparse";
    else if (found->plain_group && is_numeric_class(class))
        return;
    found->info.first_axis_fastest = true;
    found->plain_group = false;

    double empty = 0;
    attribute_read_numbers(found->object, "MATLAB_empty", &empty, 1);
    if (empty != 0 && !found->info.problem[0])
        inspect_empty(found, class);
    if (!is_numeric_class(class)) {
        name_stored_type(&found->info, class);
        found->info.problem[0] = '\0'; /* this says more than what was found of its storage */
        RULE_OUT(found, "is a MATLAB %s array, not a full numeric one; %s", class, cure_for(class));
    }
}
