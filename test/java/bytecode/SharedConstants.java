// thaw-options: -Xbatch

/** A constant that one instruction has put in a register is also the distance of the next one's shift or rotation. */
public class SharedConstants {
    static int[] kept;

    static long mix(int n, long wide) {
        int[] three = new int[3];
        int rotated = Integer.rotateRight(n, 3) ^ n >> 3;
        kept = three;
        int[] five = new int[5];
        rotated += (n << 27 | n >>> 5) + (n << 5);
        kept = five;
        int[] seven = new int[7];
        wide = Long.rotateRight(wide, 7) + (wide >>> 7);
        kept = seven;
        return rotated + wide;
    }

    public static void main(String[] args) {
        long hash = 0;
        for (int n = 0; n < 2000; n++) hash = hash * 31 + mix(n * 0x9e3779b9, hash);
        System.out.println(hash);
    }
}
