// options: -ea -da:AssertionRules$Off -ea:java.util... -da:java.util.zip... -ea:java.util.zip.CRC32 -da:java.uti...

/** The most specific -ea or -da rule wins, in the VM and after a loader has taken the rules over. */
public class AssertionRules {
    static class Off {}
    static class Offside {}

    static void show() {
        for (Class<?> c : new Class<?>[] {AssertionRules.class, Off.class, Offside.class, String.class, java.util.List.class,
                 java.util.function.Supplier.class, java.util.zip.Adler32.class, java.util.zip.CRC32.class, int.class})
            System.out.println(c.getName() + " " + c.desiredAssertionStatus());
    }

    public static void main(String[] args) {
        show();
        AssertionRules.class.getClassLoader().setClassAssertionStatus("AssertionRules$Offside", false);
        show();
    }
}
