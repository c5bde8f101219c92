/* Finds a signing key in a stream: as its bytes, in PEM or DER, in base64 or hexadecimal, as its
 * PEM file in base64, or encrypted as it was loaded. It does not look into what is compressed. */
#pragma once

#include "bundle/key.h"

/* Start it as NULL. Clean-up wipes it. */
typedef struct LeakScanState *LeakScan;
void LeakScan_cleanup(LeakScan *scan);

LeakScan leak_scan_open(const SigningKey *key);
/* Takes the next piece of the stream. */
bool leak_scan_finds(LeakScan scan, Bytes piece);
