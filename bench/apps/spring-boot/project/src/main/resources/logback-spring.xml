<!-- The usual log, on stderr: it holds times, and stdout is compared. -->
<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>${CONSOLE_LOG_PATTERN}</pattern></encoder>
  </appender>
  <root level="INFO"><appender-ref ref="errors"/></root>
</configuration>
