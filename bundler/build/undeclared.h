/* Files of the root that a compiler or a command wants, and that its fixture does not declare. All
 * lists hold plain paths, in byte order. */
#pragma once

#include "build/builder.h"

/* Those of a program's names that are such files, or are other fixtures' paths. */
Strings undeclared_among(Arena *arena, const Job *job, Strings names);

/* undeclared_text for all that a run which failed on this stage would have needed, or NULL if there
 * are none. A compiler stops at the first, so this may run it again, and spoil the stage. */
const char *undeclared_explain(Arena *arena, const Job *job, Stage *stage, const Outcome *outcome);

/* What to add to `inputs`, on one line; then the files, if folders stand for them there. */
const char *undeclared_text(Arena *arena, const Job *job, Strings paths);
