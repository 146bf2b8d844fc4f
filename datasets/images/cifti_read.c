#include "boxes.h"
#include "cifti.h"
#include "grid.h"

#include <libxml/parser.h>
#include <pthread.h>

sluice_status cifti_damaged(const char *name, const char *defect) {
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is not sound CIFTI-2: %s; write it again", name,
                       defect);
}

/* The first element of that name from `node` on. */
static xmlNode *element_from(xmlNode *node, const char *name) {
    while (node && (node->type != XML_ELEMENT_NODE || strcmp((const char *)node->name, name) != 0))
        node = node->next;
    return node;
}

static xmlNode *child(const xmlNode *parent, const char *name) {
    return parent ? element_from(parent->children, name) : NULL;
}

static xmlNode *sibling(const xmlNode *node) {
    return element_from(node->next, (const char *)node->name);
}

static int64_t child_count(const xmlNode *parent, const char *name) {
    int64_t count = 0;
    for (const xmlNode *node = child(parent, name); node; node = sibling(node))
        count++;
    return count;
}

static const char *text_in(const xmlNode *first_child) {
    return first_child && first_child->type == XML_TEXT_NODE ? (const char *)first_child->content
                                                             : "";
}

static const char *text_of(const xmlNode *node) {
    return text_in(node ? node->children : NULL);
}

static const char *attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = node ? xmlHasProp(node, (const xmlChar *)name) : NULL;
    return text_in(found ? found->children : NULL);
}

static bool maps_to(const xmlNode *map, const char *type) {
    static const char prefix[] = "CIFTI_INDEX_TYPE_";
    const char *given = attribute(map, "IndicesMapToDataType");
    return strncmp(given, prefix, strlen(prefix)) == 0 && strcmp(given + strlen(prefix), type) == 0;
}

/* Whether `text` is exactly `count` integers between spaces or commas. */
static bool parse_integers(const char *text, int32_t *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        char *end = NULL;
        long value = strtol(text, &end, 10);
        if (end == text || value != (int32_t)value)
            return false;
        values[i] = (int32_t)value;
        text = end + strspn(end, ", \t\r\n");
    }
    return *text == '\0';
}

static bool parse_reals(const char *text, double *values, int count) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = strtod_l(text, &end, plain_locale());
        if (end == text)
            return false;
        text = end;
    }
    return true;
}

static sluice_status read_volume(sluice_image *image, const xmlNode *volume) {
    sluice_space *space = image->space;
    const xmlNode *matrix = child(volume, "TransformationMatrixVoxelIndicesIJKtoXYZ");
    int32_t shape[3] = {0}, exponent = 0;
    double values[16];
    bool sound = parse_integers(attribute(volume, "VolumeDimensions"), shape, 3) &&
                 parse_integers(attribute(matrix, "MeterExponent"), &exponent, 1) &&
                 parse_reals(text_of(matrix), values, 16);
    for (int d = 0; d < 3; d++)
        space->info.shape[d] = shape[d];
    if (!sound || shape_elements(3, space->info.shape) < 1)
        return cifti_damaged(image->name, "its Volume lacks its dimensions or its matrix");
    if (shape_elements(3, space->info.shape) > MAX_PLACES)
        return cifti_damaged(image->name, "its Volume has more than 2^28 voxels");
    if (!(space->voxels = malloc(3 * space->places * sizeof(int32_t))))
        return out_of_memory();
    memset(space->voxels, -1, 3 * space->places * sizeof(int32_t));
    nifti_dmat44 affine;
    memcpy(affine.m, values, sizeof values);
    affine = affine_scaled(affine, pow(10, exponent + 3.0));
    return grid_set_affine(space, &affine, image->name);
}

static bool read_model(sluice_space *space, const xmlNode *node) {
    int32_t first = 0, count = 0, surface = 0;
    const char *structure = attribute(node, "BrainStructure");
    if (space->model_count == MAX_MODELS || strlen(structure) >= MAX_STRUCTURE_NAME ||
        !parse_integers(attribute(node, "IndexOffset"), &first, 1) ||
        !parse_integers(attribute(node, "IndexCount"), &count, 1) || first < 0 || count < 0 ||
        count > space->places - first)
        return false;
    for (int32_t row = first; row < first + count; row++) {
        if (space->row_models[row] >= 0)
            return false;
        space->row_models[row] = space->model_count;
    }
    brain_model *model = &space->models[space->model_count++];
    APPEND(model->structure, "%s", structure);
    if (strcmp(attribute(node, "ModelType"), "CIFTI_MODEL_TYPE_SURFACE") != 0)
        return space->voxels &&
               parse_integers(text_of(child(node, "VoxelIndicesIJK")),
                              space->voxels + 3 * (int64_t)first, 3 * (int64_t)count);
    bool sized = parse_integers(attribute(node, "SurfaceNumberOfVertices"), &surface, 1);
    model->surface_vertices = surface;
    return sized &&
           parse_integers(text_of(child(node, "VertexIndices")), space->vertices + first, count);
}

static sluice_status read_models(sluice_image *image, const xmlNode *map) {
    int64_t rows = image->info.shape[0];
    SLUICE_TRY(space_new(SLUICE_SPACE_MODELS, rows, &image->space));
    sluice_space *space = image->space;
    space->row_models = malloc(rows * sizeof(int32_t));
    space->vertices = malloc(rows * sizeof(int32_t));
    if (!space->row_models || !space->vertices)
        return out_of_memory();
    memset(space->row_models, -1, rows * sizeof(int32_t));
    memset(space->vertices, -1, rows * sizeof(int32_t));
    if (child(map, "Volume"))
        SLUICE_TRY(read_volume(image, child(map, "Volume")));
    for (const xmlNode *node = child(map, "BrainModel"); node; node = sibling(node))
        if (!read_model(space, node))
            return cifti_damaged(image->name, "a BrainModel's indices do not fit its rows");
    return space_check_lists(space, image->name);
}

static const char *parcel_name(const xmlNode *parcel) {
    return attribute(parcel, "Name");
}

static const char *map_name(const xmlNode *map) {
    return text_of(child(map, "MapName"));
}

static sluice_status read_names(const sluice_image *image, const xmlNode *parent,
                                const char *element, const char *(*name_of)(const xmlNode *),
                                int64_t count, char ***names) {
    if (child_count(parent, element) != count)
        return cifti_damaged(image->name, "it does not name each of its maps and parcels");
    const char **found = calloc(count + 1, sizeof *found), **next = found;
    if (!found)
        return out_of_memory();
    for (const xmlNode *node = child(parent, element); node; node = sibling(node))
        *next++ = name_of(node);
    *names = strings_copy(found, count);
    free(found);
    return *names ? SLUICE_OK : out_of_memory();
}

static sluice_status read_parcels(sluice_image *image, const xmlNode *map) {
    int64_t rows = image->info.shape[0];
    SLUICE_TRY(space_new(SLUICE_SPACE_REGIONS, rows, &image->space));
    sluice_space *space = image->space;
    SLUICE_TRY(read_names(image, map, "Parcel", parcel_name, rows, &space->names));
    xmlBuffer *text = xmlBufferCreate();
    for (xmlNode *node = map->children; text && node; node = node->next)
        xmlNodeDump(text, map->doc, node, 0, 0);
    space->parcels = text ? strdup((const char *)xmlBufferContent(text)) : NULL;
    xmlBufferFree(text);
    if (!space->parcels || !(space->labels = malloc(rows * sizeof *space->labels)))
        return out_of_memory();
    for (int64_t row = 0; row < rows; row++)
        space->labels[row] = row + 1;
    return SLUICE_OK;
}

static sluice_status read_label_table(sluice_image *image, const xmlNode *table) {
    image->label_count = child_count(table, "Label");
    SLUICE_TRY(read_names(image, table, "Label", text_of, image->label_count, &image->label_names));
    int64_t *next = image->label_keys = calloc(image->label_count + 1, sizeof *next);
    if (!next)
        return out_of_memory();
    for (const xmlNode *label = child(table, "Label"); label; label = sibling(label)) {
        int32_t key = 0;
        if (!parse_integers(attribute(label, "Key"), &key, 1))
            return cifti_damaged(image->name, "a Label has no Key");
        *next++ = key;
    }
    return SLUICE_OK;
}

static sluice_status read_frames(sluice_image *image, const xmlNode *map) {
    bool dense = image->space->info.kind == SLUICE_SPACE_MODELS;
    sluice_image_info *info = &image->info;
    if (maps_to(map, "SERIES")) {
        info->format = dense ? "CIFTI-2 dtseries" : "CIFTI-2 ptseries";
        double step = 0, exponent = 0;
        if (strcmp(attribute(map, "SeriesUnit"), "SECOND") == 0 &&
            parse_reals(attribute(map, "SeriesStep"), &step, 1) &&
            parse_reals(attribute(map, "SeriesExponent"), &exponent, 1))
            image_set_repetition_time(image, step * pow(10, exponent));
        return SLUICE_OK;
    }
    if (!maps_to(map, "SCALARS") && !maps_to(map, "LABELS")) {
        info->format = dense ? "CIFTI-2 dconn" : "CIFTI-2 pconn";
        return SLUICE_OK;
    }
    info->format = dense ? "CIFTI-2 dscalar" : "CIFTI-2 pscalar";
    SLUICE_TRY(read_names(image, map, "NamedMap", map_name, info->frames, &image->frame_names));
    if (maps_to(map, "SCALARS"))
        return SLUICE_OK;
    info->format = dense ? "CIFTI-2 dlabel" : "CIFTI-2 plabel";
    return read_label_table(image, child(child(map, "NamedMap"), "LabelTable"));
}

static const xmlNode *map_of_dimension(const xmlNode *root, char digit) {
    const xmlNode *map = child(child(root, "Matrix"), "MatrixIndicesMap");
    while (map && !strchr(attribute(map, "AppliesToMatrixDimension"), digit))
        map = sibling(map);
    return map;
}

static sluice_status read_document(sluice_image *image, const xmlNode *root) {
    if (attribute(root, "Version")[0] == '1')
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is CIFTI-1; convert it with: wb_command -file-convert "
                           "-cifti-version-convert IN 2 OUT",
                           image->name);
    const xmlNode *frames = map_of_dimension(root, '0'), *rows = map_of_dimension(root, '1');
    if (!frames || !rows)
        return cifti_damaged(image->name, "its XML does not describe both dimensions");
    if (!maps_to(rows, "BRAIN_MODELS") && !maps_to(rows, "PARCELS"))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the rows of %s are neither grayordinates nor parcels; try wb_command "
                           "-cifti-transpose",
                           image->name);
    SLUICE_TRY(maps_to(rows, "PARCELS") ? read_parcels(image, rows) : read_models(image, rows));
    return read_frames(image, frames);
}

sluice_status cifti_read(sluice_image *image, const char *xml) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    /* CIFTI has none, and without one there are no entities to fetch or to multiply. */
    if (strstr(xml, "<!DOCTYPE"))
        return cifti_damaged(image->name, "its XML has a DOCTYPE");
    if ((int64_t)strlen(xml) < image->info.shape[0])
        return cifti_damaged(image->name, "its header claims more rows than its XML can list");
    xmlDoc *document = xmlReadMemory(xml, (int)strlen(xml), NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                         XML_PARSE_HUGE | XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC);
    if (!document)
        return cifti_damaged(image->name, "its XML is not well formed");
    sluice_status status = read_document(image, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    return status;
}
