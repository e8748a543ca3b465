/* jemalloc reads this as it starts. One arena and small thread caches touch the fewest pages: by default each thread's
 * first allocation sets up an arena, and fills a cache of up to 200 blocks for every size that it uses. */
const char *malloc_conf = "narenas:1,tcache_nslots_small_max:20";
