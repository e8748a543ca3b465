public class Version {
    public static void main(String[] args) {
        System.out.println("release @RELEASE@ for " + args[0]);
        System.exit(3); // Ant traps this with a security manager.
    }
}
