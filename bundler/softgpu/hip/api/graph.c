/* Graphs as a whole: their edges, and making and launching executable ones. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/release.h"
#include "softgpu/hip/stream.h"

typedef enum { UPDATED = 0, TOPOLOGY_CHANGED = 2, NODE_TYPE_CHANGED = 3 } UpdateResult;

EXPORT HipError hipGraphCreate(Graph **graph, unsigned flags)
{
    return HIP_CALL(flags == 0 ? STORE(graph, graph_new()) : HIP_INVALID_VALUE);
}

EXPORT HipError hipGraphClone(Graph **clone, const Graph *graph)
{
    return GRAPH_CALL(graph, STORE(clone, graph_clone(graph)));
}

static HipError destroy(Graph *graph)
{
    if (graph->borrowed)
        return HIP_ILLEGAL_STATE;
    graph_destroy(graph);
    return HIP_SUCCESS;
}

EXPORT HipError hipGraphDestroy(Graph *graph)
{
    return GRAPH_CALL(graph, destroy(graph));
}

static HipError remove_node(Node *node)
{
    graph_remove(node);
    return HIP_SUCCESS;
}

EXPORT HipError hipGraphDestroyNode(Node *node)
{
    return NODE_CALL(node, remove_node(node));
}

EXPORT HipError hipGraphNodeFindInClone(Node **found, const Node *node, const Graph *clone)
{
    return GRAPH_CALL(clone, graph_counterpart(clone, node)
                                 ? STORE(found, graph_counterpart(clone, node))
                                 : HIP_INVALID_VALUE);
}

/* Up to ROCm 5.2 they count from 1. A process has one release, so its first caller tells. */
static unsigned first_node_type(const void *caller)
{
    if (!runtime.knows_node_types)
        runtime.first_node_type = HIP_ABI_VERSION == 5 && !caller_is_after_rocm_5_2(caller);
    runtime.knows_node_types = true;
    return runtime.first_node_type;
}

EXPORT HipError hipGraphNodeGetType(const Node *node, unsigned *type)
{
    const void *caller = __builtin_return_address(0);
    return NODE_CALL(node, STORE(type, first_node_type(caller) + node->work.kind));
}

static HipError set_edges(Graph *graph, Node *const *from, Node *const *to, size_t count,
                          bool wanted)
{
    for (size_t i = 0; i < count; i++) {
        if (!from || !to || !node_is_valid(from[i]) || !node_is_valid(to[i]) ||
            from[i]->graph != graph || to[i]->graph != graph || from[i] == to[i] ||
            nodes_contain(to[i]->dependencies, from[i]) == wanted)
            return HIP_INVALID_VALUE;
        if (wanted)
            LIST_ADD(&graph->arena, &to[i]->dependencies, from[i]);
        else
            nodes_remove(&to[i]->dependencies, from[i]);
    }
    return HIP_SUCCESS;
}

EXPORT HipError hipGraphAddDependencies(Graph *graph, Node *const *from, Node *const *to,
                                        size_t count)
{
    return GRAPH_CALL(graph, set_edges(graph, from, to, count, true));
}

EXPORT HipError hipGraphRemoveDependencies(Graph *graph, Node *const *from, Node *const *to,
                                           size_t count)
{
    return GRAPH_CALL(graph, set_edges(graph, from, to, count, false));
}

/* With no place for the nodes it gives their number. Spare places are cleared. */
static HipError list(Nodes nodes, Node **places, size_t *count)
{
    if (!count)
        return HIP_INVALID_VALUE;
    for (size_t i = 0; places && i < *count; i++)
        places[i] = i < nodes.count ? nodes.items[i] : NULL;
    if (!places || *count > nodes.count)
        *count = nodes.count;
    return HIP_SUCCESS;
}

/* Those that depend on `dependency`, or on nothing if that is NULL. */
static HipError list_after(const Graph *graph, const Node *dependency, Node **places, size_t *count)
{
    AUTO(Arena) arena = {0};
    Nodes found = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (dependency ? nodes_contain(node->dependencies, dependency) : !node->dependencies.count)
            LIST_ADD(&arena, &found, node);
    }
    return list(found, places, count);
}

static HipError list_edges(const Graph *graph, Node **from, Node **to, size_t *count)
{
    AUTO(Arena) arena = {0};
    Nodes starts = {0};
    Nodes ends = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        for (size_t j = 0; j < node->dependencies.count; j++) {
            LIST_ADD(&arena, &starts, node->dependencies.items[j]);
            LIST_ADD(&arena, &ends, node);
        }
    }
    if (!count || !from != !to)
        return HIP_INVALID_VALUE;
    list(starts, from, &(size_t){*count});
    return list(ends, to, count);
}

EXPORT HipError hipGraphGetNodes(const Graph *graph, Node **nodes, size_t *count)
{
    return GRAPH_CALL(graph, list(graph->nodes, nodes, count));
}

EXPORT HipError hipGraphGetRootNodes(const Graph *graph, Node **nodes, size_t *count)
{
    return GRAPH_CALL(graph, list_after(graph, NULL, nodes, count));
}

EXPORT HipError hipGraphGetEdges(const Graph *graph, Node **from, Node **to, size_t *count)
{
    return GRAPH_CALL(graph, list_edges(graph, from, to, count));
}

EXPORT HipError hipGraphNodeGetDependencies(const Node *node, Node **nodes, size_t *count)
{
    return NODE_CALL(node, list(node->dependencies, nodes, count));
}

EXPORT HipError hipGraphNodeGetDependentNodes(const Node *node, Node **nodes, size_t *count)
{
    return NODE_CALL(node, list_after(node->graph, node, nodes, count));
}

static HipError instantiate(Graph **executable, const Graph *graph)
{
    if (!executable || graph_has_cycle(graph))
        return HIP_INVALID_VALUE;
    *executable = graph_clone(graph);
    (*executable)->executable = true;
    return HIP_SUCCESS;
}

/* The other parameters are for a log that the real runtime never writes, or hints. */
EXPORT HipError hipGraphInstantiate(Graph **executable, const Graph *graph)
{
    return GRAPH_CALL(graph, instantiate(executable, graph));
}
EXPORT_AS(hipGraphInstantiate, hipGraphInstantiateWithFlags);

EXPORT HipError hipGraphExecDestroy(Graph *executable)
{
    return EXECUTABLE_CALL(executable, destroy(executable));
}

EXPORT HipError hipGraphUpload(const Graph *executable, const Stream *stream)
{
    return EXECUTABLE_CALL(executable, valid_if(stream_is_valid(stream)));
}

EXPORT HipError hipGraphLaunch(const Graph *executable, Stream *stream)
{
    return EXECUTABLE_CALL(executable, graph_launch(executable, stream));
}
EXPORT_PER_THREAD(hipGraphLaunch);

static UpdateResult compare_nodes(const Node *old, const Node *node)
{
    if (old->work.kind != node->work.kind)
        return NODE_TYPE_CHANGED;
    if (old->dependencies.count != node->dependencies.count)
        return TOPOLOGY_CHANGED;
    for (size_t i = 0; i < old->dependencies.count; i++)
        if (old->dependencies.items[i]->index != node->dependencies.items[i]->index)
            return TOPOLOGY_CHANGED;
    return UPDATED;
}

static HipError update(const Graph *executable, const Graph *graph, Node **culprit,
                       UpdateResult *result)
{
    if (!graph_is_valid(graph, false) || !culprit || !result)
        return HIP_INVALID_VALUE;
    *culprit = NULL;
    *result = executable->nodes.count == graph->nodes.count ? UPDATED : TOPOLOGY_CHANGED;
    for (size_t i = 0; *result == UPDATED && i < graph->nodes.count; i++) {
        *result = compare_nodes(executable->nodes.items[i], graph->nodes.items[i]);
        *culprit = *result == UPDATED ? NULL : graph->nodes.items[i];
    }
    if (*result != UPDATED)
        return HIP_GRAPH_UPDATE_FAILURE;
    for (size_t i = 0; i < graph->nodes.count; i++)
        node_set_work(executable->nodes.items[i], node_work(graph->nodes.items[i]));
    return HIP_SUCCESS;
}

EXPORT HipError hipGraphExecUpdate(const Graph *executable, const Graph *graph, Node **culprit,
                                   UpdateResult *result)
{
    return EXECUTABLE_CALL(executable, update(executable, graph, culprit, result));
}

static HipError set_enabled(Node *node, unsigned enabled)
{
    if (!node || node->work.kind > WORK_FILL)
        return HIP_INVALID_VALUE;
    node->disabled = !enabled;
    return HIP_SUCCESS;
}

EXPORT HipError hipGraphNodeSetEnabled(const Graph *executable, const Node *node, unsigned enabled)
{
    return EXECUTABLE_CALL(executable, set_enabled(graph_counterpart(executable, node), enabled));
}

static HipError get_enabled(const Node *node, unsigned *enabled)
{
    return node ? STORE(enabled, !node->disabled) : HIP_INVALID_VALUE;
}

EXPORT HipError hipGraphNodeGetEnabled(const Graph *executable, const Node *node, unsigned *enabled)
{
    return EXECUTABLE_CALL(executable, get_enabled(graph_counterpart(executable, node), enabled));
}
