/* Stream capture: what is submitted to a stream becomes nodes of a graph, and does not run. Call
 * these with the lock held. */
#pragma once

#include "softgpu/hip/graph.h"

typedef struct Capture {
    const void *handle;
    uint64_t id;
    Graph *graph;
    LIST(Stream *) streams; /* the one that began it, and then those that joined */
    bool invalidated;
} Capture;

/* The nodes after which a stream's next work comes, or which an event stands for. */
typedef struct {
    Capture *capture; /* NULL outside one */
    uint64_t id;      /* of the capture, which may have ended since */
    Nodes nodes;      /* in the arena of its graph; never changed in place */
} Frontier;

bool frontier_is_live(const Frontier *frontier);

void capture_begin(Stream *stream);
/* `*graph` is the program's from now on, or NULL on a failure. */
HipError capture_end(Stream *stream, Graph **graph);

HipError capture_add(Stream *stream, Work work);
/* Makes the stream's next work wait for a live frontier too, and so joins its capture. */
HipError capture_join(Stream *stream, const Frontier *frontier);
/* For a call that would wait for work which is never to run. */
HipError capture_invalidate(Capture *capture);
