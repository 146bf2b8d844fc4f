#include "process.h"

#include "../requests.h"
#include "pblas.h"

#include <fenv.h>
#include <messages.h>
#include <out_of_memory.h>
#include <pthread.h>
#include <sluice/scalapack.h>
#include <stdlib.h>
#include <trimmer.h>

typedef struct {
    MPI_Comm communicator; /* a duplicate, so that no message of the BLACS can be mistaken */
    node_memory shared;
} known_grid;

static known_grid
    *latest; /* the only one whose shared memory has pages, so as to keep the budget */
static pthread_mutex_t latest_mutex = PTHREAD_MUTEX_INITIALIZER; /* against the trimmer's thread */
static sluice_context *context;
static int64_t bytes_sent;

static void end_job_unless_ok(const char *routine, sluice_status status) {
    if (status == SLUICE_OK)
        return;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    say("%s has failed on rank %d: %s", routine, rank, sluice_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* MPI_Finalize() deletes the attributes of MPI_COMM_SELF first. */
static int close_context(MPI_Comm self, int key, void *value, void *unused) {
    (void)self, (void)key, (void)value, (void)unused;
    trimmer_cancel();
    if (sluice_context_destroy(context) != SLUICE_OK)
        say("%s", sluice_last_error());
    context = NULL;
    return MPI_SUCCESS;
}

static sluice_status open_context(void) {
    sluice_settings settings = sluice_settings_default();
    settings.math = SLUICE_MATH_NATIVE;
    SLUICE_TRY(sluice_settings_read_environment(&settings));
    sluice_settings_share_node(&settings);
    int rank = 0, key = MPI_KEYVAL_INVALID;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank > 0)
        settings.trace = NULL;
    SLUICE_TRY(sluice_context_create(&settings, &context));
    SLUICE_TRY(
        mpi_checked(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_context, &key, NULL)));
    return mpi_checked(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL));
}

sluice_context *sluice_scalapack_context(void) {
    if (!context)
        end_job_unless_ok("Sluice's start", open_context());
    return context;
}

int64_t sluice_scalapack_bytes_sent(void) {
    return bytes_sent;
}

/* Gives back the pages of the latest grid, unless that is `next`. */
static void turn_to(known_grid *next) {
    pthread_mutex_lock(&latest_mutex);
    if (latest && latest != next)
        node_memory_trim(&latest->shared);
    latest = next;
    pthread_mutex_unlock(&latest_mutex);
}

static int forget_grid(MPI_Comm of_blacs, int key, void *value, void *unused) {
    (void)of_blacs, (void)key, (void)unused;
    known_grid *gone = value;
    pthread_mutex_lock(&latest_mutex);
    latest = latest == gone ? NULL : latest;
    pthread_mutex_unlock(&latest_mutex);
    node_memory_free(&gone->shared);
    int error = MPI_Comm_free(&gone->communicator);
    free(gone);
    return error;
}

static sluice_status learn_grid(MPI_Comm of_blacs, int key, known_grid **made) {
    if (!(*made = calloc(1, sizeof **made)))
        return out_of_memory();
    SLUICE_TRY(mpi_checked(MPI_Comm_dup(of_blacs, &(*made)->communicator)));
    return mpi_checked(MPI_Comm_set_attr(of_blacs, key, *made));
}

/* What is known hangs on the grid's communicator, and so goes when the grid does. */
static sluice_status find_grid(int blacs_grid, process_grid *grid) {
    static int key = MPI_KEYVAL_INVALID;
    if (key == MPI_KEYVAL_INVALID)
        SLUICE_TRY(
            mpi_checked(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_grid, &key, NULL)));
    int handle = 0, is_known = 0;
    blacs_get_(&blacs_grid, &(int){BLACS_GRID_COMMUNICATOR}, &handle);
    known_grid *known = NULL;
    SLUICE_TRY(mpi_checked(MPI_Comm_get_attr(MPI_Comm_f2c(handle), key, &known, &is_known)));
    if (!is_known)
        SLUICE_TRY(learn_grid(MPI_Comm_f2c(handle), key, &known));
    turn_to(known);
    grid->communicator = known->communicator;
    grid->shared = &known->shared;
    return SLUICE_OK;
}

static void give_back(sluice_context *idle) {
    sluice_context_trim(idle);
    turn_to(NULL);
}

static double local_bytes(const cyclic_product *product) {
    double rows = (double)local_length(product, ROWS);
    double columns = (double)local_length(product, COLUMNS);
    return (rows * columns + (rows + columns) * (double)inner_axis(product, ROWS)->length) *
           (double)sluice_type_size(product->type);
}

void process_multiply(const char *routine, int blacs_grid, cyclic_product *product) {
    fenv_t callers; /* a Fortran program may trap */
    feholdexcept(&callers);
    trimmer_begin_call(sluice_scalapack_context(), local_bytes(product));
    end_job_unless_ok(routine, find_grid(blacs_grid, &product->grid));
    end_job_unless_ok(routine, product_run(context, product, &bytes_sent));
    trimmer_end_call(context, give_back);
    fesetenv(&callers);
}
