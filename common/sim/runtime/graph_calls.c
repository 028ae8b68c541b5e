/**
 * @file
 * The calls that capture, build and launch graphs.
 *
 * In a launch each node has a stream of its own, which waits for those of the nodes that it
 * depends on. So a dependency that is missing shows as a race between streams.
 */
#include "host/memory.h"
#include "sim/runtime/streams.h"

#include <stdlib.h>

typedef struct {
    graph graph;
    stream_order **orders; /**< One for each node. */
} executable;

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags)
{
    (void)flags;
    *pGraph = allocate(1, sizeof(graph));
    return sticky_error();
}

cudaError_t cudaGraphClone(cudaGraph_t *pGraphClone, cudaGraph_t originalGraph)
{
    cudaGraphCreate(pGraphClone, 0);
    graph_copy((graph *)*pGraphClone, (graph *)originalGraph);
    return sticky_error();
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle)
{
    if (handle == NULL)
        return record(cudaErrorInvalidValue);
    graph_clear((graph *)handle);
    free(handle);
    return sticky_error();
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *numNodes)
{
    const graph *g = (graph *)handle;

    for (size_t i = 0; nodes != NULL && i < *numNodes; i++)
        nodes[i] = i < g->node_count ? (cudaGraphNode_t)g->nodes[i] : NULL;
    if (nodes == NULL || *numNodes > g->node_count)
        *numNodes = g->node_count;
    return sticky_error();
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    LOCK_SIMULATOR();
    stream *s = stream_find(handle);

    (void)mode;
    if (s == NULL)
        return cudaErrorInvalidResourceHandle;
    if (s->order->kind == LEGACY_STREAM)
        return REFUSE(cudaErrorStreamCaptureUnsupported,
                      "the default stream cannot be captured. Make one with cudaStreamCreate.");
    if (s->capture.graph != NULL)
        return REFUSE(cudaErrorIllegalState, "this stream is being captured already.");
    s->capture.graph = allocate(1, sizeof(graph));
    return sticky_error();
}

/** No call is refused for another thread's capture here, so the mode is only kept. */
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    static _Thread_local enum cudaStreamCaptureMode kept = cudaStreamCaptureModeGlobal;
    const enum cudaStreamCaptureMode before = kept;

    kept = *mode;
    *mode = before;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    LOCK_SIMULATOR();
    const stream *s = stream_find(handle);

    *pCaptureStatus = s != NULL && s->capture.graph != NULL ? cudaStreamCaptureStatusActive
                                                            : cudaStreamCaptureStatusNone;
    return s != NULL ? sticky_error() : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *pGraph)
{
    LOCK_SIMULATOR();
    const stream *s = stream_find(handle);

    *pGraph = NULL;
    if (s == NULL || s->capture.graph == NULL)
        return REFUSE(cudaErrorIllegalState, "this stream is not being captured.");

    graph *g = s->capture.graph;
    const bool is_joined = capture_is_joined(&s->capture);
    streams_end_capture(g);
    if (is_joined) {
        *pGraph = (cudaGraph_t)g;
        return sticky_error();
    }
    cudaGraphDestroy((cudaGraph_t)g);
    return REFUSE(cudaErrorStreamCaptureUnjoined,
                  "the capture ends before this stream has waited for the others that took part.\n"
                  "Record an event in each of those, and wait for it with cudaStreamWaitEvent.");
}

/**
 * A node is added by hand as it would be captured: its call is made in a stream that is kept for
 * it.
 */
static cudaStream_t begin_node(cudaGraph_t handle, const cudaGraphNode_t *awaited, size_t count)
{
    static cudaStream_t builder;

    if (builder == NULL)
        cudaStreamCreateWithFlags(&builder, cudaStreamNonBlocking);

    capture *c = &stream_find(builder)->capture;
    c->graph = (graph *)handle;
    for (size_t i = 0; i < count; i++)
        *APPEND(c->tails.positions, c->tails.count) = ((const node *)awaited[i])->position;
    return builder;
}

/** A call with nothing to do has added no node, and gets an empty one. */
static cudaError_t end_node(cudaStream_t builder, size_t nodes_before, cudaError_t error,
                            cudaGraphNode_t *added)
{
    capture *c = &stream_find(builder)->capture;

    if (error == cudaSuccess)
        *added =
            (cudaGraphNode_t)(c->graph->node_count > nodes_before ? c->graph->nodes[nodes_before]
                                                                  : capture_add(c, NULL));
    capture_end(c);
    return error;
}

/**
 * Defines the function that adds a node for `call`, which may use the parameters `p` and the stream
 * `in`.
 */
#define ADD_NODE(name, parameter_type, call)                                                     \
    cudaError_t name(cudaGraphNode_t *added, cudaGraph_t handle, const cudaGraphNode_t *awaited, \
                     size_t count, const struct parameter_type *p)                               \
    {                                                                                            \
        LOCK_SIMULATOR();                                                                        \
        const size_t before = ((graph *)handle)->node_count;                                     \
        cudaStream_t in = begin_node(handle, awaited, count);                                    \
                                                                                                 \
        return end_node(in, before, call, added);                                                \
    }

static cudaError_t fill(const struct cudaMemsetParams *p, cudaStream_t in)
{
    const size_t width = p->width * p->elementSize;

    if ((p->value ^ (p->value & 0xff) * 0x01010101U) & low_bits(8 * p->elementSize))
        return REFUSE(cudaErrorNotSupported,
                      "the simulator does not have memset nodes whose bytes differ.");
    return cudaMemset2DAsync(p->dst, p->height > 1 ? p->pitch : width, (int)p->value, width,
                             p->height, in);
}

ADD_NODE(cudaGraphAddKernelNode, cudaKernelNodeParams,
         cudaLaunchKernel(p->func, p->gridDim, p->blockDim, p->kernelParams, p->sharedMemBytes, in))
ADD_NODE(cudaGraphAddMemcpyNode, cudaMemcpy3DParms, cudaMemcpy3DAsync(p, in))
ADD_NODE(cudaGraphAddMemsetNode, cudaMemsetParams, fill(p, in))
ADD_NODE(cudaGraphAddHostNode, cudaHostNodeParams, cudaLaunchHostFunc(in, p->fn, p->userData))

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *added, cudaGraph_t handle,
                                  const cudaGraphNode_t *awaited, size_t count)
{
    LOCK_SIMULATOR();
    return end_node(begin_node(handle, awaited, count), ((graph *)handle)->node_count, cudaSuccess,
                    added);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *added, cudaGraph_t handle,
                                       const cudaGraphNode_t *awaited, size_t count,
                                       cudaGraph_t child)
{
    LOCK_SIMULATOR();
    cudaStream_t builder = begin_node(handle, awaited, count);

    capture_add_graph(&stream_find(builder)->capture, (graph *)child);
    return end_node(builder, ((graph *)handle)->node_count, cudaSuccess, added);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t handle,
                                 unsigned long long flags)
{
    LOCK_SIMULATOR();
    static arena kept;

    (void)flags;
    if (handle == NULL)
        return REFUSE(cudaErrorInvalidValue,
                      "the graph is a null pointer. Did its capture succeed?");

    executable *e = arena_allocate(&kept, 1, sizeof *e);
    graph_copy(&e->graph, (graph *)handle);
    e->orders = arena_allocate(&kept, e->graph.node_count, sizeof(stream_order *));
    for (size_t i = 0; i < e->graph.node_count; i++)
        e->orders[i] = timeline_add_stream(&runtime_device->timeline, NON_BLOCKING_STREAM);
    *pGraphExec = (cudaGraphExec_t)e;
    return sticky_error();
}
__typeof__(cudaGraphInstantiate) cudaGraphInstantiateWithFlags
    __attribute__((alias("cudaGraphInstantiate")));

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo *resultInfo)
{
    graph *own = &((executable *)hGraphExec)->graph;

    *resultInfo = (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged};
    if (((graph *)hGraph)->node_count != own->node_count)
        return record(cudaErrorGraphExecUpdateFailure);
    graph_clear(own);
    graph_copy(own, (graph *)hGraph);
    resultInfo->result = cudaGraphExecUpdateSuccess;
    return sticky_error();
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t handle,
                                             const struct cudaKernelNodeParams *pNodeParams)
{
    graph spare = {0};
    cudaGraphNode_t added = NULL;
    const cudaError_t error =
        cudaGraphAddKernelNode(&added, (cudaGraph_t)&spare, NULL, 0, pNodeParams);

    if (added != NULL) {
        node *changed = ((executable *)hGraphExec)->graph.nodes[((node *)handle)->position];

        free(changed->work);
        changed->work = ((node *)added)->work;
        ((node *)added)->work = NULL;
    }
    graph_clear(&spare);
    return error;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    if (graphExec == NULL)
        return record(cudaErrorInvalidValue);
    graph_clear(&((executable *)graphExec)->graph);
    return sticky_error();
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t in)
{
    LOCK_SIMULATOR();
    const executable *e = (executable *)graphExec;
    stream *s = stream_find(in);

    if (e == NULL || s == NULL || s->capture.graph != NULL)
        return REFUSE(cudaErrorInvalidValue, "cudaGraphLaunch needs an instantiated graph, and a "
                                             "stream that is not being captured.");
    s->queries = 0;
    for (size_t i = 0; i < e->graph.node_count; i++) // It also follows its own last launch.
        stream_wait(s->order, e->orders[i]->clock);
    for (size_t i = 0; i < e->graph.node_count && sticky_error() == cudaSuccess; i++) {
        const node *n = e->graph.nodes[i];

        stream_wait(e->orders[i], stream_past(s->order));
        for (size_t k = 0; k < n->awaited.count; k++)
            stream_wait(e->orders[i], e->orders[n->awaited.positions[k]]->clock);
        if (n->work != NULL)
            work_run(n->work, e->orders[i]);
    }
    for (size_t i = 0; i < e->graph.node_count; i++)
        stream_wait(s->order, e->orders[i]->clock);
    return cudaSuccess;
}
