/* A result as Markdown, for a CI job's page. */
#pragma once

#include "result/result.h"

/* `title` names the run. */
const char *result_markdown(Arena *arena, const Result *result, const char *title);
