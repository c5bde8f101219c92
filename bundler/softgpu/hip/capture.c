#include "softgpu/hip/capture.h"

#include "softgpu/hip/runtime.h"

bool frontier_is_live(const Frontier *frontier)
{
    const Capture *capture = handles_find(&runtime.captures, frontier->capture);
    return capture && capture->id == frontier->id;
}

static void enter(Capture *capture, Frontier *own)
{
    *own = (Frontier){capture, capture->id};
    LIST_ADD(&capture->graph->arena, &capture->streams, own);
}

void capture_begin(Frontier *own)
{
    Capture *capture = handles_add(&runtime.captures, NULL, sizeof *capture);
    capture->id = ++runtime.captures_begun;
    capture->graph = graph_new();
    enter(capture, own);
}

/* Whether the first stream has waited for all that the others were given. */
static bool is_joined(const Capture *capture)
{
    AUTO(Arena) arena = {0};
    const Nodes nodes = capture->graph->nodes;
    const Nodes ends = capture->streams.items[0]->nodes;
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

HipError capture_end(Frontier *own, Graph **graph)
{
    Capture *capture = own->capture;
    *graph = NULL;
    if (!capture)
        return HIP_ILLEGAL_STATE;
    if (capture->streams.items[0] != own)
        return HIP_CAPTURE_UNMATCHED;

    HipError result = capture->invalidated ? HIP_CAPTURE_INVALIDATED
                      : is_joined(capture) ? HIP_SUCCESS
                                           : HIP_CAPTURE_UNJOINED;
    for (size_t i = 0; i < capture->streams.count; i++)
        *capture->streams.items[i] = (Frontier){0};
    if (result == HIP_SUCCESS)
        *graph = capture->graph;
    else
        graph_destroy(capture->graph);
    handles_remove(&runtime.captures, capture);
    return result;
}

HipError capture_add(Frontier *own, Work work)
{
    Graph *graph = own->capture->graph;
    if (own->capture->invalidated)
        return HIP_CAPTURE_INVALIDATED;
    Node *node = graph_add(graph, work, own->nodes);
    own->nodes = (Nodes){0};
    LIST_ADD(&graph->arena, &own->nodes, node);
    return HIP_SUCCESS;
}

HipError capture_join(Frontier *own, const Frontier *other)
{
    Capture *capture = other->capture;
    if (!own->capture)
        enter(capture, own);
    if (own->capture != capture)
        return HIP_CAPTURE_MERGE;

    const Nodes before = own->nodes;
    Nodes both = {0};
    for (size_t i = 0; i < before.count; i++)
        LIST_ADD(&capture->graph->arena, &both, before.items[i]);
    for (size_t i = 0; i < other->nodes.count; i++)
        if (!nodes_contain(before, other->nodes.items[i]))
            LIST_ADD(&capture->graph->arena, &both, other->nodes.items[i]);
    own->nodes = both;
    return HIP_SUCCESS;
}

HipError capture_invalidate(Capture *capture)
{
    capture->invalidated = true;
    return HIP_CAPTURE_UNSUPPORTED;
}
