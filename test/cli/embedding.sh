#!/bin/bash
# libjvm.so behaves in a host program as HotSpot's does. It is built in the variant of the VM in $THAW.
variant=$(basename "${THAW%/bin/thaw}")
exec make -s -C "$(dirname "$0")/../.." VARIANT="${variant/#build/release}" test-embedding
