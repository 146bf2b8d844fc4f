/* The text that `sluice heal` reads: parameter files, doses, baselines and observations. */
#include "checks.h"

#include <sluice/results.h>
#include <sluice/tissue.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAL "sluice heal --size 4,8,8 --ticks 2 "
#define OUT " -o out.h5 --force"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CU_ASSERT_FATAL(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static double stored(const char *name) {
    sluice_input *input = NULL;
    double value = 0;
    ASSERT_OK(sluice_input_open("out.h5", NULL, &input));
    ASSERT_OK(sluice_input_get_reals(input, "/parameters", name, &value, 1));
    sluice_input_close(input);
    return value;
}

typedef struct {
    const char *text, *words;
} bad_text;

static void assert_each_refused(const char *path, const char *command, const bad_text *bad) {
    enter_empty_folder();
    for (; bad->text; bad++) {
        write_file(path, bad->text);
        ASSERT_REFUSED(2, command, path, bad->words);
    }
}

static void the_file_of_defaults_sets_every_default(void) {
    enter_empty_folder();
    SUCCEED("sluice heal --default-parameters > p.ini");
    const sluice_parameter_table *table = sluice_tissue_parameters();
    json_t *file =
        json_array_get(json_object_get(SUCCEED_AS_JSON(HEAL "p.ini --json" OUT), "inputs"), 0);
    CU_ASSERT(json_integer_value(json_array_get(json_object_get(file, "shape"), 0)) ==
              table->count);
    const char *listed = SUCCEED("sluice heal --list-parameters");
    ASSERT_HAS(listed, "| `patch_size` | 15 | um | ", "| rest, resonant, speech | chosen |");
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        ASSERT_HAS(listed, entry->name, entry->meaning);
        CU_ASSERT(entry->choices || stored(entry->name) == entry->standard);
    }
}

static void parameter_files_are_read_as_people_save_them(void) {
    static const char *const texts[] = {
        "\xef\xbb\xbf[tnf]\r\nhalf_life = 1.25\r\nbaseline = 3",
        "[tnf]\rhalf_life\u00a0=\u00a01.25\rbaseline=3\r",
        "  [ TNF ] ; it's this one\n  Half_Life = 1.25 # was \"2\"\n\t\tbaseline: 3 pg/ml\n",
        "tnf.half_life = \"1.25\" # \xb5\n[il6]\ntnf.baseline = '3'\nseed = 4\n",
        "[tnf]\nhalf_life = 1.25\nbaseline = 3\n[tnf]\nhalf_life = 125e-2\n",
    };
    enter_empty_folder();
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_file("p.ini", texts[i]);
        SUCCEED(HEAL "p.ini" OUT);
        CU_ASSERT(stored("tnf.half_life") == 1.25 && stored("tnf.baseline") == 3);
    }
    SUCCEED("printf 'tnf.baseline = 7 #%%0198d tnf.baseline = 8\\n' 0 > p.ini;" HEAL "p.ini" OUT);
    CU_ASSERT(stored("tnf.baseline") == 7);
}

static void a_wrong_parameter_file_is_refused_by_line(void) {
    static const bad_text bad[] = {
        {"\n[tnf]\nhalflife = 1\n", "line 3: there is no parameter 'tnf.halflife'; the nearest "
                                    "name is tnf.half_life"},
        {"[il100]\nbaseline = 1\n", "'il100.baseline'; the nearest name is il10.baseline"},
        {"severity = 1\n", "the nearest name is wound.severity"},
        {"il6 = 1\n", "the nearest name is il6."},
        {"tiks = 1\n", "the nearest name is ticks"},
        {"tnf.half_life = 1,5\n", "line 1: tnf.half_life is '1,5'"},
        {"patch_size = 1 mm\n", "in um"},
        {"patch_size = -1\n", "patch_size is '-1'"},
        {"patch_size =\n", "patch_size is ''"},
        {"wound =\n", "wound has no value"},
        {"patch_size = \"15\n", "quotes"},
        {"[tnf]\nbaseline = 1\n\ntnf.baseline = 2\n",
         "line 4: tnf.baseline is '2', but '1' on line 2"},
        {"seed = 1\nseed = 2\n", "line 2: seed is '2', but '1' on line 1"},
        {"seed = 1\n  2\nnothing = 1\n", "line 2: write NAME = VALUE"},
        {"[tnf] baseline = 1\n", "line 1: '[tnf] baseline = 1' is no heading"},
        {"dose = il11x,1,1\n", "line 1: the model has no chemical 'il11x'"},
        {0}};
    assert_each_refused("p.ini", HEAL "p.ini" OUT, bad);
    SUCCEED("printf 'seed = %%0300d' 1 > long.ini; printf '\\377\\376s\\0' > wide.ini");
    ASSERT_REFUSED(2, HEAL "long.ini" OUT, "long.ini, line 1", "307 bytes");
    ASSERT_REFUSED(2, HEAL "wide.ini" OUT, "wide.ini", "UTF-16");
    ASSERT_REFUSED(2, HEAL "/dev/zero" OUT, "/dev/zero");
    ASSERT_REFUSED(2, HEAL "--set patch_size" OUT, "--set is 'patch_size'");
    ASSERT_REFUSED(2, HEAL "--set pach_size=1" OUT, "'pach_size'", "patch_size");
}

static void later_sources_win_and_paths_are_from_the_file(void) {
    enter_empty_folder();
    SUCCEED("mkdir study");
    write_file("study/p.ini", "baseline = 'my #1.csv'\ntnf.baseline = 1\nil6.baseline = 1\n"
                              "il8.baseline = 1\n");
    write_file("study/my #1.csv", "il6,2\nil8,2\n");
    SUCCEED(HEAL "study/p.ini --set ' IL8.baseline = 0.30000000000000004'" OUT);
    CU_ASSERT(stored("tnf.baseline") == 1 && stored("il6.baseline") == 2);
    SUCCEED("mv out.h5 first.h5; sluice heal --resume first.h5 --ticks 3" OUT);
    CU_ASSERT(stored("il8.baseline") == 0.1 + 0.2);
    ASSERT_REFUSED(2, HEAL "study/p.ini --force -o study/p.ini", "study/p.ini");
    ASSERT_REFUSED(2, HEAL "study/p.ini --csv 'study/my #1.csv'" OUT, "my #1.csv");
}

static void doses_are_known_by_their_usual_names(void) {
    static const char *const expected[] = {"il10", "tnf", "il1b", "tgfb1", "tgfb1", "fgf", "il8"};
    enter_empty_folder();
    write_file("p.ini", "dose = IL-10, 0.5, 2\ndose = TNF-a,0,1\n");
    SUCCEED(HEAL "p.ini --dose IL-1β,0,1 --dose TGF-b1,0,1 --dose 'TGF beta',0,1 --dose bFGF,0,1 "
                 "--dose IL\u20118,0,1" OUT);
    sluice_input *input = NULL;
    char **names = NULL;
    int64_t count = 0;
    ASSERT_OK(sluice_input_open("out.h5", NULL, &input));
    ASSERT_OK(sluice_input_read_strings(input, "/doses/chemical", &names, &count));
    CU_ASSERT_FATAL(count == sizeof expected / sizeof *expected);
    for (int64_t i = 0; i < count; i++)
        CU_ASSERT_STRING_EQUAL(names[i], expected[i]);
    free((void *)names);
    sluice_input_close(input);
    ASSERT_REFUSED(2, HEAL "--dose mpp8,1,1" OUT, "'mpp8'; the nearest name is mmp8");
    ASSERT_REFUSED(2, HEAL "--dose TNF-β,1,1" OUT, "no chemical");
    ASSERT_REFUSED(2, HEAL "--dose il10,1,2,5" OUT, "points for decimals");
    ASSERT_REFUSED(2, HEAL "--dose il10,-1,2" OUT, "an hour from 0");
    ASSERT_REFUSED(2, "yes dose=il10,1,1 | head -4097 |" HEAL "/dev/stdin" OUT, "line 4097",
                   "4096");
}

static void a_baseline_is_long_or_wide(void) {
    static const char *const texts[] = {
        "TNF-α,2.5\nIL-1β,4\n",
        "IL-6,\nTNF-\u0391,2.5\nIL-1\u0392,4\n",
        "Subject ID,marker,Level (pg/mL)\n7,TNF-a,2.5\n7,IL-1 beta,4\n7,IL-6,NA\n",
        "chemical;value;unit\ntnf;2,5;pg/ml\nil1b;4;pg/mL\n",
        "subject,TNF-a (pg/mL),il1b_pg_ml,IL6\n12,2.5,4,\n",
        ",0\ntnf,2.5\nil1b,4\n",
        ",tnf,il1b\n0,2.5,4\n",
    };
    enter_empty_folder();
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_file("b.csv", texts[i]);
        ASSERT_HAS(SUCCEED(HEAL "--set il6.baseline=9 --baseline b.csv" OUT),
                   "tnf 2.5, il1b 4 pg/mL");
        CU_ASSERT(stored("tnf.baseline") == 2.5 && stored("il1b.baseline") == 4);
    }
}

static void a_doubtful_baseline_is_refused(void) {
    static const bad_text bad[] = {
        {"tnf,1\nmpp8,1\n", "line 2: the model has no chemical 'mpp8'; the nearest name is mmp8"},
        {"mpp8,1\ntnf,1\n", "'mpp8'"},
        {"tnf,IL-6 (ng/mL)\n1,2\n", "'IL-6 (ng/mL)'; the nearest name is il6"},
        {"chemical,level (ng/mL)\ntnf,1\n", "pg/mL"},
        {"chemical,level_ng_ml\ntnf,1\n", "pg/mL"},
        {"tnf,1,ng/mL\n", "line 1: the unit is 'ng/mL'"},
        {"subject,tnf\na,1\nb,2\n", "line 3: tnf.baseline is 2, but 1 on line 2"},
        {"chemical,a,b\ntnf,1,2\n", "2 columns"},
        {"tnf,il6\n-1,2\n", "line 2: tnf.baseline is '-1'"},
        {"tnf,il6\n<0.5,2\n", "line 2, column 1"},
        {"tnf,<0.5\nil6,2\n", "line 1, column 2"},
        {"tnf,il6\nNA,NA\n", "no level"},
        {0}};
    assert_each_refused("b.csv", HEAL "--baseline b.csv" OUT, bad);
}

static void doubtful_observations_are_refused(void) {
    static const bad_text bad[] = {
        {"time,tnf\n1,1\n", "hours, days or ticks"},
        {"hours,neutrofils\n1,1\n", "'neutrofils'; the nearest name is neutrophils"},
        {"hours,collagen (pg/mL)\n1,1\n", "model's units"},
        {"hours,tnf,tnf_sem\n1,1,1\n", "'tnf_sem'"},
        {"hours,tnf,il6_sd\n1,1,1\n", "'il6_sd'"},
        {"hours,tnf,sd\n1,1,0\n", "line 2: sd is 0"},
        {"days,tnf\n0,1\n1,1\n", "line 3: hour 24 is after the last tick, 2; give --ticks 48"},
        {"hours,tnf\n-1,1\n", "before the injury"},
        {"hours,tnf\n,1\n", "line 2, column 1"},
        {"day,hour,tnf\n0,1,1\n", "keep one column of times"},
        {"hours,tnf\n1,\n", "no observed value"},
        {0}};
    assert_each_refused("o.csv", HEAL "--observations o.csv" OUT, bad);
}

static void an_ensemble_is_checked_before_it_runs(void) {
    static const bad_text bad[] = {
        {"--vary seed=1,2", "give --seeds N"},
        {"--vary tnf.halflife=1,2", "the nearest name is tnf.half_life"},
        {"--vary tnf.half_life=1,-2", "tnf.half_life is '-2'"},
        {"--vary tnf.half_life=1,2,", "tnf.half_life is ''"},
        {"--vary tnf.half_life=1,5,2,5", "'5' twice"},
        {"--vary tnf.half_life=1:2", "LOW:HIGH:COUNT"},
        {"--vary tnf.half_life=1:inf:3", "finite"},
        {"--vary tnf.half_life=1:2:99999999999", "from 2 to 100000"},
        {"--vary cells.longest_step=1:2:3", "'1.5'"},
        {"--vary tnf.half_life=1:2:1000 --seeds 100000", "100000000 members"},
        {"--vary patch_size=15,5000", "patch_size = 5000: "},
        {"--treatment rest,resonnant", "rest, resonant, speech"},
        {"--treatment rest,speech --vary treatment=rest", "varied twice"},
        {"--seeds 2 --seed 9223372036854775807", "lower --seed"},
        {"--seeds 100000 --host-memory 64M", "--host-memory"},
        {"--seeds 2 --csv taken.csv", "taken-members.csv"},
        {0}};
    enter_empty_folder();
    write_file("taken-members.csv", "kept");
    for (const bad_text *call = bad; call->text; call++) {
        char command[256];
        snprintf(command, sizeof command, HEAL "%s -o out.h5", call->text);
        ASSERT_REFUSED(2, command, call->words);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(the_file_of_defaults_sets_every_default),
        TEST_CASE(parameter_files_are_read_as_people_save_them),
        TEST_CASE(a_wrong_parameter_file_is_refused_by_line),
        TEST_CASE(later_sources_win_and_paths_are_from_the_file),
        TEST_CASE(doses_are_known_by_their_usual_names),
        TEST_CASE(a_baseline_is_long_or_wide),
        TEST_CASE(a_doubtful_baseline_is_refused),
        TEST_CASE(doubtful_observations_are_refused),
        TEST_CASE(an_ensemble_is_checked_before_it_runs),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
