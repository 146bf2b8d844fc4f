/* The XDMF file that describes an output. */
#include "reading.h"

#include <string.h>
#include <unistd.h>

static char xml[4096];

static sluice_status describe(const char *data_file, const char *dataset, sluice_type type,
                              sluice_xdmf_grid grid) {
    sluice_new_file *file = NULL;
    ASSERT_OK(sluice_new_file_create("a.xdmf", false, &file));
    grid.fields = &(sluice_xdmf_field){.dataset = dataset, .type = type};
    grid.field_count = 1;
    sluice_status status = sluice_xdmf_write(file, data_file, &grid);
    memset(xml, 0, sizeof xml);
    CU_ASSERT(pread(sluice_new_file_descriptor(file), xml, sizeof xml - 1, 0) >= 0);
    sluice_new_file_abandon(file);
    return status;
}

#define ASSERT_XML_HAS(words) CU_ASSERT_PTR_NOT_NULL(strstr(xml, words))

static void fastest_axis_is_x(void) {
    sluice_xdmf_grid grid = {3, {2, 3, 4}, SLUICE_ORDER_C, {0.5, 0.25, 1e-7}};
    ASSERT_OK(describe("u.h5", "/u", SLUICE_F32, grid));
    ASSERT_XML_HAS("\"3DCoRectMesh\" Dimensions=\"3 4 5\"");
    ASSERT_XML_HAS(">0.5 0.25 1e-07<");
    ASSERT_XML_HAS("\"Float\" Precision=\"4\" Dimensions=\"2 3 4\">./u.h5:/u<");
    grid.order = SLUICE_ORDER_FORTRAN;
    ASSERT_OK(describe("u.h5", "/u", SLUICE_U8, grid));
    ASSERT_XML_HAS("Dimensions=\"5 4 3\"");
    ASSERT_XML_HAS(">1e-07 0.25 0.5<");
    ASSERT_XML_HAS("\"UChar\" Precision=\"1\" Dimensions=\"4 3 2\"");
}

static void stretched_plane_lists_its_faces(void) {
    ASSERT_OK(describe("u.h5", "/u", SLUICE_F64,
                       (sluice_xdmf_grid){2, {3, 2}, .spacing = {1, 0.5}, {(double[]){1, 2, 4}}}));
    ASSERT_XML_HAS("\"3DRectMesh\" Dimensions=\"2 4 3\"");
    const char *x = strstr(xml, "\"3\">0 0.5 1<"), *y = strstr(xml, "\"4\">0 1 3 7<");
    CU_ASSERT(x && y && x < y);
}

static void names_stay_text_or_are_refused(void) {
    const sluice_xdmf_grid grid = {2, {3, 2}, .spacing = {1, 1}};
    ASSERT_OK(describe("<a&\xc3\xa9>.h5", "/state/\"u\"", SLUICE_F64, grid));
    ASSERT_XML_HAS("Name=\"&#34;u&#34;\"");
    ASSERT_XML_HAS(">./&#60;a&#38;\xc3\xa9&#62;.h5:/state/&#34;u&#34;<");
    ASSERT_FAILS(describe("a:b.h5", "/u", SLUICE_F64, grid), SLUICE_ERROR_INPUT, "a:b.h5");
    ASSERT_FAILS(describe("\xff.h5", "/u", SLUICE_F64, grid), SLUICE_ERROR_INPUT, "UTF-8");
    ASSERT_FAILS(describe("u.h5", "/u\n", SLUICE_F64, grid), SLUICE_ERROR_INPUT, "printable");
    ASSERT_FAILS(describe("u.h5", "/u", SLUICE_C64, grid), SLUICE_ERROR_INPUT, "complex");
}

static void surface_is_a_second_block(void) {
    sluice_xdmf_grid grid = {3, {2, 3, 4}, .spacing = {1, 1, 1}, .surface = {"/v", "/t", 12, 20}};
    ASSERT_OK(describe("u.h5", "/u", SLUICE_F64, grid));
    ASSERT_XML_HAS("CollectionType=\"Spatial\"");
    ASSERT_XML_HAS("\"Int\" Precision=\"4\" Dimensions=\"20 3\">./u.h5:/t<");
    ASSERT_XML_HAS("\"Float\" Precision=\"8\" Dimensions=\"12 3\">./u.h5:/v<");
    grid.surface.vertices = "/v:";
    ASSERT_FAILS(describe("u.h5", "/u", SLUICE_F64, grid), SLUICE_ERROR_INPUT, "colon");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(fastest_axis_is_x), TEST_CASE(stretched_plane_lists_its_faces),
        TEST_CASE(surface_is_a_second_block), TEST_CASE(names_stay_text_or_are_refused)};
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
