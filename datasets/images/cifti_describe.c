#include "cifti.h"
#include "grid.h"

#include <escape.h>
#include <inttypes.h>
#include <text_stream.h>

static void write_volume(FILE *xml, const sluice_space_info *info) {
    fprintf(xml,
            "<Volume VolumeDimensions=\"%" PRId64 ",%" PRId64 ",%" PRId64 "\">\n"
            "<TransformationMatrixVoxelIndicesIJKtoXYZ MeterExponent=\"-3\">",
            info->shape[0], info->shape[1], info->shape[2]);
    for (int i = 0; i < 16; i++)
        fprintf(xml, "%.17g%c", info->affine[i / 4][i % 4], i % 4 == 3 ? '\n' : ' ');
    fputs("</TransformationMatrixVoxelIndicesIJKtoXYZ>\n</Volume>\n", xml);
}

static void write_model(FILE *xml, const sluice_space *space, int64_t first, int64_t end) {
    static const brain_model any_voxels = {"CIFTI_STRUCTURE_OTHER", 0};
    const brain_model *model =
        space->row_models ? &space->models[space->row_models[first]] : &any_voxels;
    fprintf(xml, "<BrainModel IndexOffset=\"%" PRId64 "\" IndexCount=\"%" PRId64 "\" ", first,
            end - first);
    fputs("BrainStructure=\"", xml);
    write_markup_text(xml, model->structure);
    if (model->surface_vertices > 0) {
        fprintf(xml,
                "\" ModelType=\"CIFTI_MODEL_TYPE_SURFACE\" SurfaceNumberOfVertices=\"%" PRId64
                "\">\n<VertexIndices>",
                model->surface_vertices);
        for (int64_t row = first; row < end; row++)
            fprintf(xml, "%d ", space->vertices[row]);
        fputs("</VertexIndices>\n", xml);
    } else {
        fputs("\" ModelType=\"CIFTI_MODEL_TYPE_VOXELS\">\n<VoxelIndicesIJK>", xml);
        for (const int32_t *v = space->voxels + 3 * first; v < space->voxels + 3 * end; v += 3)
            fprintf(xml, "%d %d %d\n", v[0], v[1], v[2]);
        fputs("</VoxelIndicesIJK>\n", xml);
    }
    fputs("</BrainModel>\n", xml);
}

static void start_map(FILE *xml, const char *dimensions, const char *type) {
    fprintf(xml,
            "<MatrixIndicesMap AppliesToMatrixDimension=\"%s\" "
            "IndicesMapToDataType=\"CIFTI_INDEX_TYPE_%s\"",
            dimensions, type);
}

static void write_places(FILE *xml, const sluice_space *space, const char *dimensions) {
    start_map(xml, dimensions, space->parcels ? "PARCELS" : "BRAIN_MODELS");
    fprintf(xml, ">\n%s", space->parcels ? space->parcels : "");
    if (space->voxels)
        write_volume(xml, &space->info);
    const int32_t *models = space->row_models;
    for (int64_t first = 0, end = 1; !space->parcels && first < space->info.rows; first = end++) {
        while (end < space->info.rows && (!models || models[end] == models[first]))
            end++;
        write_model(xml, space, first, end);
    }
    fputs("</MatrixIndicesMap>\n", xml);
}

static void write_map_names(FILE *xml, const sluice_image_layout *layout, int64_t frames) {
    start_map(xml, "0", "SCALARS");
    fputs(">\n", xml);
    for (int64_t t = 0; t < frames; t++) {
        fputs("<NamedMap><MapName>", xml);
        write_markup_text(xml, layout->frame_names ? layout->frame_names[t] : layout->title);
        if (!layout->frame_names && frames > 1)
            fprintf(xml, " %" PRId64, t);
        fputs("</MapName></NamedMap>\n", xml);
    }
    fputs("</MatrixIndicesMap>\n", xml);
}

static void write_document(FILE *xml, const sluice_image_layout *layout, int64_t frames) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<CIFTI Version=\"2\">\n<Matrix>\n", xml);
    if (layout->format == SLUICE_CIFTI_SCALARS)
        write_map_names(xml, layout, frames);
    if (layout->format == SLUICE_CIFTI_SERIES) {
        start_map(xml, "0", "SERIES");
        fprintf(xml,
                " NumberOfSeriesPoints=\"%" PRId64 "\" SeriesExponent=\"0\" SeriesStart=\"0\" "
                "SeriesStep=\"%.15g\" SeriesUnit=\"SECOND\"/>\n",
                frames, layout->repetition_time);
    }
    write_places(xml, layout->space, layout->format == SLUICE_CIFTI_CONNECTIVITY ? "0,1" : "1");
    fputs("</Matrix>\n</CIFTI>\n", xml);
}

static sluice_status check_layout(const sluice_image_layout *layout, int64_t frames) {
    const sluice_space *space = layout->space;
    const char *of_maps = space->parcels ? ".pscalar.nii" : ".dscalar.nii";
    if (!space->voxels && !space->row_models && !space->parcels)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s needs a list of voxels, vertices or CIFTI parcels, but the values "
                           "are on %s; write a .csv file instead",
                           layout->path, space_in_words(space).text);
    if (layout->format == SLUICE_CIFTI_CONNECTIVITY && frames != space->info.rows)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s needs a square matrix, not %" PRId64 " x %" PRId64
                           "; write a %s file instead",
                           layout->path, space->info.rows, frames, of_maps);
    if (layout->format == SLUICE_CIFTI_SERIES && !(layout->repetition_time > 0))
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%s needs the time between frames, which the dataset lacks; give --tr, or "
            "write a %s file instead",
            layout->path, of_maps);
    return SLUICE_OK;
}

sluice_status cifti_describe(const sluice_image_layout *layout, int64_t frames,
                             cifti_description *described) {
    static const cifti_description intents[][2] = {
        [SLUICE_CIFTI_SCALARS] = {{NULL, 3006, "ConnDenseScalar"}, {NULL, 3008, "ConnParcelScalr"}},
        [SLUICE_CIFTI_SERIES] = {{NULL, 3002, "ConnDenseSeries"}, {NULL, 3004, "ConnParcelSries"}},
        [SLUICE_CIFTI_CONNECTIVITY] = {{NULL, 3001, "ConnDense"}, {NULL, 3003, "ConnParcels"}}};
    *described = intents[layout->format][layout->space->parcels != NULL];
    SLUICE_TRY(check_layout(layout, frames));
    FILE *xml = text_stream_open(&described->xml);
    locale_t callers = uselocale(plain_locale());
    if (xml)
        write_document(xml, layout, frames);
    uselocale(callers);
    return xml && fclose(xml) == 0 ? SLUICE_OK : out_of_memory();
}
