/* How a detector reports a hazard, and how hazards become the findings of the event log: one for
 * each kind and set of instructions, with a count and one example. An uninitialized value is left
 * out if its read is in a race.
 *
 * Any number of threads may call these at once. The findings do not depend on the order in which
 * the hazards of one task are reported, and their words hold no address of the host. */
#pragma once

#include "softgpu/sanitizer/hazard.h"

typedef struct FindingTable FindingTable;

/* `log` is called on any thread that reports, and may be NULL. */
FindingTable *finding_table_new(const Architecture *architecture, CountEvent *log);
void finding_table_free(FindingTable *table);

/* A copy that lasts as long as the table. Equal tasks share one, so it does not tell launches
 * apart. */
const Task *finding_table_task(FindingTable *table, Task task);

/* It costs a lock and a look-up, so report an instruction's lanes together, with the lowest as the
 * example. A new finding is in the log when this returns. */
void finding_table_report(FindingTable *table, const Hazard *hazard);

/* Settles the order, examples and counts of what was reported. Call it after each task, also after
 * one that stopped. It is cheap if there is nothing new. */
void finding_table_flush(FindingTable *table);

/* Flushes, and gives what the log holds then. The texts are the table's. */
Findings finding_table_list(FindingTable *table, Arena *arena);
