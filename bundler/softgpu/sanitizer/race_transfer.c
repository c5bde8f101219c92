/* The races of a copy, a fill or a free with the tasks before it. */
#include "softgpu/sanitizer/race.h"
#include "softgpu/sanitizer/race_state.h"

/* One row of the current task's. */
typedef struct {
    RaceDetector *detector;
    Stretch memory;
    const char *deed;
    bool writes;
    bool is_flag;
    const uint8_t *values; /* that it writes, again after each `period`; or NULL */
    uint64_t period;
} TransferRow;

static bool keeps_value(const TransferRow *row, uint64_t address)
{
    return row->values && row->values[(address - row->memory.start) % row->period] ==
                              *(const uint8_t *)pointer_to(address);
}

static void report(const TransferRow *row, Site earlier, uint64_t address, uint64_t count)
{
    const RaceDetector *detector = row->detector;
    finding_table_report(detector->findings,
                         &(Hazard){FINDING_RACE,
                                   {earlier, {detector->tasks.current->task, row->deed}},
                                   location_of_address(detector->memory, SPACE_GLOBAL, address),
                                   UNORDERED_TASKS,
                                   count});
}

static void check_box(const TransferRow *row, const RecentTask *transfer, bool is_written)
{
    const Box *box = is_written ? &transfer->written : &transfer->read;
    for (Stretch part = box_first_in(box, row->memory); part.start < part.end;
         part = box_first_in(box, (Stretch){part.end, row->memory.end})) {
        while (is_written && part.start < part.end && keeps_value(row, part.start))
            part.start++;
        if (part.start < part.end) {
            report(row, (Site){transfer->task, is_written ? "writes it" : "reads it"}, part.start,
                   1);
            return;
        }
    }
}

static void check_line(const TransferRow *row, const Line *line, uint64_t address)
{
    uint64_t own = bytes_in_line(address, row->memory.start, row->memory.end - row->memory.start);
    for (uint32_t i = 0; i < line->count; i++) {
        const Record *record = &line->records[i];
        const RecentTask *launch = recent_tasks_launch_of(&row->detector->tasks, record->wave);
        if (!launch || !(row->writes || record_writes(record)) ||
            (row->is_flag && record->kind == RECORD_ATOMIC_READ))
            continue;
        uint64_t bytes = record->bytes & own;
        while (bytes && record_writes(record) && !record->modifies &&
               keeps_value(row, address + first_lane(bytes)))
            bytes &= bytes - 1;
        unsigned size = record->layout.size ? record->layout.size : sizeof(uint32_t);
        if (bytes)
            report(row, recent_task_site(launch, record, first_lane(bytes)),
                   address + first_lane(bytes),
                   ((unsigned)__builtin_popcountll(bytes) + size - 1) / size);
    }
}

static void check_row(const TransferRow *row)
{
    const RecentTasks *tasks = &row->detector->tasks;
    for (size_t i = 0; i < tasks->transfer_count; i++) {
        check_box(row, tasks->transfers[i], true);
        if (row->writes)
            check_box(row, tasks->transfers[i], false);
    }
    for (uint64_t line = row->memory.start / LINE_SIZE;
         tasks->launch_count > 0 && line * LINE_SIZE < row->memory.end;) {
        const Line *page = history_find_page(&row->detector->history, line / LINES_PER_PAGE);
        if (page)
            check_line(row, &page[line % LINES_PER_PAGE], line * LINE_SIZE);
        line += page ? 1 : LINES_PER_PAGE - line % LINES_PER_PAGE;
    }
}

void race_on_copy(RaceDetector *detector, const Box *to, const Box *from)
{
    detector->tasks.current->read = *from;
    detector->tasks.current->written = *to;
    for (uint64_t i = 0; i < to->height * to->depth; i++) {
        Stretch source = box_row(from, i);
        check_row(&(TransferRow){detector, source, "reads it"});
        check_row(&(TransferRow){detector, box_row(to, i), "writes it", true, box_is_flag(to),
                                 pointer_to(source.start), to->width});
    }
}

void race_on_fill(RaceDetector *detector, const Box *to, uint64_t value, unsigned size)
{
    detector->tasks.current->written = *to;
    for (uint64_t i = 0; i < to->height * to->depth; i++)
        check_row(&(TransferRow){detector, box_row(to, i), "writes it", true, box_is_flag(to),
                                 (const uint8_t *)&value, size});
}

void race_on_release(RaceDetector *detector, const Allocation *allocation)
{
    Stretch memory = {allocation->address, allocation->address + allocation->size};
    if (!detector->tasks.current->task->kernel)
        check_row(&(TransferRow){detector, memory, "frees it", true});
    history_forget(&detector->history, allocation->address, allocation->size);
    recent_tasks_forget(&detector->tasks, memory);
}
