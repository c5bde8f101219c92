/* Graphs: work that is kept to be submitted again and again. Call these with the lock held. */
#pragma once

#include "base/list.h"
#include "softgpu/hip/queue.h"

typedef struct Graph Graph;
typedef struct Node Node;
typedef struct Stream Stream;
typedef LIST(Node *) Nodes;

struct Node {
    const void *handle;
    Graph *graph;
    Work work;          /* its data is the node's own */
    Graph *child;       /* of WORK_GRAPH, and the node's own */
    Nodes dependencies; /* in the graph's arena */
    bool disabled;
    const Node *original; /* in a clone; only ever compared */
    size_t index;         /* in the graph's list */
};

struct Graph {
    const void *handle;
    Arena arena;
    Nodes nodes;     /* in the order of their making */
    bool executable; /* it is a hipGraphExec_t */
    bool borrowed;   /* a node owns it, so the program may not destroy it */
};

Graph *graph_new(void);
Graph *graph_clone(const Graph *graph);
void graph_destroy(Graph *graph);
bool graph_is_valid(const Graph *graph, bool executable);

/* Copies the work's data. That of WORK_GRAPH is a Graph, which is cloned. */
Node *graph_add(Graph *graph, Work work, Nodes dependencies);
void graph_remove(Node *node);
/* The clone's counterpart of `original`, or NULL. */
Node *graph_counterpart(const Graph *clone, const Node *original);

bool graph_has_cycle(const Graph *graph);
/* Submits each node after those that it depends on. */
HipError graph_launch(const Graph *graph, Stream *stream);

bool node_is_valid(const Node *node);
void node_set_work(Node *node, Work work);
/* What would make another node like this one. */
Work node_work(const Node *node);

bool nodes_contain(Nodes nodes, const Node *node);
void nodes_remove(Nodes *nodes, const Node *node);
