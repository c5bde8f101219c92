// Streams, events and host callbacks.
#include <thread>

__global__ void wait_for_host(volatile int *flag)
{
    while (*flag == 0) {
    }
}

TEST(the_host_runs_on_beside_a_kernel)
{
    volatile int *flag = shared<int>();
    hipStream_t stream;
    hipEvent_t start, stop;
    float milliseconds = -1;
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    EQUAL(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
    OK(hipEventRecord(start, stream));
    wait_for_host<<<1, 1, 0, stream>>>(flag);
    OK(hipEventRecord(stop, stream));
    EQUAL(hipStreamQuery(stream), hipErrorNotReady);
    EQUAL(hipEventQuery(stop), hipErrorNotReady);
    EQUAL(hipEventElapsedTime(&milliseconds, start, stop), hipErrorNotReady);
    *flag = 1;
    OK(hipEventSynchronize(stop));
    OK(hipStreamQuery(stream));
    OK(hipEventElapsedTime(&milliseconds, start, stop));
    EXPECT(milliseconds > 0);
    OK(hipEventDestroy(stop));
    OK(hipStreamDestroy(stream));
}

TEST(an_event_orders_two_streams_and_a_callback_sees_the_result)
{
    int *item = shared<int>(2);
    hipStream_t first, second;
    hipEvent_t added;
    int priority = 0;
    OK(hipStreamCreate(&first));
    OK(hipStreamCreateWithPriority(&second, hipStreamDefault, -1));
    OK(hipStreamGetPriority(second, &priority));
    EQUAL(priority, -1);
    OK(hipEventCreateWithFlags(&added, hipEventDisableTiming));
    add<<<1, 1, 0, first>>>(item, 3);
    OK(hipEventRecord(added, first));
    OK(hipStreamWaitEvent(second, added, 0));
    multiply<<<1, 1, 0, second>>>(item, 5);
    const auto note = [](hipStream_t, hipError_t status, void *items) {
        static_cast<int *>(items)[1] = static_cast<int *>(items)[0] + status;
    };
    OK(hipStreamAddCallback(second, note, item, 0));
    add<<<1, 1, 0, second>>>(item, 1);
    OK(hipStreamSynchronize(second));
    EXPECT(item[0] == 16 && item[1] == 15);
}

TEST(several_threads_allocate_and_launch_at_once)
{
    std::vector<std::thread> threads;
    for (int amount = 1; amount <= 4; amount++)
        threads.emplace_back([amount] {
            for (int round = 0; round < 50; round++) {
                int *items = shared<int>(128);
                add<<<2, 64, 0, hipStreamPerThread>>>(items, amount);
                OK(hipStreamSynchronize(hipStreamPerThread));
                EQUAL(items[127], amount);
                OK(hipFree(items));
            }
        });
    for (std::thread &thread : threads)
        thread.join();
}
