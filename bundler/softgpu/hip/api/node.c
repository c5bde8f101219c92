/* The kinds of node. HIP can put each in three places: in a new node, in one that exists, or in the
 * counterpart of that in an executable graph. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/executor.h"
#include "softgpu/hip/fatbin.h"
#include "softgpu/hip/launch.h"
#include "softgpu/hip/transfer.h"

typedef struct {
    Node **result; /* of a new node, with the next three */
    Graph *graph;
    Node **dependencies;
    size_t count;
    Node *node; /* else the one to change */
} Place;

/* The bodies of the three calls. `put` is an expression that may use `place`. */
#define ADD(put)                                                                                   \
    Place place = {result, graph, after, count};                                                   \
    return GRAPH_CALL(graph, result ? (put) : HIP_INVALID_VALUE)
#define SET(put)                                                                                   \
    Place place = {.node = node};                                                                  \
    return NODE_CALL(node, put)
#define SET_IN_EXECUTABLE(put)                                                                     \
    Place place = {0};                                                                             \
    return EXECUTABLE_CALL(executable, find(&place, executable, node) ? (put) : HIP_INVALID_VALUE)

static bool find(Place *place, const Graph *executable, const Node *node)
{
    place->node = graph_counterpart(executable, node);
    return place->node != NULL;
}

static HipError put(Place place, Work work)
{
    if (place.node) {
        if (place.node->work.kind != work.kind)
            return HIP_INVALID_VALUE;
        node_set_work(place.node, work);
        return HIP_SUCCESS;
    }
    for (size_t i = 0; i < place.count; i++)
        if (!place.dependencies || !node_is_valid(place.dependencies[i]) ||
            place.dependencies[i]->graph != place.graph)
            return HIP_INVALID_VALUE;
    return STORE(place.result,
                 graph_add(place.graph, work, (Nodes){place.dependencies, place.count}));
}

/* HIP_CALL, for a question to a node of one kind. */
#define ASK(wanted, result)                                                                        \
    NODE_CALL(node, node->work.kind == (wanted) ? (result) : HIP_INVALID_VALUE)

/* NOLINTBEGIN(readability-function-size): HIP chose the parameters. */

EXPORT HipError hipGraphAddEmptyNode(Node **result, Graph *graph, Node **after, size_t count)
{
    ADD(put(place, (Work){WORK_EMPTY}));
}

typedef struct {
    Dim3 block;
    void **extra;
    const void *function; /* a host stub, or a module's function */
    Dim3 grid;
    void **arguments;
    unsigned dynamic_lds;
} KernelParameters;

static HipError put_kernel(Place place, const KernelParameters *given)
{
    if (!given)
        return HIP_INVALID_VALUE;
    Launch launch = {.function = handles_find(&runtime.functions, given->function),
                     .dynamic_lds = given->dynamic_lds,
                     .arguments = given->arguments,
                     .extra = given->extra};
    if (!launch.function && fatbin_function(given->function, &launch.function) != HIP_SUCCESS)
        return launch_refuse_unknown(HIP_INVALID_DEVICE_FUNCTION);
    launch_set_grid(&launch, given->grid, given->block);
    AUTO(Arena) arena = {0};
    Work work;
    HipError result = launch_work(&arena, &launch, &work);
    return result == HIP_SUCCESS ? put(place, work) : result;
}

static KernelParameters kernel_parameters(const Node *node)
{
    const Packet *packet = node->work.data;
    const uint32_t *grid = packet->dispatch.grid;
    const uint32_t *block = packet->dispatch.workgroup;
    const KernelMetadata *metadata = &packet->function->metadata;
    void **arguments = ARENA_NEW(&node->graph->arena, void *, metadata->arguments.count);
    for (size_t i = 0; i < metadata->arguments.count; i++)
        arguments[i] =
            pointer_to(address_of(packet->kernarg) + metadata->arguments.items[i].offset);
    return (KernelParameters){
        .block = {block[0], block[1], block[2]},
        .function = packet->function->stub ? packet->function->stub : packet->function,
        .grid = {grid[0] / block[0], grid[1] / block[1], grid[2] / block[2]},
        .arguments = arguments,
        .dynamic_lds = packet->dispatch.dynamic_lds,
    };
}

EXPORT HipError hipGraphAddKernelNode(Node **result, Graph *graph, Node **after, size_t count,
                                      const KernelParameters *kernel)
{
    ADD(put_kernel(place, kernel));
}

EXPORT HipError hipGraphKernelNodeSetParams(Node *node, const KernelParameters *kernel)
{
    SET(put_kernel(place, kernel));
}

EXPORT HipError hipGraphExecKernelNodeSetParams(Graph *executable, Node *node,
                                                const KernelParameters *kernel)
{
    SET_IN_EXECUTABLE(put_kernel(place, kernel));
}

EXPORT HipError hipGraphKernelNodeGetParams(Node *node, KernelParameters *kernel)
{
    return ASK(WORK_KERNEL, STORE(kernel, kernel_parameters(node)));
}

static HipError put_copy(Place place, Copy copy)
{
    Work work;
    HipError result = copy_work(&copy, &work);
    return result == HIP_SUCCESS ? put(place, work) : result;
}

static HipError put_box(Place place, const Copy3d *box)
{
    return box ? put_copy(place, copy_of_box(box)) : HIP_INVALID_VALUE;
}

static HipError put_symbol_copy(Place place, Copy copy, SymbolSide side, size_t offset)
{
    HipError result = copy_find_symbol(&copy, side, offset);
    return result == HIP_SUCCESS ? put_copy(place, copy) : result;
}

EXPORT HipError hipGraphAddMemcpyNode(Node **result, Graph *graph, Node **after, size_t count,
                                      const Copy3d *box)
{
    ADD(put_box(place, box));
}

EXPORT HipError hipGraphMemcpyNodeSetParams(Node *node, const Copy3d *box)
{
    SET(put_box(place, box));
}

EXPORT HipError hipGraphExecMemcpyNodeSetParams(Graph *executable, Node *node, const Copy3d *box)
{
    SET_IN_EXECUTABLE(put_box(place, box));
}

EXPORT HipError hipGraphAddMemcpyNode1D(Node **result, Graph *graph, Node **after, size_t count,
                                        void *to, const void *from, size_t size, CopyKind kind)
{
    ADD(put_copy(place, copy_of_bytes(to, from, size, kind)));
}

EXPORT HipError hipGraphMemcpyNodeSetParams1D(Node *node, void *to, const void *from, size_t size,
                                              CopyKind kind)
{
    SET(put_copy(place, copy_of_bytes(to, from, size, kind)));
}

EXPORT HipError hipGraphExecMemcpyNodeSetParams1D(Graph *executable, Node *node, void *to,
                                                  const void *from, size_t size, CopyKind kind)
{
    SET_IN_EXECUTABLE(put_copy(place, copy_of_bytes(to, from, size, kind)));
}

EXPORT HipError hipGraphAddMemcpyNodeToSymbol(Node **result, Graph *graph, Node **after,
                                              size_t count, void *symbol, const void *from,
                                              size_t size, size_t offset, CopyKind kind)
{
    ADD(put_symbol_copy(place, copy_of_bytes(symbol, from, size, kind), TO_SYMBOL, offset));
}

EXPORT HipError hipGraphAddMemcpyNodeFromSymbol(Node **result, Graph *graph, Node **after,
                                                size_t count, void *to, const void *symbol,
                                                size_t size, size_t offset, CopyKind kind)
{
    ADD(put_symbol_copy(place, copy_of_bytes(to, symbol, size, kind), FROM_SYMBOL, offset));
}

EXPORT HipError hipGraphMemcpyNodeSetParamsToSymbol(Node *node, void *symbol, const void *from,
                                                    size_t size, size_t offset, CopyKind kind)
{
    SET(put_symbol_copy(place, copy_of_bytes(symbol, from, size, kind), TO_SYMBOL, offset));
}

EXPORT HipError hipGraphExecMemcpyNodeSetParamsToSymbol(Graph *executable, Node *node, void *symbol,
                                                        const void *from, size_t size,
                                                        size_t offset, CopyKind kind)
{
    SET_IN_EXECUTABLE(
        put_symbol_copy(place, copy_of_bytes(symbol, from, size, kind), TO_SYMBOL, offset));
}

EXPORT HipError hipGraphMemcpyNodeSetParamsFromSymbol(Node *node, void *to, const void *symbol,
                                                      size_t size, size_t offset, CopyKind kind)
{
    SET(put_symbol_copy(place, copy_of_bytes(to, symbol, size, kind), FROM_SYMBOL, offset));
}

EXPORT HipError hipGraphExecMemcpyNodeSetParamsFromSymbol(Graph *executable, Node *node, void *to,
                                                          const void *symbol, size_t size,
                                                          size_t offset, CopyKind kind)
{
    SET_IN_EXECUTABLE(
        put_symbol_copy(place, copy_of_bytes(to, symbol, size, kind), FROM_SYMBOL, offset));
}

static Corner corner_of(Region region, HipExtent extent)
{
    size_t pitch = region.row_pitch ? region.row_pitch : extent.width;
    size_t height = region.slice_pitch ? region.slice_pitch / pitch : extent.height;
    return (Corner){.memory = {pointer_to(region.address), pitch, extent.width, height}};
}

/* The same copy, though any offsets are now part of the pointers. */
static Copy3d box_of(const Copy *copy)
{
    return (Copy3d){corner_of(copy->from, copy->extent), corner_of(copy->to, copy->extent),
                    copy->extent, copy->kind};
}

EXPORT HipError hipGraphMemcpyNodeGetParams(Node *node, Copy3d *box)
{
    return ASK(WORK_COPY, STORE(box, box_of(node->work.data)));
}

typedef struct {
    void *to;
    unsigned value_size;
    size_t height;
    size_t pitch;
    unsigned value;
    size_t width; /* in values */
} FillParameters;

static HipError put_fill(Place place, const FillParameters *given)
{
    size_t size = given ? given->value_size : 0;
    if ((size != 1 && size != 2 && size != 4) || given->width > SIZE_MAX / size)
        return HIP_INVALID_VALUE;
    Fill fill = {{address_of(given->to), given->pitch},
                 {given->width * size, given->height, 1},
                 given->value,
                 size};
    Work work;
    HipError result = fill_work(&fill, &work);
    return result == HIP_SUCCESS ? put(place, work) : result;
}

static FillParameters fill_parameters(const Fill *fill)
{
    return (FillParameters){.to = pointer_to(fill->to.address),
                            .value_size = (unsigned)fill->value_size,
                            .height = fill->extent.height,
                            .pitch = fill->to.row_pitch,
                            .value = (unsigned)fill->value,
                            .width = fill->extent.width / fill->value_size};
}

EXPORT HipError hipGraphAddMemsetNode(Node **result, Graph *graph, Node **after, size_t count,
                                      const FillParameters *fill)
{
    ADD(put_fill(place, fill));
}

EXPORT HipError hipGraphMemsetNodeSetParams(Node *node, const FillParameters *fill)
{
    SET(put_fill(place, fill));
}

EXPORT HipError hipGraphExecMemsetNodeSetParams(Graph *executable, Node *node,
                                                const FillParameters *fill)
{
    SET_IN_EXECUTABLE(put_fill(place, fill));
}

EXPORT HipError hipGraphMemsetNodeGetParams(Node *node, FillParameters *fill)
{
    return ASK(WORK_FILL, STORE(fill, fill_parameters(node->work.data)));
}

typedef struct {
    void (*function)(void *context);
    void *context;
} HostParameters;

static HipError put_host_call(Place place, const HostParameters *given)
{
    if (!given || !given->function)
        return HIP_INVALID_VALUE;
    return put(place, host_function_work(&(HostFunction){given->function, given->context}));
}

static HostParameters host_parameters(const HostFunction *call)
{
    return (HostParameters){call->function, call->context};
}

EXPORT HipError hipGraphAddHostNode(Node **result, Graph *graph, Node **after, size_t count,
                                    const HostParameters *call)
{
    ADD(put_host_call(place, call));
}

EXPORT HipError hipGraphHostNodeSetParams(Node *node, const HostParameters *call)
{
    SET(put_host_call(place, call));
}

EXPORT HipError hipGraphExecHostNodeSetParams(Graph *executable, Node *node,
                                              const HostParameters *call)
{
    SET_IN_EXECUTABLE(put_host_call(place, call));
}

EXPORT HipError hipGraphHostNodeGetParams(Node *node, HostParameters *call)
{
    return ASK(WORK_HOST, STORE(call, host_parameters(node->work.data)));
}

static HipError put_graph(Place place, const Graph *child)
{
    return graph_is_valid(child, false) ? put(place, (Work){WORK_GRAPH, .data = child})
                                        : HIP_INVALID_VALUE;
}

EXPORT HipError hipGraphAddChildGraphNode(Node **result, Graph *graph, Node **after, size_t count,
                                          const Graph *child)
{
    ADD(put_graph(place, child));
}

EXPORT HipError hipGraphExecChildGraphNodeSetParams(Graph *executable, Node *node,
                                                    const Graph *child)
{
    SET_IN_EXECUTABLE(put_graph(place, child));
}

EXPORT HipError hipGraphChildGraphNodeGetGraph(Node *node, Graph **child)
{
    return ASK(WORK_GRAPH, STORE(child, node->child));
}

static HipError put_event(Place place, WorkKind kind, const Event *event)
{
    if (!event_is_valid(event))
        return HIP_INVALID_VALUE;
    return put(place, (Work){kind, NULL, (const void *)&event->handle, sizeof event->handle});
}

EXPORT HipError hipGraphAddEventRecordNode(Node **result, Graph *graph, Node **after, size_t count,
                                           const Event *event)
{
    ADD(put_event(place, WORK_EVENT_RECORD, event));
}

EXPORT HipError hipGraphAddEventWaitNode(Node **result, Graph *graph, Node **after, size_t count,
                                         const Event *event)
{
    ADD(put_event(place, WORK_EVENT_WAIT, event));
}

EXPORT HipError hipGraphEventRecordNodeSetEvent(Node *node, const Event *event)
{
    SET(put_event(place, WORK_EVENT_RECORD, event));
}

EXPORT HipError hipGraphExecEventRecordNodeSetEvent(Graph *executable, Node *node,
                                                    const Event *event)
{
    SET_IN_EXECUTABLE(put_event(place, WORK_EVENT_RECORD, event));
}

EXPORT HipError hipGraphEventRecordNodeGetEvent(Node *node, Event **event)
{
    return ASK(WORK_EVENT_RECORD, STORE(event, *(Event *const *)node->work.data));
}

EXPORT HipError hipGraphEventWaitNodeSetEvent(Node *node, const Event *event)
{
    SET(put_event(place, WORK_EVENT_WAIT, event));
}

EXPORT HipError hipGraphExecEventWaitNodeSetEvent(Graph *executable, Node *node, const Event *event)
{
    SET_IN_EXECUTABLE(put_event(place, WORK_EVENT_WAIT, event));
}

EXPORT HipError hipGraphEventWaitNodeGetEvent(Node *node, Event **event)
{
    return ASK(WORK_EVENT_WAIT, STORE(event, *(Event *const *)node->work.data));
}

/* NOLINTEND(readability-function-size) */
