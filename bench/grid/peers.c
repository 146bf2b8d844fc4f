#include "peers.h"

#include "placement.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char script[] = {
#include "grid_peers.inc"
    0};

/* With -c, Python would look for packages in the current folder first. */
static char launcher[] = "import sys; sys.path = [p for p in sys.path if p]; exec(sys.argv.pop(1))";

static char *describe(const peer_request *request) {
    json_t *shape = json_array(), *memories = json_array();
    for (int axis = 0; axis < request->grid.rank; axis++)
        json_array_append_new(shape, json_integer(request->grid.shape[axis]));
    for (int memory = IN_MALLOC; memory <= IN_CARD; memory++)
        if (request->memories >> memory & 1)
            json_array_append_new(memories, json_string(memory_names[memory]));
    json_t *fields = json_pack("{s:s, s:s, s:o, s:s, s:o, s:I, s:I, s:i}", "library",
                               peer_names[request->library], "job", request->job, "shape", shape,
                               "type", precision_names[request->grid.type], "memories", memories,
                               "cores", (json_int_t)request->cores, "host_room",
                               (json_int_t)request->host_room, "repeat", request->repeat);
    char *text = json_dumps(fields, 0);
    json_decref(fields);
    return text;
}

/* Returns an errno. */
static int start_python(const peer_request *request, int output, pid_t *child) {
    char *fields = describe(request);
    char *arguments[] = {"python3", "-c", launcher, script, fields, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(fields);
    return error;
}

sluice_status peer_run(const peer_request *request, json_t *references) {
    const char *name = peer_names[request->library];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return sluice_fail(SLUICE_ERROR_IO, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    int error = start_python(request, ends[1], &child);
    close(ends[1]);
    json_t *answer =
        error ? json_pack("[{s:s, s:s+}]", "label", name, "note", "python3: ", strerror(error))
              : json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    int ending = 0;
    if (!error)
        waitpid(child, &ending, 0);
    bool answered = json_array_extend(references, answer) == 0;
    json_decref(answer);
    if (!answered || ending != 0)
        return sluice_fail(SLUICE_ERROR_DEVICE, "python3 failed with %s %d",
                           WIFSIGNALED(ending) ? "signal" : "status",
                           WIFSIGNALED(ending) ? WTERMSIG(ending) : WEXITSTATUS(ending));
    return SLUICE_OK;
}
