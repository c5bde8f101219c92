/* What a program's output and status show of trouble that no device has reported. Each function
 * gives the line that shows it, or NULL. */
#pragma once

#include "base/process.h"

/* The real runtime's words for a kernel's failure. */
const char *symptom_of_gpu_fault(Arena *arena, const Outcome *outcome);
/* Whether such a line is about a trap or a failed assertion. */
bool symptom_is_trap(const char *line);

/* The CPU device's last words where the host left it no way to report. */
const char *symptom_of_starved_device(Arena *arena, const Outcome *outcome);
/* That the host had no memory, threads or disk for a program that failed. */
const char *symptom_of_starved_program(Arena *arena, const Outcome *outcome);

/* How many processes the host has killed for want of memory since it started; 0 if unknown. */
uint64_t host_memory_kills(void);
