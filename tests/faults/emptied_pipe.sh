#!/usr/bin/env bash
# emptied_pipe.sh SLUICE INJECTOR: after a loss, only a job whose inputs can be read again goes on.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$1" generate bold --shape 8,8,6 --frames 40 --confounds bold.tsv -o bold.h5
correlate=(env LD_PRELOAD="$2" FAULT="loss 0" FAULT_LOG=/dev/null FAULT_FOLDER="$folder"
    FAULT_LIBRARIES=sluice "$1" correlate bold.h5 --regress trans_x --top-k 3 --devices "sim,cpu")

"${correlate[@]}" --confounds bold.tsv -o moved.h5 2>said
grep "sim:0 was lost.*the CPU takes the work over" said

status=0
"${correlate[@]}" --confounds <(cat bold.tsv) -o piped.h5 2>said || status=$?
grep "was lost.*injected loss of the device$" said
[[ $status == 1 && ! -e piped.h5 ]]
