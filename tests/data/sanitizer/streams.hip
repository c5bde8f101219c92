// streams WORD...: does what each word says, in turn. A word is a letter and a stream, which is 0
// for the null stream, a or b for a blocking one, m or n for a non-blocking one, and t for the
// thread's own.
#include <cstdlib>
#include <cstring>
#include <hip/hip_runtime.h>
#include <pthread.h>

constexpr int COUNT = 64, SIZE = COUNT * sizeof(int);

__global__ void put(int *data, int value)
{
    data[threadIdx.x] = value;
}
__global__ void get(const int *data, int *out)
{
    out[threadIdx.x] = data[threadIdx.x];
}
__global__ void get_volatile(volatile int *data, int *out)
{
    out[threadIdx.x] = data[threadIdx.x];
}
__global__ void add(int *data)
{
    atomicAdd(&data[threadIdx.x], 1);
}

static int *data, *outs, *host, step;
static hipStream_t streams[128];
static hipEvent_t event;

static void must(hipError_t result)
{
    if (result != hipSuccess)
        exit(3);
}

static void launch_graph(hipStream_t stream)
{
    hipGraph_t graph;
    hipGraphExec_t executable;
    must(hipStreamEndCapture(streams['m'], &graph));
    must(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    must(hipGraphLaunch(executable, stream));
}

static void *perform(void *word)
{
    const char action = ((const char *)word)[0];
    const hipStream_t stream = streams[(int)((const char *)word)[1]];
    int *const out = outs + COUNT * ++step;
    int pageable[COUNT];
    switch (action) {
    case 'w':
        put<<<1, COUNT, 0, stream>>>(data, step);
        break;
    case 'z':
        put<<<1, COUNT, 0, stream>>>(data, 0);
        break;
    case 'r':
        get<<<1, COUNT, 0, stream>>>(data, out);
        break;
    case 'v':
        get_volatile<<<1, COUNT, 0, stream>>>(data, out);
        break;
    case '+':
        add<<<1, COUNT, 0, stream>>>(data);
        break;
    case 'F':
        must(hipMemsetAsync(data, step, SIZE, stream));
        break;
    case 'Z':
        must(hipMemsetAsync(data, 0, SIZE, stream));
        break;
    case '<':
        must(hipMemset2DAsync(data, 32, step, 16, SIZE / 32, stream));
        break;
    case '>':
        must(hipMemset2DAsync(data + 4, 32, step, 16, SIZE / 32, stream));
        break;
    case 'M':
        must(hipMemset(data, step, SIZE));
        break;
    case 'C':
        must(hipMemcpyAsync(host + COUNT * step, data, SIZE, hipMemcpyDefault, stream));
        break;
    case 'P':
        must(hipMemcpyAsync(pageable, data, SIZE, hipMemcpyDefault, stream));
        break;
    case 'e':
        must(hipEventRecord(event, stream));
        break;
    case 'a':
        must(hipStreamWaitEvent(stream, event, 0));
        break;
    case 'E':
        must(hipEventSynchronize(event));
        break;
    case 's':
        must(hipStreamSynchronize(stream));
        break;
    case 'd':
        must(hipDeviceSynchronize());
        break;
    case 'q':
        while (hipStreamQuery(stream) == hipErrorNotReady)
            continue;
        break;
    case 'f':
        must(hipFreeAsync(data, stream));
        must(hipMallocAsync((void **)&data, SIZE, stream));
        break;
    case 'x':
        void *other;
        must(hipMalloc(&other, 1));
        must(hipFree(other));
        break;
    case '(':
        must(hipStreamBeginCapture(streams['m'], hipStreamCaptureModeGlobal));
        break;
    case ')':
        launch_graph(stream);
        break;
    default:
        exit(2);
    }
    return nullptr;
}

int main(int count, char **words)
{
    must(hipStreamCreate(&streams['a']));
    must(hipStreamCreate(&streams['b']));
    must(hipStreamCreateWithFlags(&streams['m'], hipStreamNonBlocking));
    must(hipStreamCreateWithFlags(&streams['n'], hipStreamNonBlocking));
    streams['t'] = hipStreamPerThread;
    must(hipEventCreate(&event));
    must(hipMallocAsync((void **)&data, SIZE, nullptr));
    must(hipMalloc(&outs, count * SIZE));
    must(hipHostMalloc(&host, count * SIZE));
    must(hipMemset(data, 0x55, SIZE));
    must(hipDeviceSynchronize());
    for (int i = 1; i < count; i++) {
        pthread_t thread;
        if (!strchr(words[i], '&')) // else on a thread of its own
            perform(words[i]);
        else if (pthread_create(&thread, nullptr, perform, words[i]) ||
                 pthread_join(thread, nullptr))
            return 3;
    }
    must(hipDeviceSynchronize());
}
