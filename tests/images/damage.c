#include "cases.h"
#include "volumes.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void save_sound(const char *name, int gzip_members) {
    volume image = volume_new(9, 8, 7, 20);
    volume_randomise(&image, 5);
    image.gzip_members = gzip_members;
    volume_finish(&image, name);
}

#define REFUSED_WITH(field, type, words, ...)                                                      \
    save_sound("a.nii", 0);                                                                        \
    write_bytes("a.nii", offsetof(nifti_1_header, field), (type[]){__VA_ARGS__},                   \
                sizeof((type[]){__VA_ARGS__}));                                                    \
    assert_refused("a.nii", words)

void bad_headers_are_refused(void) {
    REFUSED_WITH(dim, short, "claims 9 axes", 9);
    REFUSED_WITH(dim, short, "claims 9 x -8 x 7 x 20", 4, 9, -8);
    REFUSED_WITH(dim, short, "claims 9 x 8 x 7 x 0", 4, 9, 8, 7, 0);
    REFUSED_WITH(dim, short, "claims 32767 x", 4, 32767, 32767, 32767, 32767);
    REFUSED_WITH(dim, short, "but the file has 40672", 4, 9, 8, 7, 21);
    REFUSED_WITH(dim, short, "one axis of frames", 5, 9, 8, 7, 2, 10);
    REFUSED_WITH(datatype, short, "datatype 32", DT_COMPLEX64);
    REFUSED_WITH(datatype, short, "datatype 77", 77);
    REFUSED_WITH(vox_offset, float, "start at byte nan", NAN);
    REFUSED_WITH(vox_offset, float, "truncated", 1e9f);
    REFUSED_WITH(srow_x, float, "has an inverse", 0);
    REFUSED_WITH(srow_y, float, "is finite", 0, 2, 0, NAN);
    REFUSED_WITH(magic, char, "Analyze", 0, 0, 0);
    REFUSED_WITH(magic, char, "only a header", 'n', 'i');

    nifti_1_header huge = {348, .dim = {4, 500, 500, 500, 9999}, .datatype = DT_INT16,
                           .magic = "n+1"};
    save_file("huge.nii.gz", &huge, sizeof huge, 1);
    assert_refused("huge.nii.gz", "too few to inflate");
}

void what_is_no_image_is_refused(void) {
    assert_refused("missing.nii", "No such file");
    assert_refused(".", "a directory");
    CU_ASSERT_EQUAL(mkfifo("pipe.nii", 0600), 0);
    assert_refused("pipe.nii", "not a regular file");
    save_file("empty.nii", "", 0, 0);
    assert_refused("empty.nii", "does not start as");
    save_file("text.gz", "some words", 10, 1);
    assert_refused("text.gz", "no NIfTI header");
    save_sound("a.nii", 0);
    assert_refused("a.nii:/bold", "has no datasets");
    CU_ASSERT_EQUAL(truncate("a.nii", 200), 0);
    assert_refused("a.nii", "ends after 200 bytes");
}

static void assert_unreadable(const char *name, const char *words) {
    for (int masked = 0; masked < 2; masked++) {
        sluice_space *space = space_of(name, masked ? "ones.nii" : NULL);
        sluice_array *array = NULL;
        ASSERT_FAILS(read_run(name, space, &array), SLUICE_ERROR_INPUT, words);
        CU_ASSERT_PTR_NULL(array);
        sluice_space_destroy(space);
    }
    sluice_image *image = open_image(name);
    ASSERT_FAILS(sluice_image_read(context, image, &(sluice_array *){NULL}), SLUICE_ERROR_INPUT,
                 words);
    sluice_image_close(image);
}

void damaged_gzip_data_are_refused(void) {
    volume ones = volume_new(9, 8, 7, 0);
    volume_randomise(&ones, 6);
    volume_finish(&ones, "ones.nii");
    for (int members = 1; members <= 3; members += 2) {
        for (int64_t lost = 3; lost < 4000; lost *= 10) {
            save_sound("a.nii.gz", members);
            CU_ASSERT_EQUAL(truncate("a.nii.gz", file_size("a.nii.gz") - lost), 0);
            assert_unreadable("a.nii.gz", "truncated");
        }
        save_sound("a.nii.gz", members);
        write_bytes("a.nii.gz", file_size("a.nii.gz") - 7, "\x12\x34", 2);
        assert_unreadable("a.nii.gz", "checksum");
    }
}
