#include "commands.h"
#include "flow/account.h"
#include "flow/grids.h"
#include "flow/report.h"
#include "flow/resume.h"
#include "flow/state.h"
#include "flow/suspension.h"
#include "flow/verdict.h"
#include "simulation/simulation.h"
#include "simulation/spill.h"

#include <sluice/monitor.h>

typedef struct {
    flow_study *study;
    flow_ticks ticks;
    flow_gauge gauge;
    model_state state;
    model_kind kind;
    simulation course;
    flow_report *report;
} flowing;

/* Every tick ends with a measure, so no checkpoint is of a flow that has not been judged. */
static sluice_status advance(void *model, int64_t ticks, double *rows) {
    flowing *flow = model;
    for (int64_t i = 0; i < ticks; i++) {
        int64_t tick = flow->course.stamp.tick + 1 + i;
        SLUICE_TRY(advance_to_tick(&flow->ticks, tick));
        SLUICE_TRY(measure_flow_row(&flow->gauge, rows + i * FLOW_COLUMNS));
        SLUICE_TRY(flow_report_visit(flow->report, tick));
    }
    return SLUICE_OK;
}

static sluice_status save(void *model, sluice_output *output) {
    return save_flow_study(((const flowing *)model)->study, output);
}

static sluice_status prepare_course(flowing *flow) {
    flow_study *study = flow->study;
    SLUICE_TRY(check_spill_room(job_context(study->run),
                                (int64_t)grid_cells(study) * SLUICE_FLOW_CELL_BYTES));
    SLUICE_TRY(make_flow_vessel(study));
    SLUICE_TRY(make_suspension(study));
    SLUICE_TRY(prepare_gauge(study, &flow->gauge));
    describe_flow_state(study, &flow->state);
    flow->kind = (model_kind){&flow->gauge.form, advance, NULL, save, true};
    flow->course = (simulation){.run = study->run,
                                .kind = &flow->kind,
                                .model = flow,
                                .options = &study->asked->course,
                                .state = &flow->state,
                                .stamp = study->stamp};
    return simulation_prepare(&flow->course, study->resumed);
}

static sluice_status start_flow(flowing *flow) {
    flow_study *study = flow->study;
    double row[FLOW_COLUMNS];
    SLUICE_TRY(create_flow(study));
    SLUICE_TRY(measure_flow_row(&flow->gauge, study->resumed ? row : flow->course.series.rows));
    SLUICE_TRY(close_resumed_flow(study));
    return flow_report_start(&flow->gauge, &flow->course.series, &flow->report);
}

static sluice_status work(job *run, const void *arguments) {
    const flow_arguments *asked = arguments;
    flowing *flow = NULL;
    JOB_ALLOCATE(run, flow, 1);
    SLUICE_TRY(prepare_flow_study(run, asked, &flow->study));
    SLUICE_TRY(plan_ticks(flow->study, &flow->ticks));
    if (asked->course.no_state)
        job_skip_xdmf(run);
    SLUICE_TRY(job_start(run, flow->study->stamp.seed));
    SLUICE_TRY(prepare_course(flow));
    SLUICE_TRY(start_flow(flow));
    double start = sluice_seconds();
    SLUICE_TRY(simulation_run(&flow->course, 1));
    summarise_flow_study(flow->study);
    summarise_flow(&flow->gauge, &flow->ticks, &flow->course.series, sluice_seconds() - start);
    SLUICE_TRY(finish_ticks(&flow->ticks));
    SLUICE_TRY(compare_with_reference(&flow->gauge, &flow->course.series));
    SLUICE_TRY(simulation_finish(&flow->course));
    return flow_report_write(flow->report);
}

sluice_status run_flow(int argc, char **argv) {
    static const job_kind kind = {
        &flow_argp, READS_FILES | WRITES_FILE | WRITES_XDMF | STOPS_IN_TIME | ENDS_WITH_CARD, work};
    return flow_job_main(&kind, NULL, argc, argv);
}
