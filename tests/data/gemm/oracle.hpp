// What the two oracles share. Each asks a real library for the product of a `gemm` check, and this
// prints what the library gives each GEMM kernel, as `fixture test -v` would without the names.
//
//   ORACLE TYPES TRANSPOSE M N K BATCH FEATURES PATTERN
//
// TYPES is such as HS, FEATURES has any of the words below, and the pattern picks solutions.
#pragma once

#include <dlfcn.h>
#include <fnmatch.h>
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if (const int status = (call)) {                                                           \
            fprintf(stderr, "%s gave %d\n", #call, status);                                        \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static std::map<uint64_t, std::string> buffers;
static std::map<hipFunction_t, std::string> kernels;
static const char *printed_kernels = "Cijk_A*_MT*";
static int printed;

static void *buffer(const std::string &name, size_t size)
{
    void *memory;
    CHECK(hipMalloc(&memory, size));
    CHECK(hipMemset(memory, 0, size));
    buffers[(uint64_t)memory] = name;
    return memory;
}

// The strides are those that docs/gemm.md gives.
struct Matrix {
    int rows, columns, leading, stride;
    void *memory;
};

struct Problem {
    std::string types, features;
    bool a_turned, b_turned;
    int m, n, k, batch;
    const char *pattern;
    Matrix a, b, c, d;
    union Scalar {
        _Float16 f16;
        float f32;
        double f64;
        int i32;
    } alpha, beta;

    bool has(const char *feature) const
    {
        return features.find(feature) != std::string::npos;
    }

    Matrix matrix(const char *name, int rows, int columns) const
    {
        const int gap = has("dense") ? 0 : 16 * (name[0] - 'A' + 1);
        const int stride = (rows + gap) * columns + 2 * gap;
        return {rows, columns, rows + gap, stride, buffer(name, sizeof(double) * stride * batch)};
    }

    Scalar scalar(int value) const
    {
        Scalar scalar = {};
        if (has("narrow"))
            scalar.f16 = value;
        else if (types[0] == 'I')
            scalar.i32 = value;
        else if (types[0] == 'D')
            scalar.f64 = value;
        else
            scalar.f32 = value;
        return scalar;
    }

    explicit Problem(char **words)
        : types(words[1]), features(words[7]), a_turned(words[2][0] == 'T'),
          b_turned(words[2][1] == 'T'), m(atoi(words[3])), n(atoi(words[4])), k(atoi(words[5])),
          batch(atoi(words[6])), pattern(words[8]),
          a(matrix("A", a_turned ? k : m, a_turned ? m : k)),
          b(matrix("B", b_turned ? n : k, b_turned ? k : n)), c(matrix("C", m, n)),
          d(matrix("D", m, n)), alpha(scalar(2)), beta(scalar(-3))
    {
    }
};

// An address that we did not allocate is one of the library's workspaces.
static void print_arguments(const char *bytes, size_t size)
{
    for (size_t at = 0; at + 4 <= size; at += 4) {
        uint64_t value = 0;
        memcpy(&value, bytes + at, at + 8 <= size ? 8 : 4);
        hipDeviceptr_t base;
        size_t length;
        if (value >> 40 == 0 || hipMemGetAddressRange(&base, &length, (void *)value)) {
            printf(" 0x%x", (uint32_t)value);
            continue;
        }
        printf(" &%s", buffers.count(value) ? buffers[value].c_str() : "workspace");
        at += 4;
    }
    (void)hipGetLastError();
}

#define NEXT(name) ((decltype(&name))dlsym(RTLD_NEXT, #name))

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    const hipError_t status = NEXT(hipModuleGetFunction)(function, module, name);
    if (status == hipSuccess)
        kernels[*function] = name;
    return status;
}

// Only those that the pattern picks are run, and none of rocBLAS's fallbacks in C++ (KLS).
hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t x, uint32_t y, uint32_t z,
                                    uint32_t block, uint32_t block_y, uint32_t block_z,
                                    size_t shared, hipStream_t stream, void **arguments,
                                    void **extra, hipEvent_t start, hipEvent_t stop, uint32_t flags)
{
    const char *const name = kernels[function].c_str();
    if (fnmatch(printed_kernels, name, 0) != 0 || strstr(name, "_KLS_"))
        return hipSuccess;
    printf("%s grid %u %u %u block %u", name, x / block, y / block_y, z / block_z,
           block * block_y * block_z);
    print_arguments((const char *)extra[1], *(size_t *)extra[3]);
    printf("\n");
    printed++;
    return NEXT(hipExtModuleLaunchKernel)(function, x, y, z, block, block_y, block_z, shared,
                                          stream, arguments, extra, start, stop, flags);
}

enum { KERNELS_WANTED = 3 };
