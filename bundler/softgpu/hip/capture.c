#include "softgpu/hip/capture.h"

#include "softgpu/hip/runtime.h"
#include "softgpu/hip/stream.h"

bool frontier_is_live(const Frontier *frontier)
{
    const Capture *capture = registry_find(&runtime.captures, frontier->capture);
    return capture && capture->id == frontier->id;
}

static void enter(Capture *capture, Stream *stream)
{
    stream->frontier = (Frontier){capture, capture->id};
    LIST_ADD(&capture->graph->arena, &capture->streams, stream);
}

void capture_begin(Stream *stream)
{
    Capture *capture = registry_add(&runtime.captures, NULL, sizeof *capture);
    capture->id = ++runtime.captures_begun;
    capture->graph = graph_new();
    enter(capture, stream);
}

/* Whether the first stream has waited for all that the others were given. */
static bool is_joined(const Capture *capture)
{
    AUTO(Arena) arena = {0};
    const Nodes nodes = capture->graph->nodes;
    const Nodes ends = capture->streams.items[0]->frontier.nodes;
    bool *awaited = ARENA_NEW(&arena, bool, nodes.count);
    for (size_t i = 0; i < ends.count; i++)
        awaited[ends.items[i]->index] = true;
    for (size_t i = nodes.count; i-- > 0;) {
        if (!awaited[i])
            return false;
        for (size_t j = 0; j < nodes.items[i]->dependencies.count; j++)
            awaited[nodes.items[i]->dependencies.items[j]->index] = true;
    }
    return true;
}

HipError capture_end(Stream *stream, Graph **graph)
{
    Capture *capture = stream->frontier.capture;
    *graph = NULL;
    if (!capture)
        return HIP_ILLEGAL_STATE;
    if (capture->streams.items[0] != stream)
        return HIP_CAPTURE_UNMATCHED;

    HipError result = capture->invalidated ? HIP_CAPTURE_INVALIDATED
                      : is_joined(capture) ? HIP_SUCCESS
                                           : HIP_CAPTURE_UNJOINED;
    for (size_t i = 0; i < capture->streams.count; i++)
        capture->streams.items[i]->frontier = (Frontier){0};
    if (result == HIP_SUCCESS)
        *graph = capture->graph;
    else
        graph_destroy(capture->graph);
    registry_remove(&runtime.captures, capture);
    return result;
}

HipError capture_add(Stream *stream, Work work)
{
    Frontier *frontier = &stream->frontier;
    Graph *graph = frontier->capture->graph;
    if (frontier->capture->invalidated)
        return HIP_CAPTURE_INVALIDATED;
    Node *node = graph_add(graph, work, frontier->nodes);
    frontier->nodes = (Nodes){0};
    LIST_ADD(&graph->arena, &frontier->nodes, node);
    return HIP_SUCCESS;
}

HipError capture_join(Stream *stream, const Frontier *frontier)
{
    Capture *capture = frontier->capture;
    if (!stream->frontier.capture)
        enter(capture, stream);
    if (stream->frontier.capture != capture)
        return HIP_CAPTURE_MERGE;

    const Nodes own = stream->frontier.nodes;
    Nodes both = {0};
    for (size_t i = 0; i < own.count; i++)
        LIST_ADD(&capture->graph->arena, &both, own.items[i]);
    for (size_t i = 0; i < frontier->nodes.count; i++)
        if (!nodes_contain(own, frontier->nodes.items[i]))
            LIST_ADD(&capture->graph->arena, &both, frontier->nodes.items[i]);
    stream->frontier.nodes = both;
    return HIP_SUCCESS;
}

HipError capture_invalidate(Capture *capture)
{
    capture->invalidated = true;
    return HIP_CAPTURE_UNSUPPORTED;
}
