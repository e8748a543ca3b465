/* libdeflate accepts some damaged streams that zlib, and so the JDK, rejects. This tells where that cannot happen. */
#pragma once
#include "base/memory.h"

/* Whether the raw deflate stream is a single block whose own Huffman codes are complete and have no reserved symbol.
 * Every string of bits then has one meaning, and all that can go wrong is a distance beyond the start or an early end,
 * which both libraries reject. Reads only the block's header. Most class files in jars pass. */
bool deflate_is_unambiguous(Bytes stream);
