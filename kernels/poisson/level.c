#include "level.h"

double face_conductance(const grid_axis *axis, int64_t cell, int side) {
    int64_t count = axis->length, other = side == LOW ? cell - 1 : cell + 1;
    if (other >= 0 && other < count)
        return 2 / (axis->widths[cell] + axis->widths[other]);
    if (axis->beyond[side] > 0)
        return 2 / (axis->widths[cell] + axis->beyond[side]);
    if (is_periodic(axis))
        return count > 1 ? 2 / (axis->widths[0] + axis->widths[count - 1]) : 0;
    return axis->letters[side] == 'd' ? 2 / axis->widths[cell] : 0;
}

static void set_real(const geometry *grid, void *column, int64_t index, double value) {
    if (grid->single)
        ((float *)column)[index] = (float)value;
    else
        ((double *)column)[index] = value;
}

static void fill_links(const geometry *grid, const grid_axis *axis, const axis_table *columns,
                       const table *tables) {
    double total = axis_extent(axis);
    for (int64_t i = 0; i < axis->length; i++) {
        double width = axis->widths[i];
        set_real(grid, table_at(tables, columns->low_links), i,
                 face_conductance(axis, i, LOW) / width);
        set_real(grid, table_at(tables, columns->high_links), i,
                 face_conductance(axis, i, HIGH) / width);
        set_real(grid, table_at(tables, columns->widths), i, width / total * (double)axis->length);
    }
}

static void coarsen(grid_axis *axis, double joined_width, int32_t *parents,
                    int32_t *first_children) {
    int32_t count = 0;
    for (int32_t i = 0; i < axis->length; i++, count++) {
        double width = axis->widths[i];
        first_children[count] = i;
        parents[i] = count;
        if (i + 1 < axis->length && width + axis->widths[i + 1] <= joined_width) {
            width += axis->widths[++i];
            parents[i] = count;
        }
        axis->widths[count] = width;
    }
    first_children[count] = (int32_t)axis->length;
    axis->length = count;
}

sluice_status level_open(const geometry *grid, grid_axis axes[GRID_AXES], double joined_width,
                         level *made) {
    *made = (level){.parameters.shift = grid->shift};
    table *tables = &made->tables;
    for (int d = Z; d <= X; d++) {
        axis_table *columns = &made->parameters.axes[d];
        int64_t length = made->shape[d] = columns->length = axes[d].length;
        made->parameters.periodic[d] = is_periodic(&axes[d]);
        columns->low_links = table_column(tables, length, real_bytes(grid));
        columns->high_links = table_column(tables, length, real_bytes(grid));
        columns->widths = table_column(tables, length, real_bytes(grid));
        columns->parents = table_column(tables, length, sizeof(int32_t));
        columns->first_children = table_column(tables, length + 1, sizeof(int32_t));
    }
    SLUICE_TRY(table_open(tables, grid->context));
    for (int d = Z; d <= X; d++) {
        const axis_table *columns = &made->parameters.axes[d];
        fill_links(grid, &axes[d], columns, tables);
        coarsen(&axes[d], joined_width, table_at(tables, columns->parents),
                table_at(tables, columns->first_children));
        made->coarse_shape[d] = axes[d].length;
    }
    return SLUICE_OK;
}

void level_close(level *own) {
    sluice_array_destroy(own->faces);
    table_close(&own->tables);
}
