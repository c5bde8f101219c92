/* Where a fixture that was made is not quite what its user may take it for. */
#pragma once

#include "build/builder.h"

/* Warns of an undeclared file that a compiler outside the sandbox would take, and of a target that
 * --target did not replace. It does so on every build, cached or not. */
void caveats_report(const Job *job, const Product *product);
