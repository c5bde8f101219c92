/* A result on the terminal. */
#pragma once

#include "result/result.h"

/* An aligned table on standard output, and the conclusion unless the command was cut short. */
void result_print(const Result *result);
