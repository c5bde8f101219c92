/* Why a fixture differs from the digest that a run area lists. */
#pragma once

#include "build/build.h"
#include "runarea/runarea.h"

/* Replaces the causes of each fixture that differs, in a build of the area's manifest. */
void area_causes_apply(Arena *arena, const RunArea *area, Build *build);
