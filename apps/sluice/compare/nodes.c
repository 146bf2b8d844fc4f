/* Edges are joined at their ends, and voxels at their corners. */
#include "study.h"

enum { ENDS = 2, CORNERS = 8 };

static void put_node(cursor *nodes, int64_t index, int64_t node) {
    *(int32_t *)cursor_element(nodes, index) = (int32_t)node;
}

static void connect_edges(study *work, cursor *places, cursor *nodes) {
    const scan_form *form = &work->form;
    int64_t first_column = joins_own_rows(form) ? 0 : form->rows;
    work->tests.node_count = first_column + form->columns;
    for (int64_t test = 0; test < work->test_count; test++) {
        int64_t place = *cursor_integer(places, test);
        put_node(nodes, ENDS * test, place / form->columns);
        put_node(nodes, ENDS * test + 1, first_column + place % form->columns);
    }
}

/* Corners are numbered as they are met, since each permutation keeps a number for every one. */
static sluice_status connect_voxels(study *work, cursor *places, cursor *nodes) {
    const int64_t *shape = sluice_space_describe(work->form.space)->shape;
    int32_t *numbers = NULL, count = 0;
    JOB_ALLOCATE(work->run, numbers, (shape[0] + 1) * (shape[1] + 1) * (shape[2] + 1));
    for (int64_t test = 0; test < work->test_count; test++) {
        int32_t voxel[3] = {0};
        voxel_of_row(work->form.space, *cursor_integer(places, test), voxel);
        for (int corner = 0; corner < CORNERS; corner++) {
            int64_t at = 0;
            for (int d = 0; d < 3; d++)
                at = at * (shape[d] + 1) + voxel[d] + (corner >> d & 1);
            numbers[at] = numbers[at] ? numbers[at] : ++count;
            put_node(nodes, CORNERS * test + corner, numbers[at] - 1);
        }
    }
    work->tests.node_count = count;
    return SLUICE_OK;
}

sluice_status connect_tests(study *work) {
    const scan_form *form = &work->form;
    if (work->asked->threshold == 0 || !(form->is_matrix || is_volume(form)))
        return SLUICE_OK;
    const sluice_extent extent = {
        SLUICE_I32, 2, {work->test_count, form->is_matrix ? ENDS : CORNERS}};
    SLUICE_TRY(study_scratch(work, extent, &work->tests.nodes));
    cursor places = study_cursor(work, work->places, SLUICE_READ);
    cursor nodes = study_cursor(work, work->tests.nodes, SLUICE_WRITE);
    sluice_status status = SLUICE_OK;
    if (form->is_matrix)
        connect_edges(work, &places, &nodes);
    else
        status = connect_voxels(work, &places, &nodes);
    return cursor_end(&places, cursor_end(&nodes, status));
}
