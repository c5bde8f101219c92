/* loader FILE KERNEL: runs one work-item of a kernel that takes a pointer, and prints what it
 * stored there. It declares HIP's calls itself, so that a plain C compiler builds it quickly. */
#include <stddef.h>
#include <stdio.h>

int hipHostMalloc(void *place, size_t size, unsigned flags);
int hipModuleLoad(void **module, const char *path);
int hipModuleGetFunction(void **function, void *module, const char *name);
int hipModuleLaunchKernel(void *function, ...);
int hipDeviceSynchronize(void);

int main(int count, char **words)
{
    void *module = NULL;
    void *function = NULL;
    int *memory = NULL;
    void *arguments[] = {(void *)&memory};
    if (count != 3 || hipHostMalloc((void *)&memory, sizeof *memory, 0) ||
        hipModuleLoad(&module, words[1]) || hipModuleGetFunction(&function, module, words[2]) ||
        hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL) ||
        hipDeviceSynchronize())
        return 1;
    printf("stored %d\n", *memory);
    return 0;
}
