#!/usr/bin/env bash
# demo.sh FOLDER [GEMM-OPTION...] runs each application of the `sluice` on the PATH on a small
# generated input, and writes FOLDER/index.html, which links their reports.
set -euo pipefail
mkdir -p "$1"
cd "$1"
shift

cards=""
commands=""

# step ARGUMENT... runs sluice, and keeps the command for the next card.
step() {
    printf '\n$ sluice %s\n' "$*"
    sluice "$@" --force
    commands+="sluice $*"$'\n'
}

as_html() {
    sed 's/&/\&amp;/g; s/</\&lt;/g' <<<"$1"
}

# card REPORT TITLE TEXT shows the steps since the last card.
card() {
    cards+="<section>
<div><iframe src='$1#result' title='$2' loading='lazy' scrolling='no' inert></iframe></div>
<h2><a href='$1'>$2</a></h2>
<p>$3</p>
<details><summary>Commands</summary><pre>$(as_html "$commands")</pre></details>
</section>
"
    commands=""
}

show_algebra() {
    local size=4096 settings=(--host-memory 96M --device-memory 96M)
    # "auto" would not start a card for a job this short.
    if [[ -z ${SLUICE_DEVICES:-} && $(sluice info --json) == *'"name": "cuda:0"'* ]]; then
        size=8192
        settings=(--devices cuda:0 --host-memory 384M --device-memory 512M)
    fi
    step generate matrix --shape $size,$size --seed 1 -o a.h5
    step generate matrix --shape $size,$size --seed 2 -o b.h5
    step gemm a.h5 b.h5 -o c.h5 "${settings[@]}" --report report.html "$@"
    card report.html "A product out of core" "Three matrices stream through a budget that is a
fraction of their size. The timeline shows the reads and writes beside the arithmetic."

    step generate matrix --shape 800,800 -o system.h5
    step generate matrix --shape 800,800 --seed 1 -o sides.h5
    step solve system.h5 sides.h5 -o x.h5 --report solve.html
    card solve.html "A linear system" "LU with pivoting, with its residual and condition number."
}

show_grids() {
    step generate field --shape 96,64,64 -o f.h5
    step generate field --shape 96,64,64 --kind vessels -o tree.h5
    step poisson f.h5 --mask tree.h5 --bc dd,nn,nn --boundary 0:low=1000 -o u.h5 \
        --report poisson.html
    card poisson.html "A Poisson equation" "Multigrid finds the pressure in a tree of vessels."

    step fft tree.h5 -o spectrum.h5 --report fft.html
    card fft.html "A Fourier transform" "The spectrum of that tree, in three axes."
}

show_fmri() {
    step generate bold --shape 24,28,24 -o bold.h5
    step correlate bold.h5 --atlas bold.h5:/atlas --seed-label 5 --window 40 --step 2 --states 3 \
        -o regions.h5 --report correlate.html
    card correlate.html "Functional connectivity" "An fMRI phantom has eight networks, which pair
off in three ways over time. The matrix finds the networks, and k-means the three states."

    step correlate bold.h5 --density 0.05 -o graph.h5
    step parcellate graph.h5 --parcels 32 -o parcels.h5 --report parcellate.html
    card parcellate.html "Parcels" "Every voxel is correlated with every other, and those of like
connectivity are joined. The phantom has 32 regions to find."

    step live bold.h5 --window 40 --seed-voxel 12,8,8 --rate 200 -o live.h5 --report live.html
    card live.html "Live seed maps" "The scan is replayed at 200 frames a second, and each frame is
answered with a new map."
}

show_diffusion() {
    step generate dwi --layout brain --shape 48,48,20 -o dwi.h5
    step fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5 --report fibres.html
    card fibres.html "Crossing fibres" "Tensors and up to three fibres a voxel, in a diffusion
phantom of nine bundles."

    step track fibres.h5 --samples 30 --atlas dwi.h5:/atlas -o tracts.h5 --report track.html
    card track.html "Structural connectivity" "Streamlines follow those fibres. Each bundle joins two
regions with consecutive labels."

    step generate cohort --shape 30,20,10 --thin curved -o c.csv
    local scan listed=$commands
    for scan in c-??.h5; do
        step fibres "$scan" --grad c.b --mask "$scan:/mask" -o c-fibres.h5 >/dev/null
        step track c-fibres.h5 --samples 20 --atlas "$scan:/atlas" -o "${scan%.h5}-matrix.h5" \
            >/dev/null
        [[ $scan != c-01.h5 ]] || listed="$commands# and so for each subject"$'\n'
    done
    commands=$listed
    step compare --design c.csv --contrast group -o difference.h5 --report compare.html
    card compare.html "A group difference" "Eight of sixteen subjects have a thinner bundle between
regions 3 and 4. A permutation test looks for it among all connections."
}

show_simulations() {
    step heal --size 32,64,64 -o heal.h5 --report heal.html
    card heal.html "Wound healing" "Five days of cells, chemicals and collagen in a wounded vocal
fold, as a film and as time courses."

    step flow --case vessel --end-time 1 -o flow.h5 --report flow.html
    card flow.html "Blood flow" "The first millisecond of red cells in a tube. Their viscosity takes
a longer run to settle."
}

write_index() {
    cat >index.html <<END
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Sluice demo</title>
<style>
:root{color-scheme:light dark}
body{max-width:1040px;margin:36px auto;padding:0 24px;font:15px/1.5 system-ui,sans-serif}
main{display:grid;grid-template-columns:repeat(auto-fill,328px);gap:32px 28px}
section{position:relative}
section>div{height:200px;overflow:hidden;border:1px solid #8886;border-radius:6px}
iframe{width:1088px;height:667px;border:0;transform:scale(0.3);transform-origin:0 0}
h2{font-size:17px;margin:10px 0 2px}
h2 a{color:light-dark(#0072b2,#56b4e9)}
h2 a::after{content:'';position:absolute;inset:0 0 auto;height:200px}
p{margin:0 0 4px}
summary{cursor:pointer;font-size:13px}
pre{font-size:12px;white-space:pre-wrap}
</style>
</head>
<body>
<h1>Sluice demo</h1>
<p style="margin-bottom:28px">Each application ran on a small generated input, and wrote one of these
reports. The inputs and the results are in this folder.</p>
<main>
$cards</main>
</body>
</html>
END
}

rm -f index.html
show_algebra "$@"
show_grids
show_fmri
show_diffusion
show_simulations
write_index
printf '\nOpen %s in a browser. It links every report.\n' "$PWD/index.html"
