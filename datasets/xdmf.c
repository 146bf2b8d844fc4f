/* XDMF 2, which each of ParaView's XDMF readers takes. Its lists run z, y, x. A 2-D grid is one
 * layer of cells, since the readers turn a 2-D mesh into different planes. */
#include "file_stream.h"
#include "text.h"

#include <element_types.h>
#include <escape.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sluice/datasets.h>
#include <string.h>
#include <unistd.h>

enum { Z, Y, X, AXES };

typedef struct {
    int64_t cells;
    double spacing;
    const double *widths;
} mesh_axis;

typedef struct {
    mesh_axis axes[AXES];
    bool is_uniform;
    double corner;
} mesh;

static mesh mesh_of(const sluice_xdmf_grid *grid) {
    mesh made = {.is_uniform = true};
    for (int d = 0; d < grid->rank; d++) {
        int place = grid->order == SLUICE_ORDER_FORTRAN ? X - d : AXES - grid->rank + d;
        made.axes[place] = (mesh_axis){grid->shape[d], grid->spacing[d], grid->widths[d]};
        made.is_uniform &= !grid->widths[d];
    }
    const mesh_axis *x = &made.axes[X];
    if (grid->rank < AXES)
        made.axes[Z] = (mesh_axis){1, x->widths ? x->widths[0] : x->spacing, NULL};
    return made;
}

static void begin_numbers(FILE *xml, int64_t count) {
    fprintf(xml,
            "    <DataItem Format=\"XML\" NumberType=\"Float\" Precision=\"8\" "
            "Dimensions=\"%" PRId64 "\">",
            count);
}

static void write_faces(FILE *xml, const mesh_axis *axis, double corner) {
    begin_numbers(xml, axis->cells + 1);
    double face = 0;
    fprintf(xml, "%.15g", corner);
    for (int64_t i = 0; i < axis->cells; i++) {
        face = axis->widths ? face + axis->widths[i] : (double)(i + 1) * axis->spacing;
        fprintf(xml, " %.15g", corner + face);
    }
    fputs("</DataItem>\n", xml);
}

static void write_mesh(FILE *xml, const mesh *cells) {
    const mesh_axis *axes = cells->axes;
    fprintf(xml,
            "   <Topology TopologyType=\"%s\" Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64
            "\"/>\n   <Geometry GeometryType=\"%s\">\n",
            cells->is_uniform ? "3DCoRectMesh" : "3DRectMesh", axes[Z].cells + 1, axes[Y].cells + 1,
            axes[X].cells + 1, cells->is_uniform ? "ORIGIN_DXDYDZ" : "VXVYVZ");
    if (cells->is_uniform) {
        begin_numbers(xml, AXES);
        fprintf(xml, "%.15g %.15g %.15g</DataItem>\n", cells->corner, cells->corner, cells->corner);
        begin_numbers(xml, AXES);
        fprintf(xml, "%.15g %.15g %.15g</DataItem>\n", axes[Z].spacing, axes[Y].spacing,
                axes[X].spacing);
    } else {
        for (int d = X; d >= Z; d--)
            write_faces(xml, &axes[d], cells->corner);
    }
    fputs("   </Geometry>\n", xml);
}

/* Ends a DataItem whose list of dimensions is open. */
static void write_source(FILE *xml, const char *data_file, const char *dataset) {
    fputs("\">./", xml);
    write_markup_text(xml, data_file);
    fputc(':', xml);
    write_markup_text(xml, dataset);
    fputs("</DataItem>\n", xml);
}

static void begin_source(FILE *xml, sluice_type type, int64_t length) {
    fprintf(xml,
            "    <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%" PRId64
            "\" Dimensions=\"%" PRId64,
            type == SLUICE_F32 || type == SLUICE_F64 ? "Float"
            : type == SLUICE_U8                      ? "UChar"
                                                     : "Int",
            sluice_type_size(type), length);
}

static void write_field(FILE *xml, const mesh *cells, const char *data_file,
                        const sluice_xdmf_field *field) {
    fputs("   <Attribute Name=\"", xml);
    write_markup_text(xml, basename(field->dataset));
    fprintf(xml, "\" AttributeType=\"%s\" Center=\"Cell\">\n",
            field->is_vector ? "Vector" : "Scalar");
    begin_source(xml, field->type, cells->axes[Z].cells);
    fprintf(xml, " %" PRId64 " %" PRId64 "%s", cells->axes[Y].cells, cells->axes[X].cells,
            field->is_vector ? " 3" : "");
    write_source(xml, data_file, field->dataset);
    fputs("   </Attribute>\n", xml);
}

static void write_surface(FILE *xml, const char *data_file, const sluice_xdmf_surface *surface) {
    fprintf(xml,
            "  <Grid Name=\"surface\" GridType=\"Uniform\">\n"
            "   <Topology TopologyType=\"Triangle\" NumberOfElements=\"%" PRId64 "\">\n",
            surface->triangle_count);
    begin_source(xml, SLUICE_I32, surface->triangle_count);
    fputs(" 3", xml);
    write_source(xml, data_file, surface->triangles);
    fputs("   </Topology>\n   <Geometry GeometryType=\"XYZ\">\n", xml);
    begin_source(xml, SLUICE_F64, surface->vertex_count);
    fputs(" 3", xml);
    write_source(xml, data_file, surface->vertices);
    fputs("   </Geometry>\n  </Grid>\n", xml);
}

sluice_status sluice_xdmf_check_name(const char *name) {
    if (is_printable_text(name) && !strchr(name, ':'))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "XDMF cannot refer to %s; choose a name of printable UTF-8 with no colon",
                       name);
}

static sluice_status check_grid(const char *data_file, const sluice_xdmf_grid *grid) {
    if (grid->rank != 2 && grid->rank != AXES)
        return sluice_fail(SLUICE_ERROR_INPUT, "XDMF needs 2 or 3 axes, not %d", grid->rank);
    for (int i = 0; i < grid->field_count; i++) {
        const sluice_xdmf_field *field = &grid->fields[i];
        SLUICE_TRY(sluice_xdmf_check_name(field->dataset));
        if (is_complex(field->type))
            return sluice_fail(SLUICE_ERROR_INPUT, "XDMF has no complex numbers, which %s holds",
                               field->dataset);
    }
    if (grid->surface.triangle_count > 0) {
        SLUICE_TRY(sluice_xdmf_check_name(grid->surface.vertices));
        SLUICE_TRY(sluice_xdmf_check_name(grid->surface.triangles));
    }
    return sluice_xdmf_check_name(data_file);
}

static void write_heading(FILE *xml, const char *data_file) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n"
          " <Information Name=\"Written by Sluice, and written again with\" Value=\"",
          xml);
    write_markup_text(xml, data_file);
    fputs("\"/>\n", xml);
}

bool sluice_xdmf_belongs_to(const char *path, const char *data_file) {
    char heading[8 * PATH_MAX] = "", found[sizeof heading];
    FILE *xml = fmemopen(heading, sizeof heading - 1, "w");
    if (!xml)
        return false;
    write_heading(xml, data_file);
    fclose(xml);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    size_t length = strlen(heading);
    bool is_same = pread(descriptor, found, length, 0) == (ssize_t)length &&
                   memcmp(found, heading, length) == 0;
    close(descriptor);
    return is_same;
}

/* `time` may be NULL. */
static void write_grid(FILE *xml, const mesh *cells, const char *data_file,
                       const sluice_xdmf_grid *grid, const double *time) {
    const char *start = "  <Grid Name=\"grid\" GridType=\"Uniform\">\n";
    bool has_surface = grid->surface.triangle_count > 0;
    fputs(has_surface
              ? "  <Grid Name=\"both\" GridType=\"Collection\" CollectionType=\"Spatial\">\n"
              : start,
          xml);
    if (time)
        fprintf(xml, "   <Time Value=\"%.15g\"/>\n", *time);
    if (has_surface)
        fputs(start, xml);
    write_mesh(xml, cells);
    for (int i = 0; i < grid->field_count; i++)
        write_field(xml, cells, data_file, &grid->fields[i]);
    if (has_surface) {
        fputs("  </Grid>\n", xml);
        write_surface(xml, data_file, &grid->surface);
    }
    fputs("  </Grid>\n", xml);
}

static void write_document(FILE *xml, const char *data_file, const sluice_xdmf_grid *grid,
                           const sluice_xdmf_series *series) {
    mesh cells = mesh_of(grid);
    write_heading(xml, data_file);
    fputs(" <Domain>\n", xml);
    if (series) {
        cells.corner = series->corner;
        fputs("  <Grid Name=\"series\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
              xml);
        for (int64_t i = 0; i < series->count; i++)
            write_grid(xml, &cells, series->data_files[i], grid, &series->times[i]);
        fputs("  </Grid>\n", xml);
    } else {
        write_grid(xml, &cells, data_file, grid, NULL);
    }
    fputs(" </Domain>\n</Xdmf>\n", xml);
}

static sluice_status write_file(sluice_new_file *file, const char *data_file,
                                const sluice_xdmf_grid *grid, const sluice_xdmf_series *series) {
    SLUICE_TRY(check_grid(data_file, grid));
    char name[PATH_MAX];
    snprintf(name, sizeof name, "the XDMF file for %s", data_file);
    file_stream xml;
    SLUICE_TRY(file_stream_open(file, name, &xml));
    locale_t callers = uselocale(plain_locale());
    write_document(xml.stream, data_file, grid, series);
    uselocale(callers);
    return file_stream_close(&xml);
}

sluice_status sluice_xdmf_write(sluice_new_file *file, const char *data_file,
                                const sluice_xdmf_grid *grid) {
    return write_file(file, data_file, grid, NULL);
}

sluice_status sluice_xdmf_write_series(sluice_new_file *file, const char *owner,
                                       const sluice_xdmf_grid *grid,
                                       const sluice_xdmf_series *series) {
    for (int64_t i = 0; i < series->count; i++)
        SLUICE_TRY(sluice_xdmf_check_name(series->data_files[i]));
    return write_file(file, owner, grid, series);
}
