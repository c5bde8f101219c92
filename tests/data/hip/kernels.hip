// What whole programs do on the device, each against a computation on the host.
#include "harness.hpp"

// Runs `function` for each index on the device, and expects what it gives on the host.
template <class T, T (*function)(unsigned)> __global__ void tabulate(T *results)
{
    results[global_index()] = function(global_index());
}

#define AGREES(Type, function)                                                                     \
    do {                                                                                           \
        Type *results = shared<Type>(300);                                                         \
        tabulate<Type, function><<<3, 100>>>(results);                                             \
        FINISH();                                                                                  \
        for (unsigned i = 0; i < 300; i++)                                                         \
            EQUAL(results[i], function(i));                                                        \
    } while (0)

#include "kernels/grids.hpp"
#include "kernels/language.hpp"
#include "kernels/numbers.hpp"
#include "kernels/services.hpp"
#include "kernels/waves.hpp"
#ifndef RDNA
#include "kernels/matrix.hpp"
#endif
