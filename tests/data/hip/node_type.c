/* Prints the number that the runtime gives to the type of an empty node. */
#include <stddef.h>
#include <stdio.h>

int hipGraphCreate(void **graph, unsigned flags);
int hipGraphAddEmptyNode(void **node, void *graph, void **dependencies, size_t count);
int hipGraphNodeGetType(void *node, int *type);

#ifdef COMPILER
__asm__(".ident \"" COMPILER "\"");
#endif
#ifdef IMPORT
void IMPORT(void);
void (*const imported)(void) = IMPORT;
#endif

int main(void)
{
    void *graph = NULL;
    void *node = NULL;
    int type = -1;
    if (hipGraphCreate(&graph, 0) || hipGraphAddEmptyNode(&node, graph, NULL, 0) ||
        hipGraphNodeGetType(node, &type))
        return 1;
    printf("%d\n", type);
    return 0;
}
