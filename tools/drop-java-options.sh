# For tests and benchmarks to source, so that no option from the user's shell reaches the VMs that they start.
unset CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS THAW_OPTIONS
