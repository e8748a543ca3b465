// javac: -g

/** With a LocalVariableTable, a NullPointerException names the variable that is in scope. */
public class NullPointerNames {
    int[][] table = new int[1][];

    void store(long unused, int row) { table[row][0] = 1; }

    public static void main(String[] args) {
        for (int round = 0; round < 3; round++) {
            try {
                if (round == 0) {
                    String first = null;
                    first.length();
                } else if (round == 1) {
                    Object gr\u00f6\u00dfe = null;
                    gr\u00f6\u00dfe.hashCode();
                } else {
                    new NullPointerNames().store(0, 0);
                }
            } catch (NullPointerException e) {
                System.out.println(e.getMessage().replace("\u00f6\u00df", "oess"));
            }
        }
    }
}
