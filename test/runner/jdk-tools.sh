# The JDK's tools that test/run trains and the scripts use, by their main classes.
declare -A JDK_TOOLS=([javac]=jdk.compiler/com.sun.tools.javac.Main [jar]=jdk.jartool/sun.tools.jar.Main)
