// What the HIP test programs share. Each TEST runs in a process of its own, so that a fault in one
// does not hide the others. Arguments name the tests to run; without any, all run.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

struct Test {
    const char *name;
    void (*run)();
};

static std::vector<Test> tests;

#define TEST(name)                                                                                 \
    static void name();                                                                            \
    static const int name##_is_listed = (tests.push_back({#name, name}), 0);                       \
    static void name()

static void expect(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    std::printf("%s:%d: not so: %s\n", file, line, text);
    std::exit(EXIT_FAILURE);
}

static void expect_equal(long double found, long double wanted, const char *text, const char *file,
                         int line)
{
    if (found != wanted)
        std::printf("found %.21Lg, expected %.21Lg\n", found, wanted);
    expect(found == wanted, text, file, line);
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EQUAL(found, wanted) expect_equal(found, wanted, #found " == " #wanted, __FILE__, __LINE__)
#define OK(...) expect_equal((__VA_ARGS__), hipSuccess, #__VA_ARGS__, __FILE__, __LINE__)
#define FINISH() (OK(hipGetLastError()), OK(hipDeviceSynchronize()))

// Zeroed memory that both sides can use. The process ends with its test, so nothing is freed.
template <class T> static T *shared(size_t count = 1)
{
    T *items = nullptr;
    OK(hipMallocManaged(&items, count * sizeof(T)));
    std::memset(static_cast<void *>(items), 0, count * sizeof(T));
    return items;
}

// Well-mixed bits, the same on both sides.
__host__ __device__ static inline unsigned scramble(unsigned x)
{
    x = (x + 1) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

__device__ static inline unsigned global_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

int main(int count, char **words)
{
    int run = 0, passed = 0;
    for (const Test &test : tests) {
        if (count > 1 && std::none_of(words + 1, words + count,
                                      [&](char *word) { return !std::strcmp(word, test.name); }))
            continue;
        std::fflush(stdout);
        if (fork() == 0) {
            alarm(300);
            test.run();
            std::exit(EXIT_SUCCESS);
        }
        int status = 0;
        wait(&status);
        run++;
        passed += status == 0;
        if (status != 0)
            std::printf("FAILED %s\n", test.name);
    }
    std::printf("%d of %d pass\n", passed, run);
    return run == 0 || passed < run;
}
