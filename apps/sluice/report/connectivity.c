#include "connectivity.h"

#include "bins.h"
#include "heat_map.h"
#include "job/tidying.h"
#include "program.h"
#include "state_course.h"
#include "units.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEEDS = 6, MAX_CENTROIDS = 12 };

typedef struct {
    FILE *page;
    sluice_context *context;
    sluice_input *file;
    picture *images; /* MAX_CENTROIDS of them */
    /* Parts of the file, each NULL if it is not there. */
    char **names, **seeds, **subjects;
    char *measure; /* of /matrix */
    void *voxels, *affine, *labels, *sequence, *windows;
    int64_t voxel_count, label_count, subject_count, fisher_z;
} drawing;

static bool has(const drawing *report, const char *path) {
    return sluice_input_find(report->file, path) != SLUICE_OBJECT_NONE;
}

static sluice_status read_numbers(const drawing *report, const char *path, sluice_type type,
                                  void **values, int64_t *length) {
    sluice_extent extent = {0};
    if (has(report, path))
        SLUICE_TRY(sluice_input_read(report->file, path, SLUICE_ANY_RANK, type, &extent, values));
    if (length)
        *length = extent.shape[0];
    return SLUICE_OK;
}

static sluice_status read_strings(const drawing *report, const char *path, char ***strings) {
    int64_t count = 0;
    return has(report, path) ? sluice_input_read_strings(report->file, path, strings, &count)
                             : SLUICE_OK;
}

static sluice_status read_parts(drawing *report) {
    if (sluice_input_has_attribute(report->file, "/matrix", "measure"))
        SLUICE_TRY(sluice_input_get_text(report->file, "/matrix", "measure", &report->measure));
    if (sluice_input_has_attribute(report->file, "/matrix", "fisher_z"))
        SLUICE_TRY(
            sluice_input_get_integers(report->file, "/matrix", "fisher_z", &report->fisher_z, 1));
    SLUICE_TRY(read_numbers(report, "/labels", SLUICE_I64, &report->labels, &report->label_count));
    SLUICE_TRY(read_strings(report, "/names", &report->names));
    SLUICE_TRY(read_strings(report, "/seeds", &report->seeds));
    SLUICE_TRY(read_strings(report, "/states/subjects", &report->subjects));
    SLUICE_TRY(read_numbers(report, "/voxels", SLUICE_I32, &report->voxels, &report->voxel_count));
    SLUICE_TRY(read_numbers(report, "/affine", SLUICE_F64, &report->affine, NULL));
    SLUICE_TRY(read_numbers(report, "/states/sequence", SLUICE_I32, &report->sequence, NULL));
    return read_numbers(report, "/states/windows", SLUICE_I64, &report->windows,
                        &report->subject_count);
}

/* Calls `draw` on the dataset as an array. */
typedef sluice_status array_drawing(const drawing *report, const char *path, sluice_array *array);

static sluice_status with_array(const drawing *report, const char *path, array_drawing *draw) {
    sluice_dataset_info info;
    sluice_array *array = NULL;
    SLUICE_TRY(sluice_input_describe(report->file, path, SLUICE_ANY_RANK, &info));
    sluice_status status = open_unconverted(report->context, &info, &array);
    sluice_dataset_info_free(&info);
    SLUICE_TRY(status);
    return destroy_after(draw(report, path, array), array);
}

static heat_map matrix_map(const picture *image, const char *title, const char *note) {
    heat_map map = {.image = image};
    snprintf(
        map.caption, sizeof map.caption, "%s, %s%s.%s", title, format_shape(2, image->shape).text,
        image->samples[0] < image->shape[0] ? ", as the means of samples of its blocks" : "", note);
    return map;
}

static void draw_binned(const drawing *report, const char *path, const char *note) {
    heat_map map = matrix_map(report->images, path, note);
    map.row_names = (const char *const *)report->names;
    if (report->label_count == report->images->shape[0])
        map.row_labels = report->labels;
    map.is_large = true;
    heat_maps_plot(report->page, &map, 1);
}

static sluice_status draw_dense(const drawing *report, const char *path, sluice_array *array) {
    SLUICE_TRY(bin_dense(array, 0, report->images));
    draw_binned(report, path, "");
    return SLUICE_OK;
}

static const char *meaning_of_matrix(const drawing *report) {
    static const char *const meanings[][2] = {{"pearson", "Pearson's correlation"},
                                              {"spearman", "Spearman's rank correlation"},
                                              {"covariance", "The covariance"},
                                              {"partial", "The partial correlation"},
                                              {"streamlines", "The streamlines"}};
    for (size_t i = 0; report->measure && i < COUNT_OF(meanings); i++)
        if (strcmp(report->measure, meanings[i][0]) == 0)
            return meanings[i][1];
    return "The value";
}

static sluice_status draw_matrix(const drawing *report, const char *heading, const char *meaning,
                                 const char *path) {
    if (!has(report, path))
        return SLUICE_OK;
    fprintf(report->page, "<h2>%s</h2>\n<p>%s for each pair of %s%s.</p>\n", heading, meaning,
            report->labels ? "regions" : "voxels", report->fisher_z ? ", in Fisher's z" : "");
    if (sluice_input_find(report->file, path) == SLUICE_OBJECT_DATASET)
        return with_array(report, path, draw_dense);
    sluice_csr matrix;
    SLUICE_TRY(sluice_csr_open(report->file, path, &matrix));
    sluice_status status = bin_sparse(&matrix, report->images);
    sluice_csr_close(&matrix);
    if (status == SLUICE_OK)
        draw_binned(report, path, " Pairs that were not kept count as 0.");
    return status;
}

static sluice_status read_column(sluice_array *array, int64_t column, double *values) {
    int64_t rows = sluice_array_extent(array)->shape[0];
    for (int64_t first = 0; first < rows; first += LONGEST_STRIP) {
        const sluice_box box = {{first, column}, {least(first + LONGEST_STRIP, rows), column + 1}};
        sluice_tile strip;
        sluice_hold *hold = NULL;
        SLUICE_TRY(sluice_array_acquire(array, &box, SLUICE_READ, &strip, &hold));
        for (int64_t i = 0; i < strip.shape[0]; i++)
            values[first + i] = strip_value(&strip, i * strip.strides[0]);
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

sluice_status map_plot(FILE *page, sluice_context *context, const char *title,
                       const voxel_list *rows, const double *values, int64_t count) {
    brain_planes_plot(page, title, rows, values);
    bool are_all_voxels = rows->count > 0;
    for (int64_t row = 0; row < rows->count; row++)
        are_all_voxels &= rows->voxels[3 * row] >= 0;
    if (are_all_voxels)
        return SLUICE_OK;
    sluice_array *line = NULL;
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 1, {count}}, values, NULL,
                                 SLUICE_READ, &line));
    return destroy_after(picture_plot(page, title, line, NO_SPECTRUM), line);
}

static const char *const map_paths[] = {"/maps/degree", "/maps/strength", "/maps/centrality",
                                        "/maps/seed"};

static sluice_status draw_map(const drawing *report, const char *path, sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    int64_t columns = extent->rank == 2 ? least(extent->shape[1], MAX_SEEDS) : 1;
    bool is_seed = path == map_paths[COUNT_OF(map_paths) - 1];
    const voxel_list rows = {report->voxel_count, report->voxels, report->affine};
    double *values = calloc(extent->shape[0], sizeof *values);
    if (!values)
        return out_of_memory();
    sluice_status status = SLUICE_OK;
    for (int64_t column = 0; status == SLUICE_OK && column < columns; column++) {
        status = read_column(array, column, values);
        if (status == SLUICE_OK)
            status = map_plot(report->page, report->context, is_seed ? report->seeds[column] : path,
                              &rows, values, extent->shape[0]);
    }
    free(values);
    return status;
}

static sluice_status draw_maps(const drawing *report) {
    if (!has(report, "/maps"))
        return SLUICE_OK;
    fputs("<h2>Maps</h2>\n", report->page);
    if (report->voxels)
        fputs("<p>Slices pass through each map's peak. Black was left out.</p>\n", report->page);
    for (size_t i = 0; i < COUNT_OF(map_paths); i++)
        if (has(report, map_paths[i]))
            SLUICE_TRY(with_array(report, map_paths[i], draw_map));
    return SLUICE_OK;
}

static sluice_status draw_parcels(const drawing *report) {
    if (!has(report, "/parcels"))
        return SLUICE_OK;
    void *labels = NULL;
    SLUICE_TRY(read_numbers(report, "/labels", SLUICE_F64, &labels, NULL));
    fputs("<h2>Parcels</h2>\n<p>Point at a parcel to see its label. One that looks divided is "
          "joined outside the slice.</p>\n",
          report->page);
    label_planes_plot(report->page, "/labels",
                      &(voxel_list){report->voxel_count, report->voxels, report->affine}, labels);
    free(labels);
    return SLUICE_OK;
}

static sluice_status draw_states(const drawing *report, const char *path, sluice_array *centroids) {
    int64_t states = sluice_array_extent(centroids)->shape[0];
    int shown = (int)least(states, MAX_CENTROIDS);
    heat_map maps[MAX_CENTROIDS];
    for (int state = 0; state < shown; state++) {
        char title[64];
        snprintf(title, sizeof title, "%s[%d]", path, state);
        SLUICE_TRY(bin_dense(centroids, state, &report->images[state]));
        maps[state] = matrix_map(&report->images[state], title, "");
    }
    fputs("<h2>States</h2>\n<p>The mean matrix of the windows in each state, from the commonest "
          "state on, and then the states over time.</p>\n",
          report->page);
    heat_maps_plot(report->page, maps, shown);
    state_course_plot(report->page, &(state_course){report->subject_count, states,
                                                    (const char *const *)report->subjects,
                                                    report->windows, report->sequence});
    return SLUICE_OK;
}

static sluice_status draw_sections(drawing *report) {
    SLUICE_TRY(read_parts(report));
    SLUICE_TRY(draw_matrix(report, "Matrix", meaning_of_matrix(report), "/matrix"));
    SLUICE_TRY(draw_matrix(report, "Variability", "The standard deviation over the windows",
                           "/variability"));
    SLUICE_TRY(draw_maps(report));
    SLUICE_TRY(draw_parcels(report));
    return report->subjects ? with_array(report, "/states/centroids", draw_states) : SLUICE_OK;
}

sluice_status connectivity_plot(FILE *page, sluice_context *context, const char *file) {
    drawing report = {.page = page, .context = context};
    SLUICE_TRY(sluice_input_open(file, NULL, &report.file));
    report.images = calloc(MAX_CENTROIDS, sizeof *report.images);
    sluice_status status = report.images ? draw_sections(&report) : out_of_memory();
    void *const parts[] = {report.images,           (void *)report.names, (void *)report.seeds,
                           (void *)report.subjects, report.voxels,        report.affine,
                           report.sequence,         report.windows,       report.labels,
                           report.measure};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    sluice_input_close(report.file);
    return status;
}
