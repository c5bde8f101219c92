// Two kernels and a program, with switches for the ways in which builds differ. It includes
// nothing, so that clang builds it in a tenth of the time.
#define KERNEL extern "C" __attribute__((global)) void

#ifndef STEP
#define STEP 3
#endif
#ifndef OBJECT
#define OBJECT "/build/a.hsaco"
#endif
#ifndef GREETING
#define GREETING "hello"
#endif
#ifndef STATUS
#define STATUS 5
#endif

struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" int puts(const char *);
extern "C" int printf(const char *, ...);

__attribute__((device)) int counter;

KERNEL add(int *values, double unused, int count)
{
    const int i = __builtin_amdgcn_workitem_id_x();
    if (i < count)
        values[i] += STEP + counter;
}

#ifndef WITHOUT_REVERSE
__attribute__((global)) void reverse(float *values)
{
    __attribute__((shared)) float held[64];
    const int i = __builtin_amdgcn_workitem_id_x();
    held[i] = values[i];
    __builtin_amdgcn_s_barrier();
    values[i] = held[63 - i];
}
#endif

#ifdef WITH_CLEAR
KERNEL clear(int *values)
{
    *values = 0;
}
#endif

int main(int count, char **)
{
    puts(GREETING);
    puts(OBJECT);
    printf("%f after the path\n", count * 2.5);
    return count + STATUS;
}
