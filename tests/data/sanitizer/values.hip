// Each kernel named bad_* reads something that nothing wrote, and the value is used. Those named
// fine_* read nothing such, or only drop or copy it.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

constexpr int COUNT = 64;
constexpr size_t ROOM = 4096;

// Of the array, only the first `count` elements are written.
template <typename T> __device__ T *staged(int count)
{
    __shared__ T values[COUNT];
    if (threadIdx.x < count)
        values[threadIdx.x] = T(threadIdx.x);
    __syncthreads();
    return values;
}

KERNEL bad_last_element(int *out, int count)
{
    out[threadIdx.x] = staged<int>(count)[threadIdx.x];
}
KERNEL bad_last_half(short *out, int count)
{
    out[threadIdx.x] = staged<short>(count)[threadIdx.x];
}
KERNEL bad_widened(int *out, int count)
{
    out[threadIdx.x] = staged<unsigned char>(count)[threadIdx.x];
}
KERNEL bad_address(int *out, int count)
{
    out[staged<int>(count)[threadIdx.x] & 63] = 1;
}
KERNEL bad_times_zero(float *out, int count)
{
    out[threadIdx.x] = staged<float>(count)[threadIdx.x] * (threadIdx.x < count);
}
KERNEL bad_branch(int *out, int count)
{
    if (staged<double>(count)[threadIdx.x] == 1000)
        out[threadIdx.x] = 1;
}
KERNEL bad_shuffle(int *out, int count)
{
    int sum = staged<int>(count)[threadIdx.x];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down(sum, step, 32);
    if (threadIdx.x % 32 == 0)
        out[threadIdx.x] = sum;
}
__device__ __attribute__((noinline)) int square(int index, int count)
{
    int local[COUNT];
    for (int i = 0; i < count; i++)
        local[i] = i * i;
    return local[index];
}
// The first call leaves a value where the second one's should be.
KERNEL bad_local_array(int *out, int count)
{
    out[threadIdx.x] = square(threadIdx.x, count + 1);
    out[threadIdx.x] += square(threadIdx.x, count);
}
KERNEL bad_printf(int *, int count)
{
    int value = staged<int>(count)[threadIdx.x];
    if (threadIdx.x == count)
        printf("%d\n", value);
}
KERNEL bad_malloc(int *out, int count)
{
    if (threadIdx.x > 0)
        return;
    int *volatile block = (int *)malloc(COUNT * sizeof(int));
    *out = block[count] + 1;
}

KERNEL fine_selected(float *out, int count)
{
    float value = ((volatile float *)staged<float>(count))[threadIdx.x];
    out[threadIdx.x] = threadIdx.x < count ? value : 0;
}
KERNEL fine_masked(int *out, int count)
{
    out[threadIdx.x] = staged<int>(count)[threadIdx.x] & -(threadIdx.x < count);
}
KERNEL fine_shuffled(int *out, int count)
{
    out[threadIdx.x] = __shfl(staged<int>(count)[threadIdx.x], 0);
}
KERNEL fine_malloc(int *out, int count)
{
    int *volatile block = (int *)malloc(COUNT * sizeof(int));
    block[count] = 1;
    out[threadIdx.x] = block[count];
    free(block);
}

struct Short {
    char a;
    int b;
};
struct Wide {
    int a;
    double b;
};
struct Trailing {
    double a;
    double b;
    char c;
};
struct Fields {
    unsigned a : 3, b : 9;
};

KERNEL fine_read_whole(Wide *out, int)
{
    Wide own = out[threadIdx.x];
    own.a = own.b = 1;
    out[COUNT + threadIdx.x] = own;
}

template <typename T> __device__ void copy_structs(T *out, int count)
{
    __shared__ T shared[COUNT];
    T local[4];
    for (int i = 0; i <= count % 4; i++)
        local[i].a = i, local[i].b = threadIdx.x;
    shared[threadIdx.x] = local[threadIdx.x % 4];
    __syncthreads();
    T changed = shared[count - threadIdx.x];
    changed.b += changed.a == 1;
    out[threadIdx.x] = changed;
    out[COUNT + threadIdx.x] = shared[threadIdx.x];
}
KERNEL fine_short(Short *out, int count)
{
    copy_structs(out, count);
}
KERNEL fine_wide(Wide *out, int count)
{
    copy_structs(out, count);
}
KERNEL fine_fields(Fields *out, int count)
{
    copy_structs(out, count);
}
KERNEL fine_trailing(Trailing *out, int count)
{
    Trailing &own = out[threadIdx.x];
    own.a = own.b = own.c = 1;
    __syncthreads();
    Trailing changed = out[count - threadIdx.x];
    changed.c++;
    out[COUNT + threadIdx.x] = changed;
}

__device__ __forceinline__ void add(int *out, const int *in)
{
    out[threadIdx.x] = in[threadIdx.x] + 1;
}
KERNEL bad_allocated(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_partly_filled(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_copied(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_copied_on(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_pooled(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_pitched(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_to_managed(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_to_variable(int *out, const int *in)
{
    add(out, in);
}
KERNEL bad_counter(int *out, const int *)
{
    atomicAdd(out, 1);
}
KERNEL fine_filled(int *out, const int *in)
{
    add(out, in);
}
KERNEL fine_copied(int *out, const int *in)
{
    add(out, in);
}
KERNEL fine_from_managed(int *out, const int *in)
{
    add(out, in);
}
KERNEL fine_from_variable(int *out, const int *in)
{
    add(out, in);
}
KERNEL fine_never_seen(int *out, const int *in)
{
    add(out, in);
}

__device__ int variable[COUNT];
static char host[ROOM];

template <typename T = int> static T *fresh()
{
    void *memory;
    hipMalloc(&memory, ROOM);
    return (T *)memory;
}

template <typename T, typename Argument, typename Given>
static void run(void (*kernel)(T *, Argument), Given argument)
{
    T *out = fresh<T>();
    kernel<<<1, COUNT>>>(out, argument);
    hipMemcpy(host, out, ROOM, hipMemcpyDeviceToHost);
    hipFree(out);
}

static void run_on_memory()
{
    const size_t size = COUNT * sizeof(int);
    int *in = fresh(), *other = fresh();
    run(bad_allocated, in);
    run(bad_counter, in);
    hipMemset(in, 0, size - sizeof(int));
    run(bad_partly_filled, in);
    hipMemcpy(other, in, size, hipMemcpyDeviceToDevice);
    run(bad_copied, other);

    fine_never_seen<<<1, COUNT>>>(other, in);
    bad_copied_on<<<1, COUNT>>>(other, in);
    hipMemcpy(other + COUNT, other, size, hipMemcpyDeviceToDevice);
    hipMemcpy(host, other + COUNT, size, hipMemcpyDeviceToHost);

    hipMallocManaged(&other, size);
    run(fine_from_managed, other);
    bad_to_managed<<<1, COUNT>>>(other, in);

    hipGetSymbolAddress((void **)&other, HIP_SYMBOL(variable));
    run(fine_from_variable, other);
    bad_to_variable<<<1, COUNT>>>(other, in);
    hipMemcpyFromSymbol(host, HIP_SYMBOL(variable), size);

    hipMemset(in, 0, size);
    run(fine_filled, in);
    hipMemcpy(other = fresh(), host, size, hipMemcpyHostToDevice);
    run(fine_copied, other);

    hipMallocAsync((void **)&other, size, nullptr);
    run(bad_pooled, other);
    size_t pitch;
    hipMallocPitch((void **)&other, &pitch, 16, 4);
    hipMemset2D(other, pitch, 0, 16, 4);
    run(bad_pitched, other);
}

template <typename... Kernels> static void run_all(Kernels... kernels)
{
    (run(kernels, COUNT - 1), ...);
}

int main()
{
    run_all(bad_last_element, bad_last_half, bad_widened, bad_address, bad_times_zero, bad_branch,
            bad_shuffle, bad_local_array, bad_printf, bad_malloc);
    run_all(fine_selected, fine_masked, fine_shuffled, fine_malloc, fine_short, fine_wide,
            fine_fields, fine_trailing, fine_read_whole);
    run_on_memory();
}
