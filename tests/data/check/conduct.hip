// A program that treats the runtime badly or uses it hard. Its arguments choose how.
#include <hip/hip_runtime.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

__global__ void spin(volatile int *flag)
{
    while (!*flag)
        continue;
}

__global__ void poke(char *place)
{
    *place = 1;
}

__global__ void __launch_bounds__(64) narrow()
{
}

__global__ void doubt(int value)
{
    assert(value == 42);
}

static int *new_flag()
{
    int *flag = nullptr;
    (void)hipHostMalloc(&flag, sizeof *flag);
    *flag = 0;
    return flag;
}

static void launch_through_graph(int *flag)
{
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t executable;
    (void)hipStreamCreate(&stream);
    (void)hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal);
    spin<<<1, 1, 0, stream>>>(flag);
    (void)hipStreamEndCapture(stream, &graph);
    (void)hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0);
    (void)hipGraphLaunch(executable, stream);
}

static int leave(const std::string &how)
{
    int *const flag = new_flag();
    if (how == "graph")
        launch_through_graph(flag);
    else
        spin<<<1, 1>>>(flag);
    if (how == "done") {
        *flag = 1;
        (void)hipDeviceSynchronize();
    } else if (how == "quick") {
        quick_exit(0);
    } else if (how == "exec") {
        execl("/bin/true", "true", nullptr);
    } else if (how == "signal") {
        raise(SIGKILL);
    } else if (how == "return") {
        return 0;
    }
    _exit(0);
}

struct Owner {
    char *memory = nullptr;
    ~Owner()
    {
        (void)hipDeviceSynchronize();
        (void)hipFree(memory);
    }
};

static int call_back(const std::string &how)
{
    static Owner owner;
    (void)hipMalloc(&owner.memory, 1);
    poke<<<1, 1>>>(owner.memory);
    const hipStreamCallback_t exits = [](hipStream_t, hipError_t, void *) {
        puts("leaving");
        exit(7);
    };
    const hipStreamCallback_t waits = [](hipStream_t, hipError_t, void *) {
        (void)hipDeviceSynchronize();
    };
    (void)hipStreamAddCallback(nullptr, how == "exit" ? exits : waits, nullptr, 0);
    return hipDeviceSynchronize();
}

static int overreach()
{
    poke<<<1, dim3(64, 32)>>>(nullptr);
    for (int i = 0; i < 1000; i++)
        narrow<<<1, 128>>>();
    narrow<<<1, 1, 70000>>>();
    narrow<<<0, 1>>>();
    return 0;
}

static hipError_t allocate(char **place, size_t kind)
{
    static char plain[1 << 24];
    static size_t used;
    switch (kind % 5) {
    case 0:
        return hipMalloc(place, 16);
    case 1:
        return hipHostMalloc(place, 16);
    case 2:
        return hipMallocManaged(place, 16);
    case 3:
        return hipMallocAsync(reinterpret_cast<void **>(place), 16, nullptr);
    default:
        *place = plain + 32 * used++;
        return hipHostRegister(*place, 16, 0);
    }
}

// Launches between the allocations, frees half, and then writes at an offset of a late one.
static int hoard(size_t count, int offset)
{
    std::vector<char *> blocks(count);
    for (size_t i = 0; i < count; i++) {
        if (allocate(&blocks[i], i) != hipSuccess || (i % 5 < 4 && (size_t)blocks[i] % 256 != 0))
            return 1;
        if (i % 50 == 1)
            poke<<<1, 1>>>(blocks[i] + 15);
    }
    (void)hipDeviceSynchronize();
    for (size_t i = 0; i < count / 2; i++) {
        if (i % 50 == 1 && blocks[i][15] != 1)
            return 2;
        if ((i % 5 == 4 ? hipHostUnregister(blocks[i]) : hipFree(blocks[i])) != hipSuccess)
            return 3;
    }
    poke<<<1, 1>>>(blocks[count - 5] + offset);
    return hipDeviceReset();
}

static int want(size_t size)
{
    char *memory = nullptr;
    return hipMalloc(&memory, size) != hipSuccess;
}

// The device's thread then has no room for its stack.
static int starve()
{
    char *memory = nullptr;
    (void)hipMalloc(&memory, 1);
    (void)hipMemset(memory, 0, 1);
    hipFuncAttributes attributes;
    (void)hipFuncGetAttributes(&attributes, reinterpret_cast<const void *>(poke));
    const rlimit tiny = {4096, 4096};
    setrlimit(RLIMIT_DATA, &tiny);
    poke<<<1, 1>>>(memory);
    return hipDeviceSynchronize();
}

int main(int count, char **words)
{
    const std::string mode = words[1];
    if (mode == "leave")
        return leave(words[2]);
    if (mode == "callback")
        return call_back(words[2]);
    if (mode == "overreach")
        return overreach();
    if (mode == "hoard")
        return hoard(atol(words[2]), atoi(words[3]));
    if (mode == "want")
        return want(atol(words[2]));
    if (mode == "starve")
        return starve();
    if (mode == "doubt")
        doubt<<<1, 1>>>(count);
    else
        poke<<<1, 1>>>(nullptr);
    return hipDeviceSynchronize();
}
