#!/usr/bin/env bash
# Runs the reference BLAS's and LAPACK's own testers with the drop-in preloaded, all at once, and
# checks in its log that their calls ran in the runtime, in several tiles. The build copies this
# script to tests/bin, from where it finds the libraries.
#
# Usage: reference_testers.sh blas|lapack DEVICES [FOLDER]
#   FOLDER  holds the programs and inputs of Debian's libblas-test or liblapack-test
#   SIZES   in the environment, replaces the inputs' matrix sizes
#   TILE    in the environment, is the edge of a tile (4)
set -euo pipefail

suite=$1
devices=$2
folder=${3:-/usr/lib/$(uname -m)-linux-gnu/$suite}
here=$(cd "$(dirname "$0")" && pwd)
dropin=$here/../../lib/libsluice_blas.so

skip() {
    echo "skipped: $1"
    exit 77
}

# Copies an input file, with SIZES in place of each list of sizes and its count.
resize() {
    awk -v sizes="${SIZES:-}" '
        sizes && toupper($0) ~ /NUMBER OF VALUES OF [MN]$/ {
            print split(sizes, each); print sizes; getline; next
        }
        { print }' "$1"
}

# run PROGRAM leaves what it printed in PROGRAM.out, and the calls' log in PROGRAM.log.
run() {
    LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        LD_PRELOAD="$dropin $here/librow_major_flag.so" \
        SLUICE_DEVICES=$devices SLUICE_TILE=${TILE:-4} SLUICE_LOG=1 SLUICE_THREADS=1 \
        "$folder/$1" >"$1.out" 2>"$1.log"
}

# expect COUNT PATTERN FILE
expect() {
    local found
    found=$(grep -c -i -E "$2" "$3") || true
    ((found == $1)) && return
    echo "$3 has $found lines with '$2', not $1"
    grep -v ': runtime ' "$3" | head -n 40
    return 1
}

# expect_tiled PROGRAM ROUTINES: each routine had a call of several tasks on the first device.
expect_tiled() {
    expect 0 ': host ' "$1.log"
    grep -E ": runtime [^ ]*${devices%%,*}[^ ]*, [0-9]+ tasks" "$1.log" | cut -d ' ' -f 2 |
        sort -u >"$1.tiled" || true
    expect "$2" . "$1.tiled"
    echo "$1 passed: $(grep -c ': runtime ' "$1.log") calls in the runtime"
}

# test_blas PROGRAM INPUT ROUTINES LAYOUTS
test_blas() {
    resize "$folder/$2" | run "$1"
    [[ $2 == *.in ]] && cat "${2%.in}.out" >>"$1.out"
    expect 0 'fail|suspect|abandon|\*\*\*\*\*' "$1.out"
    expect "$3" 'passed the tests of error-exits' "$1.out"
    expect $(($3 * $4)) 'passed the .*computational tests' "$1.out"
    expect_tiled "$1" "$3"
}

# The paths for general and for positive definite matrices, with their drivers and error exits.
test_lapack() {
    resize "$folder/${1}test.in" | awk 'NR <= 16 || /^.(GE|PO) /' | run "xlintst$1"
    expect 0 'fail|\*\*\*' "xlintst$1.out"
    expect 4 'passed the threshold' "xlintst$1.out"
    expect 4 'passed the tests of the error exits' "xlintst$1.out"
    grep -E '(getrf|potrf)_ ' "xlintst$1.log" >"factors$1.log"
    expect_tiled "factors$1" 2
}

[[ -x $folder/xblat3d || -x $folder/xlintstd ]] || skip "no testers in $folder"
"$here/test_dropin_devices" "$devices"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

jobs=()
for type in s d c z; do
    if [[ $suite == lapack ]]; then
        test_lapack $type &
    else
        [[ $type == [sd] ]] && routines=6 || routines=9
        test_blas xblat3$type ${type}blat3.in "$routines" 1 &
        jobs+=($!)
        test_blas x${type}cblat3 ${type}in3 "$routines" 2 &
    fi
    jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
exit $status
