#include "jobs.h"

#include <stddef.h>

const char *const job_size_names[JOB_SIZE_COUNT] = {"small", "usual", "large"};

static const job matrices[] = {
    {"generate matrix",
     "generate matrix --distribution=positive-definite -o a.h5",
     {"--shape=201,201", "--shape=7001,7001", "--shape=15083,15083"}},
    {NULL, "generate matrix -o b.h5", {"--shape=201,11", "--shape=7001,11", "--shape=15083,11"}},
    {"info", "info a.h5", {0}},
    {"gemm", "gemm a.h5 a.h5 --trans-a -o c.h5", {0}},
    {"solve", "solve a.h5 b.h5 -o x.h5", {0}},
    {0}};

#define GRIDS                                                                                      \
    { "--shape=21,26,18", "--shape=210,250,190", "--shape=450,540,410" }
static const job grids[] = {
    {"generate field", "generate field -o f.h5", GRIDS},
    {NULL, "generate field --kind=coefficient -o k.h5", GRIDS},
    {"fft", "fft f.h5 --real -o s.h5", {0}},
    {"poisson", "poisson f.h5 --bc=pp,dn,nn -o u.h5", {0}},
    {"poisson with k", "poisson f.h5 --bc=dd,dn,nn --coefficient=k.h5 -o u.h5", {0}},
    {0}};

static const job functional[] = {
    {"generate bold",
     "generate bold -o bold.h5",
     {"--shape=11,13,9,60", "--shape=53,63,46,410", "--shape=79,95,68,410"}},
    {"export series", "export bold.h5:/bold -o bold.nii.gz", {0}},
    {"import", "import bold.nii.gz -o imported.h5", {0}},
    {"correlate", "correlate bold.nii.gz --density=0.002 -o m.h5", {0}},
    {"correlate regions", "correlate bold.h5 --atlas=bold.h5:/atlas --window=30 -o r.h5", {0}},
    {"export matrix", "export m.h5 -o edges.csv", {0}},
    {"parcellate", "parcellate m.h5 -o p.h5", {"--parcels=9", "--parcels=90", "--parcels=90"}},
    {"live", "live bold.h5 --window=30 --seed-mask=bold.h5:/mask --rate=100000 -o live.h5", {0}},
    {0}};

static const job structural[] = {
    {"generate dwi",
     "generate dwi -o dwi.h5",
     {"--shape=24,20,12 --directions=30", "--layout=brain --shape=81,87,55",
      "--layout=brain --shape=175,187,119"}},
    {"generate cohort",
     "generate cohort --subjects=2 -o cohort.csv",
     {"--shape=24,20,12 --directions=30", "--shape=41,43,27", "--shape=88,93,58"}},
    {"fibres", "fibres dwi.h5 --grad=dwi.b --mask=dwi.h5:/mask -o fibres.h5", {0}},
    {"track", "track fibres.h5 -o t.h5", {"--samples=5", "--samples=100", "--samples=50"}},
    {"track regions",
     "track fibres.h5 --atlas=dwi.h5:/atlas -o r.h5",
     {"--samples=5", "--samples=100", "--samples=50"}},
    {0}};

static const job groups[] = {
    {NULL,
     "generate bold --seed=# -o bold#.h5",
     {"--shape=11,13,9,60 --regions=16", "--shape=23,27,21,300 --regions=110",
      "--shape=23,27,21,300 --regions=350"}},
    {NULL, "correlate bold#.h5 --atlas=bold#.h5:/atlas --window=30 -o r#.h5", {0}},
    {"states", "states r1.h5 r2.h5 r3.h5 r4.h5 r5.h5 r6.h5 r7.h5 r8.h5 --states=3 -o s.h5", {0}},
    {"compare", "compare --design=design.csv --contrast=group -o d.h5", {0}},
    {0}};

const char job_design[] = "file,group\nr1.h5,a\nr2.h5,b\nr3.h5,a\nr4.h5,b\n"
                          "r5.h5,a\nr6.h5,b\nr7.h5,a\nr8.h5,b\n";

static const job simulations[] = {
    {"generate tissue",
     "generate tissue -o tissue.h5",
     {"--size=12,18,20", "--size=70,190,230", "--size=70,600,730"}},
    {"heal",
     "heal -o heal.h5",
     {"--size=12,18,20 --ticks=10", "--size=70,190,230", "--size=70,600,730"}},
    {"heal ensemble",
     "heal -o ensemble.h5",
     {"--size=12,18,20 --ticks=4 --seeds=3", "--size=30,70,90 --seeds=11",
      "--size=30,70,90 --seeds=110"}},
    {"generate vessel", "generate vessel -o vessel.h5", {"--size=20", "--size=150", "--size=324"}},
    {"generate cells",
     "generate cells -o seeded.h5",
     {"--size=20", "--size=44 --set=length=300", "--size=44 --set=length=3000"}},
    {"flow",
     "flow --case=taylor-green -o flow.h5",
     {"--size=18 --steps=10", "--size=150 --steps=200", "--size=324 --steps=200"}},
    {"flow with cells",
     "flow --case=vessel -o cells.h5",
     {"--size=20 --steps=2", "--size=44 --steps=200", "--size=44 --steps=2000"}},
    {0}};

const char *const pipeline_names[PIPELINE_COUNT] = {"matrices",   "grids",  "functional",
                                                    "structural", "groups", "simulations"};
const job *const pipelines[PIPELINE_COUNT] = {matrices,   grids,  functional,
                                              structural, groups, simulations};
