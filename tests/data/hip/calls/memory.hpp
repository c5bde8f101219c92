// Memory of all kinds, copies and symbols.

TEST(device_memory_is_filled_copied_and_freed)
{
    std::vector<int> items(1000);
    const size_t size = items.size() * sizeof(int);
    int *first, *second;
    OK(hipMalloc(&first, size));
    OK(hipMalloc(&second, size));
    OK(hipMemset(first, 1, size));
    OK(hipMemsetD32(first + 10, 77, 5));
    OK(hipMemsetD16(first + 20, 0x1234, 3));
    add<<<10, 100>>>(first, 1);
    OK(hipMemcpy(second, first, size, hipMemcpyDeviceToDevice));
    OK(hipMemcpy(items.data(), second, size, hipMemcpyDefault));
    for (int i = 0; i < 1000; i++)
        EQUAL(items[i] - 1, i >= 10 && i < 15 ? 77
                            : i == 20         ? 0x12341234
                            : i == 21         ? 0x01011234
                                              : 0x01010101);
    OK(hipFree(first));
    OK(hipFree(nullptr));
    EQUAL(hipFree(first), hipErrorInvalidValue);
    EQUAL(hipFree(second + 1), hipErrorInvalidValue);
}

TEST(a_copy_past_an_allocation_and_an_allocation_past_the_memory_are_refused)
{
    char bytes[32] = {}, *memory;
    size_t before, after, total;
    OK(hipMemGetInfo(&before, &total));
    OK(hipMalloc(&memory, 16));
    OK(hipMemGetInfo(&after, &total));
    EXPECT(after < before);
    EQUAL(hipMemcpy(memory, bytes, 17, hipMemcpyHostToDevice), hipErrorInvalidValue);
    EQUAL(hipMemset(memory + 8, 0, 9), hipErrorInvalidValue);
    EQUAL(hipMemcpy(nullptr, bytes, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
    OK(hipMemcpy(memory, bytes, 0, hipMemcpyHostToDevice));
    EQUAL(hipMalloc(&memory, total + 1), hipErrorOutOfMemory);
}

TEST(kernels_reach_pinned_registered_and_managed_memory)
{
    int ordinary[64] = {}, *pinned, *mapped, *managed = shared<int>(64);
    OK(hipHostMalloc(&pinned, sizeof ordinary, hipHostMallocMapped));
    std::memset(pinned, 0, sizeof ordinary);
    OK(hipHostRegister(ordinary, sizeof ordinary, hipHostRegisterMapped));
    EQUAL(hipHostRegister(ordinary, 4, 0), hipErrorHostMemoryAlreadyRegistered);
    OK(hipHostGetDevicePointer(reinterpret_cast<void **>(&mapped), ordinary, 0));
    OK(hipMemAdvise(managed, 256, hipMemAdviseSetPreferredLocation, 0));
    OK(hipMemPrefetchAsync(managed, 256, hipCpuDeviceId, nullptr));
    for (int *items : {pinned, mapped, managed})
        add<<<1, 64>>>(items, 3);
    FINISH();
    EQUAL(pinned[63] + ordinary[63] + managed[63], 9);
    OK(hipHostUnregister(ordinary));
    EQUAL(hipHostUnregister(ordinary), hipErrorHostMemoryNotRegistered);
    OK(hipHostFree(pinned));
}

TEST(a_pointer_tells_its_kind_and_its_allocation)
{
    char *on_device, *pinned;
    hipPointerAttribute_t about;
    OK(hipMalloc(&on_device, 100));
    OK(hipHostMalloc(&pinned, 100));
#if HIP_VERSION_MAJOR < 6
#define TYPE memoryType
#else
#define TYPE type
#endif
    OK(hipPointerGetAttributes(&about, on_device + 5));
    EQUAL(about.TYPE, hipMemoryTypeDevice);
    OK(hipPointerGetAttributes(&about, pinned));
    EQUAL(about.TYPE, hipMemoryTypeHost);
    OK(hipPointerGetAttributes(&about, shared<int>()));
    EXPECT(about.isManaged);

    void *start;
    size_t size;
    OK(hipMemGetAddressRange(&start, &size, on_device + 99));
    EXPECT(start == on_device && size == 100);
}

TEST(pitched_rows_are_copied_and_filled)
{
    char in[5][7], out[5][7] = {}, corner[2][3], *rows;
    size_t pitch;
    for (int i = 0; i < 35; i++)
        in[i / 7][i % 7] = static_cast<char>(i);
    OK(hipMallocPitch(reinterpret_cast<void **>(&rows), &pitch, 7, 5));
    OK(hipMemcpy2D(rows, pitch, in, 7, 7, 5, hipMemcpyHostToDevice));
    OK(hipMemset2D(rows + pitch + 2, pitch, 99, 3, 2));
    OK(hipMemcpy2DAsync(out, 7, rows, pitch, 7, 5, hipMemcpyDeviceToHost, nullptr));
    FINISH();
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 7; x++)
            EQUAL(out[y][x], y >= 1 && y < 3 && x >= 2 && x < 5 ? 99 : in[y][x]);
    EQUAL(hipMemcpy2D(rows, pitch, in, 6, 7, 5, hipMemcpyHostToDevice), hipErrorInvalidPitchValue);

    hip_Memcpy2D area = {};
    area.srcMemoryType = hipMemoryTypeDevice, area.srcDevice = rows, area.srcPitch = pitch;
    area.dstMemoryType = hipMemoryTypeHost, area.dstHost = corner, area.dstPitch = 3;
    area.srcXInBytes = 4, area.srcY = 3, area.WidthInBytes = 3, area.Height = 2;
    OK(hipMemcpyParam2D(&area));
    EXPECT(corner[0][0] == 25 && corner[1][2] == 34);
}

TEST(a_box_is_copied_out_of_a_volume)
{
    char in[4][5][6], out[2][3][4];
    for (int i = 0; i < 120; i++)
        in[i / 30][i / 6 % 5][i % 6] = static_cast<char>(i);
    hipPitchedPtr volume;
    OK(hipMalloc3D(&volume, make_hipExtent(6, 5, 4)));
    hipMemcpy3DParms copy = {};
    copy.srcPtr = make_hipPitchedPtr(in, 6, 6, 5), copy.dstPtr = volume;
    copy.extent = make_hipExtent(6, 5, 4), copy.kind = hipMemcpyHostToDevice;
    OK(hipMemcpy3D(&copy));
    OK(hipMemset3D(volume, 127, make_hipExtent(2, 5, 4)));
    copy.srcPtr = volume, copy.dstPtr = make_hipPitchedPtr(out, 4, 4, 3);
    copy.srcPos = make_hipPos(1, 2, 1);
    copy.extent = make_hipExtent(4, 3, 2), copy.kind = hipMemcpyDeviceToHost;
    OK(hipMemcpy3D(&copy));
    for (int i = 0; i < 24; i++) {
        const int z = i / 12, y = i / 4 % 3, x = i % 4;
        EQUAL(out[z][y][x], x == 0 ? 127 : in[z + 1][y + 2][x + 1]);
    }
}

TEST(memory_is_allocated_and_freed_in_a_streams_order)
{
    hipStream_t stream;
    int *items, out[64];
    OK(hipStreamCreate(&stream));
    OK(hipMallocAsync(reinterpret_cast<void **>(&items), sizeof out, stream));
    OK(hipMemsetAsync(items, 0, sizeof out, stream));
    add<<<1, 64, 0, stream>>>(items, 8);
    OK(hipMemcpyAsync(out, items, sizeof out, hipMemcpyDeviceToHost, stream));
    OK(hipFreeAsync(items, stream));
    OK(hipStreamSynchronize(stream));
    EQUAL(out[63], 8);
    EQUAL(hipFree(items), hipErrorInvalidValue);
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int weighted_sum = 100;
__managed__ int visits = 7;

__global__ void weigh()
{
    atomicAdd(&weighted_sum, weights[threadIdx.x]);
    atomicAdd(&visits, 1);
}

TEST(symbols_are_read_and_written_by_the_host)
{
    int value = 30;
    size_t size;
    void *address;
    OK(hipMemcpyToSymbol(HIP_SYMBOL(weights), &value, sizeof value, 8));
    visits += 1;
    weigh<<<1, 4>>>();
    OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(weighted_sum), sizeof value));
    EQUAL(value, 137);
    EQUAL(visits, 12);
    OK(hipGetSymbolSize(&size, HIP_SYMBOL(weights)));
    EQUAL(size, 16);
    OK(hipGetSymbolAddress(&address, HIP_SYMBOL(weights)));
    OK(hipMemcpy(&value, address, sizeof value, hipMemcpyDeviceToHost));
    EQUAL(value, 1);
    EQUAL(hipMemcpyToSymbol(HIP_SYMBOL(weights), &value, 4, 13), hipErrorInvalidValue);
    EQUAL(hipGetSymbolAddress(&address, value), hipErrorInvalidSymbol);
}

TEST(advice_is_read_back_for_the_pages_that_it_named)
{
    const size_t page = 4096;
    char *managed = shared<char>(3 * page);
    const auto attribute = [&](hipMemRangeAttribute which, size_t pages) {
        int value = 77;
        OK(hipMemRangeGetAttribute(&value, sizeof value, which, managed, pages * page));
        return value;
    };
    OK(hipMemAdvise(managed, 2 * page, hipMemAdviseSetReadMostly, 0));
    OK(hipMemAdvise(managed, page, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
    OK(hipMemAdvise(managed, page, hipMemAdviseSetCoarseGrain, 0));
    OK(hipMemAdvise(managed, page, hipMemAdviseSetAccessedBy, 0));
    OK(hipMemPrefetchAsync(managed, 3 * page, 0, nullptr));
    EQUAL(attribute(hipMemRangeAttributeReadMostly, 2), 1);
    EQUAL(attribute(hipMemRangeAttributeReadMostly, 3), 0);
    EQUAL(attribute(hipMemRangeAttributePreferredLocation, 1), hipCpuDeviceId);
    EQUAL(attribute(hipMemRangeAttributePreferredLocation, 2), hipInvalidDeviceId);
    EQUAL(attribute(hipMemRangeAttributeLastPrefetchLocation, 3), 0);
    EQUAL(attribute(hipMemRangeAttributeCoherencyMode, 1), hipMemRangeCoherencyModeCoarseGrain);
    EQUAL(attribute(hipMemRangeAttributeCoherencyMode, 2), hipMemRangeCoherencyModeIndeterminate);
    int users[2];
    OK(hipMemRangeGetAttribute(users, sizeof users, hipMemRangeAttributeAccessedBy, managed, page));
    EXPECT(users[0] == 0 && users[1] == hipInvalidDeviceId);
    OK(hipMemAdvise(managed, 1, hipMemAdviseUnsetReadMostly, 0));
    EQUAL(attribute(hipMemRangeAttributeReadMostly, 1), 0);
    EQUAL(hipMemAdvise(managed, 4 * page, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
}

TEST(virtual_memory_is_mapped_twice_and_used_across_the_seam)
{
    hipMemAllocationProp kind = {};
    kind.type = hipMemAllocationTypePinned, kind.location = {hipMemLocationTypeDevice, 0};
    const hipMemAccessDesc grant = {kind.location, hipMemAccessFlagsProtReadWrite};
    size_t size;
    char *start;
    hipMemGenericAllocationHandle_t memory;
    OK(hipMemGetAllocationGranularity(&size, &kind, hipMemAllocationGranularityMinimum));
    OK(hipMemCreate(&memory, size, &kind, 0));
    OK(hipMemAddressReserve(reinterpret_cast<void **>(&start), 3 * size, 1 << 21, nullptr, 0));
    EQUAL(reinterpret_cast<uintptr_t>(start) % (1 << 21), 0);
    OK(hipMemMap(start, size, 0, memory, 0));
    OK(hipMemMap(start + size, size, 0, memory, 0));
    EQUAL(hipMemMap(start, size, 0, memory, 0), hipErrorInvalidValue);
    EQUAL(hipMemMap(start + 3 * size, size, 0, memory, 0), hipErrorInvalidValue);
    OK(hipMemRelease(memory));
    EQUAL(hipMemset(start, 0, size), hipErrorInvalidValue);
    EQUAL(hipMemSetAccess(start, 3 * size, &grant, 1), hipErrorInvalidValue);
    OK(hipMemSetAccess(start, 2 * size, &grant, 1));

    int seam[2];
    OK(hipMemset(start, 0, size));
    add<<<1, 1>>>(reinterpret_cast<int *>(start), 5);
    OK(hipMemcpy(seam, start + size - sizeof(int), sizeof seam, hipMemcpyDeviceToHost));
    EXPECT(seam[0] == 0 && seam[1] == 5);
    EQUAL(hipMemAddressFree(start, 3 * size), hipErrorInvalidValue);
    OK(hipMemUnmap(start, 2 * size));
    EQUAL(hipMemset(start, 0, size), hipErrorInvalidValue);
    OK(hipMemAddressFree(start, 3 * size));
}

TEST(a_pool_is_the_devices_until_it_is_destroyed)
{
    hipMemPoolProps kind = {hipMemAllocationTypePinned, {}, {hipMemLocationTypeDevice, 0}};
    hipMemPool_t first, own, current;
    hipMemAccessFlags access;
    OK(hipDeviceGetDefaultMemPool(&first, 0));
    OK(hipMemPoolCreate(&own, &kind));
    OK(hipMemPoolGetAccess(&access, own, &kind.location));
    EQUAL(access, hipMemAccessFlagsProtReadWrite);
    OK(hipDeviceSetMemPool(0, own));
    OK(hipDeviceGetMemPool(&current, 0));
    EXPECT(current == own);
    OK(hipMemPoolDestroy(own));
    OK(hipDeviceGetMemPool(&current, 0));
    EXPECT(current == first);
}
