/* driver OBJECT KERNEL LINE HOST_LINE: runs a kernel between copies in other streams, and prints
 * its result. The lines are the statements to leave out of kernels.hip and of this file, or 0.
 * It is plain C, which compiles far sooner. */
#include "shape.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) ((call) == hipSuccess ? (void)0 : (fputs(#call " failed\n", stderr), exit(1)))

int main(int count, char **words)
{
    if (count != 5)
        return 2;
    hipModule_t module;
    hipFunction_t kernel;
    OK(hipModuleLoad(&module, words[1]));
    OK(hipModuleGetFunction(&kernel, module, words[2]));
    int line = atoi(words[3]);
    const int removed = atoi(words[4]);

    enum { IN_SIZE = INPUTS * sizeof(unsigned), OUT_SIZE = OUTPUTS * sizeof(unsigned) };
    void *in, *out;
    unsigned *host;
    OK(hipMalloc(&in, IN_SIZE));
    OK(hipMalloc(&out, 2 * OUT_SIZE));
    OK(hipHostMalloc((void **)&host, IN_SIZE + OUT_SIZE, 0));
    for (unsigned i = 0; i < INPUTS; i++)
        host[i] = INPUT(i);
    hipStream_t upload, work, download;
    hipEvent_t uploaded, computed;
    OK(hipStreamCreateWithFlags(&upload, hipStreamNonBlocking));
    OK(hipStreamCreateWithFlags(&work, hipStreamNonBlocking));
    OK(hipStreamCreateWithFlags(&download, hipStreamNonBlocking));
    OK(hipEventCreate(&uploaded));
    OK(hipEventCreate(&computed));

    INITIALIZE(OK(hipMemsetAsync(out, 0, 2 * OUT_SIZE, NULL)));
    ORDER(OK(hipDeviceSynchronize()));
    INITIALIZE(OK(hipMemcpyAsync(in, host, IN_SIZE, hipMemcpyHostToDevice, upload)));
    ORDER(OK(hipEventRecord(uploaded, upload)));
    ORDER(OK(hipStreamWaitEvent(work, uploaded, 0)));
    void *arguments[] = {&in, &out, &line};
    OK(hipModuleLaunchKernel(kernel, GROUPS, 1, 1, THREADS, 1, 1, 0, work, arguments, NULL));
    ORDER(OK(hipEventRecord(computed, work)));
    ORDER(OK(hipStreamWaitEvent(download, computed, 0)));
    OK(hipMemcpyAsync(host + INPUTS, out, OUT_SIZE, hipMemcpyDeviceToHost, download));
    ORDER(OK(hipStreamSynchronize(download)));
    OK(hipMemsetAsync(out, 0, OUT_SIZE, work));
    OK(hipDeviceSynchronize());

    for (unsigned i = 0; i < OUTPUTS; i++)
        printf("%u\n", host[INPUTS + i]);
    return 0;
}
