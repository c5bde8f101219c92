/* Finds values in a MessagePack document without unpacking it.
 *
 * msgpack-c can only unpack a value whole, and takes memory for as many elements as an array
 * claims before it has seen one. So it is given only the small values that were measured here. */
#pragma once

#include "base/bytes.h"

/* Takes one whole value. Like the others, it sets `overrun` if the document is damaged. */
Bytes messagepack_value(Cursor *cursor);
/* Each takes the head of a container, and gives its number of elements or pairs. */
uint64_t messagepack_array(Cursor *cursor);
uint64_t messagepack_map(Cursor *cursor);
/* The value under a key, in the map that `map` starts with; empty if there is none. */
Bytes messagepack_member(Bytes map, const char *key);
/* The text of a string value; empty for another type. */
Bytes messagepack_string(Bytes value);
