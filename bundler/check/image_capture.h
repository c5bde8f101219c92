/* Captures the toolchain that a manifest uses as an image, and proves it before it is published. */
#pragma once

#include "build/build.h"
#include "image/publish.h"

typedef struct {
    const Manifest *manifest;
    BuildOptions options;
    ImageName destination;
    RegistryOptions registry;
} CaptureRequest;

/* Start it as `{0}`. */
typedef struct {
    /* The build that failed, or else the one in the captured image. NULL if there was neither. */
    const Build *build;
    WrittenImage image; /* on success; its folder is gone */
} Captured;

/* Builds every fixture and runs every check's program on the CPU device, to see which files they
 * use. Nothing is published unless both can be repeated in an image of those files. */
MUST_CHECK bool image_capture(Arena *arena, const CaptureRequest *request, Captured *captured,
                              Error *error);
