#include "cases.h"
#include "volumes.h"

#include <stdlib.h>
#include <string.h>

#define MAP(dimension, type)                                                                       \
    "<MatrixIndicesMap AppliesToMatrixDimension='" dimension "' "                                  \
    "IndicesMapToDataType='CIFTI_INDEX_TYPE_" type "'"
#define SERIES MAP("0", "SERIES") " SeriesExponent='-3' SeriesStep='720' SeriesUnit='SECOND'/>"
#define LABELS                                                                                     \
    MAP("0", "LABELS")                                                                             \
    "><NamedMap><MapName>m</MapName><LabelTable><Label Key='9'><![CDATA[<V1>]]> &amp; V2</Label>"  \
    "<Label Key='4'>M1</Label></LabelTable></NamedMap></MatrixIndicesMap>"
#define SURFACE(side, first, count, size, vertices)                                                \
    "<BrainModel IndexOffset='" #first "' IndexCount='" #count "' SurfaceNumberOfVertices='" #size \
    "' ModelType='CIFTI_MODEL_TYPE_SURFACE' BrainStructure='CIFTI_STRUCTURE_CORTEX_" #side         \
    "'><VertexIndices>" vertices "</VertexIndices></BrainModel>"
#define VOXELS(first, count, voxels)                                                               \
    "<Volume VolumeDimensions='4,4,4'><TransformationMatrixVoxelIndicesIJKtoXYZ "                  \
    "MeterExponent='-2'>.2 0 0 1 0 .2 0 0 0 0 .2 0 0 0 0 1"                                        \
    "</TransformationMatrixVoxelIndicesIJKtoXYZ></Volume><BrainModel IndexOffset='" #first         \
    "' IndexCount='" #count "' ModelType='CIFTI_MODEL_TYPE_VOXELS' "                               \
    "BrainStructure='CIFTI_STRUCTURE_BRAIN_STEM'><VoxelIndicesIJK>" voxels                         \
    "</VoxelIndicesIJK></BrainModel>"
#define DOCUMENT(frames, models)                                                                   \
    "<CIFTI Version='2'><Matrix>" frames MAP(                                                      \
        "1", "BRAIN_MODELS") ">" models "</MatrixIndicesMap></Matrix></CIFTI>"

static const char series[] =
    DOCUMENT(SERIES, SURFACE(LEFT, 0, 2, 9, "1 5") SURFACE(RIGHT, 2, 1, 9, "5")
                         VOXELS(3, 2, "3 2 1\n0 0 1"));

static void save_cifti(const char *name, const char *xml, int64_t frames, const float *values,
                       int gzip_members) {
    enum { ROWS = 5, DATA = 4096 };
    char bytes[2 * DATA] = "";
    nifti_2_header header = {sizeof header,
                             "n+2\0\r\n\032\n",
                             DT_FLOAT32,
                             32,
                             .dim = {6, 1, 1, 1, 1, frames, ROWS, 1},
                             .vox_offset = DATA,
                             .intent_code = 3000};
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + 540, (int32_t[]){1, 16, 6, 0, 0, DATA - 560, 32}, 28); /* after a comment */
    snprintf(bytes + 568, DATA - 568, "%s", xml);
    memcpy(bytes + DATA, values, ROWS * frames * sizeof *values);
    save_file(name, bytes, DATA + ROWS * frames * sizeof *values, gzip_members);
}

void a_dlabel_is_matched_by_vertex_and_voxel(void) {
    static const char labels[] = DOCUMENT(
        LABELS, VOXELS(0, 1, "0 0 1") SURFACE(RIGHT, 1, 2, 9, "5 1") SURFACE(LEFT, 3, 2, 9, "0 5"));
    for (int gzipped = 0; gzipped < 2; gzipped++) {
        save_cifti("a.nii", series, 2, (float[]){0, 0, 2, 3, 4, 5, 6, 7, 8, 9}, gzipped);
        save_cifti("labels.nii", labels, 1, (float[]){4, 9, 7, 7, 4}, gzipped);
        sluice_image *run = open_image("a.nii"), *dlabel = open_image("labels.nii");
        CU_ASSERT_STRING_EQUAL(sluice_image_describe(run)->format, "CIFTI-2 dtseries");
        CU_ASSERT_EQUAL(sluice_image_describe(run)->repetition_time, 0.72);
        sluice_space *space = space_of("a.nii", NULL);
        CU_ASSERT_EQUAL(sluice_space_describe(space)->affine[0][3], 10);
        sluice_atlas atlas;
        ASSERT_OK(sluice_atlas_read(context, space, dlabel, false, &atlas));
        CU_ASSERT_FATAL(atlas.count == 3 && atlas.empty == 1);
        CU_ASSERT_EQUAL(memcmp(atlas.regions, (int32_t[]){-1, 0, 2, -1, 0}, 5 * sizeof(int32_t)),
                        0);
        CU_ASSERT(strcmp(atlas.names[0], "M1") == 0 && strcmp(atlas.names[2], "<V1> & V2") == 0);
        sluice_atlas_free(&atlas);

        sluice_array *array = NULL;
        ASSERT_OK(sluice_space_mask(context, space, dlabel, false));
        ASSERT_OK(read_run("a.nii", space, &array));
        double *values = array_values(array);
        CU_ASSERT(values[0] == 2 && values[3] == 5 && values[5] == 9);
        CU_ASSERT_STRING_EQUAL(sluice_space_structure(space, 1), "CIFTI_STRUCTURE_CORTEX_RIGHT");
        free(values);
        ASSERT_OK(sluice_array_destroy(array));
        sluice_space_destroy(space);
        sluice_image_close(run);
        sluice_image_close(dlabel);
    }
}

static void assert_misfit(const sluice_space *space, const char *name, const char *words) {
    sluice_image *overlay = open_image(name);
    ASSERT_FAILS(sluice_space_check_overlay(space, overlay, true), SLUICE_ERROR_INPUT, words);
    sluice_image_close(overlay);
}

void other_meshes_and_bad_xml_are_refused(void) {
    static const float zeros[5];
    static const char *const cases[][2] = {
        {DOCUMENT(SERIES, SURFACE(LEFT, 0, 5, 9, "0 1 2 3")), "do not fit"},
        {DOCUMENT(SERIES, SURFACE(LEFT, 2, 5, 9, "0 1 2 3 4")), "do not fit"},
        {DOCUMENT(SERIES, SURFACE(LEFT, 0, 5, 4, "0 1 2 3 4")), "row 4 lies outside"},
        {DOCUMENT(SERIES, SURFACE(LEFT, 0, 4, 9, "0 1 2 3")), "row 4 lies outside"},
        {DOCUMENT(SERIES, SURFACE(LEFT, 0, 4, 9, "0 1 2 3") VOXELS(4, 1, "0 4 0")), "row 4"},
        {"<!DOCTYPE CIFTI [<!ENTITY e SYSTEM 'labels.nii'>]><CIFTI>&e;</CIFTI>", "DOCTYPE"},
        {"<CIFTI Version='2'><Matrix>", "not well formed"},
        {"<CIFTI Version='2'/>", "both dimensions"},
        {"<CIFTI Version='1.0'/>", "CIFTI-1"}};
    for (size_t n = 0; n < COUNT(cases); n++) {
        save_cifti("bad.nii", cases[n][0], 1, zeros, 0);
        assert_refused("bad.nii", cases[n][1]);
    }
    save_cifti("a.nii", series, 1, zeros, 0);
    sluice_space *space = space_of("a.nii", NULL);
    save_cifti("b.nii", DOCUMENT(LABELS, SURFACE(LEFT, 0, 5, 10, "0 1 2 3 4")), 1, zeros, 0);
    assert_misfit(space, "b.nii", "has 10 vertices");
    volume cube = volume_new(4, 4, 4, 0);
    volume_finish(&cube, "b.nii");
    assert_misfit(space, "b.nii", "surfaces need");
    save_cifti("b.nii",
               DOCUMENT(SERIES, SURFACE(LEFT, 0, 3, 9, "1 5 6") VOXELS(3, 2, "3 2 1 0 0 1")), 1,
               zeros, 0);
    ASSERT_FAILS(read_run("b.nii", space, &(sluice_array *){NULL}), SLUICE_ERROR_INPUT, "row 2 of");
    sluice_space_destroy(space);
}
