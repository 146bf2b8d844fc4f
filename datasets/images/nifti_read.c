/* NIfTI headers. nifti_clib prints what it dislikes, so it sees only those that have passed here.
 */
#include "boxes.h"
#include "cifti.h"
#include "grid.h"

#include <inttypes.h>
#include <pthread.h>

enum { MAX_XML_BYTES = 256 << 20 };

/* What has to be known before nifti_clib is called, or what it would replace by a default. */
typedef struct {
    union {
        nifti_1_header one;
        nifti_2_header two;
    } as;
    int version, datatype;
    bool swapped, has_magic, single_file;
    int64_t dim[8];
    double data_offset, frame_spacing;
} header;

static const struct {
    int datatype;
    number_kind kind;
    const char *name;
    int size;
    bool fits_f32;
} number_types[] = {{DT_INT8, NUMBER_I8, "i8", 1, true},
                    {DT_UINT8, NUMBER_U8, "u8", 1, true},
                    {DT_INT16, NUMBER_I16, "i16", 2, true},
                    {DT_UINT16, NUMBER_U16, "u16", 2, true},
                    {DT_INT32, NUMBER_I32, "i32", 4, false},
                    {DT_UINT32, NUMBER_U32, "u32", 4, false},
                    {DT_INT64, NUMBER_I64, "i64", 8, false},
                    {DT_UINT64, NUMBER_U64, "u64", 8, false},
                    {DT_FLOAT32, NUMBER_F32, "f32", 4, true},
                    {DT_FLOAT64, NUMBER_F64, "f64", 8, false},
                    {DT_FLOAT128, NUMBER_LONG_DOUBLE, "f128", sizeof(long double), false}};

int nifti_version_of(const void *start) {
    uint32_t size;
    memcpy(&size, start, sizeof size);
    size = (uint32_t)least(size, __builtin_bswap32(size));
    return size == sizeof(nifti_1_header) ? 1 : size == sizeof(nifti_2_header) ? 2 : 0;
}

/* nifti_clib would put 1 for a negative voxel size in a qform. */
#define TAKE_FIELDS(to, from)                                                                      \
    do {                                                                                           \
        (to)->datatype = (from).datatype;                                                          \
        (to)->has_magic = NIFTI_VERSION(from) == (to)->version;                                    \
        (to)->single_file = NIFTI_ONEFILE(from);                                                   \
        (to)->data_offset = (double)(from).vox_offset;                                             \
        (to)->frame_spacing = (from).pixdim[4];                                                    \
        for (int d = 1; d <= 3; d++)                                                               \
            (from).pixdim[d] *= (from).pixdim[d] < 0 ? -1 : 1;                                     \
        for (int d = 0; d < 8; d++)                                                                \
            (to)->dim[d] = d <= (from).dim[0] || d == 0 ? (from).dim[d] : 1;                       \
    } while (0)

static sluice_status read_header(byte_stream *stream, header *found) {
    const int64_t start = sizeof found->as.one.sizeof_hdr;
    SLUICE_TRY(byte_stream_read(stream, &found->as, start));
    found->version = nifti_version_of(&found->as);
    int64_t bytes = found->version == 1 ? sizeof found->as.one : sizeof found->as.two;
    SLUICE_TRY(byte_stream_read(stream, (char *)&found->as + start, bytes - start));
    found->swapped = found->as.one.sizeof_hdr != bytes;
    if (found->swapped)
        swap_nifti_header(&found->as, found->version == 1 ? 1 : 2);
    if (found->version == 1)
        TAKE_FIELDS(found, found->as.one);
    else
        TAKE_FIELDS(found, found->as.two);
    return SLUICE_OK;
}

static space_text lengths_in_words(const header *found) {
    space_text words = {""};
    for (int d = 1; d <= least(found->dim[0], 7); d++)
        APPEND(words.text, "%s%" PRId64, d > 1 ? " x " : "", found->dim[d]);
    return words;
}

static sluice_status check_header(const sluice_image *image, const header *found) {
    if (!found->has_magic)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no NIfTI signature: it is damaged, or an Analyze 7.5 image, "
                           "which does not tell left from right; convert it to NIfTI",
                           image->header_file);
    if (found->dim[0] < 1 || found->dim[0] > 7)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is damaged: its header claims %" PRId64 " axes; write it again",
                           image->header_file, found->dim[0]);
    if (shape_elements(7, found->dim + 1) < 1)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is damaged: its header claims %s values; write it again",
                           image->header_file, lengths_in_words(found).text);
    if (!(found->data_offset >= 0 && found->data_offset <= (double)MAX_ELEMENTS))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is damaged: its data are said to start at byte %g; write it again",
                           image->header_file, found->data_offset);
    return SLUICE_OK;
}

static sluice_status choose_type(sluice_image *image, const header *found) {
    for (size_t t = 0; t < sizeof number_types / sizeof number_types[0]; t++) {
        int size = number_types[t].size;
        if (number_types[t].datatype != found->datatype || (found->swapped && size > 8))
            continue;
        image->how.from =
            (number_format){number_types[t].kind, size, found->swapped && size > 1, false};
        image->how.to = number_types[t].fits_f32 ? SLUICE_F32 : SLUICE_F64;
        APPEND(image->info.stored_type, "%s%s", number_types[t].name,
               image->how.from.swapped ? " big-endian" : "");
        return SLUICE_OK;
    }
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s has the datatype %d (%s), which cannot be read as real numbers; save it "
                       "as float32",
                       image->header_file, found->datatype, nifti_datatype_string(found->datatype));
}

/* nifti_clib has made 0 of a slope or an intercept that is not finite. */
static void take_scaling(sluice_image *image, const nifti_image *parsed) {
    conversion *how = &image->how;
    double slope = parsed->scl_slope, intercept = parsed->scl_inter;
    if (slope != 0 && (slope != 1 || intercept != 0)) {
        how->packed = (packing){.scaled = true, .scale = slope, .offset = intercept};
        how->to = SLUICE_F64;
        NOTE(image, "values are %g * stored + %g", slope, intercept);
    }
    how->plain_copy = !how->packed.scaled && !how->from.swapped &&
                      (how->from.kind == NUMBER_F32 || how->from.kind == NUMBER_F64);
    image->info.type = how->to;
}

static sluice_status find_data(sluice_image *image, const header *found, int64_t header_bytes) {
    image->data_offset = (int64_t)found->data_offset;
    if (found->single_file) {
        image->data_offset = most(image->data_offset, header_bytes + 4);
        free(image->data_file);
        if (!(image->data_file = strdup(image->header_file)))
            return out_of_memory();
    } else if (!image->data_file) {
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is only a header; name it STEM.hdr, with its STEM.img beside it",
                           image->header_file);
    }
    int64_t end = image->data_offset + shape_elements(7, found->dim + 1) * image->how.from.size;
    byte_stream data;
    sluice_status status = byte_stream_open(image->data_file, &data);
    /* A bare .img of just the right size may start with gzip's signature by chance. */
    image->gzipped = data.inflater && (found->single_file || data.file_bytes != end ||
                                       has_ending(image->data_file, ".gz"));
    if (status == SLUICE_OK && end > byte_stream_bound(&data))
        status =
            sluice_fail(SLUICE_ERROR_INPUT,
                        "%s is truncated or its header is damaged: %s values of %s need "
                        "%" PRId64 " bytes, but the file has %" PRId64 "%s; copy or write it "
                        "again",
                        image->data_file, lengths_in_words(found).text, image->info.stored_type,
                        end, data.file_bytes, data.inflater ? ", too few to inflate to that" : "");
    byte_stream_close(&data);
    return status;
}

static sluice_status take_geometry(sluice_image *image, const nifti_image *parsed) {
    double unit = unit_length(parsed->xyz_units);
    nifti_dmat44 qform = affine_scaled(parsed->qto_xyz, unit);
    nifti_dmat44 affine = parsed->sform_code > 0 ? affine_scaled(parsed->sto_xyz, unit) : qform;
    SLUICE_TRY(grid_set_affine(image->space, &affine, image->name));
    image->space->header =
        (header_geometry){.qform_code = parsed->qform_code,
                          .sform_code = parsed->sform_code,
                          .unit = parsed->xyz_units,
                          .qform = {{parsed->quatern_b, parsed->quatern_c, parsed->quatern_d},
                                    {parsed->qoffset_x, parsed->qoffset_y, parsed->qoffset_z},
                                    {parsed->dx, parsed->dy, parsed->dz},
                                    parsed->qfac < 0 ? -1 : 1}};
    double apart = grid_displacement(image->space, &qform);
    if (parsed->qform_code > 0 && apart > 0)
        NOTE(image, "its qform is up to %.3g mm off its sform, and the sform is used", apart);
    if (parsed->qform_code <= 0 && parsed->sform_code <= 0)
        NOTE(image, "it has neither sform nor qform, so only the voxel sizes place it");
    return SLUICE_OK;
}

static void take_repetition_time(sluice_image *image, double spacing, int unit) {
    if (unit == NIFTI_UNITS_SEC || unit == NIFTI_UNITS_MSEC || unit == NIFTI_UNITS_USEC)
        image_set_repetition_time(image, spacing * pow(1e-3, (double)unit / NIFTI_UNITS_SEC - 1));
    /* Without a unit, 1 is what writers leave there. */
    else if (unit == NIFTI_UNITS_UNKNOWN && spacing > 0 && spacing != 1) {
        image_set_repetition_time(image, spacing);
        if (image->info.repetition_time > 0)
            NOTE(image, "its TR of %g has no unit, and is taken as seconds", spacing);
    }
}

static sluice_status take_grid(sluice_image *image, const header *found,
                               const nifti_image *parsed) {
    sluice_image_info *info = &image->info;
    const int64_t *dim = found->dim;
    int64_t places = shape_elements(3, dim + 1);
    info->format = found->version == 1 ? "NIfTI-1" : "NIfTI-2";
    info->frames = shape_elements(4, dim + 4);
    info->rank = dim[0] > 3 ? 4 : 3;
    /* AFNI and ITK put their frames on the fifth axis. */
    if (places > MAX_PLACES || info->frames != most(dim[4], dim[5]))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is %s; give an image of at most 2^28 voxels and one axis of frames",
                           image->name, lengths_in_words(found).text);
    memcpy(info->shape, dim + 1, 3 * sizeof *dim);
    info->shape[3] = info->rank == 4 ? info->frames : 0;
    SLUICE_TRY(space_new(SLUICE_SPACE_GRID, places, &image->space));
    memcpy(image->space->info.shape, info->shape, sizeof image->space->info.shape);
    image->space->whole_grid = true;
    if (dim[4] > 1)
        take_repetition_time(image, found->frame_spacing, parsed->time_units);
    return take_geometry(image, parsed);
}

static sluice_status take_cifti(sluice_image *image, const header *found, byte_stream *stream) {
    const int64_t *dim = found->dim;
    int32_t size_and_code[2] = {0};
    if (dim[0] != 6 || shape_elements(4, dim + 1) != 1 || dim[6] > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is %s; give a CIFTI-2 file of two axes and at most 2^28 rows",
                           image->name, lengths_in_words(found).text);
    for (int64_t at = stream->position + 4; size_and_code[1] != NIFTI_ECODE_CIFTI;
         at += size_and_code[0]) {
        SLUICE_TRY(byte_stream_skip_to(stream, at));
        SLUICE_TRY(byte_stream_read(stream, size_and_code, sizeof size_and_code));
        if (found->swapped)
            nifti_swap_4bytes(2, size_and_code);
        if (size_and_code[0] <= 8 || size_and_code[0] > MAX_XML_BYTES ||
            at + size_and_code[0] > image->data_offset)
            return cifti_damaged(image->name, "its header has no whole CIFTI extension");
    }
    image->info.rank = 2;
    image->info.shape[0] = dim[6];
    image->info.shape[1] = image->info.frames = dim[5];
    int64_t bytes = size_and_code[0] - 8;
    char *xml = calloc(bytes + 1, 1);
    sluice_status status = xml ? byte_stream_read(stream, xml, bytes) : out_of_memory();
    if (status == SLUICE_OK)
        status = cifti_read(image, xml);
    free(xml);
    return status;
}

static void silence_nifti_clib(void) {
    nifti_set_debug_level(0);
}

sluice_status nifti_open(sluice_image *image, byte_stream *stream) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_nifti_clib);
    header found = {0};
    SLUICE_TRY(read_header(stream, &found));
    SLUICE_TRY(check_header(image, &found));
    SLUICE_TRY(choose_type(image, &found));
    SLUICE_TRY(find_data(image, &found, stream->position));
    nifti_image *parsed = found.version == 1 ? nifti_convert_n1hdr2nim(found.as.one, NULL)
                                             : nifti_convert_n2hdr2nim(found.as.two, NULL);
    if (!parsed)
        return out_of_memory();
    take_scaling(image, parsed);
    bool is_cifti = found.dim[0] >= 6 && parsed->intent_code >= CIFTI_INTENT_FIRST &&
                    parsed->intent_code <= CIFTI_INTENT_LAST;
    sluice_status status =
        is_cifti ? take_cifti(image, &found, stream) : take_grid(image, &found, parsed);
    nifti_image_free(parsed);
    return status;
}
