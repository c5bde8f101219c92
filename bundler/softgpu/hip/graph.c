#include "softgpu/hip/graph.h"

#include "softgpu/hip/order.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/hip/stream.h"

#include <stdlib.h>
#include <string.h>

bool nodes_contain(Nodes nodes, const Node *node)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i] == node)
            return true;
    return false;
}

void nodes_remove(Nodes *nodes, const Node *node)
{
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] != node)
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

bool node_is_valid(const Node *node)
{
    return handles_find(&runtime.nodes, node) != NULL;
}

Work node_work(const Node *node)
{
    return node->child ? (Work){WORK_GRAPH, .data = node->child} : node->work;
}

static void drop_work(const Node *node)
{
    free(pointer_to(address_of(node->work.data)));
    if (node->child)
        graph_destroy(node->child);
}

/* The new work may be made from the old, so that goes last. */
void node_set_work(Node *node, Work work)
{
    const Node old = *node;
    node->child = work.kind == WORK_GRAPH ? graph_clone(work.data) : NULL;
    if (node->child)
        node->child->borrowed = true;
    node->work = work;
    node->work.data =
        work.size > 0 ? memcpy(allocated(malloc(work.size)), work.data, work.size) : NULL;
    drop_work(&old);
}

Graph *graph_new(void)
{
    return handles_add(&runtime.graphs, NULL, sizeof(Graph));
}

bool graph_is_valid(const Graph *graph, bool executable)
{
    return handles_find(&runtime.graphs, graph) && graph->executable == executable;
}

Node *graph_add(Graph *graph, Work work, Nodes dependencies)
{
    Node *node = handles_add(&runtime.nodes, NULL, sizeof *node);
    node->graph = graph;
    node_set_work(node, work);
    for (size_t i = 0; i < dependencies.count; i++)
        LIST_ADD(&graph->arena, &node->dependencies, dependencies.items[i]);
    node->index = graph->nodes.count;
    LIST_ADD(&graph->arena, &graph->nodes, node);
    return node;
}

void graph_remove(Node *node)
{
    Nodes *nodes = &node->graph->nodes;
    nodes_remove(nodes, node);
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[i]->index = i;
        nodes_remove(&nodes->items[i]->dependencies, node);
    }
    drop_work(node);
    handles_remove(&runtime.nodes, node);
}

Graph *graph_clone(const Graph *graph)
{
    Graph *clone = graph_new();
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        graph_add(clone, node_work(node), node->dependencies)->original = node;
    }
    for (size_t i = 0; i < clone->nodes.count; i++) {
        Nodes dependencies = clone->nodes.items[i]->dependencies;
        for (size_t j = 0; j < dependencies.count; j++)
            dependencies.items[j] = clone->nodes.items[dependencies.items[j]->index];
    }
    return clone;
}

Node *graph_counterpart(const Graph *clone, const Node *original)
{
    for (size_t i = 0; original && i < clone->nodes.count; i++)
        if (clone->nodes.items[i]->original == original)
            return clone->nodes.items[i];
    return NULL;
}

void graph_destroy(Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        drop_work(graph->nodes.items[i]);
        handles_remove(&runtime.nodes, graph->nodes.items[i]);
    }
    Arena_cleanup(&graph->arena);
    handles_remove(&runtime.graphs, graph);
}

typedef enum { UNSEEN, WAITING, PLACED } Progress;

typedef struct {
    Arena *arena;
    Progress *progress; /* of each node */
    Nodes order;
} Sorting;

static bool place(Sorting *sorting, Node *node)
{
    Progress *progress = &sorting->progress[node->index];
    if (*progress != UNSEEN)
        return *progress == PLACED;
    *progress = WAITING;
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (!place(sorting, node->dependencies.items[i]))
            return false;
    *progress = PLACED;
    LIST_ADD(sorting->arena, &sorting->order, node);
    return true;
}

/* With a cycle, some nodes are left out. */
static Nodes in_order(Arena *arena, const Graph *graph)
{
    Sorting sorting = {arena, ARENA_NEW(arena, Progress, graph->nodes.count)};
    for (size_t i = 0; i < graph->nodes.count; i++)
        place(&sorting, graph->nodes.items[i]);
    return sorting.order;
}

bool graph_has_cycle(const Graph *graph)
{
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->child && graph_has_cycle(graph->nodes.items[i]->child))
            return true;
    return in_order(&arena, graph).count < graph->nodes.count;
}

static HipError launch_node(const Node *node, Stream *stream)
{
    if (node->child)
        return graph_launch(node->child, stream);
    if (node->work.kind == WORK_EVENT_RECORD)
        return event_record(*(Event *const *)node->work.data, stream);
    if (node->work.kind == WORK_EVENT_WAIT)
        return stream_wait(stream, *(Event *const *)node->work.data);
    return node->disabled ? HIP_SUCCESS : stream_submit(stream, node->work, ASYNCHRONOUS);
}

/* To the sanitizer a node is only after those that it depends on. Meanwhile the stream is made to
 * ignore all others, since the null stream would order the nodes among themselves. */
static HipError launch_branches(Arena *arena, Nodes nodes, Stream *stream)
{
    StreamOrder *order = stream_order(stream);
    order_mark(order);
    const StreamOrder start = *order;
    TaskClock *after = ARENA_NEW(arena, TaskClock, nodes.count);
    HipError result = HIP_SUCCESS;
    order->is_non_blocking = true;
    for (size_t i = 0; i < nodes.count && result == HIP_SUCCESS; i++) {
        const Node *node = nodes.items[i];
        order->clock = start.clock;
        for (size_t j = 0; j < node->dependencies.count; j++)
            order_wait(order, &after[node->dependencies.items[j]->index]);
        result = launch_node(node, stream);
        after[node->index] = order->clock;
    }
    *order = start;
    for (size_t i = 0; i < nodes.count; i++)
        order_wait(order, &after[i]);
    return result;
}

HipError graph_launch(const Graph *graph, Stream *stream)
{
    AUTO(Arena) arena = {0};
    Nodes order = in_order(&arena, graph);
    if (runtime.sanitizer && stream_is_valid(stream))
        return launch_branches(&arena, order, stream);
    HipError result = HIP_SUCCESS;
    for (size_t i = 0; i < order.count && result == HIP_SUCCESS; i++)
        result = launch_node(order.items[i], stream);
    return result;
}
