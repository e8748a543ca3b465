<project name="release">
  <target name="stage">
    <copy todir="out/source">
      <fileset dir="app"/>
      <filterset><filter token="RELEASE" value="${release}"/></filterset>
    </copy>
    <checksum file="out/source/Version.java" algorithm="SHA-256"/>
  </target>
  <target name="check" depends="stage">
    <mkdir dir="out/classes"/>
    <javac srcdir="out/source" destdir="out/classes" includeantruntime="false" release="17"/>
    <jar destfile="out/version.jar" basedir="out/classes" modificationtime="2020-01-01T00:00:00Z">
      <manifest><attribute name="Created-By" value="release"/></manifest>
    </jar>
    <java classname="Version" classpath="out/version.jar" output="out/version.txt" resultproperty="status">
      <arg value="testers"/>
      <permissions><grant class="java.security.AllPermission"/><revoke class="java.lang.RuntimePermission" name="exitVM"/></permissions>
    </java>
    <exec executable="wc" input="out/version.txt" outputproperty="words"><arg value="-w"/></exec>
    <echo file="out/summary.txt" message="status ${status}, ${words} words"/>
  </target>
</project>
