/* Thaw's own version. The package takes it from here, and a test checks that CHANGELOG.md starts with it. */
#pragma once

#define THAW_VERSION "1.3.0"
