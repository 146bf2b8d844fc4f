/* A library that gives the modules a name to depend on. A test puts a BLAS in its place. */
typedef int nothing;
