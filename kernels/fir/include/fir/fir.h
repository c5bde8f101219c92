#pragma once

// Filters `count` samples in device memory. Those before the first count as 0.
void fir_filter(const float *samples, float *filtered, int count);
