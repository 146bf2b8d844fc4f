#include "state.h"

#include <out_of_memory.h>
#include <stdarg.h>
#include <stdlib.h>

struct belonging {
    tidying *tidy;
    void *object;
    belonging *earlier;
};

static sluice_status add_belonging(belonging **list, tidying *tidy, void *object) {
    belonging *added = malloc(sizeof *added);
    if (!added)
        return tidy_after(out_of_memory(), tidy, object);
    *added = (belonging){tidy, object, *list};
    *list = added;
    return SLUICE_OK;
}

sluice_status job_defer(job *run, tidying *tidy, void *object) {
    return add_belonging(&run->until_commit, tidy, object);
}

sluice_status job_keep(job *run, tidying *tidy, void *object) {
    return add_belonging(&run->until_end, tidy, object);
}

sluice_status job_own_array(job *run, sluice_array *array) {
    return job_defer(run, destroy_array, array);
}

sluice_status job_narrow_array(job *run, const sluice_box *box, sluice_array **array) {
    SLUICE_TRY(sluice_array_view(*array, box, NULL, array));
    return job_own_array(run, *array);
}

static sluice_status free_memory(void *memory) {
    free(memory);
    return SLUICE_OK;
}

sluice_status job_own_memory(job *run, void *memory) {
    return job_keep(run, free_memory, memory);
}

void *job_allocate(job *run, int64_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory)
        out_of_memory();
    return memory && job_own_memory(run, memory) == SLUICE_OK ? memory : NULL;
}

sluice_status job_format(job *run, const char **text, const char *format, ...) {
    char *made = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&made, format, arguments);
    va_end(arguments);
    if (length < 0)
        return out_of_memory();
    *text = made;
    return job_own_memory(run, made);
}

sluice_status release_belongings(sluice_status status, belonging **list) {
    while (*list) {
        belonging *latest = *list;
        *list = latest->earlier;
        status = tidy_after(status, latest->tidy, latest->object);
        free(latest);
    }
    return status;
}
