/* The machine's interface, under names that do not clash with those of codeobj/target.h. */
#pragma once

#define Processor Architecture
#include "softgpu/dispatch.h"
#undef Processor

#define ARCHITECTURE_GFX90A PROCESSOR_GFX90A
#define ARCHITECTURE_GFX942 PROCESSOR_GFX942
#define ARCHITECTURE_GFX950 PROCESSOR_GFX950
#define architecture_parse processor_parse
#define architecture_lds_size processor_lds_size
