#include "passes.h"

static const sluice_box *whole_place(const fft_submitter *self, const sluice_array *array) {
    return is_real(array) ? &self->plan->points : &self->plan->middle;
}

/* The rows of the fold run along `inner`. */
static sluice_status fold_rows(sluice_array *line, int64_t row_length, int inner, fft_part *made) {
    int outer = 1 - inner;
    if (volume_of(&made->place) == 0)
        return SLUICE_OK;
    sluice_array *rows = NULL;
    SLUICE_TRY(sluice_array_fold(line, made->place.lo[outer] * row_length,
                                 length_of(&made->place, outer), length_of(&made->place, inner),
                                 &rows));
    sluice_status status = sluice_array_view(rows, NULL, (int[]){outer, inner}, &made->array);
    sluice_array_destroy(rows);
    return status;
}

static sluice_status fold(const fft_plan *plan, sluice_array *line, int inner, fft_part *parts) {
    int64_t length = sluice_array_extent(line)->shape[0];
    int64_t row_length = length_of(&plan->points, inner);
    int outer = 1 - inner;
    parts[0].place = parts[1].place = plan->points;
    parts[0].place.hi[outer] = parts[1].place.lo[outer] = length / row_length;
    parts[1].place.hi[outer] = length / row_length + 1;
    parts[1].place.hi[inner] = length % row_length;
    SLUICE_TRY(fold_rows(line, row_length, inner, &parts[0]));
    return fold_rows(line, row_length, inner, &parts[1]);
}

static sluice_status open_scratch(const fft_submitter *self, fft_part *made) {
    const fft_plan *plan = self->plan;
    sluice_extent extent = {complex_type(self->problem), FFT_AXES, {0}};
    int axes[FFT_AXES];
    for (int i = 0; i < FFT_AXES; i++) {
        extent.shape[i] = length_of(&made->place, plan->order.axes[i]);
        axes[plan->order.axes[i]] = i;
    }
    sluice_array *in_order = NULL;
    SLUICE_TRY(sluice_array_scratch(self->problem->context, &extent, &in_order));
    sluice_status status = sluice_array_view(in_order, NULL, axes, &made->array);
    sluice_array_destroy(in_order);
    return status;
}

fft_part fft_open_middle(const fft_submitter *self, sluice_box place) {
    fft_part made = {.place = place};
    if (self->plan->has_scratch && volume_of(&place) > 0)
        sluice_sequence_report(self->sequence, open_scratch(self, &made));
    return made;
}

void fft_close_part(const fft_submitter *self, const fft_part *part) {
    sluice_sequence_report(self->sequence, sluice_array_destroy(part->array));
}

static sluice_status open_whole(const fft_submitter *self, sluice_array *array, fft_part *made) {
    made->place = *whole_place(self, array);
    return sluice_array_view(array, NULL, NULL, &made->array);
}

/* The two folds of a line that is transformed in place share memory and no dependencies. That is
 * safe, as each task that writes it needs the results of all those that read it. */
static sluice_status open_parts(fft_submitter *self) {
    const fft_problem *problem = self->problem;
    if (self->plan->is_split) {
        SLUICE_TRY(fold(self->plan, problem->in, 0, self->parts[INPUT]));
        return fold(self->plan, problem->out, 1, self->parts[OUTPUT]);
    }
    SLUICE_TRY(open_whole(self, problem->in, self->parts[INPUT]));
    return open_whole(self, problem->out, self->parts[OUTPUT]);
}

/* Gives the role's operands within `box` and their places, and returns how many there are. */
static int find_operands(const fft_submitter *self, fft_role role, const sluice_box *box,
                         sluice_access access, sluice_operand *operands, sluice_box *places) {
    int count = 0;
    for (const fft_part *own = self->parts[role]; own < self->parts[role] + MOST_PARTS; own++) {
        sluice_box place = common_part(*box, &own->place);
        if (!own->array || volume_of(&place) == 0)
            continue;
        operands[count] =
            (sluice_operand){.array = own->array,
                             .box = box_in(own, place),
                             .access = access,
                             .dense = !is_in_place(own->array, self->plan->devices.smallest)};
        places[count++] = place;
    }
    return count;
}

static void submit_stage(const fft_submitter *self, const fft_stage *stage,
                         const sluice_box *tile) {
    fft_step step = fft_step_on(stage, tile);
    sluice_operand operands[MOST_STEP_TILES];
    bool overwrites = stage->from == stage->to;
    int count = step.source_count =
        find_operands(self, stage->from, &step.box, overwrites ? SLUICE_READ_WRITE : SLUICE_READ,
                      operands, step.places);
    if (!overwrites)
        count += find_operands(self, stage->to, &step.box, SLUICE_WRITE, operands + count,
                               step.places + count);
    sluice_cost cost = fft_step_cost(&step, stage->lanes);
    sluice_submit(self->sequence, &(sluice_task){.operation = &fft_operation,
                                                 .operands = operands,
                                                 .operand_count = count,
                                                 .arguments = &step,
                                                 .argument_bytes = sizeof step,
                                                 .cost = cost});
}

static void let_go(const fft_submitter *self, fft_role role, const sluice_box *tile,
                   sluice_status (*chore)(sluice_sequence *, sluice_array *, const sluice_box *)) {
    sluice_operand operands[MOST_PARTS];
    sluice_box places[MOST_PARTS];
    int count = find_operands(self, role, tile, SLUICE_READ, operands, places);
    for (int i = 0; i < count; i++)
        chore(self->sequence, operands[i].array, &operands[i].box);
}

/* Between passes, the last tiles stay on their device as far as it has room. */
static void submit_pass(fft_submitter *self, const fft_pass *pass) {
    const fft_plan *plan = self->plan;
    bool is_last = pass == plan->passes + plan->pass_count - 1;
    int64_t bytes_to_come =
        volume_of(&plan->middle) * sluice_type_size(complex_type(self->problem));
    cutting tiles = fft_pass_over(pass, &self->parts[MIDDLE]->place);
    for (int64_t i = 0; i < piece_count(&tiles); i++) {
        sluice_box tile = piece_at(&tiles, i), between = common_part(tile, &plan->middle);
        sluice_group_begin(self->sequence, crew_turn(&plan->devices, self->turn++));
        for (int s = 0; s < pass->stage_count; s++)
            submit_stage(self, &pass->stages[s], &tile);
        if (pass->stages->from == INPUT)
            let_go(self, INPUT, &tile, sluice_evict);
        if (pass + 1 == plan->passes + plan->passes_before)
            let_go(self, MIDDLE, &tile, sluice_spill);
        if (is_last)
            let_go(self, MIDDLE, &tile, sluice_discard);
        if (is_last || (!plan->has_scratch && bytes_to_come > plan->kept_bytes))
            let_go(self, OUTPUT, &tile, sluice_evict);
        sluice_group_end(self->sequence);
        bytes_to_come -= volume_of(&between) * sluice_type_size(complex_type(self->problem));
    }
}

void fft_submit(fft_submitter *self, int first, int end, const fft_part *middle) {
    if (sluice_sequence_report(self->sequence, SLUICE_OK) != SLUICE_OK)
        return;
    self->parts[MIDDLE][0] = *middle;
    for (int p = first; p < end; p++)
        submit_pass(self, &self->plan->passes[p]);
    self->parts[MIDDLE][0] = (fft_part){0};
}

sluice_status fft_submitter_open(const fft_problem *problem, const fft_plan *plan,
                                 fft_submitter *made) {
    *made = (fft_submitter){.problem = problem, .plan = plan};
    SLUICE_TRY(sluice_sequence_create(problem->context, &made->sequence));
    sluice_sequence_use_streams(made->sequence, 1); /* each would need a workspace and plans */
    sluice_sequence_report(made->sequence, open_parts(made));
    return SLUICE_OK;
}

sluice_status fft_submitter_close(fft_submitter *self, const fft_part *middle) {
    sluice_sequence_wait(self->sequence);
    fft_close_part(self, middle);
    for (int role = 0; role < ROLE_COUNT; role++)
        for (int i = 0; i < MOST_PARTS; i++)
            fft_close_part(self, &self->parts[role][i]);
    return sluice_sequence_destroy(self->sequence);
}

sluice_status fft_run(const fft_problem *problem) {
    fft_plan plan;
    fft_submitter self;
    SLUICE_TRY(fft_plan_for(problem, &plan));
    SLUICE_TRY(fft_submitter_open(problem, &plan, &self));
    fft_part middle = fft_open_middle(&self, plan.middle);
    fft_submit(&self, 0, plan.pass_count, &middle);
    return fft_submitter_close(&self, &middle);
}
