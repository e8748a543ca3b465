import java.nio.file.*;
import org.kie.api.io.ResourceType;
import org.kie.api.runtime.KieSession;
import org.kie.internal.utils.KieHelper;

/** Compiles a file of rules and fires them. */
public class Rules {
    public static void main(String[] args) throws Exception {
        KieSession session = new KieHelper().addContent(Files.readString(Path.of(args[0])), ResourceType.DRL).build().newKieSession();
        System.out.println(session.fireAllRules() + " fired, " + session.getFactCount() + " facts");
        session.dispose();
    }
}
