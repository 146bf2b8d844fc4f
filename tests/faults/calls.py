"""A small run of each command, and the runs that make their inputs."""

BLOOD = "--case vessel --size 12 --set diameter=12 --set length=12 --set cell.count=2"
BLOOD += " --set cell.vertices=162"
BOLD = "generate bold --shape 8,8,6 --frames 40 --networks 2 --regions 4"
DWI = "--shape 16,16,8 --directions 16 --layout brain"
TRACKS = "--samples 1 --max-length 6 --step 1"
WORLD = "--size 8,8,8"
AT_ONCE = "0.000000001s"
PARTS_OF_GEMM = f"gemm in/a.h5 in/a.h5 --tile 32 --record-every {AT_ONCE} -o out.h5"
TRACKING = "track in/fibres.h5 --samples 24 --max-length 2 --step 1 -o out.h5"  # in two parts
PAGE = "-o out.h5 --report out.html"

TEXTS = {
    "heal.ini": "# nothing but defaults\n",
    "design.csv": "file,group\n" + "".join(f"w{i}.h5,{'ab'[i % 2]}\n" for i in range(6)),
}

# Later ones may read what earlier ones wrote.
PREPARATIONS = [
    "generate matrix --shape 48,48 -o a.h5",
    "generate field --shape 8,8,8 -o f.h5",
    "generate field --shape 8,8,8 --kind vessels -o mask.h5",
    f"{BOLD} --confounds bold.tsv -o bold.h5",
    "export bold.h5:/bold -o bold.nii.gz",
    "correlate bold.h5 --density 0.1 -o graph.h5",
    *(f"{BOLD} --seed {i} -o b{i}.h5" for i in range(6)),
    *(f"correlate b{i}.h5 --atlas bold.h5:/atlas --window 20 -o w{i}.h5" for i in range(6)),
    "export w0.h5 -o table.csv",
    f"generate dwi {DWI} -o dwi.h5",
    "fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5",
    f"track fibres.h5 {TRACKS} -o tracks.h5",
    f"generate tissue {WORLD} -o tissue.h5",
    f"heal {WORLD} --ticks 2 --snapshot-every 2 -o healed.h5",
    f"flow {BLOOD} --steps 1 -o blood.h5",
    f"generate cells {BLOOD} -o cells.h5",
]

# These run on a `sim`, unless they name their devices. `in/` holds the inputs. What stands before
# a semicolon runs with no fault, and stops at its time limit.
COMPUTING = {
    "gemm": f"gemm in/a.h5 in/a.h5 --c in/a.h5 --tile 32 --trace trace.json {PAGE}",
    "gemm-cpu": "gemm in/a.h5 in/packed.h5 --devices cpu -o out.h5 --force",
    "gemm-verify": "gemm in/a.h5 in/a.h5 --verify -o out.h5",
    "gemm-resume": f"{PARTS_OF_GEMM} --time-limit {AT_ONCE} ; {PARTS_OF_GEMM}",
    "solve": f"solve in/a.h5 in/a.h5 --tile 32 {PAGE} --json",
    "fft": f"fft in/f.h5 {PAGE}",
    "poisson": f"poisson in/f.h5 --bc pp,dn,nn {PAGE} --json",
    "multigrid": f"poisson in/f.h5 --bc dd,dd,dd --mask in/mask.h5 --tol 0.01 {PAGE}",
    "correlate": "correlate in/bold.nii.gz --confounds in/bold.tsv --regress trans_x --detrend=1"
    f" --density 0.1 --centrality --seed-voxel 4,4,3 {PAGE}",
    "top-k": "correlate in/bold.h5 --top-k 3 --devices cpu -o out.h5 --json",
    "regions": f"correlate in/bold.h5 --atlas in/bold.h5:/atlas --window 20 --states 2 {PAGE}",
    "live": f"live in/bold.h5 --window 36 --seed-voxel 4,4,3 --rate 1000 {PAGE}",
    "states": f"states in/w0.h5 in/w1.h5 --states 2 {PAGE}",
    "fibres": "fibres in/dwi.h5 --bvals in/dwi.bvals --bvecs in/dwi.bvecs --fibres 1"
    f" --mask in/dwi.h5:/atlas {PAGE}",
    "track": f"track in/fibres.h5 {TRACKS} --tck out.tck {PAGE}",
    "track-regions": f"track in/fibres.h5 {TRACKS} --atlas in/dwi.h5:/atlas -o out.h5 --json",
    "track-resume": f"{TRACKING} --record-every {AT_ONCE} --time-limit {AT_ONCE} ; {TRACKING}",
    "compare": f"compare --design in/design.csv --contrast group --permutations 10 {PAGE}",
    "parcellate": f"parcellate in/graph.h5 --parcels 3 {PAGE}",
    "heal": "heal in/heal.ini --world in/tissue.h5 --ticks 2 --csv out.csv --snapshot-every 2"
    f" --checkpoint-every 1 {PAGE}",
    "heal-resume": "heal --resume in/healed.h5 --ticks 3 -o out.h5 --json",
    "ensemble": f"heal {WORLD} --ticks 1 --seeds 2 {PAGE}",
    "flow": f"flow --case cavity --size 8 --steps 2 --csv out.csv --snapshot-every 2 {PAGE}",
    "blood": f"flow --resume in/blood.h5 --steps 2 {PAGE}",
    "given-cells": f"flow {BLOOD} --cells in/cells.h5 --steps 1 -o out.h5",
}

OTHERS = {
    "info": "info",
    "info-file": "info in/bold.h5 --json",
    "import-image": "import in/bold.nii.gz -o out.h5",
    "import-table": "import in/table.csv -o out.h5",
    "export-image": "export in/fibres.h5:/fa -o out.nii.gz",
    "export-cifti": "export in/graph.h5 -o out.dconn.nii",
    "export-table": "export in/w0.h5 -o out.csv",
    "export-edges": "export in/graph.h5 -o out.csv",
    "export-dot": "export in/tracks.h5 -o out.dot",
    "matrix": "generate matrix --shape 8,8 -o out.h5",
    "field": "generate field --shape 8,8,8 --zero-mean -o out.h5",
    "bold": f"{BOLD} --confounds out.tsv -o out.h5",
    "dwi": f"generate dwi {DWI} -o out.h5",
    "cohort": f"generate cohort {DWI} --subjects 2 -o out.csv",
    "tissue": f"generate tissue {WORLD} -o out.h5",
    "vessel": "generate vessel --size 12 -o out.h5",
    "cells": f"generate cells {BLOOD} -o out.h5",
}
