#include "softgpu/memory.h"
#include "support/unit.h"

#include <stdlib.h>

enum { SPACE = 4096, LARGEST = 8 };

/* The answers come from an array that gives each address the start of what holds it, or 0. */
static void the_map_agrees_with_a_plain_array(void **state)
{
    (void)state;
    AUTO(Memory) memory = {0};
    uint64_t holder[SPACE + LARGEST] = {0};
    MemoryHint hint = {0};
    unsigned seed = 1;
    for (int round = 0; round < 100000; round++) {
        const uint64_t address = 1 + (uint64_t)rand_r(&seed) % (SPACE - 1);
        const uint64_t size = 1 + (uint64_t)rand_r(&seed) % LARGEST;
        bool is_free = true;
        for (uint64_t i = address; i < address + size; i++)
            is_free &= holder[i] == 0;
        const Allocation *found = memory_find_again(&memory, address, &hint);
        assert_int_equal(found ? found->address : 0, holder[address]);

        if (rand_r(&seed) % 2) {
            assert_int_equal(memory_add(&memory, (Allocation){address, size}), is_free);
            for (uint64_t i = address; is_free && i < address + size; i++)
                holder[i] = address;
        } else {
            assert_int_equal(memory_remove(&memory, address), holder[address] == address);
            for (uint64_t i = address; holder[i] == address; i++)
                holder[i] = 0;
        }
        found = memory_find_again(&memory, address, &hint);
        assert_int_equal(found ? found->address : 0, holder[address]);

        uint64_t next = address;
        while (next < SPACE && holder[next] != next)
            next++;
        found = memory_from(&memory, address);
        assert_int_equal(found ? found->address : SPACE, next);
    }
}

static void the_nearest_allocation_is_never_the_runtimes_own(void **state)
{
    (void)state;
    AUTO(Memory) memory = {0};
    assert_true(memory_add(&memory, (Allocation){200, 10, ALLOCATION_RUNTIME}));
    assert_null(memory_nearest(&memory, 220));
    assert_true(memory_add(&memory, (Allocation){100, 10}));
    assert_true(memory_add(&memory, (Allocation){400, 10}));
    assert_int_equal(memory_nearest(&memory, 0)->address, 100);
    assert_int_equal(memory_nearest(&memory, 220)->address, 100);
    assert_int_equal(memory_nearest(&memory, 300)->address, 400);
    assert_int_equal(memory_nearest(&memory, UINT64_MAX)->address, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_agrees_with_a_plain_array),
        cmocka_unit_test(the_nearest_allocation_is_never_the_runtimes_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
