/* Choosing confounds, working out their expansions, and censoring. */
#include "texts.h"

#define VALUES                                                                                     \
    "1\t0\t0\t0\t0\t0\t10\t20\t30\tn/a\t1\t0\t.5\t.1\n"                                            \
    "3\t1\t0\t0\t0\t0\t11\t21\t31\t0.2\t0\t1\t.4\t.2\n"                                            \
    "2\t0\t1\t0\t0\t0\t12\t22\t32\t0.5\t0\t0\t.3\t.3\n"                                            \
    "7\t0\t0\t1\t0\t0\t13\t23\t33\t0.9\t0\t0\t.2\t.4\n"                                            \
    "4\t0\t0\t0\t1\t0\t14\t24\t34\t0.1\t0\t0\t.1\tn/a\n"

static const char current[] =
    "trans_x\ttrans_y\ttrans_z\trot_x\trot_y\trot_z\twhite_matter\tcsf\tglobal_signal\t"
    "framewise_displacement\tnon_steady_state_outlier00\tnon_steady_state_outlier01\t"
    "a_comp_cor_00\ta_comp_cor_06\n" VALUES;
static const char old[] =
    "X\tY\tZ\tRotX\tRotY\tRotZ\tWhiteMatter\tCSF\tGlobalSignal\tFramewiseDisplacement\t"
    "NonSteadyStateOutlier00\tNonSteadyStateOutlier01\taCompCor00\taCompCor06\n" VALUES;
static const char plain[] = "0 0 0 0 0 0\n.1 .2 .3 .4 .5 .6\n.3 .2 .1 0 0 0\n1 1 1 1 1 1.5\n"
                            ".2 .2 .2 .2 .2 .2\n";

enum { FRAMES = 5 };

static sluice_status read_text(const char *text, sluice_confound_choice choice,
                               sluice_confounds *confounds) {
    return sluice_confounds_read(saved_as("c.txt", text), FRAMES, &choice, confounds);
}

static int64_t count_chosen(const char *text, const char *columns) {
    sluice_confounds confounds;
    ASSERT_OK(read_text(text, (sluice_confound_choice){.columns = columns}, &confounds));
    int64_t count = confounds.count;
    sluice_confounds_free(&confounds);
    return count;
}

static void presets_patterns_and_names_count_each_column_once(void) {
    static const struct {
        const char *columns;
        int64_t count;
    } cases[] = {{"motion6", 6},      {"motion12", 12},  {"motion24", 24}, {"wm_csf", 2},
                 {"global, csf ", 2}, {"9P,motion6", 9}, {"36p", 36},      {"acompcor", 1},
                 {"spikes,none", 0},  {"rot*,rot_x", 3}, {"csf_power2", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        CU_ASSERT_EQUAL(count_chosen(current, cases[i].columns), cases[i].count);
        CU_ASSERT_EQUAL(count_chosen(old, cases[i].columns), cases[i].count);
    }
    CU_ASSERT_EQUAL(count_chosen(plain, NULL), 6);
    CU_ASSERT_EQUAL(count_chosen(plain, "motion24"), 24);
    CU_ASSERT_EQUAL(count_chosen(plain, "1,6,6_power2"), 3);
}

static void differences_are_zero_in_the_first_frame(void) {
    static const double expected[FRAMES][4] = {
        {0, 1, 0, 0}, {2, 9, 4, 0.2}, {-1, 4, 1, 0.5}, {5, 49, 25, 0.9}, {-3, 16, 9, 0.1}};
    const sluice_confound_choice choice = {
        .columns = "trans_x_derivative1,trans_x_power2,trans_x_derivative1_power2,framewise*"};
    sluice_confounds confounds;
    ASSERT_OK(read_text(current, choice, &confounds));
    CU_ASSERT_FATAL(confounds.count == 4);
    for (int i = 0; i < FRAMES * 4; i++)
        CU_ASSERT_EQUAL(confounds.values[i], expected[i / 4][i % 4]);
    CU_ASSERT_STRING_EQUAL(confounds.names[2], "trans_x_derivative1_power2");
    sluice_confounds_free(&confounds);
}

static void frames_are_censored(void) {
    static const struct {
        sluice_confound_choice choice;
        const char *censored;
        int64_t moved, unsteady;
    } cases[] = {{{.columns = "csf"}, ".....", 0, 0},
                 {{.displacement_limit = 0.5}, "...x.", 1, 0},
                 {{.displacement_limit = 0.4, .frames_before = 1}, ".xxx.", 3, 0},
                 {{.displacement_limit = 0.5, .frames_after = INT64_MAX}, "...xx", 2, 0},
                 {{.displacement_limit = 0.5, .frames_before = INT64_MAX}, "xxxx.", 4, 0},
                 {{.displacement_limit = 0.15, .non_steady_state = true}, "xxxx.", 3, 2}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        sluice_confounds confounds;
        ASSERT_OK(read_text(i % 2 ? old : current, cases[i / 2].choice, &confounds));
        for (int frame = 0; frame < FRAMES; frame++)
            CU_ASSERT_EQUAL(confounds.censored[frame], cases[i / 2].censored[frame] == 'x');
        CU_ASSERT_EQUAL(confounds.moved_frames, cases[i / 2].moved);
        CU_ASSERT_EQUAL(confounds.unsteady_frames, cases[i / 2].unsteady);
        sluice_confounds_free(&confounds);
    }
}

static void wrong_choices_are_named(void) {
    static const struct {
        const char *text;
        sluice_confound_choice choice;
        const char *words;
    } cases[] = {
        {current, {.columns = "white_mater"}, "the nearest name is white_matter"},
        {current, {.columns = "motoin24"}, "the nearest name is motion24"},
        {current, {.columns = "cos*"}, "no column cos*"},
        {current, {.columns = "aroma"}, "leave out aroma"},
        {current, {.columns = "all"}, "line 6, column 14 (a_comp_cor_06): \"n/a\""},
        {current, {.columns = NULL}, "--regress"},
        {current, {.displacement_limit = -1}, "0 or more"},
        {"csf\nn/a\n1\n2\n3\n4\n", {.columns = "csf"}, "line 2, column 1 (csf)"},
        {"csf\n1\n2\n3\n4\n", {.columns = "csf"}, "4 rows below its header, but its run has 5"},
        {plain, {.columns = "9p"}, "has no header"},
        {plain, {.displacement_limit = 1}, "no column framewise_displacement"}};
    sluice_confounds confounds;
    for (size_t i = 0; i < COUNT(cases); i++)
        ASSERT_FAILS(read_text(cases[i].text, cases[i].choice, &confounds), SLUICE_ERROR_INPUT,
                     cases[i].words);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(presets_patterns_and_names_count_each_column_once),
        TEST_CASE(differences_are_zero_in_the_first_frame),
        TEST_CASE(frames_are_censored),
        TEST_CASE(wrong_choices_are_named),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
