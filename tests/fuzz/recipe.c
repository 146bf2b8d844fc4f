#include "recipe.h"

#include "fuzz.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 6, MOST_VALUES = 256 };

/* `text` moves past it. */
static int scan_shape(char **text, hsize_t *shape, double *count) {
    int rank = 0;
    for (*count = 1; rank < MOST_AXES && **text >= '0' && **text <= '9'; rank++) {
        shape[rank] = strtoull(*text, text, 10);
        *count *= shape[rank] ? (double)shape[rank] : 1;
        *text += **text == 'x';
    }
    return rank;
}

static hid_t type_named(const char *name) {
    const struct {
        const char *name;
        hid_t type;
    } types[] = {{"u8", H5T_STD_U8LE},   {"i16", H5T_STD_I16BE}, {"i32", H5T_STD_I32LE},
                 {"i64", H5T_STD_I64LE}, {"u64", H5T_STD_U64LE}, {"f32", H5T_IEEE_F32LE},
                 {"f64", H5T_IEEE_F64LE}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(name, types[i].name) == 0)
            return H5Tcopy(types[i].type);
    return H5Tcreate(H5T_STRING, H5T_VARIABLE); /* "text" */
}

static hid_t create_dataset(hid_t file, const char *path, hid_t links, hid_t type, hid_t space,
                            char *chunks) {
    hsize_t chunk[MOST_AXES];
    double count = 0;
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    int rank = scan_shape(&chunks, chunk, &count);
    if (rank > 0 && count <= MOST_VALUES && H5Pset_chunk(creation, rank, chunk) >= 0)
        H5Pset_deflate(creation, 1);
    hid_t dataset = H5Dcreate2(file, path, type, space, links, creation, H5P_DEFAULT);
    H5Pclose(creation);
    return dataset;
}

static void write_values(hid_t holder, hid_t type, char *text) {
    const char *words[MOST_VALUES];
    double numbers[MOST_VALUES];
    for (int i = 0, given = 0; i < MOST_VALUES; i++) {
        given += *text != '\0';
        words[i] = *text ? next_part(&text, " ") : given ? words[i - given] : "";
        numbers[i] = strtod(words[i], NULL);
    }
    bool is_text = H5Tget_class(type) == H5T_STRING;
    const void *values = is_text ? (const void *)words : numbers;
    if (H5Iget_type(holder) == H5I_ATTR)
        H5Awrite(holder, is_text ? type : H5T_NATIVE_DOUBLE, values);
    else
        H5Dwrite(holder, is_text ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

static void add_line(hid_t file, hid_t links, char *line) {
    char *attribute = next_part(&line, " ");
    const char *path = next_part(&attribute, "@"), *type_name = next_part(&line, " ");
    char *chunks = next_part(&line, " "), *lengths = next_part(&chunks, "/");
    hsize_t shape[MOST_AXES];
    double count = 0;
    int rank = scan_shape(&lengths, shape, &count);
    if (count > (*attribute ? MOST_VALUES : 0x1p56))
        return;
    hid_t type = type_named(type_name), space = H5Screate_simple(rank, shape, NULL);
    if (*attribute && H5Lexists(file, path, H5P_DEFAULT) <= 0)
        H5Gclose(H5Gcreate2(file, path, links, H5P_DEFAULT, H5P_DEFAULT));
    hid_t holder = *attribute ? H5Acreate_by_name(file, path, attribute, type, space, H5P_DEFAULT,
                                                  H5P_DEFAULT, H5P_DEFAULT)
                              : create_dataset(file, path, links, type, space, chunks);
    if (*line && count <= MOST_VALUES)
        write_values(holder, type, line);
    H5Idec_ref(holder);
    H5Sclose(space);
    H5Tclose(type);
}

void write_recipe(const char *path, char *recipe) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t file = H5Fcreate(path, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    REQUIRE(file >= 0);
    hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    while (*recipe)
        add_line(file, links, next_part(&recipe, "\n"));
    H5Pclose(links);
    REQUIRE(H5Fclose(file) >= 0);
}
