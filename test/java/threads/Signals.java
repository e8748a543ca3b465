// javac: -XDignore.symbol.file
import java.util.concurrent.Semaphore;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Handlers written in Java, the signals that the VM keeps, and SIGTERM's orderly exit. */
public class Signals {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"HUP", "INT", "USR1", "CHLD", "CLD", "IO", "WINCH", "QUIT", "SEGV", "KILL", "NONE"})
            try {
                Signal signal = new Signal(name);
                Signal.handle(signal, Signal.handle(signal, SignalHandler.SIG_IGN));
                System.out.println(signal + " is " + signal.getNumber());
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }

        Semaphore handled = new Semaphore(0);
        Signal user = new Signal("USR1");
        SignalHandler before = Signal.handle(user, signal -> handled.release());
        System.out.println("was the default: " + (before == SignalHandler.SIG_DFL));
        for (int i = 0; i < 3; i++) Signal.raise(user);
        handled.acquire(3);
        System.out.println("handled three");

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
    }
}
