/* `sluice compare` at the end of the whole way from diffusion phantoms. */
#include "checks.h"

#define COMPARE "sluice compare --design study/t.tsv --contrast group --force -o out.h5 "

/* Ten subjects, of whom the patients have lost part of the straight bundle. */
static void make_cohort(void) {
    enter_empty_folder();
    SUCCEED("mkdir study && cd study && printf 'id\\tfile\\tgroup\\n' > t.tsv && "
            "for i in 0 1 2 3 4 5 6 7 8 9; do "
            "  if [ $i -lt 5 ]; then group=control loss=; "
            "  else group=patient loss='--thin straight=0.4 --weaken straight'; fi && "
            "  sluice generate dwi --shape 30,20,10 --directions 30 --seed $i $loss -o d$i.h5 && "
            "  sluice fibres d$i.h5 --bvals d$i.bvals --bvecs d$i.bvecs --mask d0.h5:/mask "
            "    -o f$i.h5 && "
            "  sluice track f$i.h5 --atlas d0.h5:/atlas --samples 20 --seed $i -o m$i.h5 && "
            "  printf '%%s\\tm%%s.h5\\t%%s\\n' $i $i $group >> t.tsv || exit 1; "
            "done > /dev/null");
}

static void a_weakened_bundle_is_found(void) {
    make_cohort();
    json_t *said = SUCCEED_AS_JSON(COMPARE "--json --report r.html");
    CU_ASSERT(has_fields(said, "{'permutations': 252, 'exhaustive': true, 'covariates': [], "
                               "'unused_columns': ['id'], 'levels': ['patient', 'control']}"));
    json_t *strongest = json_array_get(json_object_get(said, "significant"), 0);
    CU_ASSERT(has_fields(strongest, "{'name': 'label 1 to label 2'}"));
    CU_ASSERT(real_field(strongest, "t") < -5 && real_field(strongest, "p_fwe") < 0.01);
    CU_ASSERT(has_fields(json_object_get(said, "significant_counts"), "{'fwe': 1}"));
    SUCCEED("grep -q 'significant by FWE' r.html && grep -q 'Null distributions' r.html");
    ASSERT_HAS(SUCCEED("sluice export out.h5:/p_fwe -o p.csv >&2 && head -2 p.csv"), "region,1,2,",
               "1,1,0.0079365");

    SUCCEED("sed -i 's/\\tm/\\tf/' study/t.tsv");
    said = SUCCEED_AS_JSON(COMPARE "--dataset /fa --json --report r.html");
    json_t *clusters = json_object_get(said, "components");
    CU_ASSERT(json_array_size(clusters) == 1 &&
              has_fields(json_array_get(clusters, 0), "{'sign': -1}"));
    SUCCEED("sluice export out.h5:/t_component -o t.nii.gz && grep -q sagittal r.html");

    SUCCEED(
        "cd study && sed -i 's/\\tf\\(.\\).h5/\\tv\\1.h5/' t.tsv && for i in 0 1 2 3 4 5 6 7 8 9; "
        "do sluice track f$i.h5 --seeds d0.h5:/atlas --targets d0.h5:/mask --samples 10 "
        "--seed $i -o v$i.h5 || exit 1; done > /dev/null");
    ASSERT_HAS(SUCCEED(COMPARE "--transform log --host-memory 8M --report r.html"),
               "edges with a negative effect, p 0.00794");
    ASSERT_HAS(SUCCEED("sluice export out.h5:/t -o t.csv >&2 && head -1 t.csv"), "source,target");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_weakened_bundle_is_found)};
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
