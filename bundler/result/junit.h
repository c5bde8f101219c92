/* A result as JUnit XML. */
#pragma once

#include "result/result.h"

/* `title` names the run. */
const char *result_junit(Arena *arena, const Result *result, const char *title);
