// Graphs, built by hand and by capture.

static hipGraphExec_t instantiate(hipGraph_t graph)
{
    hipGraphExec_t executable;
    OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    return executable;
}

static hipStream_t new_stream()
{
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    return stream;
}

static void replay(hipGraphExec_t executable)
{
    OK(hipGraphLaunch(executable, nullptr));
    FINISH();
}

static hipGraph_t capture_addition(int *item, int amount)
{
    hipStream_t stream = new_stream();
    hipGraph_t graph;
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    add<<<1, 1, 0, stream>>>(item, amount);
    OK(hipStreamEndCapture(stream, &graph));
    return graph;
}

TEST(captured_work_runs_only_when_launched_and_each_time)
{
    hipStream_t stream = new_stream();
    hipStreamCaptureStatus status;
    hipGraph_t graph;
    int in = 1, out = 0, *item;
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(hipStreamIsCapturing(stream, &status));
    EQUAL(status, hipStreamCaptureStatusActive);
    OK(hipMallocAsync(reinterpret_cast<void **>(&item), sizeof in, stream));
    OK(hipMemcpyAsync(item, &in, sizeof in, hipMemcpyHostToDevice, stream));
    multiply<<<1, 1, 0, stream>>>(item, 3);
    OK(hipMemcpyAsync(&out, item, sizeof out, hipMemcpyDeviceToHost, stream));
    OK(hipFreeAsync(item, stream));
    OK(hipStreamEndCapture(stream, &graph));
    FINISH();
    EQUAL(out, 0);

    hipGraphExec_t executable = instantiate(graph);
    OK(hipGraphDestroy(graph));
    for (in = 2; in < 5; in++) {
        replay(executable);
        EQUAL(out, 3 * in);
    }
    OK(hipGraphExecDestroy(executable));
    EQUAL(hipGraphLaunch(executable, stream), hipErrorInvalidValue);
}

TEST(events_fork_and_join_a_capture)
{
    hipStream_t trunk = new_stream(), branch = new_stream();
    hipEvent_t event;
    hipGraph_t graph;
    int *items = shared<int>(2);
    OK(hipEventCreate(&event));
    for (bool joins : {false, true}) {
        OK(hipStreamBeginCapture(trunk, hipStreamCaptureModeGlobal));
        add<<<1, 2, 0, trunk>>>(items, 1);
        OK(hipEventRecord(event, trunk));
        OK(hipStreamWaitEvent(branch, event, 0));
        add<<<1, 1, 0, trunk>>>(items, 10);
        add<<<1, 1, 0, branch>>>(items + 1, 20);
        OK(hipEventRecord(event, branch));
        if (joins)
            OK(hipStreamWaitEvent(trunk, event, 0));
        multiply<<<1, 2, 0, trunk>>>(items, 2);
        EQUAL(hipStreamEndCapture(trunk, &graph),
              joins ? hipSuccess : hipErrorStreamCaptureUnjoined);
        (void)hipGetLastError();
    }
    size_t edges = 0, roots = 0;
    OK(hipGraphGetEdges(graph, nullptr, nullptr, &edges));
    OK(hipGraphGetRootNodes(graph, nullptr, &roots));
    EXPECT(edges == 4 && roots == 1);
    replay(instantiate(graph));
    EXPECT(items[0] == 22 && items[1] == 42);
}

TEST(waiting_for_a_captured_stream_spoils_the_capture)
{
    hipStream_t stream = new_stream();
    hipGraph_t graph;
    EQUAL(hipStreamEndCapture(stream, &graph), hipErrorIllegalState);
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    EQUAL(hipStreamSynchronize(stream), hipErrorStreamCaptureUnsupported);
    EQUAL(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);
    OK(hipStreamSynchronize(stream));
}

TEST(nodes_run_in_the_order_of_their_edges_not_of_their_making)
{
    int *item = shared<int>(), factor = 3, out = 0;
    hipGraph_t graph;
    hipGraphNode_t host, copy, kernel, child, fill;
    hipGraphNodeType type;
    const hipHostNodeParams call = {[](void *value) { *static_cast<int *>(value) += 1; }, &out};
    void *arguments[] = {&item, &factor};
    const hipKernelNodeParams launch = {1, nullptr,   reinterpret_cast<void *>(multiply),
                                        1, arguments, 0};
    const hipMemsetParams seven = {item, 4, 1, 0, 7, 1};
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddHostNode(&host, graph, nullptr, 0, &call));
    OK(hipGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, &out, item, 4, hipMemcpyDeviceToHost));
    OK(hipGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    OK(hipGraphAddMemsetNode(&fill, graph, nullptr, 0, &seven));
    OK(hipGraphAddChildGraphNode(&child, graph, &fill, 1, capture_addition(item, 3)));
    const hipGraphNode_t chain[] = {child, kernel, copy, host};
    OK(hipGraphAddDependencies(graph, chain, chain + 1, 3));
    OK(hipGraphNodeGetType(host, &type));
    EQUAL(type, hipGraphNodeTypeHost);
    replay(instantiate(graph));
    EQUAL(out, 31);

    hipGraphExec_t circular;
    OK(hipGraphAddDependencies(graph, &host, &fill, 1));
    EQUAL(hipGraphInstantiate(&circular, graph, nullptr, nullptr, 0), hipErrorInvalidValue);
    OK(hipGraphDestroyNode(child));
    OK(hipGraphInstantiate(&circular, graph, nullptr, nullptr, 0));
}

TEST(an_executable_graph_takes_new_arguments)
{
    int *item = shared<int>(), amount = 20;
    hipGraph_t graph = capture_addition(item, 1), empty;
    hipGraphExec_t executable = instantiate(graph);
    hipGraphNode_t node, culprit;
    hipKernelNodeParams launch;
    hipGraphExecUpdateResult result;
    size_t count = 1;
    OK(hipGraphGetNodes(graph, &node, &count));
    OK(hipGraphKernelNodeGetParams(node, &launch));
    EXPECT(launch.func == reinterpret_cast<void *>(add));
    launch.kernelParams[1] = &amount;
    OK(hipGraphExecKernelNodeSetParams(executable, node, &launch));
    replay(executable);
    replay(instantiate(graph));
    OK(hipGraphExecUpdate(executable, capture_addition(item, 300), &culprit, &result));
    replay(executable);
    EQUAL(*item, 321);

    OK(hipGraphCreate(&empty, 0));
    EQUAL(hipGraphExecUpdate(executable, empty, &culprit, &result), hipErrorGraphExecUpdateFailure);
    EQUAL(result, hipGraphExecUpdateErrorTopologyChanged);
}
