// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED -Dcom.sun.management.jmxremote -Djava.rmi.server.hostname=127.0.0.1
// skip: gc comp
// Both ways take too long to bring RMI up.
import javax.management.ObjectName;
import javax.management.remote.*;

/** A com.sun.management property starts the JDK's JMX server. */
public class RemoteBeans {
    public static void main(String[] args) throws Exception {
        String address = jdk.internal.vm.VMSupport.getAgentProperties().getProperty("com.sun.management.jmxremote.localConnectorAddress");
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            System.out.println(connector.getMBeanServerConnection().getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
        }
    }
}
