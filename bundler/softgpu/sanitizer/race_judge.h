/* Decides whether an access races with the records of a line, and follows what it reads. */
#pragma once

#include "softgpu/sanitizer/race_state.h"

/* Reports its races. Returns the bytes in which it cannot stand in for earlier accesses: where a
 * write only repeats one that it is not ordered with, and where a read races with an exchange, so
 * that its wave's earlier reads may yet prove to be guesses. It may change the kind and the release
 * of `visit->own`. */
uint64_t judge_line(Visit *visit, const Line *line);
/* Reports its races in the line with a copy or a fill. */
void judge_transfer(const Visit *visit, const RecentTask *transfer);
