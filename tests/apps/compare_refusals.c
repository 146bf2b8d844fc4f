/* What `sluice compare` refuses, and how it reads a design. */
#include "checks.h"

#define BARE "sluice compare --design t.csv -o out.h5 "
#define GROUP BARE "--contrast group "

static void prepare_folder(void) {
    enter_empty_folder();
    SUCCEED("for i in 1 2 3 4 5 6; do "
            "sluice generate bold --shape 8,8,6,60 --networks 3 --regions 6 --seed $i -o b$i.h5 && "
            "sluice correlate b$i.h5 --atlas b$i.h5:/atlas --window 20 --states 2 -o $i.h5 "
            "|| exit 1; done");
    SUCCEED("printf 'file,group,age,site,name,visit,twin\\n"
            "1.h5,old,31,1,Al,1,a\\n2.h5,old,45,2,Bo,2,a\\n3.h5,old,28,3,Cy,1,b\\n"
            "4.h5,new,52,1,Di,2,c\\n5.h5,new,39,2,Ed,1,c\\n6.h5,new,47,3,Fi,2,c\\n' > clean.csv");
    SUCCEED("cp clean.csv t.csv");
}

static void edit_table(const char *script) {
    SUCCEED("sed '%s' clean.csv > t.csv", script);
}

static void columns_are_taken_as_they_are_named(void) {
    prepare_folder();
    CU_ASSERT(has_fields(SUCCEED_AS_JSON(GROUP "--json"),
                         "{'levels': ['old', 'new'], 'covariates': [], 'degrees_of_freedom': 4}"));
    CU_ASSERT(has_fields(SUCCEED_AS_JSON(GROUP "--covariates site --factors site --json --force"),
                         "{'covariates': ['site=2', 'site=3'], 'degrees_of_freedom': 2}"));
    CU_ASSERT(has_fields(SUCCEED_AS_JSON(BARE "--contrast site --levels 3,1 --json --force"),
                         "{'levels': ['3', '1'], 'covariates': ['site=2']}"));
    CU_ASSERT(has_fields(SUCCEED_AS_JSON(BARE "--contrast visit --subject twin --json --force"),
                         "{'exchange': 'within subjects', 'permutations': 6}"));
    ASSERT_HAS(SUCCEED(GROUP "--force"), "old minus new", "age, site, name", "so few");
    ASSERT_HAS(SUCCEED(GROUP "--covariates site --force"), "site is taken as a quantity");
    SUCCEED(GROUP "--covariates age,visit --force > said && ! grep quantity said");
    edit_table("s/old/<b>/");
    SUCCEED(GROUP "--force --report r.html && ! grep -q '<b>' r.html");
}

static void wrong_calls_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, BARE, "--contrast is missing");
    ASSERT_REFUSED(2, BARE "--contrast grup", "grup", "group");
    ASSERT_REFUSED(2, BARE "--contrast twin", "a, b, c", "--levels");
    ASSERT_REFUSED(2, GROUP "--levels old,young", "new, old");
    ASSERT_REFUSED(2, GROUP "--covariates age --covariates site", "with commas");
    ASSERT_REFUSED(2, GROUP "--covariates group", "already in use");
    ASSERT_REFUSED(2, GROUP "--alpha 5", "0.05");
    ASSERT_REFUSED(2, GROUP "--mask b1.h5:/mask", "for maps");
    ASSERT_REFUSED(2, GROUP "--transform log", ".h5:/matrix has -0.", "logarithm");
    ASSERT_REFUSED(2, GROUP "--dataset /windows/matrix", "over time");
    ASSERT_REFUSED(2, "sluice compare --design t.csv --contrast group -o 5.h5 --force", "5.h5");
    ASSERT_REFUSED(2, GROUP "--report t.csv --force", "t.csv");
}

static void wrong_designs_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GROUP "--covariates name", "another value of name in every row");
    ASSERT_REFUSED(2, GROUP "--covariates twin", "group=old is confounded", "twin=c");
    ASSERT_REFUSED(2, GROUP "--covariates age,site,visit --factors site", "6 scans are too few");
    ASSERT_REFUSED(2, GROUP "--subject twin", "'a' has 2 and 'b' has 1");
    edit_table("s/,45,/,n\\/a,/");
    ASSERT_REFUSED(2, GROUP "--covariates age", "line 3", "age", "missing");
    edit_table("s/,45,/,forty,/");
    ASSERT_REFUSED(2, GROUP "--covariates age", "forty", "--factors");
    edit_table("3s/old//");
    ASSERT_REFUSED(2, GROUP, "line 3", "group", "missing");
    edit_table("3s/old/Old/");
    ASSERT_REFUSED(2, GROUP, "'Old'", "alike");
    edit_table("1s/twin/Subject/");
    ASSERT_REFUSED(2, GROUP, "--subject Subject", "--subject none");
    edit_table("1s/twin/Patient ID/");
    ASSERT_REFUSED(2, GROUP, "column Patient ID", "--subject none");
    edit_table("s/^4.h5/.\\/2.h5:\\/matrix/");
    ASSERT_REFUSED(2, GROUP, "rows 2 and 4", "the same scan");
    edit_table("s/^4.h5/lost.h5/");
    ASSERT_REFUSED(2, GROUP, "row 4", "lost.h5");
}

static void scans_must_be_alike(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GROUP "--dataset /states/dwell", "not fitted together", "sluice states");
    ASSERT_REFUSED(2, GROUP "--states 1.h5", "1.h5", "all the scans together");
    SUCCEED("sluice correlate b6.h5 --atlas b6.h5:/atlas --measure spearman -o 6.h5 --force");
    ASSERT_REFUSED(2, GROUP, "spearman in 6.h5", "pearson in 1.h5");
    SUCCEED("sluice correlate b6.h5 --atlas b6.h5:/truth/networks -o 6.h5 --force");
    ASSERT_REFUSED(2, GROUP, "6.h5", "3 regions", "has 6");
    SUCCEED("for i in 1 2 3 4 5 6; do sluice correlate b$i.h5 --top-k 3 -o $i.h5 --force; done");
    SUCCEED(GROUP "&& rm out.h5 && sluice correlate b6.h5 --threshold 0.5 -o 6.h5 --force");
    ASSERT_REFUSED(2, GROUP, "upper triangle");
    SUCCEED("sluice generate bold --shape 8,6,8,60 --networks 3 -o b6.h5 --force && "
            "sluice correlate b6.h5 --top-k 3 -o 6.h5 --force");
    ASSERT_REFUSED(2, GROUP, "8 x 6 x 8", "8 x 8 x 6", "register");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(columns_are_taken_as_they_are_named), TEST_CASE(wrong_calls_are_named),
        TEST_CASE(wrong_designs_are_named), TEST_CASE(scans_must_be_alike)};
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
