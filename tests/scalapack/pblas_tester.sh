#!/usr/bin/env bash
# pblas_tester.sh LIBRARY TESTERS d|s RANKS DEVICES runs the GEMM cases of ScaLAPACK's level-3 tester,
# and its wrong calls, with LIBRARY preloaded.
set -euo pipefail
library=$1 testers=$2 type=$3 ranks=$4 devices=$5
launch=$(cd "$(dirname "$0")/../support" && pwd)/launch.sh
routine=P${type^}GEMM input=P${type^}BLAS3TST.dat

fail() {
    cat log
    echo "$*"
    exit 1
}

if [[ ! -x $testers/${type}pb3tst ]] || { [[ $devices == *cuda* ]] && ! nvidia-smi -L; }; then
    echo "skipped: it needs scalapack-mpi-test, and the devices $devices"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The tester's own input, with all eight of its problems, on every grid that has all the ranks.
heights=() widths=()
for ((rows = 1; rows <= ranks; rows++)); do
    ((ranks % rows)) || heights+=("$rows") widths+=($((ranks / rows)))
done
sed -E -e "/^$routine /!s/^(P[A-Z0-9]+ +)T/\1F/" \
    -e "s/^[0-9]+(\s+number of process grids)/${#heights[@]}\1/" \
    -e "s/^.*(\svalues of P)$/${heights[*]}\1/" -e "s/^.*(\svalues of Q)$/${widths[*]}\1/" \
    -e 's/^[0-9]+(\s+number of tests problems)/8\1/' "$testers/$input" >"$input"

SLUICE_DEVICES=$devices SLUICE_TRACE=trace.json "$launch" "$ranks" env LD_PRELOAD="$library" \
    "$testers/${type}pb3tst" >log 2>&1 || fail "the tester has failed"
cases=$((8 * ${#heights[@]}))
grep -qE "\| +$routine +$cases +$cases +0 +0" log || fail "not all $cases cases have passed"
grep -q 'Error-exit tests completed' log || fail "the wrong calls were not made"
! grep -E '\*\*\* ERROR|\*\*\*ERROR|FAILED \*' log || fail "the tester has found a fault"
grep -q gemm trace.json || fail "Sluice has not done the work"
