import java.util.List;

/** The generated toString, hashCode and equals. */
public class Records {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object o) {}
    record Floats(float f, double d) {}
    record Pair<A, B>(A first, B second) {}
    record Disguised(int value) {
        public int value() { return -1; }
    }
    record Noisy(String name) {
        public boolean equals(Object other) {
            System.out.println("equals " + name);
            return true;
        }
        public int hashCode() {
            System.out.println("hashCode " + name);
            return name.length();
        }
    }

    static All all(int changed) {
        return new All(changed != 0, (byte) (changed == 1 ? 1 : -1), changed == 2 ? 'a' : 'b',
            (short) (changed == 3 ? 1 : -2), changed == 4 ? 1 : 3, changed == 5 ? 1 : 1L << 40, changed == 6 ? 1 : .5f,
            changed == 7 ? 1 : .25, changed == 8 ? null : new String("text"), changed == 9 ? List.of() : null);
    }

    public static void main(String[] args) {
        record Local(Empty inner) {}
        for (Object r : List.of(new Empty(), new Local(new Empty()), new Disguised(4), new Pair<>(null, 'c')))
            System.out.println(r + " " + r.hashCode() + " " + r.equals(r) + " " + r.equals(null) + " " + r.equals(""));
        for (int changed = 0; changed <= 10; changed++) {
            All r = all(changed);
            System.out.println(r + " " + r.hashCode() + " " + r.equals(all(10)) + " " + all(10).equals(r));
        }
        System.out.println(new Floats(Float.NaN, Double.NaN).equals(new Floats(Float.NaN, Double.NaN)));
        System.out.println(new Floats(0f, 0).equals(new Floats(-0f, 0)) || new Floats(0, 0d).equals(new Floats(0, -0d)));
        Pair<Noisy, Noisy> noisy = new Pair<>(new Noisy("first"), new Noisy("second"));
        System.out.println(noisy.hashCode());
        System.out.println(noisy.equals(new Pair<>(new Noisy("a"), new Noisy("b"))));
        System.out.println(noisy.equals(new Pair<>(noisy.first(), noisy.second())));
    }
}
