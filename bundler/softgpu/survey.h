/* Keeps in the event log where a long dispatch's waves are, in case it is killed. */
#pragma once

#include "softgpu/dispatch.h"
#include "softgpu/symbolizer.h"

/* For one dispatch. Fill in the first four fields and zero the rest. */
typedef struct {
    CountEvent *log;
    const LoadedObject *object; /* may be NULL */
    const char *kernel;         /* its symbol */
    Symbolizer symbolizer;
    EventTally tally;
} Survey;
/* Takes back what it logged, since the dispatch has ended. */
void Survey_cleanup(Survey *survey);

/* A Dispatch's `survey`, whose `survey_context` is a Survey. */
void survey_waves(const Dispatch *dispatch, const Wave *const *waves, size_t count);
