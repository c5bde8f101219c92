// What a kernel asks of the host: printf, assert and malloc.
#include <cassert>
#include <csignal>
#include <string>

// What `work` writes to a descriptor in a process of its own, and how that ends.
static std::string output_of(int descriptor, int *status, void (*work)())
{
    int ends[2];
    EQUAL(pipe(ends), 0);
    if (fork() == 0) {
        dup2(ends[1], descriptor);
        work();
        FINISH();
        std::exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    std::string text;
    for (char byte; read(ends[0], &byte, 1) == 1;)
        text += byte;
    wait(status);
    return text;
}

#define PRINTED(i)                                                                                 \
    "%d|%5u|%-4x|%lld|%c|%.3f|%e|%*d|100%%|%s, which is longer than one piece of a message\n",     \
        -(i), (i), 250 + (i), -(1ll << 40) * (i), 'a' + (i) % 26, (i) / 3.0f, (i) * 1e100, 4, (i), \
        (i) % 2 ? "odd" : "even"

__global__ void print()
{
    const int i = global_index();
    if (i % 50 == 1)
        printf(PRINTED(i));
}

TEST(printf_prints_as_the_hosts_does_in_the_order_of_the_grid)
{
    int status;
    std::string wanted;
    for (int i = 1; i < 150; i += 50) {
        char line[256];
        wanted.append(line, std::snprintf(line, sizeof line, PRINTED(i)));
    }
    EXPECT(output_of(STDOUT_FILENO, &status, [] { print<<<3, 50>>>(); }) == wanted);
    EQUAL(status, 0);
}

__global__ void keep_busy()
{
    for (volatile int i = 0; i < 1000; i++)
        continue;
}

TEST(that_order_holds_after_a_kernel_that_had_several_threads)
{
    int status;
    const std::string alone = output_of(STDOUT_FILENO, &status, [] { print<<<200, 50>>>(); });
    EXPECT(alone == output_of(STDOUT_FILENO, &status, [] {
               keep_busy<<<8, 64>>>();
               print<<<200, 50>>>();
           }));
    EXPECT(!alone.empty());
}

__global__ void insist(unsigned limit)
{
    assert(threadIdx.x < limit);
}

TEST(a_failed_assertion_aborts_with_its_text)
{
    int status;
    EXPECT(output_of(STDERR_FILENO, &status, [] { insist<<<1, 9>>>(9); }).empty());
    const std::string text = output_of(STDERR_FILENO, &status, [] { insist<<<1, 9>>>(8); });
    EXPECT(text.find("threadIdx.x < limit") != text.npos);
    EXPECT(text.find("work-item (8, 0, 0)") != text.npos);
    EQUAL(WTERMSIG(status), SIGABRT);
}

// Before version 5 a kernel has no argument for the heap. ROCm 5.2's malloc reads a clock that
// RDNA 3 dropped.
#if CODE_OBJECT_VERSION >= 5 && (!defined RDNA || HIP_VERSION_MAJOR > 5)
__global__ void allocate(unsigned **blocks)
{
    const unsigned i = global_index(), count = 1 + i * i;
    blocks[i] = static_cast<unsigned *>(malloc(count * sizeof(unsigned)));
    blocks[i][0] = blocks[i][count - 1] = i;
}

__global__ void release(unsigned **blocks, unsigned *sum)
{
    const unsigned i = global_index();
    atomicAdd(sum, blocks[i][0] + blocks[i][i * i]);
    free(blocks[i]);
}

TEST(what_one_kernel_allocates_the_next_can_use)
{
    unsigned **blocks = shared<unsigned *>(80), *sum = shared<unsigned>();
    allocate<<<2, 40>>>(blocks);
    release<<<2, 40>>>(blocks, sum);
    FINISH();
    EQUAL(*sum, 80 * 79);
}

__global__ void hoard(unsigned *granted)
{
    for (int i = 0; i < 8; i++)
        if (char *const block = static_cast<char *>(malloc(64 << 20))) {
            block[(64 << 20) - 1] = 1;
            ++*granted;
        }
}

__global__ void overrun(size_t size)
{
    static_cast<volatile char *>(malloc(size))[size] = 1;
}

TEST(a_kernels_heap_grows_and_its_large_blocks_have_bounds)
{
    unsigned *granted = shared<unsigned>();
    hoard<<<1, 1>>>(granted);
    FINISH();
    EQUAL(*granted, 8);

    int status = 0;
    const std::string said = output_of(2, &status, [] { overrun<<<1, 1>>>(5000); });
    EQUAL(WTERMSIG(status), SIGABRT);
    EQUAL(said.find("5000 bytes") != std::string::npos, true);
}
#endif

#if HIP_VERSION_MAJOR > 5
__global__ void watch_the_clocks(long long *elapsed)
{
    const long long start = wall_clock64(), cycles = clock64();
    while (wall_clock64() - start < 1000 || clock64() == cycles) {
    }
    *elapsed = wall_clock64() - start;
}

TEST(the_clocks_advance)
{
    long long *elapsed = shared<long long>();
    watch_the_clocks<<<1, 1>>>(elapsed);
    FINISH();
    EXPECT(*elapsed >= 1000);
}
#endif
