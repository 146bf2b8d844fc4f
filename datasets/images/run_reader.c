#include "run_reader.h"

#include "boxes.h"
#include "gather.h"

#include <stdlib.h>
#include <string.h>

enum { HAS_COLUMN = 2 }; /* in `was_nan` */

static bool is_streamed(const run_reader *run) {
    return run->image->gzipped && run->image->info.rank == 4;
}

static int64_t frames_in_batch(const run_reader *run) {
    const sluice_image *image = run->image;
    int64_t frame_bytes = image->space->places * sluice_type_size(image->info.type);
    return most(1, least(batch_room(run->context, run->readers), BATCH_BYTES) / frame_bytes);
}

static int64_t round_down(int64_t value, int64_t unit) {
    return value > unit ? value / unit * unit : value;
}

/* Parts that follow the file's order and its chunks, and whose places are a range in C order. */
static grid_walk walk_parts(const run_reader *run, const sluice_box *box) {
    const sluice_extent *extent = sluice_array_extent(run->values);
    int axes = image_place_axes(run->image);
    int64_t size = sluice_type_size(extent->type), frames = run->image->info.frames;
    int64_t planes = sluice_array_inner_axis(run->values) == 0 && axes == 3
                         ? extent->shape[0]
                         : sluice_array_granule(run->values, 0);
    int64_t least_places = planes * shape_elements(axes - 1, extent->shape + 1);
    int64_t least_frames = extent->rank > axes ? sluice_array_granule(run->values, axes) : 1;
    int64_t elements = most(1, least(batch_room(run->context, run->readers) / size,
                                     most(BATCH_BYTES / size, least_places * least_frames)));
    int64_t step[SLUICE_MAX_RANK];
    step[axes] = elements / least_places >= frames
                     ? frames
                     : most(least_frames, round_down(elements / least_places, least_frames));
    step[axes] = least(step[axes], elements);
    shape_fit(axes, extent->shape, elements / step[axes], step);
    if (step[0] < extent->shape[0])
        step[0] = round_down(step[0], planes);
    return grid_walk_start(extent->rank, box, zero_index, step);
}

static image_part frames_of(sluice_array *array, int axes, int64_t first, int64_t count) {
    image_part part = {array, axes, box_of_all(array)};
    part.box.lo[axes] = first;
    part.box.hi[axes] = least(first + count, part.box.hi[axes]);
    return part;
}

/* Waits for the survey of `part`, and keeps its frames of all the voxels that have a column. */
static sluice_status keep_batch(run_reader *run, sluice_sequence *sequence, const image_part *part,
                                sluice_array *seen) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(seen, NULL, SLUICE_READ, &tile, &hold));
    int64_t batch = part->box.lo[3] / run->batch_frames;
    int64_t columns = batch ? run->batch_columns[batch - 1] : 0;
    for (int32_t place = 0; place < run->image->space->places; place++) {
        if (run->was_nan[place] & HAS_COLUMN)
            continue;
        if (run->seen[place] == SEEN_ZERO || run->seen[place] == SEEN_NAN) {
            run->was_nan[place] = run->seen[place] == SEEN_NAN;
        } else {
            run->was_nan[place] |= HAS_COLUMN;
            run->column_places[columns++] = place;
        }
    }
    sluice_array_release(hold);
    run->batch_columns[batch] = columns;
    if (columns > 0)
        submit_gather(sequence, part, &(row_choice){0, columns, run->column_places, NULL},
                      run->kept);
    return sluice_discard(sequence, part->array, &part->box);
}

static sluice_status survey_stream(run_reader *run, sluice_sequence *sequence, inflation *flow,
                                   sluice_array *seen) {
    int64_t places = run->image->space->places, frames = run->image->info.frames;
    int64_t step = run->batch_frames = frames_in_batch(run);
    run->column_places = malloc(places * sizeof *run->column_places);
    run->was_nan = calloc(places, 1);
    run->batch_columns = calloc(divide_up(frames, step), sizeof *run->batch_columns);
    if (!run->column_places || !run->was_nan || !run->batch_columns)
        return out_of_memory();
    SLUICE_TRY(scratch_first_axis_inner(
        run->context, &(sluice_extent){run->image->info.type, 2, {places + 1, frames}},
        &run->kept));
    /* Each batch is surveyed while the next is inflated. */
    SLUICE_TRY(inflation_advance(flow, sequence, step));
    for (int64_t first = 0; first < frames; first += step) {
        image_part part = frames_of(flow->values, 3, first, step);
        SLUICE_TRY(submit_survey(sequence, &part, seen));
        if (first + step < frames)
            SLUICE_TRY(inflation_advance(flow, sequence, step));
        SLUICE_TRY(keep_batch(run, sequence, &part, seen));
    }
    return SLUICE_OK;
}

static sluice_status survey_parts(run_reader *run, sluice_sequence *sequence, sluice_array *seen) {
    SLUICE_TRY(sluice_image_read(run->context, run->image, &run->values));
    /* Reading a plain file again costs no more than the memory to keep it in; inflating does. */
    const sluice_extent *extent = sluice_array_extent(run->values);
    bool stays = run->image->dataset.filters[0] &&
                 shape_elements(extent->rank, extent->shape) * sluice_type_size(extent->type) <=
                     run->room_to_stay;
    int outer = sluice_array_inner_axis(run->values) == 0 ? extent->rank - 1 : 0;
    sluice_portion own = sluice_portion_of(extent->shape[outer], 1, sluice_ranks_count(run->ranks),
                                           sluice_ranks_index(run->ranks));
    sluice_box box = box_of_all(run->values);
    box.lo[outer] = own.first;
    box.hi[outer] = own.first + own.count;
    for (grid_walk walk = walk_parts(run, &box); own.count > 0 && !walk.done;
         grid_walk_next(&walk)) {
        SLUICE_TRY(submit_survey(sequence, &(image_part){run->values, 3, walk.piece}, seen));
        if (!stays)
            SLUICE_TRY(sluice_evict(sequence, run->values, &walk.piece));
    }
    return SLUICE_OK;
}

static sluice_status survey_into(run_reader *run, sluice_array *seen) {
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(run->context, &sequence));
    if (!is_streamed(run))
        return sequence_end(sequence, survey_parts(run, sequence, seen));
    inflation flow;
    sluice_status status = inflation_start(run->context, run->image, run->readers, &flow);
    if (status == SLUICE_OK)
        status = survey_stream(run, sequence, &flow, seen);
    status = sequence_end(sequence, status);
    inflation_end(&flow);
    return status;
}

sluice_status run_survey(run_reader *run) {
    sluice_extent grid = {.type = SLUICE_U8, .rank = 3};
    memcpy(grid.shape, run->image->info.shape, 3 * sizeof grid.shape[0]);
    if (!(run->seen = calloc(run->image->space->places, 1)))
        return out_of_memory();
    sluice_array *seen = NULL;
    SLUICE_TRY(sluice_array_wrap(run->context, &grid, run->seen, NULL, SLUICE_READ_WRITE, &seen));
    sluice_status status = survey_into(run, seen);
    if (status == SLUICE_OK)
        return sluice_array_destroy(seen); /* which brings it home */
    array_drop(seen);
    return status;
}

static sluice_status create_rows(const run_reader *run, const sluice_space *space,
                                 sluice_array **rows) {
    const sluice_image_info *info = &run->image->info;
    sluice_extent extent = {info->type, 2, {space->info.rows, info->frames}};
    return run->values && sluice_array_inner_axis(run->values) == image_place_axes(run->image)
               ? sluice_array_scratch(run->context, &extent, rows)
               : scratch_first_axis_inner(run->context, &extent, rows);
}

static int64_t first_row_from(const sluice_space *space, int64_t place) {
    int64_t low = 0, high = space->info.rows;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (space->sources[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static sluice_status gather_parts(const run_reader *run, sluice_sequence *sequence,
                                  const sluice_space *space, row_choice wanted,
                                  sluice_array *rows) {
    int axes = image_place_axes(run->image);
    int64_t strides[SLUICE_MAX_RANK], shape[SLUICE_MAX_RANK];
    dense_strides(axes, run->image->info.shape, strides);
    sluice_box box = box_of_all(run->values);
    if (sluice_array_inner_axis(run->values) != 0) { /* then the wanted planes lie together */
        box.lo[0] = space->sources[wanted.first] / strides[0];
        box.hi[0] = space->sources[wanted.end - 1] / strides[0] + 1;
    }
    for (grid_walk walk = walk_parts(run, &box); !walk.done; grid_walk_next(&walk)) {
        box_shape(axes, &walk.piece, shape);
        int64_t place = index_offset(axes, walk.piece.lo, zero_index, strides);
        row_choice choice = {
            most(wanted.first, first_row_from(space, place)),
            least(wanted.end, first_row_from(space, place + shape_elements(axes, shape))),
            space->sources, NULL};
        if (choice.first < choice.end)
            submit_gather(sequence, &(image_part){run->values, axes, walk.piece}, &choice, rows);
        SLUICE_TRY(sluice_discard(sequence, run->values, &walk.piece));
    }
    return SLUICE_OK;
}

static sluice_status gather_stream(const run_reader *run, sluice_sequence *sequence,
                                   row_choice wanted, sluice_array *rows) {
    inflation flow;
    sluice_status status = inflation_start(run->context, run->image, run->readers, &flow);
    int64_t step = frames_in_batch(run);
    while (status == SLUICE_OK && flow.planes_done < flow.plane_count) {
        image_part part = frames_of(flow.values, 3, flow.planes_done, step);
        if ((status = inflation_advance(&flow, sequence, step)) != SLUICE_OK)
            break;
        submit_gather(sequence, &part, &wanted, rows);
        status = sluice_discard(sequence, part.array, &part.box);
    }
    inflation_end(&flow);
    return status;
}

/* Puts the columns in the order of the rows, and the background back where they were not kept. */
static sluice_status gather_kept(const run_reader *run, sluice_sequence *sequence,
                                 const sluice_space *space, row_choice wanted, sluice_array *rows) {
    int64_t count = space->info.rows, frames = run->image->info.frames;
    int64_t column_count = run->batch_columns[(frames - 1) / run->batch_frames];
    int32_t *columns = malloc(count * sizeof *columns);
    uint8_t *is_nan = malloc(count);
    sluice_status status = columns && is_nan ? SLUICE_OK : out_of_memory();
    for (int64_t row = 0; status == SLUICE_OK && row < count; row++) {
        columns[row] = INT32_MAX;
        is_nan[row] = run->was_nan[space->sources[row]] & ~HAS_COLUMN;
    }
    for (int32_t column = 0; status == SLUICE_OK && column < column_count; column++) {
        int64_t row = first_row_from(space, run->column_places[column]);
        if (row < count && space->sources[row] == run->column_places[column])
            columns[row] = column;
    }
    for (int64_t first = 0; status == SLUICE_OK && first < frames; first += run->batch_frames) {
        image_part part = frames_of(run->kept, 1, first, run->batch_frames);
        int64_t stored = run->batch_columns[first / run->batch_frames];
        /* With nothing kept, a column that no row has stands for the empty part. */
        part.box.lo[0] = stored ? 0 : column_count;
        part.box.hi[0] = stored ? stored : column_count + 1;
        submit_gather(sequence, &part, &(row_choice){wanted.first, wanted.end, columns, is_nan},
                      rows);
        status = sluice_discard(sequence, part.array, &part.box);
    }
    sluice_sequence_report(sequence, status);
    status = sluice_sequence_wait(sequence);
    free(columns);
    free(is_nan);
    return status;
}

/* As usual, the first batch showed every row, and no other voxel was kept. */
static bool kept_the_rows(const run_reader *run, const sluice_space *space) {
    return run->batch_columns[0] == space->info.rows &&
           memcmp(run->column_places, space->sources, space->info.rows * sizeof(int32_t)) == 0;
}

sluice_status run_gather(run_reader *run, const sluice_space *space, sluice_portion wanted,
                         sluice_array **rows) {
    const sluice_image_info *info = &run->image->info;
    sluice_box all = {.hi = {space->info.rows, info->frames}};
    if (run->kept && kept_the_rows(run, space))
        return sluice_array_view(run->kept, &all, NULL, rows);
    if (!run->values && !is_streamed(run))
        SLUICE_TRY(sluice_image_read(run->context, run->image, &run->values));
    if (info->rank == 2 && space->info.rows == space->places)
        return sluice_array_view(run->values, NULL, NULL, rows);
    SLUICE_TRY(create_rows(run, space, rows));
    if (wanted.count == 0)
        return SLUICE_OK;
    const row_choice choice = {wanted.first, wanted.first + wanted.count, space->sources, NULL};
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(run->context, &sequence));
    return sequence_end(sequence, run->kept     ? gather_kept(run, sequence, space, choice, *rows)
                                  : run->values ? gather_parts(run, sequence, space, choice, *rows)
                                                : gather_stream(run, sequence, choice, *rows));
}

void run_end(const run_reader *run) {
    array_drop(run->values);
    array_drop(run->kept);
    free(run->seen);
    free(run->column_places);
    free(run->was_nan);
    free(run->batch_columns);
}
