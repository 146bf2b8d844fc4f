/* A wrong call of sluice-bench ends with status 2, and says what to give instead. */
#include "checks.h"
#include "matrices.h"

static void wrong_options_are_refused(void) {
    static const char *const calls[][2] = {
        {"gemm --size 12x5", "N or MxNxK"},
        {"gemm --size 1x2x3x4", "N or MxNxK"},
        {"gemm --size 8x", "N or MxNxK"},
        {"gemm --size -4", "N or MxNxK"},
        {"gemm --size 8,", "with commas between them"},
        {"gemm --size 8:xy", "nn, nt, tn, tt"},
        {"gemm --size 0", "from 1 to 2^30"},
        {"gemm --size 99999999999999999999", "from 1 to 2^30"},
        {"gemm --memory disk", "malloc, pinned, card, file"},
        {"gemm --streams 1,many", "whole number"},
        {"gemm --math native,fast", "--math is 'fast'; give one of: auto, native, int8"},
        {"gemm --data wide --memory file", "--data goes with generated operands in memory"},
        {"gemm --no-sweep --tile 8,16", "give --tile one value"},
        {"gemm --repeat 0", "--repeat"},
        {"gemm --devices abacus", "abacus"},
        {"gemm --trans-a", "go with the files"},
        {"gemm --order fortran", "go with the files"},
        {"gemm a.h5", "both A and B"},
        {"gemm a.h5 b.h5 --size 8", "not both"},
        {"gemm missing.h5 missing.h5", "missing.h5"},
        {"blas --routine axpy", "gemm, gemv, symm"},
        {"blas --routine herk", "--type c or z"},
        {"blas --size 8x8x8", "N or NxK"},
        {"blas --size 8x0", "from 1 to 2^30"},
        {"blas --side up", "left, right"},
        {"blas --size 10000000 >/dev/null", "a smaller --size"},
        {"chain --size 10000000 >/dev/null", "a smaller --size"},
        {"poisson --size 8x8x8x8", "one to three edges"},
        {"poisson --size 8x0", "from 1 to 2^31"},
        {"poisson --axes 1", "from 2 to 3"},
        {"poisson --bc pd", "pp, dd, dn, nd or nn"},
        {"poisson --size 8x8 --bc pp:nn:dd", "all 2 axes"},
        {"poisson --method fft --medium vessel", "auto or multigrid"},
        {"poisson --tol 0", "positive"},
        {"poisson --memory card >/dev/null", "need a card"},
        {"fft --transform dct", "fftn, ifftn, rfftn, irfftn"},
        {"fft --size 100000 --no-ceiling >/dev/null", "a smaller --size"},
        {"correlate --results dense", "threshold, top-k, density"},
        {"correlate --data brain", "noise, phantom"},
        {"correlate --density 1.5", "up to 1"},
        {"correlate --density 0.1 --edges 5", "not both"},
        {"correlate --file dicom", "hdf5, nii, nii.gz"},
        {"correlate --file nii --results top-k", "leave out --results"},
        {"correlate --voxels 100 --file nii --directory none >/dev/null", "--directory"},
        {"correlate --voxels 1", "--voxels"},
        {"correlate --voxels 100 --edges 5000 >/dev/null", "4950 pairs"},
        {"correlate --voxels 2000000000 >/dev/null", "fewer --voxels"},
        {"heal --size 8x8", "three lengths"},
        {"heal --size 8x0x8", "three lengths"},
        {"heal --size 10000x10000x10000 >/dev/null", "a smaller --size"},
        {"heal --ticks 0", "--ticks"},
        {"heal --members 0", "--members"},
        {"heal --set tnf.half_life", "KEY=VALUE"},
        {"heal --set tnf.halflife=2", "tnf.half_life"},
        {"flow --size 4", "--size"},
        {"flow --size 16384 --devices cpu >/dev/null", "a smaller --size"},
        {"flow --shear-rate 100", "give --cells too"},
        {"flow --cells 1 --shear-rate 0", "above 0"},
        {"flow --cells 900 --size 32 --no-ceiling --devices cpu >/dev/null", "--cells"},
        {"heal --share 0", "above 0, up to 1"},
        {"heal --share 0.5 --device-memory 1G", "not both"},
        {"heal --share 0.5 --devices cpu >/dev/null", "there is none"},
        {"latency --lanes 1,5", "1, 2, 3, 4"},
        {"latency --mode graph", "plain, priority, partition, persistent"},
        {"latency --bulk yes", "off, on"},
        {"latency --frames 0", "from 1 to 1000000"},
        {"latency --depth 5000", "from 1 to 4096"},
        {"latency --size 10000000 >/dev/null", "a smaller --size"},
        {"pdgemm --grid 2,2", "that of the ranks, 1"},
        {"pdgemm --block 0", "--block"},
        {"pdgemm --peers mkl", "openblas, nvblas"},
        {"pdgemm --math native,auto", "no sweep"},
        {"pdgemm --movers 2,4", "no sweep"},
        {"pdgemm --size 10000000 >/dev/null", "a smaller size"},
        {"scaling --kinds fft", "gemm, correlate, poisson"},
        {"scaling --network 0", "give GB/s"},
        {"scaling --project 8,0", "--project"},
        {"scaling --trace t.json", "no --trace"},
        {"scaling --poisson-size 100000 >/dev/null", "a smaller size"},
        {"tasks --graph ring", "independent, chain, stencil, gemm"},
        {"tasks --count 0", "--count"}};
    enter_empty_folder();
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        char command[128];
        snprintf(command, sizeof command, "sluice-bench %s", calls[i][0]);
        ASSERT_REFUSED(2, command, calls[i][1]);
    }
}

static void mismatched_files_are_refused(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 4, 6);
    ASSERT_REFUSED(2, "sluice-bench gemm a.h5 a.h5", "a.h5 is 4 x 6", "6 x 6");
    ASSERT_REFUSED(2, "sluice-bench gemm a.h5 a.h5 --trans-b --c a.h5", "4 x 4");
}

static void an_input_is_never_overwritten(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 4, 4);
    ASSERT_REFUSED(2, "sluice-bench gemm a.h5 a.h5 --plot ./a.h5", "a.h5");
    ASSERT_REFUSED(2, "sluice-bench gemm a.h5 a.h5 --trace a.h5", "a.h5");
    write_external_link("link.h5", "a.h5");
    ASSERT_REFUSED(2, "sluice-bench gemm link.h5 link.h5 --follow-external --plot a.h5", "input");
}

static void plots_and_traces_replace_only_their_own_kind(void) {
    enter_empty_folder();
#define TWO_ROWS "sluice-bench gemm --size 8 --tile 4 --repeat 1 --no-ceiling >/dev/null "
    SUCCEED(TWO_ROWS "--plot p.svg --trace t.json && " TWO_ROWS "--plot p.svg --trace t.json");
    SUCCEED("echo kept > t.2.json");
    ASSERT_REFUSED(2, TWO_ROWS "--plot t.2.json", "not a Sluice plot");
    ASSERT_REFUSED(2, TWO_ROWS "--trace p.svg", "not a Sluice trace");
    CU_ASSERT_EQUAL(shell(TWO_ROWS "--trace t.json")->status, 2);
    CU_ASSERT_STRING_EQUAL(SUCCEED("cat t.2.json"), "kept\n");
}

static void what_this_machine_cannot_do_is_refused_before_any_row(void) {
    enter_empty_folder();
    ASSERT_REFUSED(2, "sluice-bench gemm --size 10000000 >/dev/null", "--memory file");
    ASSERT_REFUSED(2, "sluice-bench gemm --memory file --directory none >/dev/null", "--directory");
    ASSERT_REFUSED(2, "sluice-bench gemm --plot none/p.svg >/dev/null", "none/p.svg");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_options_are_refused),
        TEST_CASE(mismatched_files_are_refused),
        TEST_CASE(an_input_is_never_overwritten),
        TEST_CASE(plots_and_traces_replace_only_their_own_kind),
        TEST_CASE(what_this_machine_cannot_do_is_refused_before_any_row),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
