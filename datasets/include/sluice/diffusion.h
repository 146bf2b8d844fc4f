/* The files of diffusion MRI, and a phantom. Link with libsluice_datasets. Calls block and use only
 * the CPU. Directions are unit vectors in world axes, and b-values are in s/mm^2. Whatever is wrong
 * with a file is SLUICE_ERROR_INPUT, with a message that names the value and the cure. */
#ifndef SLUICE_DIFFUSION_H
#define SLUICE_DIFFUSION_H

#include <sluice/images.h>

/* ---- Gradient tables ---- */

#define SLUICE_UNWEIGHTED_B 50 /* a b-value up to this stands for 0 */

typedef struct {
    int64_t count; /* of volumes */
    int64_t
        unweighted; /* of them, with a b-value and a direction of exactly 0; neither 0 nor all */
    double *b_values;
    double *directions; /* count x 3 */
    char note[256];     /* for the summary: what was converted or stands for 0; or "" */
} sluice_gradients;

/* For the volumes of `image`. FSL's directions are along the voxel axes, with the first negated
 * where the affine's determinant is positive. After a failure `gradients` is all zeros. */
SLUICE_API sluice_status sluice_gradients_read_fsl(const char *bvals, const char *bvecs,
                                                   const sluice_image *image,
                                                   sluice_gradients *gradients);

/* Likewise from rows of x, y, z and b in world axes. */
SLUICE_API sluice_status sluice_gradients_read_mrtrix(const char *path, const sluice_image *image,
                                                      sluice_gradients *gradients);

/* One unweighted volume, and then `directions` for each of the `shells`, spread evenly. */
SLUICE_API sluice_status sluice_gradients_create(const double *shells, int shell_count,
                                                 int64_t directions, sluice_gradients *gradients);
SLUICE_API void sluice_gradients_free(sluice_gradients *gradients);

typedef enum { SLUICE_FSL_BVALS, SLUICE_FSL_BVECS, SLUICE_MRTRIX_TABLE } sluice_gradient_form;

/* To `file`, which was created for `path`, for an image with that affine: 4 x 4, row-major. */
SLUICE_API sluice_status sluice_gradients_write(const sluice_gradients *gradients,
                                                sluice_gradient_form form, const double *affine,
                                                sluice_new_file *file, const char *path);

/* ---- Fibres files ---- */

#define SLUICE_FIBRE_SLOTS 3

/* Dense, with a row for each row of a space. An absent fibre is zeros. */
typedef struct {
    const float *directions;  /* rows x SLUICE_FIBRE_SLOTS x 3, the strongest first */
    const float *fractions;   /* rows x SLUICE_FIBRE_SLOTS */
    const float *dispersions; /* likewise: the mean squared sine of a sample's angle to the mean */
} sluice_fibre_rows;

/* Adds /directions, /fractions and /dispersions as volumes that are 0 outside the rows, and the
 * geometry. `space` is of voxels, from sluice_space_create(), and may have been narrowed. */
SLUICE_API sluice_status sluice_fibre_rows_save(sluice_context *context, const sluice_space *space,
                                                const sluice_fibre_rows *rows,
                                                sluice_output *output);

/* The parts of a sluice_fibre_field. */
typedef struct {
    /* /fractions: its space is the grid, for masks, atlases and the geometry of results. */
    sluice_image *image;
    int64_t shape[3];
    double affine[3][4];
    int fibre_count;
    /* NULL until they are read. */
    const float *directions, *fractions, *dispersions;
    int64_t voxels; /* that have a fibre; at least 1 once they are read */
    struct sluice_fibre_source *source;
} sluice_fibre_volumes;

/* Checks the shapes, and reads no values. After a failure `fibres` is all zeros. */
SLUICE_API sluice_status sluice_fibre_volumes_open(const char *name,
                                                   const sluice_input_options *options,
                                                   sluice_fibre_volumes *fibres);

/* Reads the volumes into memory from the host's budget, and checks every value. A budget that
 * would not leave `spare` bytes of room for tiles is refused, with one that does. */
SLUICE_API sluice_status sluice_fibre_volumes_read(sluice_context *context,
                                                   sluice_fibre_volumes *fibres, int64_t spare);

/* Before the context is destroyed. Keeps sluice_last_error(). All zeros is fine. */
SLUICE_API void sluice_fibre_volumes_close(sluice_fibre_volumes *fibres);

/* ---- The results of FSL's bedpostx ---- */

typedef struct {
    int fibre_count;
    /* The mask, and then the dyads, the mean fraction and the dispersion of each fibre. */
    sluice_image *images[1 + 3 * SLUICE_FIBRE_SLOTS];
    int image_count;
    /* Set by the import. */
    int64_t voxels;   /* that have a fibre */
    int64_t left_out; /* fibres within the mask that have a NaN, or a fraction but no direction */
} sluice_bedpostx;

/* `folder` has the images, or has one folder that ends in .bedpostX, or lies beside its own. After
 * a failure `results` is all zeros, which is fine to close. */
SLUICE_API sluice_status sluice_bedpostx_open(const char *folder, sluice_bedpostx *results);
SLUICE_API void sluice_bedpostx_close(sluice_bedpostx *results);

/* As sluice_fibre_rows_save(), for the voxels of the mask. */
SLUICE_API sluice_status sluice_bedpostx_import(sluice_context *context, sluice_bedpostx *results,
                                                sluice_output *output);

/* ---- Matrices of FSL's probtrackx2 ---- */

/* The files of a matrix NAME.dot. Voxels are (i, j, k) from 0, as the image stores them. */
typedef enum {
    SLUICE_DOT_ENTRIES, /* "row column value" from 1, and at last "rows columns 0" */
    SLUICE_DOT_SEEDS,   /* coords_for_NAME: each row's voxel */
    SLUICE_DOT_TARGETS, /* tract_space_coords_for_NAME: each column's */
    SLUICE_DOT_LOOKUP,  /* lookup_tractspace_NAME.nii.gz: each voxel's column */
    SLUICE_DOT_PARTS
} sluice_dot_part;

/* Whether it ends in .dot or .dot.gz. */
SLUICE_API bool sluice_is_dot_name(const char *path);

/* Of a part beside the matrix `dot`, for the caller to free. */
SLUICE_API sluice_status sluice_dot_path(const char *dot, sluice_dot_part part, char **path);

typedef struct {
    sluice_new_file *files[SLUICE_DOT_PARTS];
    const char *paths[SLUICE_DOT_PARTS]; /* that they were created for */
} sluice_dot_files;

/* `matrix` is no triangle, and the spaces list the voxels of its rows and of its columns. The
 * caller commits the files. */
SLUICE_API sluice_status sluice_dot_write(sluice_context *context, const sluice_csr *matrix,
                                          const sluice_space *seeds, const sluice_space *targets,
                                          const sluice_dot_files *to);

typedef struct {
    sluice_csr_form form; /* after the import, i32 if all values are whole, and else f32 */
    int64_t entries;      /* likewise */
    struct sluice_dot_source *source;
} sluice_dot;

/* Reads the tables of voxels. The rows are on the grid of `reference`, or if that is NULL, of the
 * fdt_paths beside them. So are the columns, unless the lookup image is there. After a failure
 * `matrix` is all zeros, which is fine to close. */
SLUICE_API sluice_status sluice_dot_open(const char *path, const sluice_image *reference,
                                         sluice_dot *matrix);
SLUICE_API void sluice_dot_close(sluice_dot *matrix);

/* As sluice_dataset_visit_files(), bar those of `reference`. */
SLUICE_API sluice_status sluice_dot_visit_files(const sluice_dot *matrix,
                                                sluice_file_visitor *visit, void *data);

/* Adds /matrix, /voxels, the geometry, and /target_voxels and /target_affine where they differ.
 * Voxels go into the order of numpy.argwhere. Entries may be in any order: the text is read once to
 * count them, and again for each run of rows that the host's budget holds. */
SLUICE_API sluice_status sluice_dot_import(sluice_context *context, sluice_dot *matrix,
                                           sluice_output *output);

/* ---- Streamlines in MRtrix's .tck format ---- */

typedef struct sluice_tck_writer sluice_tck_writer;

/* Writes to `file`, which was created for `path`. `step` is in millimetres. Finish the writer
 * before the file's commit or abandon. */
SLUICE_API sluice_status sluice_tck_writer_create(sluice_new_file *file, const char *path,
                                                  double step, sluice_tck_writer **writer);

/* What one of several ranks will add. The parts follow each other in the order of the ranks. */
typedef struct {
    sluice_ranks *ranks;
    int64_t streamlines, points; /* exactly, or its finish fails; one rank alone need not know */
} sluice_tck_part;

/* Likewise, and collective. Only rank 0 gives the file, on a file system that all share, and it
 * commits that once all have finished. The other calls are not collective. */
SLUICE_API sluice_status sluice_tck_writer_create_part(sluice_new_file *file, const char *path,
                                                       double step, const sluice_tck_part *part,
                                                       sluice_tck_writer **writer);

/* `points` are `count` x 3, in millimetres. It is a sluice_streamline_visitor. */
SLUICE_API sluice_status sluice_tck_writer_add(const float *points, int64_t count, void *writer);

/* Writes the end and the count, and frees `writer` in any case. NULL is fine. */
SLUICE_API sluice_status sluice_tck_writer_finish(sluice_tck_writer *writer);

/* ---- The phantom: named bundles in isotropic tissue ---- */

#define SLUICE_MAX_CROSSINGS 8
#define SLUICE_MAX_BUNDLES 24

typedef enum {
    SLUICE_DWI_EXHIBITS, /* side by side: straight, curved, kissing, three-way, and each crossing */
    SLUICE_DWI_BRAIN     /* long, thick, wavy bundles that cross: for timing, at 128 x 128 x 52 */
} sluice_dwi_layout;

/* The seed changes the noise, and each bundle's width and density by a few percent, but not the
 * mask or the atlas: phantoms of several seeds are a cohort. */
typedef struct {
    uint64_t seed;
    sluice_dwi_layout layout;
    int64_t shape[3];
    double snr;                          /* of the unweighted signal; 0 is no noise */
    double angles[SLUICE_MAX_CROSSINGS]; /* of the exhibits' crossings: 20 to 90 degrees */
    int angle_count;
    const char *weakened, *thinned; /* bundles, or NULL, */
    double strength, thickness;     /* and what is left of their density and width: 0 to 1 */
} sluice_dwi_phantom;

/* Exhibits of 60 x 40 x 20 voxels with crossings of 60 and 90 degrees, and an SNR of 20. */
SLUICE_API sluice_dwi_phantom sluice_dwi_phantom_defaults(void);

typedef struct {
    double affine[4][4];
    int bundle_count;
    char names[SLUICE_MAX_BUNDLES][32]; /* bundle b, from 0, joins the labels 2b + 1 and 2b + 2 */
} sluice_dwi_truth;

/* Also checks `phantom`. */
SLUICE_API sluice_status sluice_dwi_phantom_describe(const sluice_dwi_phantom *phantom,
                                                     sluice_dwi_truth *truth);

/* Fills an f32 array (i, j, k, volume), and sends it to its memory or store before returning. A
 * value depends on `phantom`, its gradient and its index alone. */
SLUICE_API sluice_status sluice_generate_dwi(sluice_context *context, sluice_array *array,
                                             const sluice_dwi_phantom *phantom,
                                             const sluice_gradients *gradients);

typedef enum {
    SLUICE_DWI_MASK,       /* u8: 1 in the bundles */
    SLUICE_DWI_ATLAS,      /* i32: the bundles' ends; 0 elsewhere */
    SLUICE_DWI_DIRECTIONS, /* f32, as in a fibres file */
    SLUICE_DWI_FRACTIONS,  /* likewise */
    SLUICE_DWI_BUNDLES     /* i32, in the shape of the fractions: each fibre's bundle, from 1 */
} sluice_dwi_map;

SLUICE_API sluice_extent sluice_dwi_map_extent(const sluice_dwi_phantom *phantom,
                                               sluice_dwi_map map);

/* Likewise for an array of that extent. */
SLUICE_API sluice_status sluice_generate_dwi_map(sluice_context *context, sluice_array *array,
                                                 const sluice_dwi_phantom *phantom,
                                                 sluice_dwi_map map);

#endif
