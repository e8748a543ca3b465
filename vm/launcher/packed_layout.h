/* What thaw-pack adds to a run-time image. Each path is a format of the image's folder, and then of the tool's name. */
#pragma once

#define PACKED_APP "%s/app"
#define PACKED_SNAPSHOT "%s/launch/%s.snapshot"
/* A link to that snapshot, for the JVMs that the tool starts. */
#define PACKED_JAVA_SNAPSHOT "%s/launch/java.snapshot"
/* An @file with the tool's command line, in which the mark stands for PACKED_APP. */
#define PACKED_ARGUMENTS "%s/launch/%s.args"
#define PACKED_APP_MARK "$APPDIR"
