/* Keeping what the restored snapshot had and this run did not use. Classes stored by name need nothing, as they are in
 * their loaders all along. The world is stopped for good, as this changes what Java would see. */
#pragma once

/* Gives the classes that still wait for adoption to loaders, and makes every guard's link as it was in training. A
 * class whose string constants were withheld cannot be kept. */
void merge_unused(void);
