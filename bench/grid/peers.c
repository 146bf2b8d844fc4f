#include "peers.h"

#include "placement.h"
#include "python_peer.h"

static const char script[] = {
#include "grid_peers.inc"
    0};

sluice_status peer_run(const peer_request *request, json_t *references) {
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
    return python_peer_run(script, fields, references);
}
