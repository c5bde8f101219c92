/* Stream capture: what is submitted to a stream becomes nodes of a graph, and does not run. Call
 * these with the lock held. */
#pragma once

#include "softgpu/hip/graph.h"

typedef struct Capture {
    const void *handle;
    uint64_t id;
    Graph *graph;
    LIST(struct Frontier *) streams; /* of the one that began it, and then of those that joined */
    bool invalidated;
} Capture;

/* The nodes after which a stream's next work comes, or which an event stands for. */
typedef struct Frontier {
    Capture *capture; /* NULL outside one */
    uint64_t id;      /* of the capture, which may have ended since */
    Nodes nodes;      /* in the arena of its graph; never changed in place */
} Frontier;

bool frontier_is_live(const Frontier *frontier);

/* `own` is the frontier that a stream holds. */

void capture_begin(Frontier *own);
/* `*graph` is the program's from now on, or NULL on a failure. */
HipError capture_end(Frontier *own, Graph **graph);

HipError capture_add(Frontier *own, Work work);
/* Makes the stream's next work wait for a live frontier too, and so joins its capture. */
HipError capture_join(Frontier *own, const Frontier *other);
/* For a call that would wait for work which is never to run. */
HipError capture_invalidate(Capture *capture);
