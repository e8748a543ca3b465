// releases: 21 25
// options: -Xss256k
// skip: gc
// javac-21: --enable-preview --release 21
// options-21: --enable-preview

/**
 * Bindings nest, belong to one thread, and outlast a stack overflow in the code that ends them.
 * Stress would walk the full stack at each of its collections.
 */
public class ScopedValues {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int wrong;

    static void show() { System.out.println(USER.orElse("nobody") + " " + DEPTH.isBound()); }

    static void descend(int depth) {
        ScopedValue.where(DEPTH, depth).run(() -> {
            try {
                descend(depth + 1);
            } finally {
                if (DEPTH.get() != depth) wrong++;
            }
        });
    }

    static void overflow() {
        try {
            descend(0);
        } catch (StackOverflowError e) {
            if (DEPTH.isBound() || !USER.get().equals("ann")) wrong++;
        }
    }

    public static void main(String[] args) {
        show();
        ScopedValue.where(USER, "ann").run(() -> {
            show();
            ScopedValue.where(USER, "bob").where(DEPTH, 1).run(ScopedValues::show);
            show();
            try {
                Thread.ofPlatform().start(ScopedValues::show).join();
                Thread.ofVirtual().start(() -> ScopedValue.where(USER, "eve").run(ScopedValues::show)).join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            for (int i = 0; i < 20_000; i++) {
                int bound = i;
                ScopedValue.where(DEPTH, i).run(() -> wrong += DEPTH.get() == bound ? 0 : 1);
            }
            for (int i = 0; i < 4; i++) overflow();
            show();
        });
        show();
        System.out.println(wrong + " wrong");
    }
}
