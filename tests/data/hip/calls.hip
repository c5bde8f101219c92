// The runtime's calls, against ROCm's own header. It needs module.hsaco in the working directory.
#include "harness.hpp"

__global__ void add(int *items, int amount)
{
    items[global_index()] += amount;
}

__global__ void multiply(int *items, int factor)
{
    items[global_index()] *= factor;
}

#include "calls/devices.hpp"
#include "calls/graphs.hpp"
#include "calls/memory.hpp"
#include "calls/modules.hpp"
#include "calls/streams.hpp"
